package edit

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/words/reason"
)

func TestMain(m *testing.M) {
	Main()
	os.Exit(m.Run())
}

func TestAProgramPrintsOnARedisOfItsOwn(t *testing.T) {
	for range 2 {
		printed, err := Execute(t.Context(), "print(r.incr('k'))\nsleep(60)\nprint('later')")
		if want := []string{"1", "later"}; err != nil || !slices.Equal(printed, want) {
			t.Errorf("want %q, got %q, %v", want, printed, err)
		}
	}
}

func TestTheChildsClockStartsWhereItsParentSays(t *testing.T) {
	written, err := alone()
	if err != nil {
		t.Fatal(err)
	}
	sc := *written
	sc.Epoch = 1772357400000
	r, err := job{Kind: executeJob, Workers: play.Workers{Program: "program", Source: "print(r.xadd('s', {'a': 'b'}))"}}.send(t.Context(), &sc)
	if err != nil || !slices.Equal(r.Printed, []string{"1772357400000-0"}) {
		t.Errorf("got %q, %v", r.Printed, err)
	}
}

func TestAMistakeComesBackFromTheChildWithItsLine(t *testing.T) {
	for _, source := range []string{"x = 1\nprint(y)", "x = 1\nprint(x // 0)"} {
		_, err := Execute(t.Context(), source)
		if mistake, ok := errors.AsType[*play.SourceError](err); !ok || mistake.Line != 2 {
			t.Errorf("%q: got %v", source, err)
		}
	}
}

func TestAProgramThatCannotEndIsToldSo(t *testing.T) {
	if _, err := Execute(t.Context(), "r.blpop('k', 0)"); err == nil || err.Error() != reason.ProgramNeverFinishes.Error() {
		t.Errorf("got %v", err)
	}
	if _, err := Execute(t.Context(), strings.Repeat("#", MaxSource+1)); !errors.Is(err, reason.ProgramTooLong) {
		t.Errorf("got %v", err)
	}
}
