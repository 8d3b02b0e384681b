package lessons

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/stage"
)

// differences says how the replies to a step differ from those that were wanted.
func differences(got, want []stage.Event) (notes []Note) {
	// Two long lists are hard to compare by eye.
	if has, needs := listItems(got), listItems(want); len(has) > 0 && len(needs) > 0 {
		lacking, extra := without(needs, has), without(has, needs)
		if shared := len(needs) - len(lacking); shared > 0 {
			if lacking != nil {
				notes = append(notes, Note{Subject: "The reply lacks", Text: shownItems(lacking)})
			}
			if extra != nil {
				notes = append(notes, Note{Subject: "The reply should not have", Text: shownItems(extra)})
			}
		}
	}
	if notes == nil {
		notes = []Note{{Subject: "It got", Text: shownReplies(got) + "."}, {Subject: "The task needs", Text: shownReplies(want) + "."}}
	}
	return notes
}

// listItems returns the words of each item of a step's one reply, if that is a list of lists, such as entries.
func listItems(events []stage.Event) (items []string) {
	replied := slices.DeleteFunc(slices.Clone(events), func(e stage.Event) bool { return e.Reply == nil })
	if len(replied) != 1 {
		return nil
	}
	reply, _ := pick(replied[0].Reply, nil) // with no path it cannot fail
	list, _ := reply.([]any)
	for _, item := range list {
		if _, nested := item.([]any); !nested {
			return nil
		}
		items = append(items, strings.Join(flatten(item), " "))
	}
	return items
}

// without returns the items that others lacks, or nil.
func without(items, others []string) (rest []string) {
	for _, item := range items {
		if !slices.Contains(others, item) {
			rest = append(rest, item)
		}
	}
	return rest
}

// itemsShown is the most items that a note lists.
const itemsShown = 4

// shownItems is Markdown.
func shownItems(items []string) string {
	var all []string
	for _, item := range items[:min(len(items), itemsShown)] {
		all = append(all, code(clip(item)))
	}
	if more := len(items) - itemsShown; more > 0 {
		return fmt.Sprintf("%s and %d more.", strings.Join(all, ", "), more)
	}
	return strings.Join(all, ", ") + "."
}

// shownReplies is Markdown.
func shownReplies(events []stage.Event) string {
	var all []string
	for _, e := range events {
		if e.Reply != nil {
			all = append(all, code(clip(e.Reply.String())))
		}
	}
	return cmp.Or(strings.Join(all, " and "), "no reply")
}
