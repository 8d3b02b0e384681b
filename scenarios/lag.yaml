title: How far behind are the workers?
summary: A monitor watches the length of the stream. It cries when all is well, and sleeps when it is not.
needs: "7.0"
queue: orders
dlq: orders:dlq
jobs:
  email: {takes: 1s, group: workers}
programs:
  mailer:
    go: |
      package main

      import (
      	"context"
      	"errors"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for {
      		batch, err := claim(ctx, rdb, me)
      		if err == nil && len(batch) == 0 {
      			batch, err = readNew(ctx, rdb, me)
      		}
      		if err != nil {
      			return err
      		}
      		for _, m := range batch {
      			order := m.Values["order"].(string)
      			if err := work(order, m.ID); err != nil {
      				continue // it stays pending
      			}
      			err = rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      			if err != nil {
      				return err
      			}
      		}
      	}
      }

      // claim takes over what has been idle for a minute.
      func claim(
      	ctx context.Context, rdb *redis.Client, me string,
      ) ([]redis.XMessage, error) {
      	batch, _, err := rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{
      		Stream:   "orders",
      		Group:    "workers",
      		Consumer: me,
      		MinIdle:  time.Minute,
      		Start:    "0-0",
      	}).Result()
      	return batch, err
      }

      // readNew waits for entries that nobody has been given.
      func readNew(
      	ctx context.Context, rdb *redis.Client, me string,
      ) ([]redis.XMessage, error) {
      	read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      		Group:    "workers",
      		Consumer: me,
      		Streams:  []string{"orders", ">"},
      		Count:    2,
      		Block:    10 * time.Second,
      	}).Result()
      	if errors.Is(err, redis.Nil) {
      		return nil, nil // nothing came in time
      	}
      	if err != nil {
      		return nil, err
      	}
      	return read[0].Messages, nil
      }
    python: |
      while True:
          batch = r.xautoclaim("orders", "workers", me,
                               60000)[1]
          if not batch:
              read = r.xreadgroup("workers", me,
                  {"orders": ">"}, count=2, block=10000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              if work(fields["order"], key=id):
                  r.xack("orders", "workers", id)
  watches-length:
    go: |
      package main

      import (
      	"context"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for {
      		behind, err := rdb.XLen(ctx, "orders").Result()
      		if err != nil {
      			return err
      		}
      		status := "ok"
      		if behind > 4 {
      			status = "ALARM"
      		}
      		err = rdb.Set(ctx, "status", status, 0).Err()
      		if err != nil {
      			return err
      		}
      		time.Sleep(10 * time.Second)
      	}
      }
    python: |
      while True:
          behind = r.xlen("orders")
          r.set("status", "ALARM" if behind > 4 else "ok")
          sleep(10)
  watches-group:
    go: |
      package main

      import (
      	"context"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for {
      		groups, err := rdb.XInfoGroups(ctx, "orders").Result()
      		if err != nil {
      			return err
      		}
      		lag, pending := groups[0].Lag, groups[0].Pending
      		dead, err := rdb.XLen(ctx, "orders:dlq").Result()
      		if err != nil {
      			return err
      		}
      		// A lag of -1 is nil: Redis cannot tell.
      		status := "ok"
      		if lag == -1 || lag+pending > 3 || dead > 0 {
      			status = "ALARM"
      		}
      		err = rdb.Set(ctx, "status", status, 0).Err()
      		if err != nil {
      			return err
      		}
      		time.Sleep(10 * time.Second)
      	}
      }
    python: |
      while True:
          group = r.xinfo_groups("orders")[0]
          lag, pending = group["lag"], group["pending"]
          dead = r.xlen("orders:dlq")
          # A lag of nil means that Redis cannot tell.
          bad = lag == None or lag + pending > 3 or dead > 0
          r.set("status", "ALARM" if bad else "ok")
          sleep(10)
actors:
  worker: {program: mailer, job: email}
  monitor: {program: watches-length}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders {n}-0 order order-{n}", times: 5, say: Five orders arrive.}
  - start: worker
  - {wait: 6s, say: The worker emails them all.}
  - ask:
      question: The monitor raises an alarm when `XLEN` is above 4. Every order is acknowledged. What will it say?
      choices:
        - {text: All is well, why: "`XACK` changes the pending list. The entries stay in the stream."}
        - {text: Alarm, correct: true, why: "`XLEN` counts finished entries too, so it is still 5."}
  - start: monitor
  - {run: monitor, until: sleep}
  - expect: {done: 5, replies: {GET status: ALARM}}
    say: A false alarm. Nothing is waiting.
  - {as: shop, do: XADD orders MAXLEN 4 6-0 order order-6, say: "To quiet it, someone caps the stream at four."}
  - {as: shop, do: XADD orders MAXLEN 4 7-0 order order-7}
  - {kill: worker, say: Then the worker dies holding order-6. Orders will keep coming.}
  - {as: shop, do: XADD orders MAXLEN 4 8-0 order order-8}
  - {as: shop, do: XADD orders MAXLEN 4 9-0 order order-9}
  - wait: 20s
  - expect: {done: 5, replies: {GET status: ok, XLEN orders: 4}}
    say: Four customers are waiting, nobody is working, and the monitor says **ok**. It can never say anything else.

  - reset: Watching the group
    say: "Now the fix. The monitor asks the group what it has not read, and what it has not finished."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders {n}-0 order order-{n}", times: 5}
  - start: worker
  - wait: 6s
  - {start: monitor, program: watches-group}
  - {run: monitor, until: sleep}
  - expect: {done: 5, replies: {GET status: ok, XLEN orders: 5}}
    say: "The length is 5, but the **lag** is 0 and nothing is pending. No alarm."
  - {as: shop, do: XADD orders 6-0 order order-6}
  - {as: shop, do: XADD orders 7-0 order order-7}
  - {kill: worker, say: The same crash.}
  - {as: shop, do: XADD orders 8-0 order order-8}
  - {as: shop, do: XADD orders 9-0 order order-9}
  - as: ops
    do: XINFO GROUPS orders
    reply: [[name, workers, consumers, 1, pending, 1, last-delivered-id, 6-0, entries-read, 6, lag, 3]]
    say: "Three entries were never delivered, and one is pending. Together they are the **backlog**."
  - wait: 10s
  - expect: {waiting: 3, stuck: 1, replies: {GET status: ALARM}}
    say: This alarm is real.
    id: alarm
  - {start: worker, say: "Someone restarts the worker. The lag will go at once, and the pending entry after a minute."}
  - wait: 70s
  - expect: {done: 9, replies: {GET status: ok, XLEN orders: 9}}
    say: The stream is longer than ever, and the monitor is right to be quiet.
exercises:
  - id: fool-the-monitor
    title: Fool the monitor
    from: alarm
    task: Even this monitor can be lied to. Without starting the worker, lose all four unsent orders and make `status` say `ok`.
    allow: [do, wait]
    goal: {lost: [order-6, order-7, order-8, order-9], replies: {GET status: ok}}
    then:
      - {wait: 30s, say: The monitor has time to look again.}
      - expect: {running: [monitor], replies: {GET status: ok}}
    hints:
      - Lag counts what lies above the last-delivered ID. Pending counts what has no `XACK`. Neither knows about emails.
      - Any client can read as a member of the group, and any client can acknowledge.
      - "Send `XREADGROUP GROUP workers me STREAMS orders >` and `XACK orders workers 6-0 7-0 8-0 9-0`. Then press **+10 s**."
    solution: [{do: XREADGROUP GROUP workers me STREAMS orders >}, {do: XACK orders workers 6-0 7-0 8-0 9-0}, {wait: 10s}]
    wrong: [{do: XREADGROUP GROUP workers me STREAMS orders >}, {wait: 10s}]
