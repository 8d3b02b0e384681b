title: What WAIT does not promise
summary: "`WAIT` answers 1 for an order that is then lost, and 0 for one that is then emailed."
server: {replicas: 1}
queue: orders
jobs:
  email: {takes: 1s, group: workers}
programs:
  no-key:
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
      		if err := serve(ctx, rdb, me); err != nil {
      			time.Sleep(5 * time.Second) // and try again
      		}
      	}
      }

      func serve(
      	ctx context.Context, rdb *redis.Client, me string,
      ) error {
      	batch, err := next(ctx, rdb, me)
      	for _, m := range batch {
      		order := m.Values["order"].(string)
      		if work(order, "") == nil {
      			err = rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      		}
      	}
      	return err
      }

      // next claims what has been idle, or else reads.
      func next(
      	ctx context.Context, rdb *redis.Client, me string,
      ) ([]redis.XMessage, error) {
      	batch, _, err := rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{
      		Stream: "orders", Group: "workers", Consumer: me,
      		MinIdle: time.Minute, Start: "0-0",
      	}).Result()
      	if err != nil || len(batch) > 0 {
      		return batch, err
      	}
      	read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      		Streams: []string{"orders", ">"}, Group: "workers",
      		Consumer: me, Count: 1, Block: 30 * time.Second,
      	}).Result()
      	if errors.Is(err, redis.Nil) {
      		return nil, nil
      	} else if err != nil {
      		return nil, err
      	}
      	return read[0].Messages, nil
      }
    python: |
      def next_batch():  # claim what has been idle, or else read
          batch = r.xautoclaim("orders", "workers", me, 60000)[1]
          if batch:
              return batch
          read = r.xreadgroup("workers", me, {"orders": ">"},
                              count=1, block=30000)
          return read[0][1] if read else []

      def serve():
          for id, fields in next_batch():
              order = fields["order"]
              if work(order):
                  r.xack("orders", "workers", id)

      while True:
          _, error = attempt(serve)
          if error:
              sleep(5)  # and try again
  with-key:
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
      		if err := serve(ctx, rdb, me); err != nil {
      			time.Sleep(5 * time.Second) // and try again
      		}
      	}
      }

      func serve(
      	ctx context.Context, rdb *redis.Client, me string,
      ) error {
      	batch, err := next(ctx, rdb, me)
      	for _, m := range batch {
      		order := m.Values["order"].(string)
      		if work(order, order) == nil {
      			err = rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      		}
      	}
      	return err
      }

      // next claims what has been idle, or else reads.
      func next(
      	ctx context.Context, rdb *redis.Client, me string,
      ) ([]redis.XMessage, error) {
      	batch, _, err := rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{
      		Stream: "orders", Group: "workers", Consumer: me,
      		MinIdle: time.Minute, Start: "0-0",
      	}).Result()
      	if err != nil || len(batch) > 0 {
      		return batch, err
      	}
      	read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      		Streams: []string{"orders", ">"}, Group: "workers",
      		Consumer: me, Count: 1, Block: 30 * time.Second,
      	}).Result()
      	if errors.Is(err, redis.Nil) {
      		return nil, nil
      	} else if err != nil {
      		return nil, err
      	}
      	return read[0].Messages, nil
      }
    python: |
      def next_batch():  # claim what has been idle, or else read
          batch = r.xautoclaim("orders", "workers", me, 60000)[1]
          if batch:
              return batch
          read = r.xreadgroup("workers", me, {"orders": ">"},
                              count=1, block=30000)
          return read[0][1] if read else []

      def serve():
          for id, fields in next_batch():
              order = fields["order"]
              if work(order, key=order):
                  r.xack("orders", "workers", id)

      while True:
          _, error = attempt(serve)
          if error:
              sleep(5)  # and try again
actors:
  mailer: {program: no-key, job: email}
explore:
  setup:
    - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM}
    - {as: shop, do: "XADD orders * order order-{n}", times: 2}
  faults: [failover]
steps:
  - {as: conn-1, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {wait: 1s, say: "The shop has a pool of two connections, conn-1 and conn-2."}
  - {redis: cut-replica, for: 5s}
  - {as: conn-1, do: XADD orders * order order-1, say: "The replica is cut off, and the shop adds order-1 on conn-1."}
  - ask:
      question: The shop now sends `WAIT 1 1000`, and its pool picks conn-2 for that. What is the reply?
      choices:
        - {text: "0, after a second", why: "That is what conn-1 would get."}
        - {text: "1, at once", correct: true, why: "`WAIT` is about the writes of its own connection, and conn-2 has made none."}
  - {as: conn-2, do: WAIT 1 1000, reply: 1, say: "`WAIT` answers 1. The shop takes order-1 for safe, and it is not."}
  - redis: failover
  - expect: {lost: [order-1]}
    say: "**Lost**. So send `XADD` and `WAIT` on one connection, as a pipeline does."

  - reset: A reply of 0
    say: Now both go on one connection.
  - {as: conn-1, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - wait: 1s
  - {redis: cut-replica, for: 5s}
  - {as: conn-1, do: XADD orders * order order-1}
  - {as: conn-1, do: WAIT 1 1000, reply: 0}
  - {wait: 1s, say: "`WAIT` answers 0. It has undone nothing: the primary has order-1, and any worker can read it.", id: unsure}
  - {wait: 5s, say: "The replica comes back, and there is no failover. The shop cannot know that, so it is about to add the order again."}
  - {as: conn-1, do: XADD orders * order order-1}
  - {as: conn-1, do: WAIT 1 1000, reply: 1}
  - start: mailer
  - wait: 3s
  - expect: {duplicated: [order-1]}
    say: 'Two entries, and two emails. A reply of 0 means "not known", and never "not added".'

  - reset: With a key as well
    say: "The fix has three parts: one connection, another `XADD` after a 0, and the order's name as the idempotency key."
  - {as: conn-1, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - wait: 1s
  - {redis: cut-replica, for: 5s}
  - {as: conn-1, do: XADD orders * order order-1}
  - {as: conn-1, do: WAIT 1 1000, reply: 0}
  - wait: 6s
  - {as: conn-1, do: XADD orders * order order-1}
  - {as: conn-1, do: WAIT 1 1000, reply: 1}
  - {start: mailer, program: with-key}
  - wait: 3s
  - expect: {done: [order-1], attempts: {order-1: 2}}
    say: Two entries, and one email.
exercises:
  - id: make-it-safe
    title: Two machines
    from: unsure
    task: The replica is cut off. Add order-2 to `orders`, and stop only when both orders would survive a failover. One comes as soon as you ask for a grade.
    allow: [do, wait]
    goal: {waiting: [order-1, order-2], replies: {XPENDING orders workers: [0, ...]}}
    then:
      - {redis: failover, say: "The primary is lost, and the replica takes over."}
      - {start: mailer, program: with-key}
      - wait: 10s
      - expect: {done: [order-1, order-2]}
    hints:
      - "Send `WAIT` after your `XADD`, as the same sender. Its reply counts the replicas that have the write."
      - With a timeout of 0, `WAIT` waits for as long as it takes. The cut ends in a few seconds.
      - "Send `XADD orders * order order-2` and `WAIT 1 0`, and press **+10 s**."
    solution: [{do: XADD orders * order order-2}, {do: WAIT 1 0}, {wait: 10s}]
    wrong: [{do: XADD orders * order order-2}, {do: WAIT 1 1000}, {wait: 1s}]
