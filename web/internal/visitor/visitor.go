// Package visitor says who sent a request: a browser, which may be a student's or the instructor's. It owns the cookies.
package visitor

import (
	"context"
	"net/http"

	"github.com/acklab/acklab/sim/share"
	"github.com/acklab/acklab/web/internal/gate"
	"github.com/acklab/acklab/web/internal/model"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/store"
)

// The reasons for which a visitor is turned away.
var (
	ErrNoCookie      = problem.Invalid("this browser does not send acklab's cookie, so there is nowhere to keep its progress; allow cookies for this site, and reload")
	ErrNotInstructor = problem.Forbidden(`only the instructor can do this. If that is you, open the link that acklab printed when it first started, or get a new one from "acklab instructor-link"`)
	ErrNotStudent    = problem.Forbidden("this browser has not joined this class, or is no longer in it. Join with the code that your instructor shows")
)

// Visitor is whoever sent a request.
type Visitor struct {
	Browser      store.Browser // the secret in their cookie, which is all that identifies them
	HasCookie    bool          // if not, Browser has just been made up
	IsInstructor bool
	Pass         *gate.Pass
	Seat         model.Member // in the class of a route for students
}

type contextKey struct{}

// With returns a context from which [Of] gets a visitor.
func With(ctx context.Context, v Visitor) context.Context {
	return context.WithValue(ctx, contextKey{}, v)
}

// Of returns the visitor of a request's context.
func Of(ctx context.Context) Visitor {
	v, _ := ctx.Value(contextKey{}).(Visitor)
	return v
}

// anonymous is the one share of all who have no cookie, since they cannot be told apart. No secret looks like it.
const anonymous = "anonymous"

// Share returns a context whose work takes the visitor's turns at the child processes, and their share of memory.
func (v Visitor) Share(ctx context.Context, budget *share.Budget) context.Context {
	if !v.HasCookie {
		return share.With(ctx, anonymous, budget)
	}
	return share.With(ctx, string(v.Browser), budget)
}

// Identity reads from a form whether its user is the student whom their browser is attached to.
func Identity(r *http.Request) model.Identity {
	switch r.PostFormValue("me") {
	case "too":
		return model.SamePerson
	case "not":
		return model.SomeoneElse
	}
	return model.Unsaid
}
