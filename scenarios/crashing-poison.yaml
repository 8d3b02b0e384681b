title: The order that kills its worker
summary: The worker gives up on an order after three failures. But this order does not fail. It takes the whole process down.
queue: orders
dlq: orders:dlq
jobs:
  email: {takes: 1s, group: workers, crashes: [order-2]}
programs:
  checks-after:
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
      			if err := handle(ctx, rdb, m); err != nil {
      				return err
      			}
      		}
      	}
      }

      func handle(
      	ctx context.Context, rdb *redis.Client, m redis.XMessage,
      ) error {
      	order := m.Values["order"].(string)
      	if err := work(order, m.ID); err == nil {
      		return rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      	}
      	n, err := deliveries(ctx, rdb, m.ID)
      	if err != nil {
      		return err
      	}
      	if n >= 3 {
      		return setAside(ctx, rdb, m)
      	}
      	return nil // it stays pending, for another try
      }

      // deliveries is 0 for an entry that is not pending.
      func deliveries(
      	ctx context.Context, rdb *redis.Client, id string,
      ) (int64, error) {
      	rows, err := rdb.XPendingExt(ctx, &redis.XPendingExtArgs{
      		Stream: "orders",
      		Group:  "workers",
      		Start:  id,
      		End:    id,
      		Count:  1,
      	}).Result()
      	if err != nil || len(rows) == 0 {
      		return 0, err
      	}
      	return rows[0].RetryCount, nil
      }

      // setAside moves an entry to the dead-letter queue.
      func setAside(
      	ctx context.Context, rdb *redis.Client, m redis.XMessage,
      ) error {
      	both := rdb.TxPipeline() // MULTI ... EXEC
      	both.XAdd(ctx, &redis.XAddArgs{
      		Stream: "orders:dlq",
      		Values: m.Values,
      	})
      	both.XAck(ctx, "orders", "workers", m.ID)
      	_, err := both.Exec(ctx)
      	return err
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
      S, G = "orders", "workers"
      while True:
          batch = r.xautoclaim(S, G, me, 10000, count=1)[1]
          if not batch:
              read = r.xreadgroup(G, me, {S: ">"}, 1, block=5000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              if work(fields["order"], key=id):
                  r.xack(S, G, id)
                  continue
              rows = r.xpending_range(S, G, id, id, 1)
              if rows and rows[0]["times_delivered"] >= 3:
                  both = r.pipeline().xadd("orders:dlq", fields)
                  both.xack(S, G, id).execute()
  checks-before:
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
      			if err := handle(ctx, rdb, m); err != nil {
      				return err
      			}
      		}
      	}
      }

      func handle(
      	ctx context.Context, rdb *redis.Client, m redis.XMessage,
      ) error {
      	n, err := deliveries(ctx, rdb, m.ID)
      	if err != nil {
      		return err
      	}
      	if n > 3 {
      		return setAside(ctx, rdb, m)
      	}
      	order := m.Values["order"].(string)
      	if err := work(order, m.ID); err != nil {
      		return nil // it stays pending, for another try
      	}
      	return rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      }

      // deliveries is 0 for an entry that is not pending.
      func deliveries(
      	ctx context.Context, rdb *redis.Client, id string,
      ) (int64, error) {
      	rows, err := rdb.XPendingExt(ctx, &redis.XPendingExtArgs{
      		Stream: "orders",
      		Group:  "workers",
      		Start:  id,
      		End:    id,
      		Count:  1,
      	}).Result()
      	if err != nil || len(rows) == 0 {
      		return 0, err
      	}
      	return rows[0].RetryCount, nil
      }

      // setAside moves an entry to the dead-letter queue.
      func setAside(
      	ctx context.Context, rdb *redis.Client, m redis.XMessage,
      ) error {
      	both := rdb.TxPipeline() // MULTI ... EXEC
      	both.XAdd(ctx, &redis.XAddArgs{
      		Stream: "orders:dlq",
      		Values: m.Values,
      	})
      	both.XAck(ctx, "orders", "workers", m.ID)
      	_, err := both.Exec(ctx)
      	return err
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
      S, G = "orders", "workers"
      while True:
          batch = r.xautoclaim(S, G, me, 10000, count=1)[1]
          if not batch:
              read = r.xreadgroup(G, me, {S: ">"}, 1, block=5000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              rows = r.xpending_range(S, G, id, id, 1)
              if rows and rows[0]["times_delivered"] > 3:
                  both = r.pipeline().xadd("orders:dlq", fields)
                  both.xack(S, G, id).execute()
              elif work(fields["order"], key=id):
                  r.xack(S, G, id)
actors:
  worker: {program: checks-after, job: email, restart: 5s}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 3, say: Three orders arrive. order-2 is so large that its email runs the worker out of memory.}
  - {start: worker, say: The worker starts.}
  - {wait: 8s, say: "order-2 kills the worker. A supervisor restarts it after five seconds, and it goes on with order-3."}
  - ask:
      question: The program moves an order to `orders:dlq` once its third delivery has failed. When will order-2 get there?
      choices:
        - {text: After its third delivery, why: "The check comes after `work`, and for this order `work` never returns."}
        - {text: Never, correct: true, why: "Each process dies before it reaches the check."}
        - {text: At the next restart, why: "A new process remembers nothing. It claims the order, and starts on the work."}
  - {wait: 36s, say: "Claim, crash, restart. The delivery count passes 3, and no worker lives to read it."}
  - {as: shop, do: XPENDING orders workers - + 10, reply: [[1700000000000-1, worker, _, 5]]}
  - expect: {done: [order-1, order-3], stuck: [order-2], dead: 0, attempts: {order-2: 5}}
    say: Five deliveries and five crashes. With more workers, it would kill each of them in turn.

  - reset: Check before the work
    say: "Now the fix. The worker reads the delivery count **before** it touches the order."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 3}
  - {start: worker, program: checks-before, id: guarded}
  - {wait: 30s, say: "order-2 still gets its three tries, and each is a crash."}
  - {wait: 4s, say: "On the fourth delivery the worker sets it aside unopened, and lives."}
  - expect: {done: [order-1, order-3], dead: [order-2], stuck: 0, attempts: {order-2: 3}}
  - {heal: email, say: "Later, someone reads the dead letter, finds the bug and deploys a fix.", id: mended}
  - {do: XRANGE orders:dlq - +, reply: [[_, [order, order-2]]]}
  - {do: XADD orders * order order-2, say: "To **replay** the order, add it to the stream again. It gets a new ID and a new delivery count."}
  - {do: XDEL orders:dlq 1700000032000-0, reply: 1, say: Only then delete the dead letter.}
  - wait: 2s
  - expect: {done: 3, dead: 0, stuck: 0, duplicated: 0}
    say: Three emails, nothing pending, and an empty dead-letter queue.
