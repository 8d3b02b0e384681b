package store

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"strings"

	"github.com/acklab/acklab/web/internal/model"
)

// Students keeps who a student is: the browsers and the recovery links that lead to them.
type Students struct{ db *database }

// Browser is the secret in a browser's cookie. The store keeps only its digest. A browser
// is attached to at most one student, and gets a new one when it first has something to keep.
type Browser string

func (b Browser) digest() string { return digest(string(b)) }

// studentOf is SQL for the student whom the browser with the digest $1 is attached to.
const studentOf = "(SELECT student FROM browsers WHERE digest = $1)"

// student returns the ID of a browser's student, or "".
func (t *transaction) student(b Browser) (id string, err error) {
	err = t.scan("SELECT coalesce("+studentOf+", '')", []any{b.digest()}, &id)
	return id, err
}

// newStudent attaches a browser to a student who has nothing yet.
func (t *transaction) newStudent(b Browser) (id string, err error) {
	id = newID() + newID()
	if err := t.exec("INSERT INTO students (id) VALUES ($1)", id); err != nil {
		return "", err
	}
	return id, t.attach(b, id)
}

func (t *transaction) attach(b Browser, student string) error {
	return t.exec("INSERT INTO browsers (digest, student) VALUES ($1, $2) ON CONFLICT (digest) DO UPDATE SET student = excluded.student", b.digest(), student)
}

// Link returns the secret of a recovery link to a browser's student, or "" if it has none.
// The secret is made from the cookie and the student's ID. So it is the same each time,
// it is not in the database, and it says nothing about whoever uses that browser next.
func (s Students) Link(ctx context.Context, b Browser) (secret string, err error) {
	var student string
	var kept bool
	err = s.db.read(ctx, func(tx *transaction) (err error) {
		if student, err = tx.student(b); student == "" {
			return err
		}
		mac := hmac.New(sha256.New, []byte(b))
		mac.Write([]byte(student))
		secret = strings.ToLower(base32.StdEncoding.EncodeToString(mac.Sum(nil))[:secretLength])
		return tx.scan("SELECT count(*) > 0 FROM links WHERE digest = $1", []any{digest(secret)}, &kept)
	})
	if err == nil && student != "" && !kept {
		err = s.db.write(ctx, student, func(tx *transaction) error {
			return tx.exec("INSERT INTO links (digest, student) SELECT $1, id FROM students WHERE id = $2 ON CONFLICT DO NOTHING", digest(secret), student)
		})
	}
	if err != nil {
		return "", err
	}
	return secret, nil
}

// NewLink returns the secret of one more recovery link to the student in a seat.
func (s Students) NewLink(ctx context.Context, class, seat string) (secret string, err error) {
	secret = NewSecret()
	return secret, s.db.write(ctx, class, func(tx *transaction) error {
		return tx.change(ErrGone, "INSERT INTO links (digest, student) SELECT $1, student FROM members WHERE class = $2 AND seat = $3", digest(secret), class, seat)
	})
}

func (t *transaction) linked(secret string) (student string, err error) {
	err = t.scan("SELECT student FROM links WHERE digest = $1", []any{digest(secret)}, &student)
	if errors.Is(err, ErrGone) {
		return "", errNoLink
	}
	return student, err
}

// Linked returns the summary of the student whom a recovery link leads to, and whether a browser is theirs.
func (s Students) Linked(ctx context.Context, secret string, b Browser) (theirs model.Summary, attached bool, err error) {
	err = s.db.read(ctx, func(tx *transaction) error {
		student, err := tx.linked(secret)
		if err != nil {
			return err
		}
		own, err := tx.student(b)
		if err != nil {
			return err
		}
		attached = own == student
		return loadSummary(tx, student, &theirs)
	})
	return theirs, attached, err
}

// Recover attaches a browser to the student whom a recovery link leads to. The browser's own student
// is merged with that one if they are the same person, which is taken for granted only of one who
// is in no class. Otherwise they stay as they are, without this browser.
func (s Students) Recover(ctx context.Context, b Browser, secret string, said model.Identity) error {
	return s.db.writeAlone(ctx, func(tx *transaction) error {
		linked, err := tx.linked(secret)
		if err != nil {
			return err
		}
		own, err := tx.student(b)
		if err != nil || own == linked {
			return err
		}
		seats, err := tx.seats(own)
		if err != nil {
			return err
		}
		if own != "" && (said == model.SamePerson || said == model.Unsaid && seats == nil) {
			return merge(tx, own, linked)
		}
		return tx.attach(b, linked)
	})
}

// Separate gives a browser a new secret, if other browsers may have its present one, and returns the
// secret to use. That is so of the cookies of format 1, which its recovery links copied from browser
// to browser. Call it before a browser changes its student, so that the others do not change with it.
func (s Students) Separate(ctx context.Context, b Browser) (Browser, error) {
	var shared bool
	err := s.db.read(ctx, func(tx *transaction) error {
		return tx.scan("SELECT count(*) > 0 FROM browsers JOIN links USING (digest) WHERE digest = $1", []any{b.digest()}, &shared)
	})
	if err != nil || !shared {
		return b, err
	}
	fresh := Browser(NewSecret())
	return fresh, s.db.write(ctx, b.digest(), func(tx *transaction) error {
		return tx.exec("INSERT INTO browsers (digest, student) SELECT $1, student FROM browsers WHERE digest = $2", fresh.digest(), b.digest())
	})
}

// Detach makes a browser nobody's. Its student keeps everything, and their links go on working.
func (s Students) Detach(ctx context.Context, b Browser) error {
	return s.db.writeAlone(ctx, func(tx *transaction) error { return deleteFrom(tx, "digest", b.digest(), "browsers") })
}

// Delete removes all that is kept of a browser's student. Follow it with [Store.Scrub].
func (s Students) Delete(ctx context.Context, b Browser) error {
	return s.db.writeAlone(ctx, func(tx *transaction) error {
		student, err := tx.student(b)
		if student == "" {
			return err
		}
		seats, err := tx.seats(student)
		if err != nil {
			return err
		}
		for _, m := range seats {
			if err := removeSeat(tx, m.Class, m.Seat); err != nil {
				return err
			}
		}
		if err := deleteStudent(tx, student); err != nil {
			return err
		}
		return tx.exec("INSERT INTO scrubs (one) VALUES (1) ON CONFLICT DO NOTHING")
	})
}

func deleteStudent(tx *transaction, student string) error {
	if err := deleteFrom(tx, "student", student, "attempts", "programs", "cards", "browsers", "links"); err != nil {
		return err
	}
	return deleteFrom(tx, "id", student, "students")
}
