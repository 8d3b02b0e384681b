title: Pub/Sub loses what nobody hears
summary: A shop announces orders on a channel, and a mailer emails each customer. Then the mailer restarts.
queue: orders
jobs:
  email: {takes: 1s}
programs:
  subscriber:
    go: |
      package main

      import (
      	"context"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	sub := rdb.Subscribe(ctx, "orders")
      	defer sub.Close()

      	for m := range sub.Channel() {
      		if err := work(m.Payload, ""); err != nil {
      			return err
      		}
      	}
      	return nil
      }
    python: |
      p = r.pubsub(ignore_subscribe_messages=True)
      p.subscribe("orders")

      for message in p.listen():
          work(message["data"])  # send the email
  group-reader:
    go: |
      package main

      import (
      	"context"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for {
      		read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      			Group:    "mailers",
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
      			err = rdb.XAck(ctx, "orders", "mailers", m.ID).Err()
      			if err != nil {
      				return err
      			}
      		}
      	}
      }
    python: |
      while True:
          read = r.xreadgroup("mailers", me, {"orders": ">"},
                              count=1, block=0)
          for id, fields in read[0][1]:
              work(fields["order"])  # send the email
              r.xack("orders", "mailers", id)
actors:
  mailer: {program: subscriber, job: email}
steps:
  - start: mailer
    say: The mailer starts.
  - {run: mailer, until: blocked, say: "It subscribes to the channel `orders`, and listens."}
  - as: shop
    do: PUBLISH orders order-1
    reply: 1
    say: "An order comes in. `PUBLISH` returns **1**: one subscriber heard it."
  - {wait: 2s, say: The mailer sends the email. So far so good., id: listening}
  - {kill: mailer, say: The mailer goes down for a deploy. Its subscription ends with its connection.}
  - ask:
      question: The shop is about to publish order-2. What will `PUBLISH` return?
      choices:
        - {text: "1", why: "The number counts the subscribers that are connected now. Redis keeps no list of past ones."}
        - {text: "0", correct: true, why: "Nobody is subscribed, and to Redis that is a success like any other."}
        - {text: An error, why: "A channel with no listener is not an error, so the shop has nothing to catch."}
  - as: shop
    do: PUBLISH orders order-2
    reply: 0
    say: "`PUBLISH` returns **0**, and no error. A channel stores nothing, so order-2 is already gone."
    id: unheard
  - expect: {done: [order-1], lost: [order-2]}
  - {start: mailer, say: The deploy is over.}
  - {run: mailer, until: blocked, say: The mailer subscribes again.}
  - {as: shop, do: PUBLISH orders order-3, reply: 1, say: "It hears order-3, so everything looks healthy."}
  - wait: 60s
  - expect: {done: [order-1, order-3], lost: [order-2], received: {mailer: [order-1, order-3]}}
    say: But order-2 never comes, however long it waits. Pub/Sub delivers **at most once**, to whoever is there.

  - reset: The same outage on a stream
    say: "Now the fix. The shop writes to a **stream**, and the mailer reads it through a consumer group."
  - {as: shop, do: XGROUP CREATE orders mailers 0 MKSTREAM, reply: OK}
  - {start: mailer, program: group-reader}
  - {run: mailer, until: blocked}
  - as: shop
    do: XADD orders * order order-1
    reply: 1700000000000-0
    say: "`XADD` stores the order and returns its ID."
  - {wait: 2s, say: "The mailer reads it, emails it and acknowledges it."}
  - {kill: mailer, say: The same deploy takes the mailer down.}
  - as: shop
    do: XADD orders * order order-2
    say: Nobody is reading, but order-2 is in the stream. The group's marker shows that it has not been delivered.
  - expect: {done: [order-1], waiting: [order-2], lost: 0}
  - {start: mailer, program: group-reader, say: The mailer comes back. It will carry on from the marker.}
  - wait: 2s
  - {as: shop, do: XADD orders * order order-3}
  - wait: 2s
  - expect: {done: 3, lost: 0, order: [[order-1, order-2, order-3]]}
    say: Three orders, three emails. A stream keeps a message until a reader is ready for it.
exercises:
  - id: say-it-again
    title: Say it again
    from: unheard
    task: The mailer is down, and order-2 went unheard. Get it emailed, without emailing order-1 again.
    allow: [do, start, run, wait]
    goal: {done: [order-1, order-2], lost: 0, duplicated: 0}
    then:
      - {as: shop, do: PUBLISH orders new-order, say: A new order is published.}
      - wait: 10s
      - expect: {done: {at_least: [new-order]}, duplicated: 0}
    hints:
      - Redis has no copy of order-2. Only a publisher can send it again.
      - A started program moves only when you step it or move the clock. Is it subscribed yet?
      - "Restart the mailer, press **+1 s**, send `PUBLISH orders order-2`, and press **+1 s** again."
    solution: [{start: mailer}, {wait: 1s}, {do: PUBLISH orders order-2}, {wait: 1s}]
    wrong: [{do: PUBLISH orders order-2}, {start: mailer}, {wait: 10s}]
  - id: heard-and-lost
    title: Heard, and still lost
    from: listening
    task: "Show that a reply of 1 proves little. Publish `order-2` so that the mailer receives it, and lose it anyway."
    allow: [do, kill, stall, start, run, wait]
    goal: {received: {mailer: [order-1, order-2]}, lost: [order-2]}
    hints:
      - "`PUBLISH` counts the connections that it wrote to. It does not wait for their work."
      - "Send `PUBLISH orders order-2`, and kill the mailer before you move the clock."
    solution: [{do: PUBLISH orders order-2}, {kill: mailer}]
    wrong: [{kill: mailer}, {do: PUBLISH orders order-2}]
