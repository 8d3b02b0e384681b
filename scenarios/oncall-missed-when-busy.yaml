title: "On call: labels go missing on busy days"
summary: The warehouse prints a label for each order. It never misses one in a test, and always misses some in a sale.
queue: orders
jobs:
  label: {takes: 2s}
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
      		read, err := rdb.XRead(ctx, &redis.XReadArgs{
      			Streams: []string{"orders", "$"},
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
      			err = rdb.SAdd(ctx, "printed", order).Err()
      			if err != nil {
      				return err
      			}
      		}
      	}
      }
    python: |
      while True:
          read = r.xread({"orders": "$"}, block=0)
          for id, fields in read[0][1]:
              work(fields["order"])
              r.sadd("printed", fields["order"])
  v2:
    go: |
      package main

      import (
      	"context"
      	"errors"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	last, err := rdb.Get(ctx, "printer:last").Result()
      	if errors.Is(err, redis.Nil) {
      		last = "0" // the very first start
      	} else if err != nil {
      		return err
      	}
      	for {
      		read, err := rdb.XRead(ctx, &redis.XReadArgs{
      			Streams: []string{"orders", last},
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
      			err = rdb.SAdd(ctx, "printed", order).Err()
      			if err != nil {
      				return err
      			}
      			last = m.ID
      			err = rdb.Set(ctx, "printer:last", last, 0).Err()
      			if err != nil {
      				return err
      			}
      		}
      	}
      }
    python: |
      last = r.get("printer:last") or "0"
      while True:
          read = r.xread({"orders": last}, block=0)
          for last, fields in read[0][1]:
              work(fields["order"])
              r.sadd("printed", fields["order"])
              r.set("printer:last", last)
actors:
  printer: {program: v1, job: label}
steps:
  - start: printer
  - {run: printer, until: blocked}
  - {as: shop, do: "XADD orders * order order-{n}", times: 3, say: The sale opens with three orders at once. A fourth will come later.}
  - wait: 10s
  - {as: shop, do: XADD orders * order order-4}
  - wait: 10s
  - expect: {done: [order-1, order-4], lost: [order-2, order-3]}
    id: paged
    say: "**Ticket:** two parcels have no label. The printer never crashed, and it logged no error."
  - {do: XLEN orders, reply: 4, say: All four orders reached the stream.}
  - {do: SMEMBERS printed, reply: [order-1, order-4], say: The two that are missing came while the printer was busy with order-1.}
  - ask:
      question: The printer passes `$` to every read. What does that mean, the second time?
      choices:
        - {text: After the last entry that I read, why: "Redis remembers nothing about a plain reader."}
        - {text: After the last entry in the stream now, correct: true, why: "So whatever was added between two reads is skipped."}

  - reset: With a cursor
    say: "The fix: each read starts from the last ID that the printer handled."
  - {start: printer, program: v2}
  - {run: printer, until: blocked}
  - {as: shop, do: "XADD orders * order order-{n}", times: 3}
  - wait: 10s
  - {as: shop, do: XADD orders * order order-4}
  - wait: 3s
  - expect: {done: 4, lost: 0}
    say: The same rush, and four labels.
exercises:
  - id: repair
    title: Labels go missing on busy days
    from: paged
    task: Some parcels have no label. The printer lists what it has printed in the set `printed`. Get one label printed for every order.
    allow: [do, wait]
    goal: {done: [order-1, order-2, order-3, order-4], duplicated: 0}
    then:
      - {wait: 10s, say: The printer finishes what it has.}
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0}
    hints:
      - "Compare `XRANGE orders - +` with `SMEMBERS printed`. What was the printer doing when the missing ones came?"
      - It hears only what is added while it is blocked in a read. That goes for your repairs too.
      - "Send `XADD orders * order order-2` and press **+10 s**. Then do the same for order-3."
    solution: [{do: XADD orders * order order-2}, {wait: 10s}, {do: XADD orders * order order-3}, {wait: 10s}]
    wrong: [{do: XADD orders * order order-2}, {do: XADD orders * order order-3}, {wait: 60s}]
