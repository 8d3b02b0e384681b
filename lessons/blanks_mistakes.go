package lessons

import (
	"fmt"
	"slices"
)

// foreseen is a wrong text for a blank, which the author has explained.
type foreseen struct {
	blank   int // from 0
	answers []string
	why     string
}

func readForeseen(x *exerciseReader, blanks int) (all []foreseen) {
	for _, item := range x.get("mistakes").List() {
		const what = "a mistake"
		item.Only(what, "blank", "answer", "why")
		all = append(all, foreseen{
			blank:   item.Need("blank", what).Number(1, blanks) - 1,
			answers: item.Need("answer", what).Texts(),
			why:     x.lesson.lesson.links.markdown(item.Need("why", what)),
		})
	}
	return all
}

// explain returns the author's words for what was written in a blank, or "".
func explain(mistakes []foreseen, blank int, isWritten func(answer string) bool) string {
	for _, m := range mistakes {
		if m.blank == blank && slices.ContainsFunc(m.answers, isWritten) {
			return m.why
		}
	}
	return ""
}

func blankSubject(blank int, fill string) string {
	return fmt.Sprintf("Blank %d: %s", blank+1, code(fill))
}
