title: Two services, one stream
summary: Every order needs an email, and must be counted too. The new service copies the mailer's code.
queue: orders
jobs:
  email: {takes: 1s}
  count: {takes: 1s}
programs:
  in-workers:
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
  in-stats:
    go: |
      package main

      import (
      	"context"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for {
      		read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      			Group:    "stats",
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
      			err = rdb.XAck(ctx, "orders", "stats", m.ID).Err()
      			if err != nil {
      				return err
      			}
      		}
      	}
      }
    python: |
      while True:
          read = r.xreadgroup("stats", me, {"orders": ">"},
                              count=1, block=0)
          for id, fields in read[0][1]:
              work(fields["order"])
              r.xack("orders", "stats", id)
actors:
  mailer: {program: in-workers, job: email}
  counter: {program: in-workers, job: count}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - as: shop
    do: XADD orders * order order-{n}
    times: 4
    say: "Four orders arrive. Each is owed two things: an email, and a place in the day's statistics."
    id: backlog
  - {start: mailer}
  - {start: counter, say: "The mailer and the counter will both read through the group `workers`, each under its own name."}
  - ask:
      question: How many of the four customers will get an email?
      choices:
        - {text: Four, why: "Redis does not know that these are different services. It sees two consumers of one group."}
        - {text: Two, correct: true, why: "A group gives each entry to one consumer, and these two take turns."}
        - {text: None, why: "Any number of consumers may read in a group. Nothing fails."}
  - {wait: 3s, say: The group does what groups do. It gives each order to just one of them.}
  - {as: shop, do: XPENDING orders workers, reply: [0, null, null, null], say: "To Redis all is well: every entry was delivered and acknowledged."}
  - expect: {job: email, done: [order-1, order-3], lost: [order-2, order-4]}
  - expect: {job: count, done: [order-2, order-4], lost: [order-1, order-3]}
    say: But two customers have no email, and the statistics show half the sales. Each service saw **half**.

  - reset: A group for each service
    say: "Now the fix. The counter gets a group of its own, `stats`."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: XGROUP CREATE orders stats 0, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 4}
  - {start: mailer, say: "The counter is late today, so only the mailer starts."}
  - {wait: 5s, say: "The mailer's group moves on, and `stats` stays where it is."}
  - expect: {job: email, done: 4}
  - {start: counter, program: in-stats, say: The counter starts. Its own group still has all four to deliver.}
  - wait: 5s
  - expect: {done: 8, lost: 0, performed: {mailer: 4, counter: 4}, replies: {XLEN orders: 4}}
    say: Each order is stored once, and reaches both. **Share within a group, copy across groups.**
exercises:
  - id: serve-both
    title: Serve both
    from: backlog
    task: Four orders are waiting, and `workers` is the only group. Get every order both emailed and counted, once each.
    allow: [do, start, run, wait, kill]
    goal: {done: 8, duplicated: 0, lost: 0, replies: {XLEN orders: 4}}
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {job: email, done: {at_least: [new-order]}}
      - expect: {job: count, done: {at_least: [new-order]}}
      - expect: {duplicated: 0, stuck: 0}
    hints:
      - Look at the counter's menu of programs. Which group does each one read?
      - That group does not exist yet, and the orders are already in the stream.
      - "Send `XGROUP CREATE orders stats 0`. Start the mailer, start the counter with `in-stats`, and press **+10 s**."
    solution:
      - do: XGROUP CREATE orders stats 0
      - start: mailer
      - {start: counter, program: in-stats}
      - wait: 10s
    wrong:
      - do: XGROUP CREATE orders stats $
      - start: mailer
      - {start: counter, program: in-stats}
      - wait: 10s
