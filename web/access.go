package web

import (
	"context"
	"net/http"

	"github.com/gorilla/websocket"

	"github.com/acklab/acklab/web/internal/problem"
)

// access is who may use a route.
type access int

const (
	machines   access = iota // anyone, even when the server is full, and with no cookie given
	anyone                   // who has a place on the server
	students                 // of the class in the address
	instructor               // who holds the instructor's link
)

var (
	errNotInstructor = problem.Forbidden(`only the instructor can do this. If that is you, open the link that acklab printed when it first started, or get a new one from "acklab instructor-link"`)
	errNotStudent    = problem.Forbidden("this browser has not joined this class, or is no longer in it. Join with the code that your instructor shows")
)

// admit gives a request its visitor and their turn, if they may use the route.
func (s *server) admit(to route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r = r.WithContext(problem.WithLog(r.Context(), s.Log.With("route", to.pattern)))
		if to.who == machines {
			to.handle(w, r)
			return
		}
		v := s.identify(w, r)
		done, err := s.enter(r, &v, to.who)
		if err != nil {
			fail(w, r, err)
			return
		}
		defer done()
		to.handle(w, r.WithContext(context.WithValue(s.workFor(r.Context(), v), visitorKey{}, v)))
	})
}

func (s *server) enter(r *http.Request, v *visitor, who access) (done func(), err error) {
	// A database that fails must not keep an instructor from the pages that need none.
	err = s.checkInstructor(r)
	if v.teaches = err == nil; err != nil && who == instructor {
		return nil, err
	}
	// A first page takes no place, since a browser that keeps no cookie would take one for each.
	socket, name := websocket.IsWebSocketUpgrade(r) && isSocket(r.Pattern), ""
	if v.known || socket {
		name = v.secret
	}
	if v.pass, err = s.gate.Enter(name, v.teaches); err != nil {
		return nil, err
	}
	if socket {
		done, err = v.pass.Socket()
	} else if done, err = v.pass.Turn(r.Context()); err != nil {
		done()
	}
	if err == nil && who == students {
		if v.seat, err = s.seat(r.Context(), *v, r.PathValue("class")); err != nil {
			done()
		}
	}
	return done, err
}

// checkInstructor asks the store each time, so that a new link ends the old one at once, on every replica.
func (s *server) checkInstructor(r *http.Request) error {
	cookie, err := r.Cookie(instructorCookie)
	if err != nil {
		return errNotInstructor
	}
	return s.checkSecret(r.Context(), cookie.Value)
}

func (s *server) checkSecret(ctx context.Context, secret string) error {
	is, err := s.store.IsInstructor(ctx, secret)
	if err == nil && !is {
		return errNotInstructor
	}
	return err
}
