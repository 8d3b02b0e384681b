package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/sim/testenv"
	"github.com/acklab/acklab/web/internal/model"
	"github.com/acklab/acklab/web/internal/problem"
)

func at(seconds int64) time.Time { return time.Unix(1_800_000_000+seconds, 0).UTC() }

// sample is what testdata/format-1 holds for its one visitor.
var (
	someone = Browser("aaaaaaaaaaaaaaaaaaaaaaaaaa")
	sample  = model.Progress{
		Attempts: []model.Attempt{
			{Exercise: "first", Answer: `{"parts":["5"]}`, Times: 1, First: at(0), Last: at(1), Received: at(0)},
			{Exercise: "first", Answer: `{"parts":["'); DROP TABLE attempts; -- 二十"]}`, Times: 1, First: at(2), Last: at(2), Received: at(2), XP: 20, PassedAtFirst: true},
		},
		Programs:   []model.Program{{Exercise: "second", Language: "python", Source: "while True:\n    sleep(1)\n", Saved: at(3)}},
		Flashcards: []model.Flashcard{{Term: "stream", Step: 2, Due: at(1000), Rated: at(4)}},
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

func mustAdd(t *testing.T, s *Store, v Browser, p model.Progress, wantXP int) {
	t.Helper()
	if earned, err := s.Progress.Import(t.Context(), v, p); err != nil || earned != wantXP {
		t.Fatalf("want %d XP, got %d, %v", wantXP, earned, err)
	}
}

func mustHold(t *testing.T, s *Store, v Browser, want model.Progress) {
	t.Helper()
	if got, err := s.Progress.All(t.Context(), v); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("want %+v\ngot  %+v, %v", want, got, err)
	}
}

// onBoth runs a test on an empty store of each kind.
func onBoth(t *testing.T, test func(*testing.T, *Store)) {
	t.Run("SQLite", func(t *testing.T) { test(t, mustOpen(t, "", filepath.Join(t.TempDir(), "a folder? #1 100%"))) })
	t.Run("PostgreSQL", func(t *testing.T) { test(t, mustOpen(t, testenv.Postgres(t), "")) })
}

func TestProgressIsMergedAndDeleted(t *testing.T) { onBoth(t, progressIsMergedAndDeleted) }

func progressIsMergedAndDeleted(t *testing.T, s *Store) {
	mustAdd(t, s, someone, sample, 20)
	mustAdd(t, s, someone, sample, 0)
	mustAdd(t, s, "another", sample, 20)
	stale := model.Progress{Programs: []model.Program{{Exercise: "second", Language: "python", Source: "old", Saved: at(0)}}, Flashcards: []model.Flashcard{{Term: "stream", Due: at(0), Rated: at(0)}}}
	mustAdd(t, s, someone, stale, 0)
	mustHold(t, s, someone, sample)
	if err := s.Students.Delete(t.Context(), someone); err != nil {
		t.Fatal(err)
	}
	mustHold(t, s, someone, model.Progress{})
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
		expect(t, nil, s.Check(t.Context()))
		if _, err := s.db.writer.Exec("VACUUM; PRAGMA " + pragma); err != nil {
			t.Fatal(err)
		}
		more := model.Progress{Attempts: []model.Attempt{{Exercise: "third", Answer: "{}", XP: 10}}, Programs: []model.Program{{Exercise: "third", Source: strings.Repeat("#", 1<<20), Saved: at(5)}}}
		if earned, err := s.Progress.Add(t.Context(), someone, more); earned != 0 || !problem.Is(err, http.StatusInsufficientStorage) || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %d XP and %v", want, earned, err)
		}
		if err := s.Check(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the check should say %q, and says %v", want, err)
		}
		mustHold(t, s, someone, sample)
	}
}

func TestABusyDatabaseIsCalledBusy(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		expect(t, nil, s.db.writeAlone(t.Context(), func(*transaction) error {
			ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
			defer cancel()
			if _, err := s.Progress.Add(ctx, someone, sample); !problem.Is(err, http.StatusServiceUnavailable) || !strings.Contains(err.Error(), "too busy") {
				t.Errorf("a save that waited too long got %v", err)
			}
			return nil
		}))
	})
}

func wrongAnswers(count int, text string) (p model.Progress) {
	for n := range count {
		p.Attempts = append(p.Attempts, model.Attempt{Exercise: "first", Answer: fmt.Sprint(n, text), Times: 1})
	}
	return p
}

func TestOneStudentKeepsOnlySoMuchButNeverLosesAFirstPass(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		for _, nearlyFull := range []string{fmt.Sprint("attempts = ", model.MaxAttempts-1), fmt.Sprint("bytes = ", model.MaxAnswerBytes-10)} {
			b := Browser(nearlyFull)
			mustAdd(t, s, b, model.Progress{}, 0)
			if _, err := s.db.writer.Exec("UPDATE students SET " + nearlyFull); err != nil {
				t.Fatal(err)
			}
			mustAdd(t, s, b, wrongAnswers(1, "letters"), 0)
			if _, err := s.Progress.Add(t.Context(), b, wrongAnswers(2, "letters")); !problem.Is(err, http.StatusBadRequest) {
				t.Errorf("one answer too many got %v", err)
			}
			mustAdd(t, s, b, model.Progress{Attempts: sample.Attempts[1:]}, 20)
		}
	})
}

// Zeroing deleted rows is not enough: among so many, SQLite leaves copies of some.
func TestNoByteOfADeletedStudentStays(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	s := mustOpen(t, "", dir)
	if _, err := s.db.writer.Exec("PRAGMA synchronous = off"); err != nil {
		t.Fatal(err)
	}
	const students = 40
	name := func(n int) string { return fmt.Sprintf("<student %d>", n) }
	for n := range 50 * students {
		who := name(random.IntN(students))
		_, err := s.Progress.Add(t.Context(), Browser(who), model.Progress{Attempts: []model.Attempt{{Exercise: who, Answer: fmt.Sprint(n, strings.Repeat(who, random.IntN(20)))}}})
		expect(t, nil, err)
	}
	for n := 0; n < students; n += 2 {
		expect(t, nil, s.Students.Delete(t.Context(), Browser(name(n))))
	}
	// The scrub is still owed after a restart.
	s.Close()
	expect(t, nil, mustOpen(t, "", dir).Scrub(t.Context()))
	main, _ := os.ReadFile(filepath.Join(dir, fileName))
	log, _ := os.ReadFile(filepath.Join(dir, fileName+"-wal"))
	for n := range students {
		if found := bytes.Contains(append(main, log...), []byte(name(n))); found != (n%2 == 1) {
			t.Errorf("is %s in the files? %t", name(n), found)
		}
	}
}
