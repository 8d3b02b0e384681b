// Package share divides a server between its visitors. A context says for whom
// work is done, and a Budget says how much memory that work may keep.
// It is for acklab's own server, and is not promised to other programs.
package share

import "context"

type contextKey struct{}

type identity struct {
	visitor string
	budget  *Budget
}

// With returns a context for work that is done for a visitor. budget may be nil.
func With(ctx context.Context, visitor string, budget *Budget) context.Context {
	return context.WithValue(ctx, contextKey{}, identity{visitor, budget})
}

// Visitor returns the one that a context's work is for, or "" if it is the program's own.
func Visitor(ctx context.Context) string { return identityOf(ctx).visitor }

// HasBudget reports whether a context's work is charged to one.
func HasBudget(ctx context.Context) bool { return identityOf(ctx).budget != nil }

func identityOf(ctx context.Context) identity {
	id, _ := ctx.Value(contextKey{}).(identity)
	return id
}
