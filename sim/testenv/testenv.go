// Package testenv finds the servers and programs that acklab's own tests need. It is not promised to other programs.
package testenv

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Missing skips a test that lacks something, and says why. With CI=true it fails the test instead.
func Missing(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(why)
	}
	t.Skip(why)
}

// Long skips a test under -short. It is for those that need a server or a browser, or take more than a moment.
func Long(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("a long test, which -short leaves out")
	}
}

// All reports whether ACKLAB_TEST_ALL is true. The costliest sweeps then try all of their cases, and otherwise a sample.
func All() bool { return os.Getenv("ACKLAB_TEST_ALL") == "true" }

// Sample returns every nth of a sweep's cases, or all of them if [All] says so.
func Sample[T any](cases []T, n int) (sample []T) {
	for i, c := range cases {
		if i%n == 0 || All() {
			sample = append(sample, c)
		}
	}
	return sample
}

// Postgres returns the URL of a new, empty schema, which is dropped when the test ends.
// Connections to that URL have the schema's name as their application_name.
func Postgres(t testing.TB) string {
	t.Helper()
	Long(t)
	server := os.Getenv("ACKLAB_TEST_POSTGRES")
	address, err := url.Parse(server)
	if err != nil || address.Host == "" {
		Missing(t, "no PostgreSQL: set ACKLAB_TEST_POSTGRES to its URL")
	}
	schema := "acklab_" + strings.ToLower(rand.Text())
	ExecPostgres(t, server, "CREATE SCHEMA "+schema)
	t.Cleanup(func() { ExecPostgres(t, server, "DROP SCHEMA "+schema+" CASCADE") })
	query := address.Query()
	query.Set("search_path", schema)
	query.Set("application_name", schema)
	address.RawQuery = query.Encode()
	return address.String()
}

// ExecPostgres runs statements on a connection of their own.
func ExecPostgres(t testing.TB, url, statements string) {
	t.Helper()
	ctx := context.WithoutCancel(t.Context())
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, statements); err != nil {
		t.Fatal(err)
	}
}
