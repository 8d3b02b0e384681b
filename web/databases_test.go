package web_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/testenv"
	"github.com/acklab/acklab/web"
)

// onBothDatabases runs a test with the Config of an empty SQLite, and of an empty PostgreSQL.
func onBothDatabases(t *testing.T, test func(*testing.T, web.Config)) {
	t.Run("SQLite", func(t *testing.T) { test(t, web.Config{Data: t.TempDir()}) })
	t.Run("PostgreSQL", func(t *testing.T) { test(t, web.Config{Database: testenv.Postgres(t)}) })
}

// database connects to a server's, behind its back.
func database(t *testing.T, config web.Config) *sql.DB {
	t.Helper()
	driver, name := "pgx", config.Database
	if name == "" {
		driver, name = "sqlite", filepath.Join(config.Data, "acklab.db")+"?_pragma=busy_timeout(60000)"
	}
	db, err := sql.Open(driver, name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func execute(t *testing.T, config web.Config, statements string) {
	t.Helper()
	if _, err := database(t, config).Exec(statements); err != nil {
		t.Fatal(err)
	}
}

// column returns the first column of each row of a query.
func column(t *testing.T, db *sql.DB, query string) (values []string) {
	t.Helper()
	rows, err := db.Query(query)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	for rows.Next() {
		var value string
		if err := rows.Scan(&value); err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	if err := rows.Err(); err != nil {
		t.Fatal(err)
	}
	return values
}

// everythingStored returns each byte of a server's data folder, or each row of its PostgreSQL.
func everythingStored(t *testing.T, config web.Config) string {
	t.Helper()
	var all strings.Builder
	if config.Database != "" {
		db := database(t, config)
		defer db.Close()
		for _, table := range column(t, db, "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()") {
			fmt.Fprintln(&all, column(t, db, "SELECT whole::text FROM "+table+" AS whole"))
		}
		return all.String()
	}
	files, _ := filepath.Glob(filepath.Join(config.Data, "*"))
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		all.Write(data)
	}
	return all.String()
}
