title: Three ways to charge once
summary: An order may be delivered twice, and its card must be charged once. Is it enough to note in Redis which orders are done?
queue: orders
jobs:
  charge: {takes: 1s, group: workers}
programs:
  marks-first:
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
      			mark := "processed:" + m.ID
      			first, err := rdb.SetNX(ctx, mark, 1, 0).Result()
      			if err != nil {
      				return err
      			}
      			if first {
      				order := m.Values["order"].(string)
      				if err := work(order, ""); err != nil {
      					return err
      				}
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
      		Block:    5 * time.Second,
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
          batch = r.xautoclaim("orders", "workers", me, 10000)[1]
          if not batch:
              read = r.xreadgroup("workers", me, {"orders": ">"},
                                  count=1, block=5000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              if r.set("processed:" + id, 1, nx=True):
                  work(fields["order"])  # charge the card
              r.xack("orders", "workers", id)
  marks-after:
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
      			mark := "processed:" + m.ID
      			found, err := rdb.Exists(ctx, mark).Result()
      			if err != nil {
      				return err
      			}
      			if found == 0 {
      				order := m.Values["order"].(string)
      				if err := work(order, ""); err != nil {
      					return err
      				}
      				err = rdb.Set(ctx, mark, 1, 0).Err()
      				if err != nil {
      					return err
      				}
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
      		Block:    5 * time.Second,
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
          batch = r.xautoclaim("orders", "workers", me, 10000)[1]
          if not batch:
              read = r.xreadgroup("workers", me, {"orders": ">"},
                                  count=1, block=5000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              if not r.exists("processed:" + id):
                  work(fields["order"])  # charge the card
                  r.set("processed:" + id, 1)
              r.xack("orders", "workers", id)
  sends-a-key:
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
      			// The payment service remembers each key.
      			if err := work(order, m.ID); err != nil {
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
      		Block:    5 * time.Second,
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
          batch = r.xautoclaim("orders", "workers", me, 10000)[1]
          if not batch:
              read = r.xreadgroup("workers", me, {"orders": ">"},
                                  count=1, block=5000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              # The payment service remembers each key.
              work(fields["order"], key=id)
              r.xack("orders", "workers", id)
actors:
  worker-1: {program: marks-first, job: charge}
  worker-2: {program: marks-first, job: charge}
explore:
  setup:
    - &group {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
    - {as: shop, do: "XADD orders * order order-{n}", times: 2}
steps:
  - *group
  - {as: shop, do: XADD orders * order order-1, say: An order arrives., id: arrived}
  - {start: worker-1, say: worker-1 starts.}
  - {run: worker-1, until: work, say: "It reads the order and sets a mark with `SET … NX`, which succeeds only for the first to try."}
  - {kill: worker-1, say: It dies before it charges the card.}
  - {start: worker-2, say: worker-2 starts.}
  - {wait: 12s, say: "worker-2 claims the order, finds the mark, and takes it for a repeat."}
  - expect: {lost: [order-1], attempts: {order-1: 0}}
    say: The card is **never charged**. A mark before the work is an early acknowledgement by another name.
    id: skipped

  - reset: Mark after the work
    say: "So set the mark after the work, when it is true."
  - *group
  - {as: shop, do: XADD orders * order order-1}
  - {start: worker-1, program: marks-after}
  - {run: worker-1, until: SET}
  - {kill: worker-1, say: "worker-1 charges the card, and dies before it sets the mark."}
  - ask:
      question: worker-2 will claim order-1. What will it do with it?
      choices:
        - {text: Charge the card again, correct: true, why: "There is no mark, so the order looks as if nobody had started on it."}
        - {text: Acknowledge it without charging, why: "It would need the mark for that, and worker-1 died before it set one."}
        - {text: Leave it pending, why: "The `XACK` is outside the `if`, so every order is acknowledged."}
  - {start: worker-2, program: marks-after, say: worker-2 starts.}
  - {wait: 12s, say: "worker-2 claims the order, and finds no mark."}
  - expect: {duplicated: [order-1]}
    say: The card is **charged twice**. The charge and the mark are in two systems, and a crash fits between them.

  - reset: A key for the receiver
    say: "Now the fix. The worker sends a **key** with the charge, and the payment service stores the two together."
  - *group
  - {as: shop, do: XADD orders * order order-1}
  - {start: worker-1, program: sends-a-key}
  - {run: worker-1, until: XACK}
  - {kill: worker-1, say: "Again worker-1 charges the card, and dies."}
  - {start: worker-2, program: sends-a-key, say: worker-2 starts.}
  - {wait: 12s, say: "worker-2 claims the order and asks for the charge again, with the same key."}
  - expect: {done: [order-1], attempts: {order-1: 2}, duplicated: 0}
    say: The service has seen that key, so it reports success and does nothing. Two deliveries, **one charge**.
    id: keyed
exercises:
  - id: no-crash-needed
    title: No crash needed
    from: arrived
    task: Start both workers with `marks-after`. Get the card charged twice, though nobody dies and no connection breaks.
    allow: [start, run, wait, stall]
    goal: {duplicated: [order-1], replies: {"GET processed:1700000000000-0": 1}}
    hints:
      - Between looking for the mark and setting it, a worker relies on an answer that is growing old.
      - Get both workers past `EXISTS` before either reaches `SET`.
      - "Start worker-1 with `marks-after`, step it three times, and stall it. Start worker-2 with `marks-after`, and press **+60 s**."
    solution:
      - {start: worker-1, program: marks-after}
      - run: worker-1
      - run: worker-1
      - run: worker-1
      - {stall: worker-1, for: 15s}
      - {start: worker-2, program: marks-after}
      - wait: 60s
    wrong: [{start: worker-1, program: marks-after}, {start: worker-2, program: marks-after}, {wait: 60s}]
  - id: beat-the-key
    title: Beat the key
    from: keyed
    task: worker-2 sends each entry's ID as the key, and order-1 has been charged once. From the console, get it charged again.
    allow: [do, wait]
    goal: {duplicated: {at_least: [order-1]}}
    hints:
      - Delivering the same entry again is no use, since its key is the same.
      - The shop's connection can break too. What does the shop do when its `XADD` gets no reply?
      - "Send `XADD orders * order order-1`, and press **+10 s**."
    solution: [{do: XADD orders * order order-1}, {wait: 10s}]
    wrong: [{do: XGROUP SETID orders workers 0}, {wait: 10s}]
