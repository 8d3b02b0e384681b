title: Acknowledging too early
summary: This worker acknowledges each order as soon as it has read it. Nothing is ever left pending. Is that good news?
queue: orders
jobs:
  email: {takes: 1s, group: workers}
programs:
  acks-first:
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
      			err = rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      			if err != nil {
      				return err
      			}
      			order := m.Values["order"].(string)
      			if err := work(order, ""); err != nil {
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
              r.xack("orders", "workers", id)
              work(fields["order"])  # send the email
  acks-last:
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
              work(fields["order"])  # send the email
              r.xack("orders", "workers", id)
  noack:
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
      			Count:    3,
      			Block:    0, // wait for ever
      			NoAck:    true,
      		}).Result()
      		if err != nil {
      			return err
      		}
      		for _, m := range read[0].Messages {
      			order := m.Values["order"].(string)
      			if err := work(order, ""); err != nil {
      				return err
      			}
      		}
      	}
      }
    python: |
      while True:
          read = r.xreadgroup("workers", me, {"orders": ">"},
                              count=3, block=0, noack=True)
          for id, fields in read[0][1]:
              work(fields["order"])  # send the email
actors:
  worker: {program: acks-first, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 3, say: Three orders arrive., id: arrived}
  - {start: worker, say: "The worker starts. It will read each order, acknowledge it, and then send its email."}
  - {run: worker, until: XREADGROUP}
  - {run: worker, until: work, say: "order-1 has its email. The worker has read and acknowledged order-2, whose email is next."}
  - ask:
      question: The worker is about to be killed, and then restarted. What will become of order-2?
      choices:
        - {text: It stays pending, why: "`XACK` has already taken it off the pending list."}
        - {text: The restarted worker reads it again, why: "It was delivered once, so `>` will not offer it again."}
        - {text: Nobody ever emails it, correct: true, why: "It is delivered and not pending. To the group, that means finished."}
  - {kill: worker, say: It dies between the acknowledgement and the email.}
  - {start: worker, say: It comes back.}
  - {wait: 2s, say: It goes on with order-3.}
  - as: shop
    do: XPENDING orders workers
    reply: [0, null, null, null]
    say: Nothing is pending, and nothing is waiting. Every dashboard is green.
  - expect: {done: [order-1, order-3], lost: [order-2]}
    say: But order-2 is **lost**. It is still in the stream, where it looks just like the two that were emailed.
    id: gone

  - reset: Work, then XACK
    say: "Now swap the two: first the email, then `XACK`."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 3}
  - {start: worker, program: acks-last}
  - {run: worker, until: XREADGROUP}
  - {run: worker, until: work}
  - {kill: worker, say: "The same crash, just before the email for order-2."}
  - {start: worker, program: acks-last}
  - wait: 2s
  - as: shop
    do: XPENDING orders workers
    reply: [1, 1700000000000-1, 1700000000000-1, [[worker, 1]]]
    say: This time Redis knows that order-2 is unfinished.
  - expect: {done: [order-1, order-3], stuck: [order-2], lost: 0}
    say: It is **stuck**, not lost, so it can be found and finished. The scenario `own-backlog` finishes it.
exercises:
  - id: make-amends
    title: Make amends
    from: gone
    task: The customer of order-2 has complained. Get that order emailed, without a second email to the other two.
    allow: [do, wait]
    goal: {done: [order-1, order-2, order-3], lost: 0, duplicated: 0}
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, stuck: 0}
    hints:
      - The worker is running, and takes whatever is new to the group.
      - Moving the group's marker back would replay order-3 as well. What else makes an order new?
      - "Send `XADD orders * order order-2`, then press **+10 s**."
    solution: [{do: XADD orders * order order-2}, {wait: 10s}]
    wrong: [{do: XGROUP SETID orders workers 1700000000000-0}, {do: XADD orders * order order-3}, {wait: 10s}]
  - id: two-at-a-blow
    title: Two at a blow
    from: arrived
    task: The program `noack` reads three orders at a time with the option `NOACK`. With one crash, have order-1 emailed and the other two lost.
    allow: [start, run, kill]
    goal: {done: [order-1], lost: [order-2, order-3]}
    hints:
      - With `NOACK`, nothing goes on the pending list. After the read, only the worker's memory says what is left to do.
      - "Start the worker with `noack`. Step it twice, for the read and the first email, and kill it."
    solution: [{start: worker, program: noack}, {run: worker}, {run: worker}, {kill: worker}]
    wrong: [{start: worker, program: noack}, {run: worker}, {kill: worker}]
