package web

import (
	"context"
	"net/http"
	"time"

	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/store"
)

const (
	instructorCookie = "acklab-instructor"
	instructorLife   = 30 * 24 * time.Hour
)

// NewInstructorLink ends the instructor's link to the server with a Config's Data or Database, which may be
// running, and returns the path of a new one. Every browser that used the old link is shut out.
func NewInstructorLink(ctx context.Context, config Config) (path string, err error) {
	kept, err := openStore(ctx, config)
	if err != nil {
		return "", err
	}
	defer kept.Close()
	return instructorLink(ctx, kept, true)
}

// instructorLink returns "" if there is one already, and replace is not set.
func instructorLink(ctx context.Context, kept *store.Store, replace bool) (string, error) {
	secret := store.NewSecret()
	if set, err := kept.SetInstructor(ctx, secret, replace); !set {
		return "", err
	}
	return "/instructor/" + secret, nil
}

// becomeInstructor leaves the link at once, so that its secret is not on the projector.
func (s *server) becomeInstructor(w http.ResponseWriter, r *http.Request) {
	secret := r.PathValue("secret")
	err := s.checkSecret(r.Context(), secret)
	if problem.Is(err, http.StatusForbidden) {
		err = problem.Forbidden(`this is not the instructor's link: it may have been cut short, or replaced. "acklab instructor-link" prints a new one`)
	}
	if err != nil {
		fail(w, r, err)
		return
	}
	s.setCookie(w, instructorCookie, secret, instructorLife)
	w.Header().Set("Cache-Control", "no-store")
	http.Redirect(w, r, "/classes", http.StatusSeeOther)
}

func (s *server) stopInstructing(w http.ResponseWriter, _ *http.Request) (string, error) {
	s.setCookie(w, instructorCookie, "", -time.Second)
	return "/course", nil
}
