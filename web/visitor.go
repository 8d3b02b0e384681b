package web

import (
	"context"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/acklab/acklab/web/internal/gate"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/store"
)

const (
	cookieName = "acklab"
	cookieLife = 400 * 24 * time.Hour // the most that browsers allow; each page renews it
)

var secretForm = regexp.MustCompile(`^[a-z2-7]{26}$`)

var errNoCookie = problem.Invalid("this browser does not send acklab's cookie, so there is nowhere to keep its progress; allow cookies for this site, and reload")

// visitor is whoever sent a request. Their cookie's secret is all that identifies them.
type visitor struct {
	secret  string
	known   bool // the request had the cookie
	teaches bool // it had the instructor's too
	pass    *gate.Pass
	seat    store.Member // in the class of a route for students
}

func (v visitor) id() store.Browser { return store.Browser(v.secret) }

type visitorKey struct{}

func visitorOf(r *http.Request) visitor {
	v, _ := r.Context().Value(visitorKey{}).(visitor)
	return v
}

// identify returns a request's visitor, and gives each page the visitor's cookie.
func (s *server) identify(w http.ResponseWriter, r *http.Request) visitor {
	v := visitor{secret: store.NewSecret()}
	if cookie, err := r.Cookie(cookieName); err == nil && secretForm.MatchString(cookie.Value) {
		v = visitor{secret: cookie.Value, known: true}
	}
	// Only a page of its own may set it: a browser withholds the cookie from what another
	// site embeds or posts, and a new one would then take the place of the visitor's.
	if forOwnPage(r) {
		s.setCookie(w, cookieName, v.secret, cookieLife)
	}
	return v
}

func (s *server) setCookie(w http.ResponseWriter, name, secret string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: secret, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(s.PublicURL, "https:"),
	})
}

// add keeps progress for a visitor, and returns the XP that it earns.
func (s *server) add(ctx context.Context, v visitor, p store.Progress) (int, error) {
	if !v.known {
		return 0, errNoCookie
	}
	return s.store.Add(ctx, v.id(), p)
}
