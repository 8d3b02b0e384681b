title: Redis restarts, with its defaults
summary: Three orders are waiting, and Redis is killed. What does it come back with?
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
explore:
  faults: [restart, crash]
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 3, say: "Three orders arrive. Redis has them in **memory**. Its disk, below, has nothing yet."}
  - {start: mailer, id: queued}
  - as: shop
    do: CONFIG GET save
    reply: [save, 3600 1 300 100 60 10000]
    say: "By default Redis writes a **snapshot** after an hour with one change, five minutes with 100, or a minute with 10,000."
  - ask:
      question: The kernel runs short of memory, and kills Redis. What is there when it starts again?
      choices:
        - {text: All three orders, why: "It was killed before its first snapshot, and by default it keeps no other file."}
        - {text: An empty stream with its group, why: "A group is part of its stream's key, and was in memory too."}
        - {text: Nothing at all, correct: true, why: "Redis starts from its last snapshot, and there is none."}
  - {redis: crash, for: 5s, say: "Redis is killed, and all that was only in memory goes with it."}
  - {wait: 6s, say: "The mailer cannot connect, and waits. Then Redis is back, and answers **NOGROUP**: the group has gone too."}
  - {expect: {lost: [order-1, order-2, order-3]}, id: empty}
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: XADD orders * order order-4, say: "Someone makes the group again, and another order arrives."}
  - {redis: restart, for: 5s, say: "This time Redis is stopped cleanly, as for an upgrade. It writes a snapshot on its way down."}
  - wait: 12s
  - expect: {done: [order-4], lost: 3}
    say: order-4 survived. So a test with a clean restart proves nothing about a crash.

  - reset: With an append-only file
    server: {appendonly: yes}
    say: "Now the fix, `appendonly yes`. Redis adds each write to a file before it replies."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 3}
  - start: mailer
  - {redis: crash, for: 5s, say: "The same kill. The kernel still has what Redis wrote, so the file is whole."}
  - {wait: 10s, say: "Redis repeats the writes in the file, and the mailer finds its group and its orders."}
  - expect: {done: 3, lost: 0, duplicated: 0}
    say: Three emails. The crash cost five seconds, and no order.
exercises:
  - id: bring-back
    title: Bring back the past
    from: queued
    task: A snapshot can bring back what was finished. With Redis's buttons and the clock, have the mailer be given all three orders a second time.
    allow: [redis, wait]
    goal: {attempts: {order-1: {at_least: 2}, order-2: {at_least: 2}, order-3: {at_least: 2}}, lost: 0}
    then:
      - wait: 2m
      - expect: {done: 3}
    hints:
      - After a crash, Redis is as it was at its last snapshot. Which button writes one?
      - Get a snapshot while the orders are unread. Let the mailer finish them, and only then kill Redis.
      - "Press **Restart** and **+10 s**, then **Crash** and **+60 s**."
    solution: [{redis: restart, for: 5s}, {wait: 10s}, {redis: crash, for: 5s}, {wait: 60s}]
    wrong: [{wait: 10s}, {redis: restart, for: 5s}, {wait: 60s}]
