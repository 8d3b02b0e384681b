title: The shop sends an order twice
summary: The worker sends each entry's ID as its idempotency key. Then the shop's XADD gets no reply.
queue: orders
jobs:
  charge: {takes: 1s, group: workers}
programs:
  key-is-the-id:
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
              work(fields["order"], key=id)
              r.xack("orders", "workers", id)
  key-is-the-order:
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
      			if err := work(order, order); err != nil {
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
              work(fields["order"], key=fields["order"])
              r.xack("orders", "workers", id)
actors:
  worker: {program: key-is-the-id, job: charge}
explore:
  setup:
    - &group {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
    - &first {as: shop, do: XADD orders * order order-1}
    - *first
    - &second {as: shop, do: XADD orders * order order-2}
steps:
  - *group
  - {drop: shop, what: reply, say: "The shop is about to add order-1, and its connection will break before the reply gets back."}
  - *first
  - as: shop
    do: XADD orders * order order-1
    reply: 1700000000000-1
    say: It cannot know whether the order arrived, so it sends it again.
  - *second
  - ask:
      question: The payment service skips any key that it has seen. How often will order-1 be charged?
      choices:
        - {text: Once, why: "The key is the entry's ID, and each `XADD` made an entry with an ID of its own."}
        - {text: Twice, correct: true, why: "Two entries have two IDs, so the service sees two pieces of work."}
    id: doubled
  - {start: worker, say: The worker starts.}
  - {wait: 4s, say: It charges for each entry.}
  - expect: {duplicated: [order-1], done: [order-2]}
    say: order-1 is **charged twice**. The key named the entry, and the order had two.

  - reset: The order as the key
    say: "Now the fix. The key is the order's own number."
  - *group
  - {drop: shop, what: reply, say: "The connection will break in the same way, and the shop will retry."}
  - *first
  - *first
  - *second
  - {start: worker, program: key-is-the-order, say: Both entries of order-1 now have the same key.}
  - wait: 4s
  - expect: {done: [order-1, order-2], attempts: {order-1: 2}, duplicated: 0}
    say: Two entries, two requests, and **one charge**.
exercises:
  - id: head-it-off
    title: Head it off
    from: doubled
    task: order-1 is in the stream twice, and the worker has not started. You cannot deploy the fix. From the console, see to it that each order is charged once when it does.
    allow: [do, start, wait]
    goal:
      done: [order-1, order-2]
      attempts: {order-1: 1}
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, stuck: 0}
    hints:
      - The worker must get only one of the two entries.
      - You can read as a consumer too, and acknowledge without doing the work.
      - "Send `XREADGROUP GROUP workers me COUNT 1 STREAMS orders >` and `XACK orders workers 1700000000000-0`. Start the worker, and press **+10 s**."
    solution:
      - do: XREADGROUP GROUP workers me COUNT 1 STREAMS orders >
      - do: XACK orders workers 1700000000000-0
      - start: worker
      - wait: 10s
    wrong: [{do: XACK orders workers 1700000000000-0}, {start: worker}, {wait: 10s}]
