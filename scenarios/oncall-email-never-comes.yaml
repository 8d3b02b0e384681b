title: "On call: the email never comes"
summary: The mail provider had a bad moment an hour ago. It has long since recovered, but one customer is still waiting.
queue: orders
jobs:
  email: {takes: 1s, group: workers, fails: {order-2: 1}}
programs:
  v1:
    go: |
      package main

      import (
      	"context"
      	"fmt"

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
      				fmt.Println("send failed, will be retried")
      				continue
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
              if work(fields["order"]):
                  r.xack("orders", "workers", id)
              else:
                  print("send failed, will be retried")
  v2:
    go: |
      package main

      import (
      	"context"
      	"errors"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for {
      		batch, err := claim(ctx, rdb, me)
      		if err == nil && len(batch) == 0 {
      			batch, err = readNew(ctx, rdb, me)
      		}
      		if err != nil {
      			return err
      		}
      		for _, m := range batch {
      			order := m.Values["order"].(string)
      			if err := work(order, m.ID); err != nil {
      				continue // it stays pending
      			}
      			err = rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      			if err != nil {
      				return err
      			}
      		}
      	}
      }

      // claim takes over what has been idle for a minute.
      func claim(
      	ctx context.Context, rdb *redis.Client, me string,
      ) ([]redis.XMessage, error) {
      	batch, _, err := rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{
      		Stream:   "orders",
      		Group:    "workers",
      		Consumer: me,
      		MinIdle:  time.Minute,
      		Start:    "0-0",
      	}).Result()
      	return batch, err
      }

      // readNew waits for entries that nobody has been given.
      func readNew(
      	ctx context.Context, rdb *redis.Client, me string,
      ) ([]redis.XMessage, error) {
      	read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      		Group:    "workers",
      		Consumer: me,
      		Streams:  []string{"orders", ">"},
      		Count:    1,
      		Block:    30 * time.Second,
      	}).Result()
      	if errors.Is(err, redis.Nil) {
      		return nil, nil // nothing came in time
      	}
      	if err != nil {
      		return nil, err
      	}
      	return read[0].Messages, nil
      }
    python: |
      while True:
          batch = r.xautoclaim("orders", "workers", me,
                               60000)[1]
          if not batch:
              read = r.xreadgroup("workers", me,
                  {"orders": ">"}, count=1, block=30000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              if work(fields["order"], key=id):
                  r.xack("orders", "workers", id)
actors:
  mailer: {program: v1, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 3, say: Three orders arrive. The mail provider is about to refuse one call.}
  - start: mailer
  - wait: 1h
  - expect: {done: [order-1, order-3], stuck: [order-2]}
    id: paged
    say: "**Ticket:** an hour on, order-2 has had no email. The log says that it will be retried."
  - ask:
      question: You are about to look at the pending list. What delivery count will order-2 have?
      choices:
        - {text: "1", correct: true, why: "It was read once, and nothing has asked for it since."}
        - {text: About 60, why: "That would take a retry each minute. Redis has no such timer."}
        - {text: It will not be there, why: "The mailer did not acknowledge it, so it is still pending."}
  - do: XPENDING orders workers - + 10
    reply: [[1700000000000-1, mailer, 3599000, 1]]
    say: "Idle for an hour, delivered **once**. The code expects Redis to redeliver, and Redis never does."
  - {kill: mailer, say: "The fix is a mailer that claims what has been idle for a minute, even from itself."}
  - {start: mailer, program: v2}
  - wait: 2s
  - expect: {done: 3, stuck: 0, duplicated: 0}
    say: Leaving an entry pending is only half of a retry. The other half is a claim.
exercises:
  - id: repair
    title: The email never comes
    from: paged
    task: The mail provider failed once, an hour ago, and one customer is still waiting. Get that email sent, with nothing left pending and no email sent twice.
    allow: [do, wait]
    goal: {done: [order-1, order-2, order-3], stuck: 0, duplicated: 0}
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, stuck: 0}
    hints:
      - "Send `XPENDING orders workers - + 10`. How often has the entry been tried? Which entries does the mailer ask for?"
      - This mailer sees only new entries. A claim changes the owner, but puts nothing in its hands.
      - "Send `XADD orders * order order-2` and `XACK orders workers 1700000000000-1`, then press **+10 s**."
    solution: [{do: XADD orders * order order-2}, {do: XACK orders workers 1700000000000-1}, {wait: 10s}]
    wrong: [{do: XCLAIM orders workers mailer 0 1700000000000-1}, {wait: 60s}]
