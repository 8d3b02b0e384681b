title: Two readers against one group
summary: One mailer cannot keep up, so the shop starts a second copy. Do they share the work?
queue: orders
jobs:
  email: {takes: 1s}
programs:
  own-cursor:
    go: |
      package main

      import (
      	"context"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	cursor := "0"
      	for {
      		read, err := rdb.XRead(ctx, &redis.XReadArgs{
      			Streams: []string{"orders", cursor},
      			Count:   1,
      			Block:   0, // wait for ever
      		}).Result()
      		if err != nil {
      			return err
      		}
      		for _, m := range read[0].Messages {
      			order := m.Values["order"].(string)
      			if err := work(order, ""); err != nil {
      				return err
      			}
      			cursor = m.ID
      		}
      	}
      }
    python: |
      cursor = "0"
      while True:
          read = r.xread({"orders": cursor}, count=1, block=0)
          for id, fields in read[0][1]:
              work(fields["order"])  # send the email
              cursor = id
  in-a-group:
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
  mailer-1: {program: own-cursor, job: email}
  mailer-2: {program: own-cursor, job: email}
steps:
  - as: shop
    do: XADD orders * order order-{n}
    times: 6
    say: Six orders wait in the stream `orders`.
    id: backlog
  - start: mailer-1
  - {start: mailer-2, say: "Two copies of the mailer start. Each will read with `XREAD`, from a cursor that it keeps for itself."}
  - {run: mailer-1, until: work, say: mailer-1 reads order-1. Its cursor moves past it.}
  - ask:
      question: mailer-2 now sends its first `XREAD`. What does it get?
      choices:
        - {text: order-2, why: "Redis does not remember an `XREAD`. It has no idea that order-1 was handed out."}
        - {text: order-1, correct: true, why: "Reading removes nothing, and mailer-2's own cursor is still at the start."}
        - {text: "Nothing, until mailer-1 is done", why: "A read locks nothing. Any number of clients can read the same entry."}
  - {run: mailer-2, until: work, say: "order-1 as well. Neither reader knows of the other."}
  - {wait: 7s, say: Each walks the whole stream by itself.}
  - expect: {duplicated: 6, done: 0, performed: {mailer-1: 6, mailer-2: 6}}
    say: Six orders, **twelve emails**. `XREAD` gives every reader every entry, so a second copy doubles the work.

  - reset: One consumer group
    say: "Now the fix: one cursor for both, kept by Redis. That is a **consumer group**."
  - {as: shop, do: "XADD orders * order order-{n}", times: 6}
  - as: shop
    do: XGROUP CREATE orders mailers 0
    reply: OK
    say: The group `mailers` starts at `0`, before the first entry. Its lag is what it has yet to deliver.
  - start: mailer-1
    program: in-a-group
    say: "Both mailers will read with `XREADGROUP`. The ID `>` asks for an entry that nobody in the group has had."
  - {start: mailer-2, program: in-a-group}
  - {run: mailer-1, until: work}
  - run: mailer-2
    until: work
    say: This time mailer-2 gets order-2. Each entry stays **pending** on its reader until `XACK`.
  - {wait: 4s, say: Whoever is free takes the next order.}
  - {as: shop, do: XPENDING orders mailers, reply: [0, null, null, null]}
  - expect: {done: 6, duplicated: 0, performed: {mailer-1: 3, mailer-2: 3}}
    say: Six orders, six emails, three each, in half the time. A group **shares** a stream; separate readers each get a **copy**.
exercises:
  - id: share-the-work
    title: Share the work
    from: backlog
    task: Six orders are waiting, and there is no group yet. Have the two mailers send three emails each, and none twice.
    allow: [do, start, run, wait, kill]
    goal: {done: 6, duplicated: 0, lost: 0, performed: {mailer-1: 3, mailer-2: 3}}
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, stuck: 0}
    hints:
      - Each mailer has a menu of programs. One of them reads through a group called `mailers`.
      - The group must exist first. Where should it start, if it is to see orders that are already there?
      - "Send `XGROUP CREATE orders mailers 0`, start both mailers with `in-a-group`, and press **+10 s**."
    solution:
      - do: XGROUP CREATE orders mailers 0
      - {start: mailer-1, program: in-a-group}
      - {start: mailer-2, program: in-a-group}
      - wait: 10s
    wrong:
      - do: XGROUP CREATE orders mailers $
      - {start: mailer-1, program: in-a-group}
      - {start: mailer-2, program: in-a-group}
      - wait: 10s
