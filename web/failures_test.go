package web_test

import (
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/testenv"
	"github.com/acklab/acklab/web"
)

// serverLog is a log at the level that a server has by default.
type serverLog struct {
	t    *testing.T
	file *os.File
}

func logOf(t *testing.T, config *web.Config) serverLog {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	config.Log = slog.New(slog.NewJSONHandler(file, &slog.HandlerOptions{Level: slog.LevelWarn}))
	return serverLog{t, file}
}

// awaits waits for a line that has all of some texts.
func (l serverLog) awaits(texts ...string) {
	l.t.Helper()
	for start := time.Now(); time.Since(start) < timeLimit; time.Sleep(10 * time.Millisecond) {
		for line := range strings.Lines(readFile(l.t, l.file.Name())) {
			found := 0
			for _, text := range texts {
				found += min(1, strings.Count(line, text))
			}
			if found == len(texts) {
				return
			}
		}
	}
	l.t.Fatalf("no line has %q in\n%s", texts, readFile(l.t, l.file.Name()))
}

func TestAnUnexpectedErrorIsALogged500(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		log := logOf(t, &config)
		v := newVisitor(t, serveCourse(t, config).base)
		v.expect(v.get("/scenarios/killed-worker?at=-1"), http.StatusBadRequest, "not a whole number")
		if got := readFile(t, log.file.Name()); got != "" {
			t.Errorf("a visitor's mistake is logged: %s", got)
		}
		execute(t, config, "ALTER TABLE attempts RENAME COLUMN layout TO elsewhere")

		r := v.send("POST", "/exercises/kinds-predict/attempts", `{"parts":["27"]}`)
		v.expect(r, http.StatusInternalServerError, "this result was not saved: acklab has failed")
		log.awaits(`"level":"ERROR"`, "POST /exercises/{exercise}/attempts", "layout")

		rescue := kindsCourse().Exercise("kinds-console")
		u := v.connect(stagePath(rescue, rescue.Solution.Actions)).send(`{"op":"grade"}`)
		if !strings.Contains(u.Error, "not saved") || strings.Contains(u.Error+r.body, "layout") {
			t.Errorf("the stage says %q", u.Error)
		}
		log.awaits("/socket", "not saved", "layout")
	})
}

func TestAFullDiskIsToldLoggedAndUnhealthy(t *testing.T) {
	config := web.Config{Database: testenv.Postgres(t)}
	log := logOf(t, &config)
	v := newVisitor(t, serveCourse(t, config).base)
	v.expect(v.get("/healthz"), http.StatusOK, "ok")
	execute(t, config, `
		CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
		CREATE TRIGGER no_room BEFORE INSERT ON attempts EXECUTE FUNCTION no_room();
		CREATE TRIGGER no_room BEFORE INSERT ON probes EXECUTE FUNCTION no_room()`)
	v.expect(v.send("POST", "/exercises/kinds-predict/attempts", `{"parts":["27"]}`), http.StatusInsufficientStorage, "disk is full")
	log.awaits("/attempts", "disk is full")
	v.expect(v.get("/healthz"), http.StatusServiceUnavailable, "disk is full")
	execute(t, config, "DROP FUNCTION no_room CASCADE")
	v.awaits("/healthz", "ok")
}

func TestNoSaveFailsOncePostgresIsBack(t *testing.T) {
	config := web.Config{Database: testenv.Postgres(t)}
	base := serveCourse(t, config).base
	var filling sync.WaitGroup
	for range 16 {
		v := newVisitor(t, base)
		filling.Go(func() { v.solve(kindsCourse(), "kinds-sort") })
	}
	filling.Wait()
	v := newVisitor(t, base)
	// This is what a restart does to the server's connections.
	testenv.ExecPostgres(t, config.Database, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
		WHERE application_name = current_setting('application_name') AND pid <> pg_backend_pid()`)
	for range 10 {
		v.solve(kindsCourse(), "kinds-predict")
		v.expect(v.get("/progress"), http.StatusOK, "1 of 11 exercises passed")
	}
}

func TestAnOutageOfRedisIsLoggedWithNoPageOpen(t *testing.T) {
	free := listen(t, "127.0.0.1:0")
	addr := free.Addr().String()
	free.Close()
	kill := startRedis(t, addr)
	backend, err := sim.Dial(t.Context(), "redis://"+addr)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { backend.Close() })
	config := web.Config{Backend: backend}
	log := logOf(t, &config)
	serve(t, config)
	kill()
	log.awaits("Redis is away", addr)
	startRedis(t, addr)
	log.awaits("Redis is back")
}
