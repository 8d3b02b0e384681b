package progress

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/model"
)

// What no attempt that acklab has exported goes past.
const (
	maxID     = 200
	maxAnswer = 256 << 10
	maxTimes  = 100_000
)

// Imported is what a file comes to once it has been graded again.
type Imported struct {
	model.Progress
	Overturned []Overturned
	// Unknown has the IDs of exercises that the course does not have. Their attempts are kept, and graded if it gets them.
	Unknown []string
	LeftOut int // damaged attempts, and programs and cards that the course has no place for
}

// Overturned is an exercise with answers that the file calls passed, and that do not pass.
type Overturned struct {
	Exercise *lessons.Exercise
	Answers  int
}

// Import reads a file, and grades each of its attempts again.
func Import(ctx context.Context, course *lessons.Course, data []byte, now time.Time) (*Imported, error) {
	f, err := read(data)
	if err != nil {
		return nil, err
	}
	in := importer{exercises: map[string]*lessons.Exercise{}, known: outcomes{}, now: now}
	for _, e := range course.Exercises() {
		in.exercises[e.ID] = e
	}
	for _, a := range f.Attempts {
		if err := in.addAttempt(ctx, a); err != nil {
			return nil, err
		}
	}
	in.addPrograms(f.Programs)
	in.addCards(course, f.Cards)
	slices.Sort(in.Unknown)
	in.Unknown = slices.Compact(in.Unknown)
	return &in.Imported, nil
}

type importer struct {
	Imported
	exercises map[string]*lessons.Exercise
	known     outcomes
	now       time.Time
}

// past keeps out a time that is still to come, which would shut out every later change.
func (in *importer) past(t time.Time) time.Time {
	if t.After(in.now) {
		return in.now
	}
	return t
}

func (in *importer) addAttempt(ctx context.Context, a attempt) error {
	answer, readable := parseAnswer(a.Answer)
	record := ungraded(a.Exercise, answer, in.now)
	if !readable || a.Exercise == "" || len(a.Exercise) > maxID || len(record.Answer) > maxAnswer {
		in.LeftOut++
		return nil
	}
	if e := in.exercises[a.Exercise]; e == nil {
		in.Unknown = append(in.Unknown, a.Exercise)
	} else {
		o, err := in.known.of(ctx, e, record.Answer)
		if err != nil {
			return err
		}
		if o.fits {
			record = NewAttempt(e, answer, o.passed, in.now)
		}
		if a.Passed && !o.passed {
			in.overturn(e)
		}
	}
	record.Times, record.First, record.Last = min(max(a.Times, 1), maxTimes), in.past(a.First), in.past(a.Last)
	in.Attempts = append(in.Attempts, record)
	return nil
}

func parseAnswer(text json.RawMessage) (answer lessons.Answer, ok bool) {
	err := json.Unmarshal(text, &answer)
	return answer, err == nil
}

func (in *importer) overturn(e *lessons.Exercise) {
	if i := slices.IndexFunc(in.Overturned, func(o Overturned) bool { return o.Exercise == e }); i >= 0 {
		in.Overturned[i].Answers++
	} else {
		in.Overturned = append(in.Overturned, Overturned{e, 1})
	}
}

// addPrograms takes one for each exercise and language, as an export has.
func (in *importer) addPrograms(programs []program) {
	seen := map[string]bool{}
	for _, p := range programs {
		if p.Language != stage.Go {
			p.Language = stage.Python
		}
		key := p.Language + " " + p.Exercise
		if e := in.exercises[p.Exercise]; e == nil || !HasEditor(e) || len(p.Source) > MaxProgram || seen[key] {
			in.LeftOut++
			continue
		}
		seen[key] = true
		in.Programs = append(in.Programs, model.Program{Exercise: p.Exercise, Source: p.Source, Language: p.Language, Saved: in.past(p.Saved)})
	}
}

// addCards takes one for each term.
func (in *importer) addCards(course *lessons.Course, cards []card) {
	wanted := map[string]bool{}
	for _, term := range course.Terms() {
		wanted[term.ID] = true
	}
	for _, c := range cards {
		if !wanted[c.Term] || c.Step < 0 || c.Step >= len(intervals) {
			in.LeftOut++
			continue
		}
		delete(wanted, c.Term)
		rated := in.past(c.Rated)
		in.Flashcards = append(in.Flashcards, model.Flashcard{Term: c.Term, Step: c.Step, Due: rated.Add(intervals[c.Step]), Rated: rated})
	}
}
