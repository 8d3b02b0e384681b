package yamlfile

import (
	"strings"
	"testing"
)

func warningsOf(text string) (all []string) {
	Parse(Source{File: "f", Lines: strings.Split(text, "\n"), Warn: func(w Warning) { all = append(all, w.String()) }})
	return all
}

func TestAWarningHasThePlaceAndTheFix(t *testing.T) {
	got := strings.Join(warningsOf("steps:\n  - say: Café #1 is \"read\"\n"), "\n")
	const want = "f:2:15: warning: YAML reads a # after a space as a comment, so `say` is only \"Café\"; " +
		`put quotes around the text: "Café #1 is \"read\""`
	if got != want {
		t.Errorf("want %s\ngot  %s", want, got)
	}
}

func TestTextThatACommentCutsShortGetsOneWarning(t *testing.T) {
	for _, text := range []string{
		"say: Order #1 is read",
		"say: It is read. #2 is next.",
		"say: See #orders",
		"say: The # of orders grows.",
		"say: A long caption\n  about order #1\nid: x",
		"do: XADD orders * order #7",
		"do: SUBSCRIBE #general",
		"name: Send it to #orders now",
		"reply: order #1",
		"hints:\n  - Look at #1.\n  - Then wait.",
		"a: &x Order #1\nb: *x\nc: *x",
		"a: {\n  say: Order #1\n  }",
		"program: |\n  x = 1 #2\n\nsay: Order #1",
	} {
		if got := warningsOf(text); len(got) != 1 {
			t.Errorf("%q has the warnings %q", text, got)
		}
	}
}

func TestACommentThatIsMeantGetsNoWarning(t *testing.T) {
	for _, text := range []string{
		"#1 first\nsay: Order\n #2 second",
		"say: Order  #1 in the list",
		"say: Order # a comment",
		"say: An order # This is a comment.",
		"say: It is read. #shorten this",
		"say: An order #TODO",
		"say: Order#1",
		`say: "Order #1" #2`,
		"say: >-\n  Order #1 is read",
		"say: | #1\n  text",
		"do: PING # it is up.",
		"queue: orders #main",
		"wait: 90s #1.5 minutes",
		"times: 3 #3 orders",
		"step: {say: hi} #1",
		"steps: #1\n  - a",
	} {
		if got := warningsOf(text); got != nil {
			t.Errorf("%q has the warnings %q", text, got)
		}
	}
}
