package sim_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/internal/redis/redistest"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/testenv"
)

// The fix of killed-worker, with every time a twentieth as long.
const (
	shortIdle  = 3 * time.Second
	shortWork  = 50 * time.Millisecond
	shortBlock = 150 * time.Millisecond
)

// source returns the text of a built-in scenario.
func source(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "scenarios", name+".yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func allFrames(t *testing.T, sc *sim.Scenario, opts stage.Options) (frames []stage.Frame) {
	t.Helper()
	run := start(t, sc, opts)
	for more := true; more; more, _ = run.Next() { // Frame has the error
		frames = append(frames, frame(t, run))
	}
	return frames
}

func shortKilledWorker(t *testing.T) *sim.Scenario {
	return parse(t, strings.NewReplacer(
		"60000", "3000", "block=3000", "block=150", "takes: 1s", "takes: 50ms", "wait: 4s", "wait: 200ms", "wait: 55s", "wait: 2750ms",
	).Replace(source(t, "killed-worker")))
}

// pendingLists keeps each pending list that differs from the one before.
type pendingLists []string

func (c *pendingLists) add(rows []string) {
	if list := strings.Join(rows, ", "); len(*c) == 0 || (*c)[len(*c)-1] != list {
		*c = append(*c, list)
	}
}

func TestTheVirtualClockIsHonest(t *testing.T) {
	testenv.Long(t)
	var virtual pendingLists
	for _, f := range allFrames(t, shortKilledWorker(t), stage.Options{}) {
		if f.Part == "" || f.Board.Streams == nil {
			continue
		}
		var rows []string
		for _, p := range f.Board.Streams[0].Groups[0].Pending {
			rows = append(rows, fmt.Sprintf("%s %s ×%d", p.Name, p.Owner, p.Deliveries))
		}
		virtual.add(rows)
	}
	if !slices.Contains(virtual, "order-1 worker-2 ×2, order-2 worker-2 ×2, order-3 worker-2 ×2") {
		t.Fatalf("the virtual run has no claim: %q", virtual)
	}
	redistest.Each(t, func(t *testing.T, server redistest.Server) {
		t.Parallel()
		if got := killedWorkerInRealTime(t, server.URL); !slices.Equal(got, virtual) {
			t.Errorf("pending lists in real time:\n%s\nand in virtual time:\n%s", strings.Join(got, "\n"), strings.Join(virtual, "\n"))
		}
	})
}

// killedWorkerInRealTime uses go-redis alone: no sandbox, and no clock but the wall's.
func killedWorkerInRealTime(t *testing.T, url string) pendingLists {
	must := func(err error) {
		t.Helper()
		if err != nil && !errors.Is(err, redis.Nil) {
			t.Fatal(err)
		}
	}
	connect := func() *redis.Client {
		opts, err := redis.ParseURL(url)
		must(err)
		return redis.NewClient(opts)
	}
	ctx, key, shop := t.Context(), "acklab-test:"+rand.Text(), connect()
	defer shop.Close()
	defer shop.Del(ctx, key)

	must(shop.XGroupCreateMkStream(ctx, key, "workers", "0").Err())
	names := map[string]string{}
	for n := 1; n <= 6; n++ {
		name := fmt.Sprint("order-", n)
		id, err := shop.XAdd(ctx, &redis.XAddArgs{Stream: key, Values: []string{"order", name}}).Result()
		must(err)
		names[id] = name
	}
	var seen pendingLists
	look := func() {
		pending, err := shop.XPendingExt(ctx, &redis.XPendingExtArgs{Stream: key, Group: "workers", Start: "-", End: "+", Count: 10}).Result()
		must(err)
		var rows []string
		for _, p := range pending {
			rows = append(rows, fmt.Sprintf("%s %s ×%d", names[p.ID], p.Consumer, p.RetryCount))
		}
		seen.add(rows)
	}
	fetch := func(c *redis.Client, me string) []redis.XMessage {
		defer look()
		batch, _, err := c.XAutoClaim(ctx, &redis.XAutoClaimArgs{Stream: key, Group: "workers", Consumer: me, MinIdle: shortIdle, Start: "0-0"}).Result()
		if must(err); len(batch) > 0 {
			return batch
		}
		read, err := c.XReadGroup(ctx, &redis.XReadGroupArgs{Group: "workers", Consumer: me, Streams: []string{key, ">"}, Count: 3, Block: shortBlock}).Result()
		if must(err); len(read) == 0 {
			return nil
		}
		return read[0].Messages
	}

	look()
	first, second := connect(), connect()
	defer second.Close()
	fetch(first, "worker-1")
	must(first.Close())
	for done, polls := 0, 0; done < 6 && polls < 200; polls++ {
		for _, m := range fetch(second, "worker-2") {
			time.Sleep(shortWork)
			must(second.XAck(ctx, key, "workers", m.ID).Err())
			done++
			look()
		}
	}
	return seen
}

func TestAPauseLongerThanTheIdleLimitChangesNothing(t *testing.T) {
	testenv.Long(t)
	sc := shortKilledWorker(t)
	redistest.Each(t, func(t *testing.T, server redistest.Server) {
		t.Parallel()
		backend := dial(t, server.URL)
		run, err := stage.Start(t.Context(), sc, stage.Options{Backend: backend})
		if err != nil {
			t.Fatal(err)
		}
		defer run.Close()
		paused := false
		for _, want := range allFrames(t, sc, stage.Options{Backend: backend}) {
			if got, err := run.Frame(); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("error %v\nwant %+v\ngot  %+v", err, want, got)
			}
			if want.Part != "" && want.Narration == "worker-1 is killed" {
				time.Sleep(shortIdle + 200*time.Millisecond)
				paused = true
			}
			if _, err := run.Next(); err != nil {
				t.Fatal(err)
			}
		}
		if !paused {
			t.Error("the run never reached the kill")
		}
	})
}
