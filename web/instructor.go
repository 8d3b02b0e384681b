package web

import (
	"context"

	"github.com/acklab/acklab/web/internal/store"
)

// NewInstructorLink ends the instructor's link to the server with a Config's Data or Database, which may be
// running, and returns the path of a new one. Every browser that used the old link is shut out.
func NewInstructorLink(ctx context.Context, config Config) (path string, err error) {
	db, err := openStore(ctx, config)
	if err != nil {
		return "", err
	}
	defer db.Close()
	return instructorLink(ctx, db, true)
}

// instructorLink returns "" if there is one already, and replace is not set.
func instructorLink(ctx context.Context, db *store.Store, replace bool) (string, error) {
	secret := store.NewSecret()
	if set, err := db.Instructor.SetSecret(ctx, secret, replace); !set {
		return "", err
	}
	return "/instructor/" + secret, nil
}
