package store

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/acklab/acklab/sim/testenv"
)

func mustWake(t *testing.T, changed <-chan struct{}) {
	t.Helper()
	select {
	case <-changed:
	case <-time.After(time.Minute):
		t.Fatal("the watcher was never told")
	}
}

func TestReplicasStartTogetherAndHearOfEachOthersChanges(t *testing.T) {
	url, replicas := testenv.Postgres(t), make([]*Store, 2)
	var starting sync.WaitGroup
	for i := range replicas {
		starting.Go(func() {
			var err error
			if replicas[i], err = Open(t.Context(), url, ""); err != nil {
				t.Error(err)
			}
		})
	}
	if starting.Wait(); t.Failed() {
		return
	}
	here, there := replicas[0], replicas[1]
	defer here.Close()
	defer there.Close()
	class := mustClass(t, here, "CODE")
	changed := there.Rooms.Watch(t.Context(), class)
	// The watcher reads only when it is woken.
	awaitVersion := func(version int64) {
		for room := (Room{}); room.Version != version; room, _ = there.Rooms.Get(t.Context(), class) {
			mustWake(t, changed)
		}
	}
	for version := range int64(5) {
		expect(t, nil, here.Rooms.Set(t.Context(), class, Room{State: "{}", Version: version + 1}))
		awaitVersion(version + 1)
	}
	// What changes while a listener's connection is broken is not missed.
	testenv.ExecPostgres(t, url, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = current_setting('application_name') AND query LIKE 'LISTEN%'`)
	expect(t, nil, here.Rooms.Set(t.Context(), class, Room{State: "{}", Version: 6}))
	awaitVersion(6)
}

func TestAPostgresThatCannotBeUsedSaysWhyAndHidesItsPassword(t *testing.T) {
	newer := testenv.Postgres(t)
	mustOpen(t, newer, "")
	testenv.ExecPostgres(t, newer, "INSERT INTO acklab_migrations (version_id, is_applied) VALUES (999, true)")
	for url, want := range map[string]string{
		newer:                               "is from a newer acklab (its format is 999",
		"postgres://me:hunter2@[bad/x":      "should look like postgres://",
		"host=127.0.0.1 password=hunter2":   "should look like postgres://",
		"postgres://me:hunter2@127.0.0.1:1": "PostgreSQL at 127.0.0.1:1",
	} {
		if _, err := Open(t.Context(), url, ""); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