exercises:
  - id: second-chance
    title: A second chance
    from: mended
    task: The bug is fixed, and order-2 is still in `orders:dlq`. Get it emailed, and leave the dead-letter queue empty.
    allow: [do, wait]
    goal: {done: [order-1, order-2, order-3], stuck: 0, replies: {"XLEN orders:dlq": 0}}
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, stuck: 0}
    hints:
      - The worker reads only `orders`, and the old entry there is acknowledged. It needs a new one.
      - "Send `XADD orders * order order-2` and `XDEL orders:dlq 1700000032000-0`, and press **+10 s**."
    solution: [{do: XADD orders * order order-2}, {do: XDEL orders:dlq 1700000032000-0}, {wait: 10s}]
    wrong: [{do: XCLAIM orders workers worker 0 1700000000000-1}, {do: XDEL orders:dlq 1700000032000-0}, {wait: 60s}]
  - id: wrongly-convicted
    title: Wrongly convicted
    from: guarded
    task: There is nothing wrong with order-1. Get it sent to the dead-letter queue along with order-2, without one attempt to email it.
    allow: [start, run, wait, kill, drop]
    goal: {dead: {at_least: [order-1, order-2]}, attempts: {order-1: 0}}
    hints:
      - The count is of deliveries. It does not say whose fault it was that they came to nothing.
      - Kill the worker each time it has been given order-1, before it starts on the email.
      - "Move only with **Step**, and start `checks-before` whenever the worker is down. Kill it each time it gets order-1. After the third time, press **+60 s**."
    solution:
      - {run: worker, until: work}
      - kill: worker
      - {start: worker, program: checks-before}
      - {run: worker, until: work}
      - run: worker
      - {start: worker, program: checks-before}
      - {run: worker, until: XACK}
      - {run: worker, until: work}
      - kill: worker
      - {start: worker, program: checks-before}
      - {run: worker, until: work}
      - run: worker
      - {start: worker, program: checks-before}
      - {run: worker, until: work}
      - kill: worker
      - wait: 60s
    wrong: [{run: worker, until: work}, {kill: worker}, {wait: 60s}]
