package billing

import (
	"context"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/gradetest"
)

// gradedInvoices takes the place of the database: a call of Work is the commit.
//
// It must not write to a real database and then report, since a kill between the two would be blamed on the
// consumer. To grade the real one, give each run a table named by env.RunID, and list its rows in Options.Verify.
type gradedInvoices struct{ env gradetest.Env }

// add passes as the key what the table's unique index covers. For a table with no
// such index pass "", and the grader will show the crash that writes a row twice.
func (g gradedInvoices) add(ctx context.Context, sale string) error {
	return g.env.Work(ctx, sale, sale)
}

func TestEverySaleIsInvoicedOnce(t *testing.T) {
	// This consumer has no timer of its own. Without Quick, the test also waits 90 s for one to do harm.
	options := gradetest.Options{Stream: "sales", Group: "billing", Field: "sale", Quick: true}
	gradetest.Run(t, options, func(ctx context.Context, env gradetest.Env) error {
		options, err := redis.ParseURL(env.RedisURL)
		if err != nil {
			return err
		}
		return consume(ctx, redis.NewClient(options), env.Consumer, gradedInvoices{env})
	})
}
