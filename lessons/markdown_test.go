package lessons_test

import (
	"testing"

	"github.com/acklab/acklab/lessons"
)

func TestPlainKeepsEveryWordAndNoMark(t *testing.T) {
	for markdown, want := range map[string]string{
		"A **bold** and *slanted* [link](term:pel),\nin `code`.": "A bold and slanted link, in code.",
		"`[a|b] **c** \\*`":                           `[a|b] **c** \*`,
		"1 \\* 2 &amp; <b>3</b>":                      "1 * 2 & <b>3</b>",
		"- one\n- two\n\n> three\n\n[web]: https://x": "one two three",
		"| a | b |\n|---|--:|\n| c | d |":             "a b c d",
		"```go\nx := y[0]\n```\n<https://redis.io>":   "x := y[0] https://redis.io",
	} {
		if got := lessons.Plain(markdown); got != want {
			t.Errorf("%q: want %q, got %q", markdown, want, got)
		}
	}
}
