package sim_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim"
)

// traitsVariable makes this test binary a worker. With no traits it is a correct one.
const traitsVariable = "ACKLAB_TEST_WORKER"

func TestMain(m *testing.M) {
	sim.Main()
	if traits, ok := os.LookupEnv(traitsVariable); ok {
		log.SetFlags(0)
		w := &testWorker{traits: append(strings.Fields(traits), os.Args[1:]...), name: os.Getenv("CONSUMER"), idleLimit: time.Minute}
		w.stream, w.group, w.field, w.dlq = "orders", "workers", "order", "orders:dlq"
		if w.is("renamed") {
			w.stream, w.group, w.field, w.dlq = "bills", "billing", "bill", "bills:dead"
		}
		if w.is("produces") {
			w.produce()
		} else {
			w.run()
		}
		os.Exit(0)
	}
	os.Exit(m.Run())
}

type testWorker struct {
	*redis.Client
	traits                          []string
	name, stream, group, field, dlq string
	idleLimit                       time.Duration
	inHand                          atomic.Value // the ID of an entry
}

var always = context.Background()

func (w *testWorker) is(trait string) bool { return slices.Contains(w.traits, trait) }

func (w *testWorker) check(err error) {
	if err != nil && !errors.Is(err, redis.Nil) && !redis.HasErrorPrefix(err, "BUSYGROUP") {
		if !w.is("survives") {
			log.Fatal(err)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func hang() { time.Sleep(time.Hour) }

// misbehave does not return if the worker is one that cannot be graded.
func (w *testWorker) misbehave() {
	for {
		switch {
		case w.is("exits"):
			log.Fatal("no such setting")
		case w.is("never-connects"):
			hang()
		case w.is("only-connects"):
			w.Ping(always)
			hang()
		case w.is("never-reads"):
			w.Get(always, "settings")
			hang()
		case w.is("connects-and-exits"):
			log.Fatal(w.Get(always, "settings").Err())
		case w.is("floods-commands"):
			w.Incr(always, "n")
		case w.is("floods-bytes"):
			w.Set(always, "n", strings.Repeat("x", 500_000), 0)
		case w.is("floods-output"):
			fmt.Print(strings.Repeat("x", 1<<20))
		default:
			return
		}
	}
}

func (w *testWorker) connect() {
	options, err := redis.ParseURL(os.Getenv("REDIS_URL"))
	w.check(err)
	w.Client = redis.NewClient(options)
}

func (w *testWorker) run() {
	w.connect()
	log.Print("starting")
	w.misbehave()
	if w.is("wrong-group") {
		w.XReadGroup(always, &redis.XReadGroupArgs{Group: "nobody", Consumer: w.name, Streams: []string{w.stream, ">"}})
		hang()
	}
	w.check(w.XGroupCreateMkStream(always, w.stream, w.group, "0").Err())
	if w.is("long-limit") {
		w.idleLimit = 3 * time.Hour
	}
	w.startTimers()
	w.handleSIGTERM()
	if w.is("restless") {
		go func() {
			for range time.Tick(time.Millisecond) {
				w.Incr(always, "heartbeat")
			}
		}()
	}
	for {
		if !w.is("ticker") && !w.is("never-claims") && !w.is("claims-when-quiet") {
			w.handle(w.claim())
		}
		entries := w.read()
		if entries == nil && w.is("claims-when-quiet") {
			entries = w.claim()
		}
		if entries == nil && w.is("exits-when-idle") {
			return
		}
		if w.handle(entries); w.is("own-list") {
			w.workOwnList()
		}
	}
}

func (w *testWorker) read() []redis.XMessage {
	block := 5 * time.Second
	if w.is("ticker") {
		block = 0
	} else if w.is("spins") || w.is("exits-when-idle") {
		block = -1
	}
	streams, err := w.XReadGroup(always, &redis.XReadGroupArgs{Group: w.group, Consumer: w.name, Streams: []string{w.stream, ">"}, Count: 1, Block: block}).Result()
	if w.check(err); len(streams) == 0 {
		return nil
	}
	return streams[0].Messages
}

func (w *testWorker) pending(from, to string) []redis.XPendingExt {
	rows, err := w.XPendingExt(always, &redis.XPendingExtArgs{Stream: w.stream, Group: w.group, Start: from, End: to, Count: 10}).Result()
	w.check(err)
	return rows
}

// claim keeps its idle limit to itself until it has a victim, if the limit is long.
func (w *testWorker) claim() []redis.XMessage {
	if w.is("long-limit") && !slices.ContainsFunc(w.pending("-", "+"), func(row redis.XPendingExt) bool { return row.Idle >= w.idleLimit }) {
		return nil
	}
	entries, _, err := w.XAutoClaim(always, &redis.XAutoClaimArgs{Stream: w.stream, Group: w.group, Consumer: w.name, MinIdle: w.idleLimit, Start: "0"}).Result()
	w.check(err)
	return entries
}

func (w *testWorker) handle(entries []redis.XMessage) {
	for _, entry := range entries {
		name := fmt.Sprint(entry.Values[w.field])
		w.inHand.Store(entry.ID)
		switch {
		case w.is("hangs-with-it"):
			hang()
		case w.is("own-list"):
			w.setAside(entry.ID, func(both redis.Pipeliner) { both.RPush(always, "later", name) })
		case w.is("acks-first"):
			w.check(w.XAck(always, w.stream, w.group, entry.ID).Err())
			w.post(name)
		case w.is("slow"):
			// Were the clock to jump meanwhile, its own claims would use up the deliveries.
			w.buryIfSpent(entry)
			time.AfterFunc(1300*time.Millisecond, func() { w.finish(entry, name) })
		default:
			w.finish(entry, name)
		}
	}
}

func (w *testWorker) finish(entry redis.XMessage, name string) {
	if done := w.post(name); done && w.is("lua") {
		w.check(acknowledge.Run(always, w, []string{w.stream}, w.group, entry.ID).Err())
	} else if done {
		w.check(w.XAck(always, w.stream, w.group, entry.ID).Err())
	} else if !w.is("no-limit") {
		w.buryIfSpent(entry)
	}
}

func (w *testWorker) buryIfSpent(entry redis.XMessage) {
	limit := int64(2)
	if w.is("exits-when-idle") {
		limit = 5
	}
	if w.is("json-letters") {
		entry.Values = map[string]any{"payload": fmt.Sprintf("{%q: %q}", w.field, entry.Values[w.field])}
	}
	if rows := w.pending(entry.ID, entry.ID); len(rows) > 0 && rows[0].RetryCount >= limit {
		w.setAside(entry.ID, func(both redis.Pipeliner) { both.XAdd(always, &redis.XAddArgs{Stream: w.dlq, Values: entry.Values}) })
	}
}

func (w *testWorker) setAside(id string, keep func(redis.Pipeliner)) {
	both := w.TxPipeline()
	keep(both)
	both.XAck(always, w.stream, w.group, id)
	_, err := both.Exec(always)
	w.check(err)
}

// workOwnList takes longer over a message than a lost one is waited for.
func (w *testWorker) workOwnList() {
	if name := w.LIndex(always, "later", 0).Val(); name != "" {
		if time.Sleep(1500 * time.Millisecond); w.post(name) {
			w.LRem(always, "later", 1, name)
		}
	}
}

func (w *testWorker) post(name string) bool {
	if done, handled := w.workUnreported(name); handled {
		return done
	}
	body := name
	if w.is("posts-json") {
		body = fmt.Sprintf("{%q: %q}", w.field, name)
	}
	request, err := http.NewRequest(http.MethodPost, os.Getenv("WORK_URL"), strings.NewReader(body))
	w.check(err)
	if !w.is("no-key") {
		request.Header.Set("Idempotency-Key", name)
	}
	response, err := http.DefaultClient.Do(request)
	w.check(err)
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}
