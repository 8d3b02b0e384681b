title: Lost on the way to the DLQ
summary: Moving an order to the dead-letter queue takes two commands. What if the worker dies between them?
queue: orders
dlq: orders:dlq
jobs:
  email: {takes: 1s, group: workers, fails: [order-2]}
programs:
  ack-then-add:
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
      			err := work(order, m.ID)
      			failed := errors.Is(err, errRefused)
      			if err != nil && !failed {
      				return err // nobody knows whether it was sent
      			}
      			err = rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      			if err != nil {
      				return err
      			}
      			if failed { // a bad address: do not retry
      				err = rdb.XAdd(ctx, &redis.XAddArgs{
      					Stream: "orders:dlq",
      					Values: m.Values,
      				}).Err()
      				if err != nil {
      					return err
      				}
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
              sent = work(fields["order"], key=id)
              r.xack("orders", "workers", id)
              if not sent:  # a bad address: do not retry
                  r.xadd("orders:dlq", fields)
  add-then-ack:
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
      			err := work(order, m.ID)
      			failed := errors.Is(err, errRefused)
      			if err != nil && !failed {
      				return err // nobody knows whether it was sent
      			}
      			if failed { // a bad address: do not retry
      				err = rdb.XAdd(ctx, &redis.XAddArgs{
      					Stream: "orders:dlq",
      					Values: m.Values,
      				}).Err()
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
              sent = work(fields["order"], key=id)
              if not sent:  # a bad address: do not retry
                  r.xadd("orders:dlq", fields)
              r.xack("orders", "workers", id)
  together:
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
      			err := work(order, m.ID)
      			failed := errors.Is(err, errRefused)
      			if err != nil && !failed {
      				return err // nobody knows whether it was sent
      			}
      			both := rdb.TxPipeline() // MULTI ... EXEC
      			if failed {              // a bad address: do not retry
      				both.XAdd(ctx, &redis.XAddArgs{
      					Stream: "orders:dlq",
      					Values: m.Values,
      				})
      			}
      			both.XAck(ctx, "orders", "workers", m.ID)
      			if _, err := both.Exec(ctx); err != nil {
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
              sent = work(fields["order"], key=id)
              both = r.pipeline()  # MULTI ... EXEC
              if not sent:  # a bad address: do not retry
                  both.xadd("orders:dlq", fields)
              both.xack("orders", "workers", id)
              both.execute()
actors:
  worker: {program: ack-then-add, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 2, say: Two orders arrive. The address of order-2 does not exist., id: arrived}
  - {start: worker, say: The worker starts.}
  - {run: worker, until: XADD, say: "order-1 goes out. order-2 fails, so the worker acknowledges it, and is about to copy it to `orders:dlq`."}
  - ask:
      question: The worker is killed now, and restarted. Where does order-2 end up?
      choices:
        - {text: In the dead-letter queue, why: "The `XADD` was never sent, and the new process knows nothing of it."}
        - {text: Claimed and tried again, why: "Only a pending entry can be claimed, and this one was acknowledged."}
        - {text: Nowhere that anyone will look, correct: true, why: "It is neither pending nor a dead letter. It looks like a success."}
  - {kill: worker, say: It dies between the two commands.}
  - {start: worker, say: It comes back.}
  - {wait: 12s, say: It finds nothing to claim.}
  - {as: shop, do: XLEN orders:dlq, reply: 0}
  - expect: {done: [order-1], lost: [order-2]}
    say: No email, nothing pending and no dead letter. The code that was there to keep order-2 has **lost** it.

  - reset: In one transaction
    say: "Now the fix. The copy and the acknowledgement go in one `MULTI`."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 2}
  - {start: worker, program: together}
  - {run: worker, until: XADD}
  - {run: worker, until: EXEC, say: "order-2 fails. Redis queues both commands, and runs neither before `EXEC`."}
  - {kill: worker, say: "The worker dies, and Redis throws the queued commands away. order-2 is still pending."}
  - expect: {stuck: [order-2], lost: 0}
  - {start: worker, program: together, say: It comes back.}
  - {wait: 12s, say: "It claims order-2, fails again, and this time reaches `EXEC`."}
  - {as: shop, do: XLEN orders:dlq, reply: 1}
  - expect: {done: [order-1], dead: [order-2], lost: 0, stuck: 0}
    say: One dead letter, and nothing pending. At every moment, order-2 was in exactly one of the two places.
exercises:
  - id: dead-twice
    title: Dead twice
    from: arrived
    task: The program `add-then-ack` copies first and acknowledges second, with no transaction. It loses nothing. Make it file order-2 as a dead letter twice.
    allow: [start, run, wait, kill, drop]
    goal: {dead: [order-2], done: [order-1], replies: {"XLEN orders:dlq": {at_least: 2}}}
    hints:
      - There is a moment when order-2 is both in `orders:dlq` and pending.
      - "Start `add-then-ack`, and step it until its `XADD` has run. Kill it, start `add-then-ack` again, and press **+60 s**."
    solution:
      - {start: worker, program: add-then-ack}
      - {run: worker, until: XADD}
      - run: worker
      - kill: worker
      - {start: worker, program: add-then-ack}
      - wait: 60s
    wrong:
      - {start: worker, program: add-then-ack}
      - {run: worker, until: XADD}
      - kill: worker
      - {start: worker, program: add-then-ack}
      - wait: 60s
