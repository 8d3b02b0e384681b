title: A retried XADD
summary: The shop adds an order, hears nothing back, and tries again. The mailer uses idempotency keys. How many emails go out?
needs: "8.6"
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
    python: |
      while True:
          read = r.xreadgroup("workers", me, {"orders": ">"},
                              count=1, block=0)
          for id, fields in read[0][1]:
              work(fields["order"], key=id)
              r.xack("orders", "workers", id)
actors:
  mailer: {program: mailer, job: email}
  shop: {}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {drop: shop, what: reply, say: The shop's connection is about to break.}
  - {as: shop, do: XADD orders * order order-1, say: "The shop adds order-1. Redis stores it, but the reply is lost with the connection."}
  - {as: shop, do: XADD orders * order order-1, say: "The shop cannot tell a lost reply from a lost request, so it sends the order again."}
  - ask:
      question: The mailer passes each entry's ID as its idempotency key. How many emails will the customer get?
      choices:
        - {text: One, why: "The key stops one entry from being performed twice. These are two entries."}
        - {text: Two, correct: true, why: "Each `XADD` made an entry with an ID of its own, so the keys differ."}
  - start: mailer
  - wait: 3s
  - expect: {duplicated: [order-1], replies: {XLEN orders: 2}}
    say: Two entries, two keys, two emails. This duplicate was made before any worker saw it.

  - reset: With IDMP
    say: "From Redis 8.6 the shop can label the message. `IDMP shop order-1` names the producer, and then the message."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: XCFGSET orders IDMP-DURATION 3600, reply: OK, say: Redis remembers a label for 100 seconds. The shop asks for an hour.}
  - {drop: shop, what: reply}
  - {as: shop, do: XADD orders IDMP shop order-1 * order order-1, say: The reply for order-1 is lost again.}
  - {drop: shop, what: request}
  - {as: shop, do: XADD orders IDMP shop order-2 * order order-2, id: unsure, say: "For order-2 it is the request that is lost. To the shop, the two look the same."}
  - {as: shop, do: XADD orders IDMP shop order-1 * order order-1, say: "It retries order-1 first. Redis knows that one: it adds nothing, and returns the first entry's ID."}
  - {as: shop, do: XLEN orders, reply: 1}
  - {as: shop, do: XADD orders IDMP shop order-2 * order order-2, say: "order-2 is new to it, and is added."}
  - start: mailer
  - wait: 3s
  - expect: {done: [order-1, order-2], duplicated: 0, replies: {XLEN orders: 2}}
    say: Two orders, two emails. The shop can retry without knowing what became of its first try.
exercises:
  - id: retry-blind
    title: Retry both
    from: unsure
    task: >-
      The shop sent order-1 and order-2 with `IDMP`, and got no reply to either. Send both again, as the shop would,
      then start the mailer. Each customer must get one email.
    allow: [do, start, run, wait]
    goal: {done: [order-1, order-2], duplicated: 0}
    then:
      - {as: shop, do: "XADD orders IDMP shop order-{n} * order order-{n}", times: 2, say: The shop retries both once more.}
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, stuck: 0}
    hints:
      - Redis knows a repeat by two words, the producer's ID and the message's. The log shows what the shop used.
      - "Send `XADD orders IDMP shop order-1 * order order-1`, and the same for order-2. Start the mailer and press **+10 s**."
    solution:
      - do: XADD orders IDMP shop order-1 * order order-1
      - do: XADD orders IDMP shop order-2 * order order-2
      - start: mailer
      - wait: 10s
    wrong:
      - do: XADD orders IDMP you order-1 * order order-1
      - do: XADD orders IDMP you order-2 * order order-2
      - start: mailer
      - wait: 10s
