title: Trimming only what is acknowledged
summary: The stream is capped at three entries, and the mailer is down while five orders arrive. Can the cap spare them?
needs: "8.2"
queue: orders
jobs:
  email: {takes: 1s, group: workers}
programs:
  mailer:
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
      				continue // it stays pending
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
              if work(fields["order"]):  # send the email
                  r.xack("orders", "workers", id)
actors:
  mailer: {program: mailer, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders MAXLEN 3 * order order-{n}", times: 5, say: "The mailer is down. Five orders arrive, each with `MAXLEN 3`."}
  - start: mailer
  - wait: 4s
  - expect: {done: [order-3, order-4, order-5], lost: [order-1, order-2]}
    say: The cap pushed out two orders that nobody had read. A plain trim does not look at groups.

  - reset: With ACKED
    say: "The same outage, but the shop now sends `XADD orders ACKED MAXLEN 3 …`."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders ACKED MAXLEN 3 * order order-{n}", times: 3}
  - ask:
      question: The stream is at its cap, and nothing is acknowledged. What will the next `XADD` do?
      choices:
        - {text: Fail with an error, why: "A cap never refuses a write, with `ACKED` or without."}
        - {text: Add order-4 and drop order-1, why: "That is a plain `MAXLEN`. With `ACKED`, only acknowledged entries may go."}
        - {text: Add order-4 and drop nothing, correct: true, why: "There is nothing that it may drop, so the stream grows past its cap."}
  - {as: shop, do: XADD orders ACKED MAXLEN 3 * order order-4}
  - {as: shop, do: XADD orders ACKED MAXLEN 3 * order order-5}
  - {as: shop, do: XLEN orders, reply: 5, say: Five entries under a cap of three. The outage now costs memory and not orders.}
  - {start: mailer, say: The mailer comes back.}
  - {wait: 6s, say: It catches up.}
  - {as: shop, do: XADD orders ACKED MAXLEN 3 * order order-6, say: "The next `XADD` finds acknowledged entries, and trims back to three."}
  - wait: 2s
  - expect: {done: 6, lost: 0, replies: {XLEN orders: 3}}

  - reset: A group that nobody reads
    say: "The price. Someone once made a group `trial` on this stream, and forgot it."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: XGROUP CREATE orders trial 0, reply: OK}
  - {as: shop, do: "XADD orders ACKED MAXLEN 3 * order order-{n}", times: 5}
  - start: mailer
  - wait: 6s
  - as: shop
    do: XTRIM orders MAXLEN 3 ACKED
    reply: 0
    id: held
    say: "Every email is sent, yet the trim removes **0**. `ACKED` means acknowledged by every group."
  - {as: shop, do: XGROUP DESTROY orders trial, reply: 1}
  - {as: shop, do: XTRIM orders MAXLEN 3 ACKED, reply: 2, say: "Destroy the forgotten group, and the cap works again."}
  - expect: {done: 5, lost: 0, replies: {XLEN orders: 3}}
exercises:
  - id: cap-does-nothing
    title: The cap does nothing
    from: held
    task: >-
      Every order is emailed, yet `ACKED` trims nothing. Remove what holds it back, so that it works from now on,
      and bring the stream down to three entries.
    allow: [do, wait]
    goal:
      done: [order-1, order-2, order-3, order-4, order-5]
      replies:
        XLEN orders: 3
        XINFO GROUPS orders: [[name, workers, ...]]
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - {as: shop, do: XTRIM orders MAXLEN 3 ACKED, say: The shop trims with `ACKED` again.}
      - expect: {done: {at_least: [new-order]}, duplicated: 0, replies: {XLEN orders: 3}}
    hints:
      - Who has not acknowledged these entries? Ask `XINFO GROUPS orders`.
      - "Send `XGROUP DESTROY orders trial`, then `XTRIM orders MAXLEN 3 ACKED`."
    solution: [{do: XGROUP DESTROY orders trial}, {do: XTRIM orders MAXLEN 3 ACKED}]
    wrong: [{do: XTRIM orders MAXLEN 3}]
