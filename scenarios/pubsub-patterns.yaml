title: Patterns, and a slow subscriber
summary: A dashboard listens to every channel of the shop. Then it freezes for half a minute.
queue: orders.paid
jobs:
  display: {takes: 1s}
programs:
  everything:
    go: |
      package main

      import (
      	"context"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	sub := rdb.PSubscribe(ctx, "orders.*")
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
      p.psubscribe("orders.*")

      for message in p.listen():
          work(message["data"])  # show it on the screen
  one-channel:
    go: |
      package main

      import (
      	"context"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	sub := rdb.Subscribe(ctx, "orders.paid")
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
      p.subscribe("orders.paid")

      for message in p.listen():
          work(message["data"])  # show it on the screen
actors:
  dashboard: {program: everything, job: display}
steps:
  - start: dashboard
    say: The dashboard starts.
  - {run: dashboard, until: blocked, id: listening, say: "It subscribes to the **pattern** `orders.*`. The star matches any text."}
  - {as: shop, do: PUBLISH orders.paid order-1, reply: 1, say: "`orders.paid` matches, so the dashboard is sent each paid order."}
  - {as: shop, do: PUBLISH orders.paid order-2, reply: 1}
  - wait: 3s
  - as: shop
    do: PUBSUB NUMSUB orders.paid
    reply: [orders.paid, 0]
    say: Yet `PUBSUB NUMSUB` finds **0** subscribers. It counts only those that named the channel.
  - {as: visitor, do: SUBSCRIBE news, reply: [subscribe, news, 1], say: "A visitor subscribes to `news`. Next it will try `GET` on the same connection."}
  - {as: visitor, do: GET price, error: "ERR Can't execute 'get'"}
  - {as: visitor, do: PING, reply: [pong, ""], say: "`GET` is refused. A subscribed connection may ping, change its subscriptions or leave."}
  - {as: visitor, do: UNSUBSCRIBE, reply: [unsubscribe, news, 0]}
  - {stall: dashboard, for: 30s, say: "The dashboard freezes. It is still connected, but it reads nothing."}
  - &photos
    as: camera
    do: EVAL "return redis.call('PUBLISH', 'orders.photos', string.rep('x', 1e6))" 0
    times: 20
    say: The warehouse's camera publishes 20 photos of 1 MB each to `orders.photos`. A script makes them up.
  - as: shop
    do: PUBLISH orders.paid order-3
    reply: 1
    say: The pattern matched the photos. Redis holds them for the dashboard, and order-3 waits behind them.
  - expect: {done: [order-1, order-2], waiting: [order-3]}
  - ask:
      question: Another 20 MB is coming, and the dashboard is still frozen. What will Redis do?
      choices:
        - {text: Make the camera wait until there is room, why: "`PUBLISH` never waits for a subscriber."}
        - {text: Drop the oldest photos and keep the rest, why: "Redis does not choose among a subscriber's messages. It keeps all or none."}
        - {text: Close the dashboard's connection, correct: true, why: "By default Redis holds at most 32 MiB for one subscriber."}
  - *photos
  - as: shop
    do: PUBLISH orders.paid order-4
    reply: 0
    say: Past 32 MiB, Redis **cut the dashboard off** and threw away all that it had not read.
  - expect: {done: [order-1, order-2], lost: [order-3, order-4]}
    say: order-3 is lost, although its `PUBLISH` returned 1. No publisher got an error.

  - reset: Only the channel that it needs
    say: Now the dashboard names its channel, so the photos pass it by.
  - {start: dashboard, program: one-channel}
  - {run: dashboard, until: blocked}
  - {as: shop, do: PUBLISH orders.paid order-1, reply: 1}
  - {as: shop, do: PUBLISH orders.paid order-2, reply: 1}
  - wait: 3s
  - {stall: dashboard, for: 30s, say: It freezes as before.}
  - *photos
  - {as: shop, do: PUBLISH orders.paid order-3, reply: 1}
  - *photos
  - {as: shop, do: PUBLISH orders.paid order-4, reply: 1, say: This time Redis holds only two small messages for it.}
  - {wait: 33s, say: "It wakes, and catches up."}
  - expect: {done: 4, lost: 0}
    say: A subscriber can be a little late. It cannot fall **far** behind, and it cannot go away.
exercises:
  - id: listen-in
    title: Listen in
    from: listening
    task: >-
      As `you`, subscribe to a pattern that hears `orders.paid` and `orders.shipped`. Then, as `shop`, publish
      `order-1` to the first and `order-2` to the second. Get both yourself, and let the dashboard show order-1.
    allow: [do, wait]
    goal: {received: {you: [order-1, order-2]}, done: [order-1]}
    hints:
      - The menu before the console's prompt picks the sender. Each sender has a connection of its own.
      - "`SUBSCRIBE` takes a star as a plain letter. And the dashboard works only when the clock moves."
      - "Send `PSUBSCRIBE orders.*`. As `shop`, send `PUBLISH orders.paid order-1` and `PUBLISH orders.shipped order-2`. Press **+10 s**."
    solution:
      - do: PSUBSCRIBE orders.*
      - {as: shop, do: PUBLISH orders.paid order-1}
      - {as: shop, do: PUBLISH orders.shipped order-2}
      - wait: 10s
    wrong:
      - do: SUBSCRIBE orders.*
      - {as: shop, do: PUBLISH orders.paid order-1}
      - {as: shop, do: PUBLISH orders.shipped order-2}
      - wait: 10s
