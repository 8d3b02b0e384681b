package store

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/acklab/acklab/web/internal/problem"
)

// Progress is all that is kept of a student's work, or a part of it. Each list is oldest first.
type Progress struct {
	Attempts []Attempt
	Programs []Program
	Cards    []Card
}

// Program is the latest text in an exercise's editor.
type Program struct {
	Exercise, Source string
	Saved            time.Time
}

func (p *Program) columns() []any { return []any{&p.Exercise, &p.Source, millis{&p.Saved}} }

// Card is how well a term is known.
type Card struct {
	Term       string
	Step       int
	Due, Rated time.Time
}

func (c *Card) columns() []any { return []any{&c.Term, &c.Step, millis{&c.Due}, millis{&c.Rated}} }

const selectCards = "SELECT term, step, due_at, rated_at FROM cards WHERE student = $1 ORDER BY rated_at, term"

// Add keeps what a browser's student has just done, all or nothing, and returns the XP that it
// earns: an exercise pays for its first pass alone. A program or a card replaces only an older one.
func (s *Store) Add(ctx context.Context, b Browser, p Progress) (earned int, err error) {
	_, earned, err = s.addFor(ctx, b, "", p, timesGivenAgain)
	return earned, err
}

// importBatch is how many attempts an import stores at once. Other students' saves come between its batches.
const importBatch = 50

// Import is Add for the contents of a file, which it stores a part at a time. After an error some
// may have been stored. Importing the same again adds nothing twice.
func (s *Store) Import(ctx context.Context, b Browser, p Progress) (earned int, err error) {
	student, _, err := s.addFor(ctx, b, "", Progress{Programs: p.Programs, Cards: p.Cards}, timesImported)
	if err != nil {
		return 0, err
	}
	for attempts := range slices.Chunk(p.Attempts, importBatch) {
		_, xp, err := s.addFor(ctx, b, student, Progress{Attempts: attempts}, timesImported)
		if earned += xp; err != nil {
			return earned, err
		}
	}
	return earned, nil
}

// addFor adds progress to a browser's student, who must be the one wanted unless that is "".
func (s *Store) addFor(ctx context.Context, b Browser, wanted string, p Progress, times timesRule) (student string, earned int, err error) {
	err = s.write(ctx, b.digest(), func(tx *transaction) (err error) {
		switch student, err = tx.student(b); {
		case err != nil:
		case wanted != "" && student != wanted:
			err = problem.New(http.StatusConflict, "this browser's progress was deleted or left meanwhile")
		case student == "":
			student, err = tx.newStudent(b)
		}
		if err == nil {
			earned, err = add(tx, student, p, times)
		}
		return err
	})
	if err != nil {
		return "", 0, err
	}
	return student, earned, nil
}

func add(tx *transaction, student string, p Progress, times timesRule) (earned int, err error) {
	if len(p.Attempts) > 0 {
		if earned, err = addAttempts(tx, student, p.Attempts, times); err != nil {
			return 0, err
		}
	}
	for _, program := range p.Programs {
		if err := tx.exec(`
			INSERT INTO programs (student, exercise, source, saved_at) VALUES ($1, $2, $3, $4)
			ON CONFLICT (student, exercise) DO UPDATE SET source = excluded.source, saved_at = excluded.saved_at
			WHERE excluded.saved_at >= programs.saved_at`,
			student, program.Exercise, program.Source, program.Saved); err != nil {
			return 0, err
		}
	}
	for _, c := range p.Cards {
		if err := tx.exec(`
			INSERT INTO cards (student, term, step, due_at, rated_at) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (student, term) DO UPDATE SET step = excluded.step, due_at = excluded.due_at, rated_at = excluded.rated_at
			WHERE excluded.rated_at >= cards.rated_at`,
			student, c.Term, c.Step, c.Due, c.Rated); err != nil {
			return 0, err
		}
	}
	return earned, nil
}

// Progress returns all that a browser's student has.
func (s *Store) Progress(ctx context.Context, b Browser) (p Progress, err error) {
	err = s.readStudent(ctx, b, p.load)
	return p, err
}

func (p *Progress) load(tx *transaction, student string) error {
	return cmp.Or(
		list(tx, &p.Attempts, selectAttempts+"WHERE student = $1 ORDER BY last_at, exercise, digest", student),
		list(tx, &p.Programs, "SELECT exercise, source, saved_at FROM programs WHERE student = $1 ORDER BY saved_at, exercise", student),
		list(tx, &p.Cards, selectCards, student),
	)
}

// readStudent calls load, unless the browser has no student.
func (s *Store) readStudent(ctx context.Context, b Browser, load func(tx *transaction, student string) error) error {
	return s.read(ctx, func(tx *transaction) error {
		student, err := tx.student(b)
		if student == "" {
			return err
		}
		return load(tx, student)
	})
}
