title: "On call: the mailer keeps restarting"
summary: Since some work on the Redis server, the mailer dies as soon as it starts. The shop is taking orders as usual.
queue: orders
jobs:
  email: {takes: 1s, group: workers}
programs:
  v1:
    go: |
      package main

      import (
      	"context"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for {
      		read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      			Group:    "workers",
      			Consumer: me,
      			Streams:  []string{"orders", ">"},
      			Count:    1,
      			Block:    0, // wait for ever
      		}).Result()
      		if err != nil {
      			return err
      		}
      		for _, m := range read[0].Messages {
      			order := m.Values["order"].(string)
      			if err := work(order, ""); err != nil {
      				return err
      			}
      			err = rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      			if err != nil {
      				return err
      			}
      		}
      	}
      }
    python: |
      while True:
          read = r.xreadgroup("workers", me, {"orders": ">"},
                              count=1, block=0)
          for id, fields in read[0][1]:
              work(fields["order"])
              r.xack("orders", "workers", id)
  v2:
    go: |
      package main

      import (
      	"context"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	if err := createGroup(ctx, rdb); err != nil {
      		return err
      	}
      	for {
      		read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      			Group:    "workers",
      			Consumer: me,
      			Streams:  []string{"orders", ">"},
      			Count:    1,
      			Block:    0, // wait for ever
      		}).Result()
      		if err != nil {
      			return err
      		}
      		for _, m := range read[0].Messages {
      			order := m.Values["order"].(string)
      			if err := work(order, ""); err != nil {
      				return err
      			}
      			err = rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      			if err != nil {
      				return err
      			}
      		}
      	}
      }

      // createGroup is safe to call at every start.
      func createGroup(ctx context.Context, rdb *redis.Client) error {
      	err := rdb.XGroupCreateMkStream(
      		ctx, "orders", "workers", "0").Err()
      	if redis.HasErrorPrefix(err, "BUSYGROUP") {
      		return nil // it exists already
      	}
      	return err
      }
    python: |
      attempt(r.xgroup_create, "orders", "workers", "0",
              mkstream=True)
      while True:
          read = r.xreadgroup("workers", me, {"orders": ">"},
                              count=1, block=0)
          for id, fields in read[0][1]:
              work(fields["order"])
              r.xack("orders", "workers", id)
actors:
  mailer: {program: v1, job: email, restart: 10s}
steps:
  - {as: setup, do: XGROUP CREATE orders workers $ MKSTREAM, reply: OK}
  - start: mailer
  - {as: shop, do: XADD orders * order order-1, say: All is well until the maintenance window.}
  - wait: 2s
  - kill: mailer
  - {as: maintenance, do: DEL orders, reply: 1}
  - {as: shop, do: XADD orders * order order-2}
  - {as: shop, do: XADD orders * order order-3}
  - wait: 25s
  - expect: {done: [order-1]}
    id: paged
    say: "**Alert:** the mailer restarts every ten seconds, and sends nothing."
  - {do: XLEN orders, reply: 2, say: "The stream is there, but it has only the two latest orders."}
  - {do: XINFO GROUPS orders, reply: [], say: "It has no groups. The key was lost, and its group with it. The shop's next `XADD` made a bare stream."}
  - ask:
      question: The set-up script has `XGROUP CREATE orders workers $ MKSTREAM`. What if you run it again?
      choices:
        - {text: Everything is repaired, why: "The errors would stop, which makes it look so. But `$` starts the group after order-3."}
        - {text: "The errors stop, and two emails are never sent", correct: true, why: "`$` skips all that arrived while there was no group."}
        - {text: order-1 is emailed again, why: "order-1 went with the old key."}
  - {kill: mailer, say: "The fix is a mailer that creates its group whenever it starts, and at `0`."}
  - {start: mailer, program: v2}
  - wait: 3s
  - expect: {done: [order-1, order-2, order-3], lost: 0}
    say: The next time that the key goes, one restart mends it.
exercises:
  - id: repair
    title: The mailer keeps restarting
    from: paged
    task: Since last night's maintenance the mailer dies as soon as it starts. Stop that, and get every order emailed once.
    allow: [do, start, wait]
    goal: {done: [order-1, order-2, order-3], lost: 0, duplicated: 0}
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, stuck: 0}
    hints:
      - Read the error that ends the mailer. Then try `XINFO GROUPS orders` and `XRANGE orders - +`.
      - The group is gone, and two orders came after it went. Where must a new group start?
      - "Send `XGROUP CREATE orders workers 0`, and press **+10 s**. If you have made the group already, send `XGROUP SETID orders workers 0` instead, and restart the mailer before you move the clock."
    solution: [{do: XGROUP CREATE orders workers 0}, {wait: 10s}]
    wrong: [{do: XGROUP CREATE orders workers $ MKSTREAM}, {wait: 60s}]
