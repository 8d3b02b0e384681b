title: A live worker, robbed
summary: An email takes five seconds, and the idle limit is ten. Nobody crashes. What could go wrong?
queue: orders
jobs:
  email: {takes: 5s, group: workers}
programs:
  ten-at-a-time:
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

      // claim takes over what has been idle for 10 seconds.
      func claim(
      	ctx context.Context, rdb *redis.Client, me string,
      ) ([]redis.XMessage, error) {
      	batch, _, err := rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{
      		Stream:   "orders",
      		Group:    "workers",
      		Consumer: me,
      		MinIdle:  10 * time.Second,
      		Start:    "0-0",
      		Count:    10,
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
      		Count:    10,
      		Block:    4 * time.Second,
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
          # Take over whatever has been idle for 10 s.
          batch = r.xautoclaim("orders", "workers", me, 10000,
                               count=10)[1]
          if not batch:
              read = r.xreadgroup("workers", me, {"orders": ">"},
                                  count=10, block=4000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              work(fields["order"])  # takes 5 s
              r.xack("orders", "workers", id)
  one-at-a-time:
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

      // claim takes over what has been idle for 10 seconds.
      func claim(
      	ctx context.Context, rdb *redis.Client, me string,
      ) ([]redis.XMessage, error) {
      	batch, _, err := rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{
      		Stream:   "orders",
      		Group:    "workers",
      		Consumer: me,
      		MinIdle:  10 * time.Second,
      		Start:    "0-0",
      		Count:    1,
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
      		Block:    4 * time.Second,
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
          # Take over whatever has been idle for 10 s.
          batch = r.xautoclaim("orders", "workers", me, 10000,
                               count=1)[1]
          if not batch:
              read = r.xreadgroup("workers", me, {"orders": ">"},
                                  count=1, block=4000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              work(fields["order"])  # takes 5 s
              r.xack("orders", "workers", id)
actors:
  worker-1: {program: ten-at-a-time, job: email}
  worker-2: {program: ten-at-a-time, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 10, say: Ten orders arrive.}
  - {start: worker-1, say: worker-1 starts.}
  - {run: worker-1, until: work, say: "It reads all ten, with `COUNT 10`."}
  - ask:
      question: worker-1 starts on order-1, and will reach order-10 in 45 seconds. When does order-10 start to count as idle?
      choices:
        - {text: When worker-1 starts on it, why: "Redis cannot see that. The worker sends nothing when it starts on an entry."}
        - {text: When worker-1 goes quiet, why: "Idle time belongs to each entry. Acknowledging one does nothing for the others."}
        - {text: It has started already, correct: true, why: "Idle time runs from delivery, and all ten were delivered together."}
  - {start: worker-2, say: "Watch all ten rings fill together. worker-2 has nothing to do, and will look for idle entries every four seconds."}
  - wait: 11s
  - run: worker-2
    until: work
    say: At 12 seconds worker-1 is on its third email. worker-2 finds eight entries past the limit, and **claims them**.
  - {as: shop, do: XPENDING orders workers, reply: [8, 1700000000000-2, 1700000000000-9, [[worker-2, 8]]]}
  - {wait: 41s, say: "Nobody tells worker-1. It has the batch in its memory, so both work through the same orders."}
  - expect: {done: [order-1, order-2], duplicated: 8, lost: 0}
    say: Eight of ten customers get **two emails**. The limit had to cover the whole batch, which takes 50 seconds.
    id: robbed

  - reset: One at a time
    say: "Now a fix. The limit stays at 10 seconds, but a worker takes only one entry at a time."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 10}
  - {start: worker-1, program: one-at-a-time}
  - {start: worker-2, program: one-at-a-time, id: careful}
  - {wait: 26s, say: "An order that waits in the stream has no idle time. No ring gets past half."}
  - expect: {done: 10, duplicated: 0, performed: {worker-1: 5, worker-2: 5}}
    say: Ten emails, in half the time, because the workers now share the load.
exercises:
  - id: rob-the-careful
    title: Rob the careful worker
    from: careful
    task: Both workers now take one entry at a time, and finish it in half the limit. Kill nobody, and still get order-1 emailed twice.
    allow: [run, wait, stall]
    goal: {duplicated: {at_least: [order-1]}}
    hints:
      - A process can stop for a while without dying, as in a long garbage collection.
      - Let worker-1 send the email for order-1, and keep it from acknowledging until the ring is full.
      - "Step worker-1 three times, stall it, and press **+60 s**."
    solution: [{run: worker-1}, {run: worker-1}, {run: worker-1}, {stall: worker-1, for: 15s}, {wait: 60s}]
    wrong: [{stall: worker-1, for: 15s}, {wait: 60s}]
