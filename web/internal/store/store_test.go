package store

import (
	"bytes"
	"database/sql"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/web/internal/problem"
)

func at(seconds int64) time.Time { return time.Unix(1_800_000_000+seconds, 0).UTC() }

// sample is what testdata/format-1 holds for its one visitor.
var (
	someone = VisitorOf("aaaaaaaaaaaaaaaaaaaaaaaaaa")
	sample  = Progress{
		Attempts: []Attempt{
			{"first", `{"parts":["5"]}`, 0, at(0), at(1), at(0)},
			{"first", `{"parts":["'); DROP TABLE attempts; -- 二十"]}`, 20, at(2), at(2), at(2)},
		},
		Programs: []Program{{"second", "while True:\n    sleep(1)\n", at(3)}},
		Cards:    []Card{{"stream", 2, at(1000), at(4)}},
	}
)

func mustOpen(t *testing.T, url, dir string) *Store {
	t.Helper()
	s, err := Open(t.Context(), url, dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func mustAdd(t *testing.T, s *Store, v Visitor, p Progress, wantXP int) {
	t.Helper()
	if earned, err := s.Add(t.Context(), v, p); err != nil || earned != wantXP {
		t.Fatalf("want %d XP, got %d, %v", wantXP, earned, err)
	}
}

func mustHold(t *testing.T, s *Store, v Visitor, want Progress) {
	t.Helper()
	if got, err := s.Progress(t.Context(), v); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("want %+v\ngot  %+v, %v", want, got, err)
	}
}

// onBoth runs a test on an empty store of each kind.
func onBoth(t *testing.T, test func(*testing.T, *Store)) {
	t.Run("SQLite", func(t *testing.T) { test(t, mustOpen(t, "", filepath.Join(t.TempDir(), "a folder? #1 100%"))) })
	t.Run("PostgreSQL", func(t *testing.T) { test(t, mustOpen(t, emptyPostgres(t), "")) })
}

func TestProgressIsMergedAndDeleted(t *testing.T) { onBoth(t, progressIsMergedAndDeleted) }

func progressIsMergedAndDeleted(t *testing.T, s *Store) {
	mustAdd(t, s, someone, sample, 20)
	mustAdd(t, s, someone, sample, 0)
	mustAdd(t, s, "another", sample, 20)
	stale := Progress{Programs: []Program{{"second", "old", at(0)}}, Cards: []Card{{"stream", 0, at(0), at(0)}}}
	mustAdd(t, s, someone, stale, 0)
	mustHold(t, s, someone, sample)
	if err := s.Delete(t.Context(), someone); err != nil {
		t.Fatal(err)
	}
	mustHold(t, s, someone, Progress{})
	mustHold(t, s, "another", sample)
}

// copyOf returns a folder with a copy of a committed database.
func copyOf(t *testing.T, name string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", name))); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestADatabaseOfTheFirstFormatOpensWhole(t *testing.T) {
	s := mustOpen(t, "", copyOf(t, "format-1"))
	mustHold(t, s, someone, sample)
	mustAdd(t, s, someone, sample, 0)
}

func TestADatabaseThatIsNotOursToChangeIsRefusedUntouched(t *testing.T) {
	for want, change := range map[string]string{
		"is from a newer acklab (its format is 999": "INSERT INTO acklab_migrations (version_id, is_applied) VALUES (999, true)",
		"is some other program's database":          "DROP TABLE acklab_migrations",
		"is damaged, or is not a database":          "",
	} {
		dir := copyOf(t, "format-1")
		file := filepath.Join(dir, fileName)
		db, err := sql.Open("sqlite", file)
		if change == "" {
			err = os.WriteFile(file, bytes.Repeat([]byte("notes "), 1000), 0o666)
		} else if err == nil {
			_, err = db.Exec(change)
		}
		if err = errors.Join(err, db.Close()); err != nil {
			t.Fatal(err)
		}
		before, _ := os.ReadFile(file)
		if _, err := Open(t.Context(), "", dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
		if after, _ := os.ReadFile(file); !bytes.Equal(before, after) {
			t.Errorf("the database that %s was changed", want)
		}
	}
}

func TestAWriteThatFailsSaysWhyAndKeepsNothing(t *testing.T) {
	for pragma, want := range map[string]string{"max_page_count = 1": "the server's disk is full", "query_only = true": "is read-only"} {
		s := mustOpen(t, "", copyOf(t, "format-1"))
		if _, err := s.writer.Exec("PRAGMA " + pragma); err != nil {
			t.Fatal(err)
		}
		more := Progress{Attempts: []Attempt{{"third", "{}", 10, at(5), at(5), at(5)}}, Programs: []Program{{"third", strings.Repeat("#", 1<<20), at(5)}}}
		if earned, err := s.Add(t.Context(), someone, more); earned != 0 || !problem.Is(err, http.StatusInsufficientStorage) || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %d XP and %v", want, earned, err)
		}
		mustHold(t, s, someone, sample)
	}
}
