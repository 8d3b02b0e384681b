title: "On call: finished orders are unread again"
summary: The mailer was stopped when its lag jumped. The orders that it is about to read look familiar.
queue: orders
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
      			db.Put("sent", order, "")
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
                  db.put("sent", order)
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
  mailer: {program: mailer, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 4, say: Four orders arrive.}
  - {as: backup, do: BGSAVE, say: The nightly backup runs.}
  - start: mailer
  - wait: 2500ms
  - {run: mailer, until: XACK}
  - run: mailer
  - kill: mailer
  - {redis: power-cut, for: 5s}
  - wait: 6s
  - {as: shop, do: XADD orders * order order-5}
  - expect: {done: [order-1, order-2, order-3], waiting: [order-4, order-5]}
    id: paged
    say: "**Alert:** the machines have rebooted, and the group has five orders to read. The mailer is held back until you have looked."
  - {do: XPENDING orders workers, reply: [0, null, null, null], say: "Nothing is pending, and the group is at the very start. Yet the table `sent` has three orders."}
  - ask:
      question: What has moved the group back?
      choices:
        - {text: Someone's `XGROUP SETID`, why: "The log has none."}
        - {text: Redis started from an old snapshot, correct: true, why: "The snapshot has the four entries, and none of the reads and acknowledgements that came after it."}
        - {text: The mailer's death, why: "That leaves entries pending. It does not move the group."}

  - reset: With a key
    say: "An append-only file makes the step back short. Only an idempotency key makes it harmless."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 4}
  - {as: backup, do: BGSAVE}
  - {start: mailer, program: with-key}
  - wait: 3500ms
  - {redis: power-cut, for: 5s}
  - {wait: 15s, say: "The mailer is given every order again, and the mail service knows their keys."}
  - expect: {done: 4, duplicated: 0, attempts: {order-1: 2}}
exercises:
  - id: repair
    title: Finished orders are unread again
    from: paged
    task: The mailer is stopped. It lists what it has sent in the table `sent`. Get it running, and every order emailed once.
    allow: [do, start, wait]
    goal: {done: [order-1, order-2, order-3, order-4, order-5], duplicated: 0, running: [mailer]}
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, stuck: 0}
    hints:
      - "Before you start it, compare `XINFO GROUPS orders` and `XRANGE orders - +` with the table."
      - Redis has forgotten three acknowledgements. Put the group after the last order that was sent.
      - "Send `XGROUP SETID orders workers 1700000000000-2`, start the mailer, and press **+10 s**."
    solution: [{do: XGROUP SETID orders workers 1700000000000-2}, {start: mailer}, {wait: 10s}]
    wrong: [{start: mailer}, {wait: 10s}]
