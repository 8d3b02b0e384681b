package ui

import "testing"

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
