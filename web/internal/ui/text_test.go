package ui

import "testing"

func TestALongNameKeepsBothEnds(t *testing.T) {
	for name, want := range map[string]string{
		"order-1":           "order-1",
		"customer-order-17": "cust…r-17",
		"aééééééééb":        "aé…éb",
	} {
		if got := ClipName(name, 8); got != want {
			t.Errorf("%s: want %s, got %s", name, want, got)
		}
	}
}
