title: A poison message and the DLQ
summary: One order has an address that no mail server accepts. The worker retries whatever fails.
queue: orders
dlq: orders:dlq
jobs:
  email: {takes: 1s, group: workers, fails: [order-2]}
programs:
  retries-for-ever:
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
      				continue // it stays pending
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
      		Block:    3 * time.Second,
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
          # Retry whatever has been idle for 10 s.
          batch = r.xautoclaim("orders", "workers", me, 10000)[1]
          if not batch:
              read = r.xreadgroup("workers", me, {"orders": ">"},
                                  count=1, block=3000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              if work(fields["order"]):  # send the email
                  r.xack("orders", "workers", id)
  gives-up:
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
      	if err := work(order, ""); err == nil {
      		return rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      	}
      	n, err := deliveries(ctx, rdb, m.ID)
      	if err != nil {
      		return err
      	}
      	if n >= 4 {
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
      	m.Values["original_id"] = m.ID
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
      		Block:    3 * time.Second,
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
          # Retry whatever has been idle for 10 s.
          batch = r.xautoclaim("orders", "workers", me, 10000)[1]
          if not batch:
              read = r.xreadgroup("workers", me, {"orders": ">"},
                                  count=1, block=3000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              if work(fields["order"]):  # send the email
                  r.xack("orders", "workers", id)
                  continue
              rows = r.xpending_range("orders", "workers", id, id, 1)
              if rows and rows[0]["times_delivered"] >= 4:
                  fields["original_id"] = id
                  both = r.pipeline()  # MULTI ... EXEC
                  both.xadd("orders:dlq", fields)
                  both.xack("orders", "workers", id)
                  both.execute()
actors:
  worker: {program: retries-for-ever, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 4, say: Four orders arrive. The email for order-2 can never be sent.}
  - {start: worker, say: The worker starts.}
  - {wait: 5s, say: "order-2 fails, so the worker does not acknowledge it. The orders behind it go through."}
  - expect: {done: [order-1, order-3, order-4], stuck: [order-2], attempts: {order-2: 1}}
  - ask:
      question: The worker retries order-2 every ten seconds or so. After how many deliveries does Redis give up on it?
      choices:
        - {text: After 3, why: "Redis counts deliveries, but it has no limit to compare them with."}
        - {text: After a number set on the group, why: "`XGROUP CREATE` has no such option. Any limit has to be in your code."}
        - {text: It never gives up, correct: true, why: "Redis only counts. What to do about a high count is up to the worker."}
  - {wait: 55s, say: "Claim, fail, wait, claim. The delivery count climbs each time."}
  - {as: shop, do: XPENDING orders workers - + 10, reply: [[1700000000000-1, worker, _, 6]]}
  - expect: {stuck: [order-2], dead: 0, attempts: {order-2: 6}}
    say: Six attempts in a minute, and no end to it. A message that can never succeed is **poison**.
    id: looping

  - reset: With a dead-letter queue
    say: "Now the fix. After a failure the worker looks at the delivery count, and at 4 it gives up."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 4}
  - {start: worker, program: gives-up, say: The worker starts.}
  - {wait: 5s, say: "As before, order-2 fails and the rest go through."}
  - {wait: 25s, say: "A failure may be a passing one, so order-2 gets its retries."}
  - {run: worker, until: MULTI, say: The fourth delivery fails too.}
  - run: worker
    until: blocked
    say: The worker copies order-2 to `orders:dlq` and acknowledges it. `MULTI` makes the two happen together, or not at all.
  - as: shop
    do: XRANGE orders:dlq - +
    reply: [[_, [order, order-2, original_id, 1700000000000-1]]]
    say: The **dead-letter queue** is an ordinary stream. Its entry keeps the original ID, for whoever looks into it.
  - {as: shop, do: XPENDING orders workers, reply: [0, null, null, null]}
  - expect: {done: [order-1, order-3, order-4], dead: [order-2], stuck: 0, lost: 0, attempts: {order-2: 4}}
    say: Three emails sent, one order set aside where a person can find it, and nothing pending.
exercises:
  - id: set-it-aside
    title: Set it aside
    from: looping
    task: You are on call and cannot deploy. From the console, stop the retries of order-2 without losing it, and keep the other entries. Dead letters belong in `orders:dlq`.
    allow: [do, wait]
    goal: {dead: [order-2], done: [order-1, order-3, order-4], stuck: 0, lost: 0, replies: {XLEN orders: {at_least: 3}}}
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, stuck: 0}
    hints:
      - The retries end when the entry is no longer pending. But then nothing points to it any more.
      - Make the copy first, and acknowledge second. A crash in between then loses nothing.
      - "Send `XADD orders:dlq * order order-2`, and then `XACK orders workers 1700000000000-1`."
    solution: [{do: XADD orders:dlq * order order-2}, {do: XACK orders workers 1700000000000-1}]
    wrong: [{do: XACK orders workers 1700000000000-1}]
