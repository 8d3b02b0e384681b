title: A forgotten XACK
summary: Every email goes out and nothing crashes. Yet something is piling up in Redis.
queue: orders
jobs:
  email: {takes: 1s, group: workers}
programs:
  forgetful:
    go: |
      package main

      import (
      	"context"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for {
      		read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      			Group:    "workers",
      			Consumer: me,
      			Streams:  []string{"orders", ">"},
      			Count:    1,
      			Block:    0, // wait for ever
      		}).Result()
      		if err != nil {
      			return err
      		}
      		for _, m := range read[0].Messages {
      			order := m.Values["order"].(string)
      			if err := work(order, ""); err != nil {
      				return err
      			}
      		}
      	}
      }
    python: |
      while True:
          read = r.xreadgroup("workers", me, {"orders": ">"},
                              count=1, block=0)
          for id, fields in read[0][1]:
              work(fields["order"])  # send the email
  claims-only:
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
      			if err := work(order, ""); err != nil {
      				return err
      			}
      		}
      	}
      }

      // claim takes over what has been idle for 30 seconds.
      func claim(
      	ctx context.Context, rdb *redis.Client, me string,
      ) ([]redis.XMessage, error) {
      	batch, _, err := rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{
      		Stream:   "orders",
      		Group:    "workers",
      		Consumer: me,
      		MinIdle:  30 * time.Second,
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
      		Count:    1,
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
          # Take over whatever has been idle for 30 s.
          batch = r.xautoclaim("orders", "workers", me, 30000)[1]
          if not batch:
              read = r.xreadgroup("workers", me, {"orders": ">"},
                                  count=1, block=10000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              work(fields["order"])  # send the email
  acknowledges:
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
      			if err := work(order, ""); err != nil {
      				return err
      			}
      			err = rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      			if err != nil {
      				return err
      			}
      		}
      	}
      }

      // claim takes over what has been idle for 30 seconds.
      func claim(
      	ctx context.Context, rdb *redis.Client, me string,
      ) ([]redis.XMessage, error) {
      	batch, _, err := rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{
      		Stream:   "orders",
      		Group:    "workers",
      		Consumer: me,
      		MinIdle:  30 * time.Second,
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
      		Count:    1,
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
          # Take over whatever has been idle for 30 s.
          batch = r.xautoclaim("orders", "workers", me, 30000)[1]
          if not batch:
              read = r.xreadgroup("workers", me, {"orders": ">"},
                                  count=1, block=10000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              work(fields["order"])  # send the email
              r.xack("orders", "workers", id)
actors:
  worker: {program: forgetful, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 3, say: Three orders arrive.}
  - {start: worker, say: The worker starts. It will read each order and send its email. Watch the pending list.}
  - wait: 4s
  - as: shop
    do: XPENDING orders workers
    reply: [3, 1700000000000-0, 1700000000000-2, [[worker, 3]]]
    say: All three emails went out, and all three entries are still **pending**. The program never calls `XACK`.
    id: piled-up
  - expect: {stuck: 3, done: 0, performed: {worker: 3}}
  - ask:
      question: The worker keeps asking for `>`. When will Redis offer it these three again?
      choices:
        - {text: On its next read, why: "`>` means never delivered to anyone in the group, and these were delivered."}
        - {text: After a timeout, why: "Redis has no timeout for a pending entry. It only counts how long it has been idle."}
        - {text: Never, correct: true, why: "A pending entry stays where it is until some client acknowledges or claims it."}
  - {wait: 10m, say: "Ten minutes pass. The entries grow idle, and Redis does nothing about it."}
  - as: shop
    do: XREADGROUP GROUP workers worker STREAMS orders >
    reply: null
    say: "`>` returns nil. To Redis, work that was never acknowledged looks just like work that was never done."
  - start: worker
    program: claims-only
    say: Someone sees the backlog, and deploys `XAUTOCLAIM` to retry idle entries. There is still no `XACK`.
  - wait: 4s
  - expect: {duplicated: 3, attempts: {order-1: 2}}
    say: Every customer gets a **second email**, and the entries are still pending.
  - {wait: 33s, say: "Thirty seconds later they are idle enough again. And so on, for ever."}
  - expect: {duplicated: 3, performed: {worker: 9}}

  - reset: With XACK
    say: "Now the fix, which is one command: `XACK` after the work."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 3}
  - start: worker
    program: acknowledges
    say: Watch the pending list again. An entry will be on it only while the worker has it in hand.
  - wait: 4s
  - {wait: 60s, say: "A minute passes. `XAUTOCLAIM` finds nothing to retry."}
  - {as: shop, do: XPENDING orders workers, reply: [0, null, null, null]}
  - {as: shop, do: XLEN orders, reply: 3}
  - expect: {done: 3, stuck: 0, duplicated: 0}
    say: Three emails, and nothing pending. `XACK` clears the pending list; the entries themselves stay in the stream.
exercises:
  - id: settle-up
    title: Settle up
    from: piled-up
    task: All three emails were sent, and all three entries are pending. Empty the pending list without emailing anyone again. Keep the entries, and keep the worker running.
    allow: [do, start, run, wait, kill]
    goal: {done: [order-1, order-2, order-3], stuck: 0, duplicated: 0, running: [worker], replies: {XLEN orders: 3}}
    then:
      - {start: worker, program: acknowledges, say: "The worker is replaced by one that claims and acknowledges."}
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, stuck: 0}
    hints:
      - A worker that claims these entries cannot know that the work was done. You do.
      - Any client may acknowledge an entry. Click an entry on the board to put its ID in the console.
      - "Send `XACK orders workers 1700000000000-0 1700000000000-1 1700000000000-2`."
    solution: [{do: XACK orders workers 1700000000000-0 1700000000000-1 1700000000000-2}]
    wrong: [{start: worker, program: acknowledges}, {wait: 60s}]
