package web

import (
	"net/http"
	"strings"

	"github.com/gorilla/websocket"

	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/visitor"
)

// access is who may use a route.
type access int

const (
	machines   access = iota // anyone, even when the server is full, and with no cookie given
	passersBy                // anyone, even when the server is full, and without taking a place
	anyone                   // who has a place on the server
	students                 // of the class in the address
	instructor               // who holds the instructor's link
)

func isSocket(pattern string) bool { return strings.HasSuffix(pattern, "/socket") }

// serveRoute calls a route's handler for those who may use it, and answers any error.
func (s *server) serveRoute(to route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		r = r.WithContext(problem.WithLog(r.Context(), s.Log.With("route", to.pattern)))
		if to.who != machines {
			v := s.auth.Identify(w, r)
			done, err := s.admit(r, &v, to.who)
			if err != nil {
				fail(w, r, err)
				return
			}
			defer done()
			r = r.WithContext(visitor.With(v.Share(r.Context(), s.budget), v))
		}
		if err := to.handle(w, r); err != nil {
			fail(w, r, err)
		}
	}
}

// admit fills in who a visitor is, and gives them a turn that lasts until done is called.
func (s *server) admit(r *http.Request, v *visitor.Visitor, who access) (done func(), err error) {
	// A database that fails must not keep an instructor from the pages that need none.
	err = s.auth.CheckInstructor(r)
	if err != nil && who == instructor {
		return nil, err
	}
	v.IsInstructor = err == nil
	if who == passersBy {
		return func() {}, nil
	}
	if done, err = s.takeTurn(r, v); err != nil {
		return nil, err
	}
	if who == students {
		if v.Seat, err = s.auth.Seat(r.Context(), v.Browser, r.PathValue("class")); err != nil {
			done()
			return nil, err
		}
	}
	return done, nil
}

// takeTurn gives a visitor their pass, and counts the request against it.
func (s *server) takeTurn(r *http.Request, v *visitor.Visitor) (done func(), err error) {
	opensSocket := websocket.IsWebSocketUpgrade(r) && isSocket(r.Pattern)
	// A first page takes no place, since a browser that keeps no cookie would take one for each.
	name := ""
	if v.HasCookie || opensSocket {
		name = string(v.Browser)
	}
	if v.Pass, err = s.gate.Enter(name, v.IsInstructor); err != nil {
		return nil, err
	}
	if opensSocket {
		return v.Pass.Socket()
	}
	if done, err = v.Pass.Turn(r.Context()); err != nil {
		done()
		return nil, err
	}
	return done, nil
}
