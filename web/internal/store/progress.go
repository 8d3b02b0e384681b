package store

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/acklab/acklab/web/internal/model"
	"github.com/acklab/acklab/web/internal/problem"
)

// Progress keeps each student's attempts, programs and flashcards.
type Progress struct{ db *database }

const selectFlashcards = "SELECT term, step, due_at, rated_at FROM cards WHERE student = $1 ORDER BY rated_at, term"

func flashcardFields(c *model.Flashcard) []any {
	return []any{&c.Term, &c.Step, millis{&c.Due}, millis{&c.Rated}}
}

func programFields(p *model.Program) []any {
	return []any{&p.Exercise, &p.Language, &p.Source, millis{&p.Saved}}
}

// Add keeps what a browser's student has just done, all or nothing, and returns the XP that it
// earns: an exercise pays for its first pass alone. A program or a flashcard replaces only an older one.
func (s Progress) Add(ctx context.Context, b Browser, p model.Progress) (earned int, err error) {
	_, earned, err = s.addFor(ctx, b, "", p, timesGivenAgain)
	return earned, err
}

// Replace saves a program, unless check returns an error. check is given what [Progress.Latest] has for
// the program's exercise, and none of the student's browsers can change that before the save.
func (s Progress) Replace(ctx context.Context, b Browser, program model.Program, check func(latest model.Progress) error) error {
	return s.db.write(ctx, b.digest(), func(tx *transaction) error {
		student, err := tx.student(b)
		if err == nil && student == "" {
			student, err = tx.newStudent(b)
		}
		if err != nil {
			return err
		}
		// This changes nothing, but it locks the student.
		if err := tx.exec("UPDATE students SET revision = revision WHERE id = $1", student); err != nil {
			return err
		}
		var latest model.Progress
		if err := loadLatest(tx, student, []string{program.Exercise}, &latest); err != nil {
			return err
		}
		if err := check(latest); err != nil {
			return err
		}
		_, err = add(tx, student, model.Progress{Programs: []model.Program{program}}, timesGivenAgain)
		return err
	})
}

// importBatch is how many attempts an import stores at once. Other students' saves come between its batches.
const importBatch = 50

// Import is Add for the contents of a file, which it stores a part at a time. After an error some
// may have been stored. Importing the same again adds nothing twice.
func (s Progress) Import(ctx context.Context, b Browser, p model.Progress) (earned int, err error) {
	student, _, err := s.addFor(ctx, b, "", model.Progress{Programs: p.Programs, Flashcards: p.Flashcards}, timesImported)
	if err != nil {
		return 0, err
	}
	for attempts := range slices.Chunk(p.Attempts, importBatch) {
		_, xp, err := s.addFor(ctx, b, student, model.Progress{Attempts: attempts}, timesImported)
		if earned += xp; err != nil {
			return earned, err
		}
	}
	return earned, nil
}

// addFor adds progress to a browser's student, who must be the one wanted unless that is "".
func (s Progress) addFor(ctx context.Context, b Browser, wanted string, p model.Progress, times timesRule) (student string, earned int, err error) {
	err = s.db.write(ctx, b.digest(), func(tx *transaction) (err error) {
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

func add(tx *transaction, student string, p model.Progress, times timesRule) (earned int, err error) {
	if len(p.Attempts) > 0 {
		if earned, err = addAttempts(tx, student, p.Attempts, times); err != nil {
			return 0, err
		}
	}
	for _, program := range p.Programs {
		if err := tx.exec(`
			INSERT INTO programs (student, exercise, language, source, saved_at) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (student, exercise, language) DO UPDATE SET source = excluded.source, saved_at = excluded.saved_at
			WHERE excluded.saved_at >= programs.saved_at`,
			student, program.Exercise, program.Language, program.Source, program.Saved); err != nil {
			return 0, err
		}
	}
	for _, c := range p.Flashcards {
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

// All returns all that a browser's student has.
func (s Progress) All(ctx context.Context, b Browser) (p model.Progress, err error) {
	err = s.readStudent(ctx, b, func(tx *transaction, student string) error { return loadProgress(tx, student, &p) })
	return p, err
}

func loadProgress(tx *transaction, student string, p *model.Progress) error {
	return cmp.Or(
		list(tx, &p.Attempts, attemptFields, selectAttempts+"WHERE student = $1 ORDER BY last_at, exercise, digest", student),
		list(tx, &p.Programs, programFields, "SELECT exercise, language, source, saved_at FROM programs WHERE student = $1 ORDER BY saved_at, exercise, language", student),
		list(tx, &p.Flashcards, flashcardFields, selectFlashcards, student),
	)
}

// readStudent calls load, unless the browser has no student.
func (s Progress) readStudent(ctx context.Context, b Browser, load func(tx *transaction, student string) error) error {
	return s.db.read(ctx, func(tx *transaction) error {
		student, err := tx.student(b)
		if student == "" {
			return err
		}
		return load(tx, student)
	})
}
