package content_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/web/internal/content"
)

func TestTheCasesAreThoseOfTheOnCallLesson(t *testing.T) {
	cases := content.Cases(lessons.Load(append(scenarios.All(), scenarios.Tasks()...)))
	for _, sc := range scenarios.All() {
		if isCase := slices.Contains(cases, sc); isCase != strings.HasPrefix(sc.Name, "oncall-") {
			t.Errorf("%s is a case: %v", sc.Name, isCase)
		}
	}
}
