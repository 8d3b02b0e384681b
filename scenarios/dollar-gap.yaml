title: The gap behind $
summary: A mailer follows a stream from "now". It restarts, and two orders arrive in between.
queue: orders
jobs:
  email: {takes: 1s}
programs:
  from-now:
    go: |
      package main

      import (
      	"context"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	cursor := "$"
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
      cursor = "$"
      while True:
          read = r.xread({"orders": cursor}, count=1, block=0)
          for id, fields in read[0][1]:
              work(fields["order"])  # send the email
              cursor = id
  saves-its-place:
    go: |
      package main

      import (
      	"context"
      	"errors"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	cursor, err := rdb.Get(ctx, "mailer:cursor").Result()
      	if errors.Is(err, redis.Nil) {
      		cursor = "0" // the very first start
      	} else if err != nil {
      		return err
      	}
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
      			err = rdb.Set(ctx, "mailer:cursor", cursor, 0).Err()
      			if err != nil {
      				return err
      			}
      		}
      	}
      }
    python: |
      cursor = r.get("mailer:cursor") or "0"
      while True:
          read = r.xread({"orders": cursor}, count=1, block=0)
          for id, fields in read[0][1]:
              work(fields["order"])  # send the email
              cursor = id
              r.set("mailer:cursor", cursor)
actors:
  mailer: {program: from-now, job: email}
explore:
  setup:
    - {as: shop, do: "XADD orders * order order-{n}", times: 3}
steps:
  - start: mailer
    say: The mailer starts.
  - {run: mailer, until: blocked, say: "It waits at `$`, the end of the stream, for what comes next."}
  - {as: shop, do: XADD orders * order order-1, reply: 1700000000000-0, say: order-1 arrives.}
  - {wait: 2s, say: "The mailer emails it, and keeps its ID in the variable `cursor`."}
  - {kill: mailer, say: The mailer goes down for a deploy.}
  - {as: shop, do: XADD orders * order order-2}
  - {as: shop, do: XADD orders * order order-3, say: Two more orders arrive.}
  - expect: {done: [order-1], waiting: [order-2, order-3]}
  - ask:
      question: Both are safe in the stream. The mailer is about to start again. Which order will it email first?
      choices:
        - {text: order-1, why: "That would take the cursor `0`. Look at what `cursor` is when the program starts."}
        - {text: order-2, why: "Its place was in a variable, which died with it. Redis does not remember an `XREAD`."}
        - {text: Neither of them, correct: true, why: "It starts at `$` again, and the end of the stream is now order-3."}
  - {start: mailer, say: The mailer comes back.}
  - {run: mailer, until: blocked, id: gap, say: "It starts at `$` again. That now means order-3, so it waits for what comes **after** order-3."}
  - {as: shop, do: XADD orders * order order-4, say: order-4 arrives.}
  - {wait: 2s, say: "It gets its email, so everything looks healthy."}
  - expect: {done: [order-1, order-4], lost: [order-2, order-3], replies: {XLEN orders: 4}}
    say: The stream has all four orders. Two are **lost** all the same, because no reader will ask for them.

  - reset: With a saved cursor
    say: "Now the fix. After each email, the mailer saves its cursor in the key `mailer:cursor`."
  - {start: mailer, program: saves-its-place}
  - {run: mailer, until: blocked}
  - {as: shop, do: XADD orders * order order-1}
  - wait: 2s
  - {kill: mailer, say: The same deploy takes the mailer down.}
  - {as: shop, do: XADD orders * order order-2}
  - {as: shop, do: XADD orders * order order-3, say: The same two orders arrive.}
  - expect: {waiting: 2, replies: {"GET mailer:cursor": 1700000000000-0}}
  - {start: mailer, program: saves-its-place, say: "The mailer comes back. It will load order-1's ID, and ask for what comes after that."}
  - wait: 3s
  - {as: shop, do: XADD orders * order order-4}
  - wait: 2s
  - expect: {done: 4, lost: 0, duplicated: 0, order: [[order-1, order-2, order-3, order-4]]}
    say: Four orders, four emails. A stream keeps the entries, but **the reader must keep its place**.
exercises:
  - id: close-the-gap
    title: Close the gap
    from: gap
    task: The mailer has skipped order-2 and order-3. Get both emailed, without emailing order-1 again.
    allow: [do, start, run, wait, kill]
    goal: {done: [order-1, order-2, order-3], duplicated: 0, replies: {XLEN orders: 3}}
    then:
      - expect: {running: [mailer]}
      - {kill: mailer, say: The mailer goes down once more.}
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - {start: mailer, program: saves-its-place}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0}
    hints:
      - The mailer's menu has a program that takes its cursor from a key. What does it do if that key is missing?
      - You can set the key yourself. A cursor is the ID of the last entry that was dealt with.
      - "Send `SET mailer:cursor 1700000000000-0`. Kill the mailer, start it with `saves-its-place`, and press **+10 s**."
    solution:
      - do: SET mailer:cursor 1700000000000-0
      - kill: mailer
      - {start: mailer, program: saves-its-place}
      - wait: 10s
    wrong: [{kill: mailer}, {start: mailer, program: saves-its-place}, {wait: 10s}]
