package progress

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web/internal/player"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/store"
)

// Limits on what is kept or imported.
const (
	MaxFile     = 32 << 20
	MaxProgram  = 16 << 10
	maxAttempts = 10_000
)

const (
	formatName    = "acklab-progress"
	formatVersion = 1
)

// file is exported progress. docs/course.md describes it.
type file struct {
	Format   string    `json:"format"`
	Version  int       `json:"version"`
	Attempts []attempt `json:"attempts"`
	Programs []program `json:"programs"`
	Cards    []card    `json:"cards"`
}

type attempt struct {
	Exercise string          `json:"exercise"`
	Answer   json.RawMessage `json:"answer"`
	Passed   bool            `json:"passed"`
	First    time.Time       `json:"first_at"`
	Last     time.Time       `json:"last_at"`
}

type program struct {
	Exercise string    `json:"exercise"`
	Source   string    `json:"source"`
	Saved    time.Time `json:"saved_at"`
}

type card struct {
	Term  string    `json:"term"`
	Step  int       `json:"step"`
	Due   time.Time `json:"due_at"`
	Rated time.Time `json:"rated_at"`
}

// Export writes progress as a file.
func Export(w io.Writer, p store.Progress) error {
	f := file{formatName, formatVersion, []attempt{}, []program{}, []card{}}
	for _, a := range p.Attempts {
		f.Attempts = append(f.Attempts, attempt{a.Exercise, json.RawMessage(a.Answer), a.XP > 0, a.First, a.Last})
	}
	for _, saved := range p.Programs {
		f.Programs = append(f.Programs, program(saved))
	}
	for _, c := range p.Cards {
		f.Cards = append(f.Cards, card(c))
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(f)
}

// Imported is what a file comes to once it has been graded again.
type Imported struct {
	store.Progress
	Overturned int // attempts that the file calls passed, and that do not pass
	LeftOut    int // attempts, programs and cards that the course has no place for
}

func read(r io.Reader) (f file, err error) {
	err = json.NewDecoder(transform.NewReader(r, unicode.BOMOverride(transform.Nop))).Decode(&f)
	var syntax *json.SyntaxError
	switch {
	case f.Format == formatName && f.Version > formatVersion:
		return f, problem.Invalid("this file is from a newer acklab: its format is %d, and this one knows up to %d", f.Version, formatVersion)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return f, problem.Invalid("this file is cut short; export it again")
	case errors.As(err, &syntax) && syntax.Offset > 1:
		return f, problem.Invalid("this file is damaged, or is not a file that acklab exported: at byte %d, %v", syntax.Offset, err)
	case err != nil && f.Format == formatName:
		return f, problem.Invalid("this file is damaged: %v", err)
	case err != nil, f.Format != formatName, f.Version < 1:
		return f, problem.Invalid("this is not a file that acklab exported; it is usually called acklab-progress.json")
	case len(f.Attempts) > maxAttempts:
		return f, problem.Invalid("this file has more than %d attempts", maxAttempts)
	}
	return f, nil
}

// Import reads a file, and grades each of its attempts again.
func Import(ctx context.Context, course *lessons.Course, r io.Reader, now time.Time) (in Imported, err error) {
	f, err := read(r)
	if err != nil {
		return in, err
	}
	// A time to come would shut out every later change.
	past := func(t time.Time) time.Time {
		if t.After(now) {
			return now
		}
		return t
	}
	for _, a := range f.Attempts {
		var answer lessons.Answer
		e := course.Exercise(a.Exercise)
		if e == nil || json.Unmarshal(a.Answer, &answer) != nil {
			in.LeftOut++
			continue
		}
		verdict, err := e.Grade(ctx, answer)
		switch {
		case ctx.Err() != nil:
			return in, ctx.Err()
		case errors.Is(err, sim.ErrBusy):
			return in, player.Problem(err)
		case err != nil:
			in.LeftOut++
			continue
		case a.Passed && !verdict.Passed:
			in.Overturned++
		}
		graded := NewAttempt(e, answer, verdict, now)
		graded.First, graded.Last = past(a.First), past(a.Last)
		in.Attempts = append(in.Attempts, graded)
	}
	for _, p := range f.Programs {
		if e := course.Exercise(p.Exercise); e == nil || !HasEditor(e) || len(p.Source) > MaxProgram {
			in.LeftOut++
		} else {
			in.Programs = append(in.Programs, store.Program{Exercise: p.Exercise, Source: p.Source, Saved: past(p.Saved)})
		}
	}
	for _, c := range f.Cards {
		if course.Term(c.Term) == nil || c.Step < 0 || c.Step >= len(intervals) {
			in.LeftOut++
		} else {
			in.Cards = append(in.Cards, store.Card{Term: c.Term, Step: c.Step, Due: past(c.Rated).Add(intervals[c.Step]), Rated: past(c.Rated)})
		}
	}
	return in, nil
}

// HasEditor reports whether an exercise's answer is a program, which is saved as it is typed.
func HasEditor(e *lessons.Exercise) bool { return e.Kind == "fix" || e.Kind == "functions" }
