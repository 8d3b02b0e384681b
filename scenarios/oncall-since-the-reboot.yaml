title: "On call: no email since three o'clock"
summary: The shop's orders all get an ID, and the stream grows. The mailer is running, and has sent nothing since the night.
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
actors:
  mailer: {program: mailer, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: XADD orders * order order-1, say: A quiet night.}
  - start: mailer
  - wait: 2s
  - {as: shop, do: XADD orders * order order-2}
  - {as: shop, do: XADD orders * order order-3}
  - {redis: crash, for: 2s}
  - wait: 3s
  - {as: shop, do: XADD orders * order order-4}
  - {as: shop, do: XADD orders * order order-5}
  - wait: 10s
  - expect: {done: [order-1, order-2], lost: [order-3], waiting: [order-4, order-5]}
    id: paged
    say: "**Alert:** five orders were taken, and the table `sent` has two."
  - {do: XINFO GROUPS orders, reply: [], say: "The stream is there, and has no group. The shop's `XADD` made it anew."}
  - ask:
      question: Nobody sent `XGROUP DESTROY`. Where did the group go?
      choices:
        - {text: It expired, why: "A group has no expiry of its own."}
        - {text: Redis came back empty, correct: true, why: "It was killed before its first snapshot. `INFO server` shows how short its uptime is."}
        - {text: It went when the mailer lost its connection, why: "A group does not depend on any connection."}

  - reset: With an append-only file
    server: {appendonly: yes}
    say: "The fix is `appendonly yes`. A mailer should also create its group when it gets NOGROUP."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 3}
  - start: mailer
  - wait: 1500ms
  - {redis: crash, for: 200ms, say: "The same crash, and this time the group and the orders are in the file."}
  - wait: 10s
  - expect: {done: 3, lost: 0, duplicated: 0}
exercises:
  - id: repair
    title: No email since three o'clock
    from: paged
    task: The shop has taken order-1 to order-5. The mailer lists what it has sent in the table `sent`. Get every order emailed once.
    allow: [do, wait]
    goal: {done: [order-1, order-2, order-3, order-4, order-5], duplicated: 0}
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, stuck: 0}
    hints:
      - "What does the mailer get from Redis? Compare `XRANGE orders - +` with the five orders and the table."
      - The group has to be made again, before the entries that are there. One order is neither sent nor in the stream.
      - "Send `XGROUP CREATE orders workers 0` and `XADD orders * order order-3`, and press **+10 s**."
    solution: [{do: XGROUP CREATE orders workers 0}, {do: XADD orders * order order-3}, {wait: 10s}]
    wrong: [{do: XGROUP CREATE orders workers $}, {do: XADD orders * order order-3}, {wait: 10s}]
