title: "On call: memory only grows"
summary: Redis uses more memory every day, though the mailer is up to date and has nothing pending.
queue: orders
jobs:
  email: {group: mailers}
  invoice: {group: billing}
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
      			Group:    "mailers",
      			Consumer: me,
      			Streams:  []string{"orders", ">"},
      			Count:    10,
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
                              count=10, block=0)
          for id, fields in read[0][1]:
              work(fields["order"])
              r.xack("orders", "mailers", id)
  invoicer:
    go: |
      package main

      import (
      	"context"
      	"errors"

      	"github.com/redis/go-redis/v9"
      )

      // run is called once a night.
      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      		Group:    "billing",
      		Consumer: me,
      		Streams:  []string{"orders", ">"},
      		Block:    -1, // do not wait
      	}).Result()
      	if errors.Is(err, redis.Nil) {
      		return nil // no orders today
      	}
      	if err != nil {
      		return err
      	}
      	for _, m := range read[0].Messages {
      		order := m.Values["order"].(string)
      		if err := work(order, ""); err != nil {
      			return err
      		}
      		err = rdb.XAck(ctx, "orders", "billing", m.ID).Err()
      		if err != nil {
      			return err
      		}
      	}
      	return nil
      }
    python: |
      # Runs once a night.
      read = r.xreadgroup("billing", me, {"orders": ">"})
      for id, fields in read[0][1] if read else []:
          work(fields["order"])
          r.xack("orders", "billing", id)
actors:
  mailer: {program: mailer, job: email}
  invoicer: {program: invoicer, job: invoice}
steps:
  - {as: shop, do: XGROUP CREATE orders mailers 0 MKSTREAM, reply: OK, say: "Three orders will come on Monday, and two on Tuesday."}
  - {as: shop, do: XGROUP CREATE orders billing 0, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 3}
  - start: mailer
  - start: invoicer
  - wait: 24h
  - {as: shop, do: XADD orders * order order-4}
  - {as: shop, do: XADD orders * order order-5}
  - wait: 1s
  - {as: shop, do: XPENDING orders mailers, reply: [0, null, null, null], id: paged, say: "**Alert:** memory is at 90%. Yet every email is sent and acknowledged."}
  - ask:
      question: The mailer has acknowledged all five orders. What will `XLEN orders` say?
      choices:
        - {text: "0", why: "That would be a list. `XACK` changes the group, and leaves the stream alone."}
        - {text: "2", why: "Monday's orders are finished with, but nothing has removed them."}
        - {text: "5", correct: true, why: "An entry stays until it is trimmed or deleted."}
  - {do: XLEN orders, reply: 5, say: "`XACK` frees no entries, and nobody trims. The stream holds every order ever placed."}
  - do: XINFO GROUPS orders
    reply: [[name, billing, consumers, 1, pending, 0, last-delivered-id, 1700000000000-2, ...], [name, mailers, ...]]
    say: Before you trim, look at **every** group. Billing has read only as far as Monday's last order.
  - {do: XTRIM orders MINID 1700000000000-3, reply: 3, say: "It has nothing pending, so all up to there can go."}
  - {start: invoicer, say: Tuesday's orders are still there for tonight's invoices.}
  - wait: 1s
  - expect: {done: 10, lost: 0, replies: {XLEN orders: 2}}
    say: The lasting fix is to trim on a schedule, and never past the slowest group.
exercises:
  - id: repair
    title: Memory only grows
    from: paged
    task: Redis is nearly out of memory, though the mailer has nothing pending. Free all that `orders` holds, without costing any customer anything.
    allow: [do, start, run, wait]
    goal: {done: 10, lost: 0, replies: {XLEN orders: 0, EXISTS orders: 1}}
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - {start: invoicer, say: The invoicer makes its nightly run.}
      - wait: 2m
      - expect: {job: email, done: {at_least: [new-order]}}
      - expect: {job: invoice, done: {at_least: [new-order]}}
      - expect: {duplicated: 0}
    hints:
      - Compare `XLEN orders` with `XINFO GROUPS orders`. Is everyone finished with those entries?
      - Acknowledging deletes nothing, so you must trim. But billing has two orders still to read.
      - "Press **Restart** on the invoicer, then **+1 s**, and send `XTRIM orders MAXLEN 0`."
    solution: [{start: invoicer}, {wait: 1s}, {do: XTRIM orders MAXLEN 0}]
    wrong: [{do: XTRIM orders MAXLEN 0}, {start: invoicer}, {wait: 1s}]
