package store

import (
	"context"
	"errors"
)

// Instructor keeps the digest of the secret in the instructor's link.
type Instructor struct{ db *database }

// SetSecret makes a secret the instructor's. Unless replace is set, an earlier one stays, and set is false.
func (s Instructor) SetSecret(ctx context.Context, secret string, replace bool) (set bool, err error) {
	err = s.db.write(ctx, "instructor", func(tx *transaction) error {
		return tx.change(ErrGone, "INSERT INTO instructor (one, digest) VALUES (1, $1) ON CONFLICT (one) DO UPDATE SET digest = excluded.digest WHERE $2", digest(secret), replace)
	})
	if errors.Is(err, ErrGone) {
		return false, nil
	}
	return err == nil, err
}

// HasSecret reports whether a secret is the instructor's.
func (s Instructor) HasSecret(ctx context.Context, secret string) (is bool, err error) {
	err = s.db.read(ctx, func(tx *transaction) error {
		return tx.scan("SELECT count(*) > 0 FROM instructor WHERE digest = $1", []any{digest(secret)}, &is)
	})
	return is, err
}
