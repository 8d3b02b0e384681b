package share

import (
	"slices"
	"testing"
	"testing/synctest"
)

const mib = 1 << 20

// books opens accounts on one budget, and notes which are evicted.
type books struct {
	*Budget
	t       *testing.T
	evicted []string
}

func (b *books) open(visitor, name string, size int64) *Account {
	a := Open(With(b.t.Context(), visitor, b.Budget), func() { b.evicted = append(b.evicted, name) })
	if !a.Reserve(size) {
		b.t.Fatalf("%s was refused", name)
	}
	return a
}

func (b *books) expect(evicted ...string) {
	b.t.Helper()
	if synctest.Wait(); !slices.Equal(b.evicted, evicted) {
		b.t.Errorf("evicted %v, want %v", b.evicted, evicted)
	}
}

func TestOneVisitorHasThreeQuarters(t *testing.T) {
	b := &books{Budget: NewBudget(64 * mib), t: t}
	a := b.open("ann", "large", 48*mib)
	if a.Reserve(49*mib) || b.Used() != 48*mib {
		t.Errorf("she has %d bytes", b.Used())
	}
	b.open("ann", "a stage", small).Close()
	if !a.Report(54*mib) || a.Report(55*mib) {
		t.Error("what is kept already may pass the limit by an eighth, and no more")
	}
	if a.Close(); b.Used() != 0 || len(b.visitors) != 0 || a.Reserve(1) {
		t.Errorf("closed, there are %d bytes and %d visitors", b.Used(), len(b.visitors))
	}
}

func TestTheGreediestMakesRoomAndEqualsDoNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := &books{Budget: NewBudget(64 * mib), t: t}
		largest := b.open("greedy", "greedy's largest", 16*mib)
		b.open("greedy", "greedy's second", 14*mib)
		b.open("greedy", "greedy's third", 10*mib)
		ann := b.open("ann", "ann's", 24*mib)
		if ann.Reserve(25 * mib) {
			t.Error("one with over half as much took the greedy one's memory")
		}
		b.expect()
		b.open("bob", "bob's", mib)
		b.expect("greedy's largest")
		if largest.Report(mib) || b.Used() != 49*mib {
			t.Errorf("%d bytes are used", b.Used())
		}
	})
}

func TestSheddingFindsWhatHasTakenMost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := &books{Budget: NewBudget(64 * mib), t: t}
		b.open("ann", "modest", 4*mib)
		b.open("bob", "emptied", 20*mib).Report(0)
		b.Shed()
		b.Shed()
		b.expect("emptied")
	})
}
