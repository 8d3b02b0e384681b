package ui

import (
	"testing"

	"github.com/a-h/templ"
)

func TestALongNameKeepsBothEnds(t *testing.T) {
	for name, want := range map[string]string{
		"order-1":           "order-1",
		"customer-order-17": "custom…-17",
		"aééééééééb":        "aéé…éb",
	} {
		if got := ClipName(name, 9); got != want {
			t.Errorf("%s: want %s, got %s", name, want, got)
		}
	}
}

func TestANameInACaptionStaysOnOneLine(t *testing.T) {
	const want = `<a href="/order-1"><span class="whole">order-1</span></a> &lt;b&gt; is re-sent`
	if got, err := templ.ToGoHTML(t.Context(), Markdown("[order-1](/order-1) <b> is re-sent")); err != nil || got != want {
		t.Errorf("want %s, got %s, %v", want, got, err)
	}
}
