title: "On call: cannot parse entry"
summary: The mailer is back after an outage. It logs the same error every ten seconds, and sends nothing.
queue: orders
jobs:
  email: {takes: 1s, group: workers}
programs:
  mailer:
    go: |
      package main

      import (
      	"context"
      	"fmt"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for {
      		batch, err := fetch(ctx, rdb, me, "0", -1)
      		if err == nil && len(batch) == 0 {
      			batch, err = fetch(ctx, rdb, me, ">", 0)
      		}
      		if err != nil {
      			return err
      		}
      		for _, m := range batch {
      			order, ok := m.Values["order"].(string)
      			if !ok {
      				fmt.Println("error: cannot parse entry", m.ID)
      				time.Sleep(10 * time.Second)
      				continue
      			}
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

      // fetch does not wait if block is -1, and waits for ever at 0.
      func fetch(
      	ctx context.Context, rdb *redis.Client,
      	me, start string, block time.Duration,
      ) ([]redis.XMessage, error) {
      	read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      		Group:    "workers",
      		Consumer: me,
      		Streams:  []string{"orders", start},
      		Count:    1,
      		Block:    block,
      	}).Result()
      	if err != nil {
      		return nil, err
      	}
      	return read[0].Messages, nil
      }
    python: |
      def read(start, block):
          return r.xreadgroup("workers", me,
              {"orders": start}, count=1, block=block)[0][1]

      while True:
          for id, fields in read("0", None) or read(">", 0):
              if "order" not in fields:
                  print("error: cannot parse entry", id)
                  sleep(10)
              elif work(fields["order"]):
                  r.xack("orders", "workers", id)
actors:
  mailer: {program: mailer, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: XADD orders MAXLEN 3 * order order-1, reply: 1700000000000-0}
  - {as: shop, do: "HSET shop:orders 1700000000000-0 order-1"}
  - start: mailer
  - {run: mailer, until: work}
  - {kill: mailer, say: The mailer goes down. The shop carries on.}
  - {as: shop, do: XADD orders MAXLEN 3 * order order-2}
  - {as: shop, do: XADD orders MAXLEN 3 * order order-3}
  - {as: shop, do: XADD orders MAXLEN 3 * order order-4}
  - {as: shop, do: "HSET shop:orders 1700000000000-1 order-2 1700000000000-2 order-3 1700000000000-3 order-4"}
  - start: mailer
  - wait: 15s
  - expect: {done: 0, stuck: [order-1], waiting: 3}
    id: paged
    say: "**Alert:** the mailer is up again, but it only logs `cannot parse entry`."
  - {do: XPENDING orders workers - + 10, reply: [[1700000000000-0, mailer, _, _]], say: The entry in the error is pending on the mailer.}
  - ask:
      question: What will `XRANGE` show for that ID?
      choices:
        - {text: An entry with a misspelt field, why: "A fair guess, but the shop wrote it like all the others."}
        - {text: Nothing, correct: true, why: "The pending list holds only IDs. It does not keep an entry in the stream."}
  - do: XRANGE orders 1700000000000-0 1700000000000-0
    reply: []
    say: "`MAXLEN 3` trimmed it while it was pending. The mailer's backlog has an ID with no fields."
  - {do: "HGET shop:orders 1700000000000-0", reply: order-1, say: "No retry can bring it back. Only the shop's own records say what it was."}
  - {do: XADD orders * order order-1, say: "Add the order again, with no cap this time, and acknowledge the empty ID."}
  - {do: XACK orders workers 1700000000000-0, reply: 1}
  - wait: 10s
  - expect: {done: 4, stuck: 0, lost: 0}
    say: For good, keep more than the longest outage adds, and have the mailer report and acknowledge an empty entry.
exercises:
  - id: repair
    title: Cannot parse entry
    from: paged
    task: The mailer logs one error over and over, and sends nothing. The shop keeps its own record in the hash `shop:orders`. Get all four orders emailed once.
    allow: [do, wait]
    goal: {done: [order-1, order-2, order-3, order-4], stuck: 0, duplicated: 0}
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, stuck: 0}
    hints:
      - "Look for the ID in the error with `XPENDING orders workers - + 10`, and then with `XRANGE orders - +`."
      - The ID is pending, but its entry is gone. Acknowledging it frees the mailer. Who still needs an email then?
      - "Send `XADD orders * order order-1` and `XACK orders workers 1700000000000-0`, then press **+10 s**."
    solution: [{do: XADD orders * order order-1}, {do: XACK orders workers 1700000000000-0}, {wait: 10s}]
    wrong: [{do: XACK orders workers 1700000000000-0}, {wait: 60s}]
