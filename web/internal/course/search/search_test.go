package search_test

import (
	"slices"
	"testing"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/web/internal/course/search"
)

func TestSignsAndNamesAreFoundAsPeopleTypeThem(t *testing.T) {
	index := search.New(lessons.Load(append(scenarios.All(), scenarios.Tasks()...)))
	for query, lesson := range map[string]string{
		"$": "cursors", ">": "groups", "~": "retention", "xread $": "cursors", "`$`": "cursors",
		"pubsub": "pubsub", "Pub/Sub": "pubsub", "pub sub": "pubsub", "deadletter": "poison", "entriesread": "order",
	} {
		hits := index.Find(query)
		if !slices.ContainsFunc(hits[:min(len(hits), 10)], func(hit search.Hit) bool { return hit.Lesson.Name == lesson }) {
			t.Errorf("none of the best of the %d hits for %q is in %s", len(hits), query, lesson)
		}
	}
	if hits := index.Find("?"); hits != nil {
		t.Errorf("a question mark has %d hits", len(hits))
	}
}
