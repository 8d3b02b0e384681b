package sim_test

import (
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/redis/go-redis/v9"
)

// These are a testWorker's traits that involve its own timers, signals, producer and side effect.

var acknowledge = redis.NewScript(`redis.call("XLEN", KEYS[1]); redis.call("INCR", "count"); return redis.call("XACK", KEYS[1], ARGV[1], ARGV[2])`)

// duration returns the value of a trait such as every=2s.
func (w *testWorker) duration(name string, usual time.Duration) time.Duration {
	for _, trait := range w.traits {
		if text, ok := strings.CutPrefix(trait, name+"="); ok {
			d, err := time.ParseDuration(text)
			w.check(err)
			return d
		}
	}
	return usual
}

func every(period time.Duration, do func()) {
	go func() {
		for range time.Tick(period) {
			do()
		}
	}()
}

func (w *testWorker) startTimers() {
	w.idleLimit = w.duration("limit", w.idleLimit)
	if w.is("ticker") {
		every(w.duration("every", 300*time.Millisecond), func() { w.handle(w.claim()) })
	}
	if w.is("keeps-alive") {
		keep := func() { w.Expire(always, w.stream, 30*time.Second) }
		keep()
		every(time.Second, keep)
	}
	if period := w.duration("janitor", 0); period > 0 {
		every(period, func() {
			for _, c := range w.XInfoConsumers(always, w.stream, w.group).Val() {
				if c.Name != w.name && c.Idle > w.duration("stale", 0) && (c.Pending == 0 || !w.is("looks-first")) {
					w.XGroupDelConsumer(always, w.stream, w.group, c.Name)
				}
			}
		})
	}
	if w.is("trims-last-week") {
		w.check(w.XTrimMinID(always, w.stream, fmt.Sprint(time.Now().AddDate(0, 0, -7).UnixMilli())).Err())
	}
}

func (w *testWorker) handleSIGTERM() {
	if w.is("ignores-sigterm") {
		signal.Ignore(syscall.SIGTERM)
	}
	if !w.is("leaves-group") && !w.is("acks-at-exit") {
		return
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM)
	go func() {
		<-signals
		if id, holds := w.inHand.Load().(string); holds && w.is("acks-at-exit") {
			w.XAck(always, w.stream, w.group, id)
		} else if w.is("leaves-group") {
			w.XGroupDelConsumer(always, w.stream, w.group, w.name)
		}
		os.Exit(0)
	}()
}

func (w *testWorker) produce() {
	w.connect()
	for name := range strings.FieldsSeq(os.Getenv("MESSAGES")) {
		w.check(w.XAdd(always, &redis.XAddArgs{Stream: w.stream, Values: []string{"id", "x", w.field, name}}).Err())
	}
}

// workUnreported is for a worker that does not simply post to WORK_URL.
func (w *testWorker) workUnreported(name string) (done, handled bool) {
	switch {
	case w.is("reports-nothing"):
		return true, true
	case w.is("remembers"):
		_, err := os.Stat(name)
		w.check(os.WriteFile(name, nil, 0o600))
		return true, err == nil
	case w.is("rows-in-redis"):
		return w.SAdd(always, "rows", name).Err() == nil, true
	case w.is("rows"):
		time.Sleep(w.duration("takes", 0))
		file := filepath.Join(os.Getenv("RUN_DIR"), "rows")
		rows, _ := os.ReadFile(file) // there is none at first
		if !w.is("unique") || !strings.Contains(string(rows), name) {
			out, err := os.OpenFile(file, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
			w.check(err)
			fmt.Fprintf(out, "%s\r\n\n", name)
			w.check(out.Close())
		}
		return true, true
	}
	return false, false
}
