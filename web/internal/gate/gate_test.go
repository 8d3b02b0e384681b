package gate

import (
	"errors"
	"strconv"
	"testing"
	"testing/synctest"
	"time"
)

func TestAFullServerKeepsThoseInsideUntilTheyLeave(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := New(2)
		watching, _ := g.Enter("watching", false)
		leave, _ := watching.Socket()
		for _, c := range []struct {
			after      time.Duration
			name       string
			privileged bool
			want       error
		}{
			{0, "", false, nil}, {0, "reading", false, nil}, {0, "late", false, ErrFull}, {0, "", false, ErrFull},
			{Grace - time.Second, "reading", false, nil}, {Grace - time.Second, "late", false, ErrFull},
			{time.Second, "late", false, nil}, {0, "reading", false, ErrFull}, {0, "watching", false, nil}, {0, "instructor", true, nil},
		} {
			time.Sleep(c.after)
			g.Sweep()
			if _, err := g.Enter(c.name, c.privileged); !errors.Is(err, c.want) {
				t.Errorf("%+v: got %v", c, err)
			}
		}
		leave()
		time.Sleep(Grace)
		if g.Sweep(); g.Visitors() != 0 {
			t.Errorf("%d are still inside", g.Visitors())
		}
	})
}

func TestMadeUpCookiesLockNobodyOut(t *testing.T) {
	g := New(100)
	watching, _ := g.Enter("watching", false)
	_, _ = watching.Socket()
	for n := range 300 {
		if _, err := g.Enter(strconv.Itoa(n), false); err != nil {
			t.Fatalf("cookie %d: %v", n, err)
		}
	}
	for _, name := range []string{"", "student"} {
		if _, err := g.Enter(name, false); err != nil {
			t.Errorf("%q gets %v", name, err)
		}
	}
	if again, _ := g.Enter("watching", false); again != watching || g.Visitors() != 100 {
		t.Errorf("one with a page open lost her place, or %d have one", g.Visitors())
	}
}

func TestAGreedyVisitorSlowsOnlyThemselves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := New(2)
		greedy, _ := g.Enter("greedy", false)
		other, _ := g.Enter("other", false)
		took := func(p *Pass, requests int) time.Duration {
			start := time.Now()
			for range requests {
				done, _ := p.Turn(t.Context())
				done()
			}
			return time.Since(start).Round(time.Millisecond)
		}
		if a, b := took(greedy, burst+3*perSecond), took(other, burst); a != 3*time.Second || b != 0 {
			t.Errorf("they waited %v and %v", a, b)
		}
		for range maxSockets {
			_, _ = greedy.Socket()
		}
		_, tooMany := greedy.Socket()
		if _, err := other.Socket(); !errors.Is(tooMany, ErrTooMany) || err != nil {
			t.Errorf("got %v and %v", tooMany, err)
		}
	})
}

func TestGuessingIsSlowedEvenWithNoCookie(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, wrong := New(10), errors.New("wrong")
		guess := func(name string, outcome error) (time.Duration, error) {
			start := time.Now()
			p, _ := g.Enter(name, false)
			err := p.Guess(t.Context(), wrong, func() error { return outcome })
			return time.Since(start), err
		}
		for range ownGuesses {
			_, _ = guess("clumsy", wrong)
		}
		if _, err := guess("clumsy", nil); !errors.Is(err, ErrTooMany) {
			t.Errorf("after %d wrong codes: %v", ownGuesses, err)
		}
		if took, err := guess("neighbour", nil); took != 0 || err != nil {
			t.Errorf("a neighbour waits %v, and gets %v", took, err)
		}
		start := time.Now()
		for range 1000 {
			_, _ = guess("", wrong)
		}
		if took := time.Since(start); took < 7*time.Minute {
			t.Errorf("1,000 guesses took only %v", took)
		}
		if took, err := guess("clumsy", nil); took > slowGuess || err != nil {
			t.Errorf("meanwhile the right code takes %v, and gets %v", took, err)
		}
	})
}
