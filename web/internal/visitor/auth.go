package visitor

import (
	"context"
	"net/http"
	"regexp"
	"time"

	"github.com/acklab/acklab/web/internal/model"
	"github.com/acklab/acklab/web/internal/request"
	"github.com/acklab/acklab/web/internal/store"
)

const (
	browserCookie = "acklab"
	browserLife   = 400 * 24 * time.Hour // the most that browsers allow; each page renews it

	instructorCookie = "acklab-instructor"
	instructorLife   = 30 * 24 * time.Hour
)

var secretForm = regexp.MustCompile(`^[a-z2-7]{26}$`)

// Auth gives out cookies, and finds out what they entitle a browser to.
type Auth struct {
	Store  *store.Store
	Origin request.Origin
}

// Identify returns a request's visitor, and gives each page the visitor's cookie.
func (a *Auth) Identify(w http.ResponseWriter, r *http.Request) Visitor {
	v := Visitor{Browser: store.Browser(store.NewSecret())}
	if cookie, err := r.Cookie(browserCookie); err == nil && secretForm.MatchString(cookie.Value) {
		v = Visitor{Browser: store.Browser(cookie.Value), HasCookie: true}
	}
	// Only a page of its own may set it: a browser withholds the cookie from what another
	// site embeds or posts, and a new one would then take the place of the visitor's.
	if request.ForOwnPage(r) {
		a.setCookie(w, browserCookie, string(v.Browser), browserLife)
	}
	return v
}

// OwnBrowser returns a request's browser, under a cookie that no other has. A form that may change its student needs that.
func (a *Auth) OwnBrowser(w http.ResponseWriter, r *http.Request) (store.Browser, error) {
	v := Of(r.Context())
	b, err := a.Store.Students.Separate(r.Context(), v.Browser)
	if err == nil && (b != v.Browser || !v.HasCookie) {
		a.setCookie(w, browserCookie, string(b), browserLife)
	}
	return b, err
}

// RecoveryLink returns the whole address that has a secret in it.
func (a *Auth) RecoveryLink(r *http.Request, secret string) string {
	return a.Origin.For(r) + "/recover/" + secret
}

// Seat returns that of a browser's student in a class, or [ErrNotStudent].
func (a *Auth) Seat(ctx context.Context, b store.Browser, class string) (model.Member, error) {
	seats, err := a.Store.Members.SeatsOf(ctx, b)
	if err != nil {
		return model.Member{}, err
	}
	seat, seated := model.SeatIn(seats, class)
	if !seated {
		return model.Member{}, ErrNotStudent
	}
	return seat, nil
}

// CheckInstructor returns [ErrNotInstructor] for a request without the instructor's cookie.
// It asks the store each time, so that a new link ends the old one at once, on every replica.
func (a *Auth) CheckInstructor(r *http.Request) error {
	cookie, err := r.Cookie(instructorCookie)
	if err != nil {
		return ErrNotInstructor
	}
	return a.checkSecret(r.Context(), cookie.Value)
}

// SignIn gives a browser the instructor's cookie. For a wrong secret it returns [ErrNotInstructor].
func (a *Auth) SignIn(w http.ResponseWriter, r *http.Request, secret string) error {
	if err := a.checkSecret(r.Context(), secret); err != nil {
		return err
	}
	a.setCookie(w, instructorCookie, secret, instructorLife)
	return nil
}

// SignOut takes the instructor's cookie from a browser.
func (a *Auth) SignOut(w http.ResponseWriter) { a.setCookie(w, instructorCookie, "", -time.Second) }

func (a *Auth) checkSecret(ctx context.Context, secret string) error {
	right, err := a.Store.Instructor.HasSecret(ctx, secret)
	if err == nil && !right {
		return ErrNotInstructor
	}
	return err
}

func (a *Auth) setCookie(w http.ResponseWriter, name, secret string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: secret, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: a.Origin.IsSecure(),
	})
}
