title: A failover brings work back
summary: Two orders were emailed and acknowledged. The replica never heard of that.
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
  faults: [cut-replica, failover]
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 2, say: "Two orders arrive, and reach the replica."}
  - wait: 1s
  - {start: mailer, id: ready}
  - {redis: cut-replica, for: 30s, say: The replica is cut off.}
  - {wait: 3s, say: "The mailer sends both emails, and acknowledges both. A read and an `XACK` are writes, and the replica misses those too."}
  - expect: {done: 2}
  - ask:
      question: The replica takes over. What does its group think of order-1?
      choices:
        - {text: It is finished, why: "That was written after the cut."}
        - {text: It is pending, why: "The read that made it pending came after the cut too."}
        - {text: It is new, correct: true, why: "The group's position is data like any other, and the replica has the old one."}
  - {redis: failover, for: 5s, say: "The primary is lost. The replica will take over, with the group back at the start."}
  - wait: 8s
  - expect: {duplicated: [order-1, order-2]}
    say: Both customers get a second email. The mailer did nothing wrong, and nothing in Redis shows a repeat.

  - reset: With an idempotency key
    say: "The fix is outside Redis: the mail service is given the order's name as a key, and it does not go back in time."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 2}
  - wait: 1s
  - {start: mailer, program: with-key}
  - {redis: cut-replica, for: 30s}
  - wait: 3s
  - {redis: failover, for: 5s, say: The same failover undoes the same acknowledgements.}
  - {wait: 8s, say: "Both orders come again, and the mail service knows both keys."}
  - expect: {done: 2, duplicated: 0, attempts: {order-1: 2, order-2: 2}}
    say: Two deliveries and one email each. A mark in Redis would have gone back with the acknowledgement.
exercises:
  - id: only-the-second
    title: Repeat just one
    from: ready
    task: With Redis's buttons and the clock, get order-2 emailed twice, and order-1 only once.
    allow: [redis, wait]
    goal: {duplicated: [order-2], done: [order-1]}
    then:
      - wait: 2m
      - expect: {duplicated: [order-2], done: [order-1]}
    hints:
      - The replica must hear that order-1 is finished, and not that order-2 is. Each email takes a second.
      - A write needs a few milliseconds to reach the replica. So when a second has just ended, it lacks what was written at that moment.
      - "Press **+1 s** twice. order-2 has only just been acknowledged, so press **Fail over**. Then press **+60 s** and **+60 s**."
    solution: [{wait: 1s}, {wait: 1s}, {redis: failover, for: 5s}, {wait: 60s}, {wait: 60s}]
    wrong: [{redis: cut-replica, for: 30s}, {wait: 10s}, {redis: failover, for: 5s}, {wait: 60s}]
