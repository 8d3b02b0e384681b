package web

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/progress"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/view"
)

// said reads from a form whether its user is the student whom their browser is attached to.
func said(r *http.Request) store.Identity {
	return map[string]store.Identity{"too": store.SamePerson, "not": store.SomeoneElse}[r.PostFormValue("me")]
}

// ownBrowser returns a request's browser, under a cookie that no other has. A form that may change its student needs that.
func (s *server) ownBrowser(w http.ResponseWriter, r *http.Request) (store.Browser, error) {
	v := visitorOf(r)
	b, err := s.store.Separate(r.Context(), v.id())
	if err == nil && (b != v.id() || !v.known) {
		s.setCookie(w, cookieName, string(b), cookieLife)
	}
	return b, err
}

func (s *server) recoveryLink(r *http.Request, secret string) string {
	return s.origin(r) + "/recover/" + secret
}

func (s *server) recoveryPage(r *http.Request, school view.School) (templ.Component, error) {
	theirs, attached, err := s.store.Linked(r.Context(), r.PathValue("secret"), visitorOf(r).id())
	return view.RecoveryPage(school, progress.Of(school.Course, theirs), attached), err
}

func (s *server) recover(w http.ResponseWriter, r *http.Request) (string, error) {
	b, err := s.ownBrowser(w, r)
	if err != nil {
		return "", err
	}
	return "/course", s.store.Recover(r.Context(), b, r.PathValue("secret"), said(r))
}

// newRecoveryLink is for a student who has lost their browser and their link.
func (s *server) newRecoveryLink(r *http.Request, school view.School) (templ.Component, error) {
	member, err := s.store.Member(r.Context(), r.PathValue("class"), r.PathValue("seat"))
	if err != nil {
		return nil, err
	}
	secret, err := s.store.NewLink(r.Context(), member.Class, member.Seat)
	return view.NewLinkPage(school, member, s.recoveryLink(r, secret)), err
}

// leaveComputer makes a browser nobody's: neither a student's nor the instructor's.
func (s *server) leaveComputer(w http.ResponseWriter, r *http.Request) (string, error) {
	b, err := s.ownBrowser(w, r)
	if err != nil {
		return "", err
	}
	s.setCookie(w, instructorCookie, "", -time.Second)
	return "/progress?done=left", s.store.Detach(r.Context(), b)
}

// scrubWait is how long a deletion waits for its turn to wipe the disk. After that the server's upkeep does it.
const scrubWait = 20 * time.Second

func (s *server) deleteProgress(w http.ResponseWriter, r *http.Request) (string, error) {
	if !visitorOf(r).known {
		return "", errNoCookie
	}
	b, err := s.ownBrowser(w, r)
	if err == nil {
		err = s.store.Delete(r.Context(), b)
	}
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(r.Context(), scrubWait)
	defer cancel()
	if err := s.store.Scrub(ctx); err != nil {
		if !errors.Is(err, context.DeadlineExceeded) {
			_ = problem.Report(ctx, err)
		}
		return "/progress?done=wiping", nil
	}
	return "/progress?done=deleted", nil
}
