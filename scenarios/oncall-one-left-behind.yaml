title: "On call: one order is left behind"
summary: A worker died with one order. The survivor claims every thirty seconds, and never gets it.
queue: orders
jobs:
  email: {takes: 1s, group: workers}
programs:
  review:
    go: |
      package main

      import (
      	"context"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      // run keeps orders that wait for a fraud check.
      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      		Group:    "workers",
      		Consumer: me,
      		Streams:  []string{"orders", ">"},
      		Block:    -1, // do not wait
      	}).Result()
      	if err != nil {
      		return err
      	}
      	var ids []string
      	for _, m := range read[0].Messages {
      		ids = append(ids, m.ID)
      	}
      	for {
      		time.Sleep(45 * time.Second)
      		err := rdb.XClaimJustID(ctx, &redis.XClaimArgs{
      			Stream:   "orders",
      			Group:    "workers",
      			Consumer: me,
      			Messages: ids,
      		}).Err()
      		if err != nil {
      			return err
      		}
      	}
      }
    python: |
      # Keeps orders that wait for a fraud check.
      read = r.xreadgroup("workers", me, {"orders": ">"})
      ids = [id for id, fields in read[0][1]]
      while True:
          sleep(45)
          r.xclaim("orders", "workers", me, 0, ids,
                   justid=True)
  v1:
    go: |
      package main

      import (
      	"context"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for {
      		n, err := rdb.HGet(ctx, "config", "batch").Int64()
      		if err != nil {
      			return err
      		}
      		batch, _, err := rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{
      			Stream:   "orders",
      			Group:    "workers",
      			Consumer: me,
      			MinIdle:  time.Minute,
      			Start:    "0-0",
      			Count:    n,
      		}).Result()
      		if err != nil {
      			return err
      		}
      		for _, m := range batch {
      			order := m.Values["order"].(string)
      			if err := work(order, m.ID); err != nil {
      				return err
      			}
      			err = rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      			if err != nil {
      				return err
      			}
      		}
      		time.Sleep(30 * time.Second)
      	}
      }
    python: |
      while True:
          n = int(r.hget("config", "batch"))
          reply = r.xautoclaim("orders", "workers", me,
                               60000, "0-0", count=n)
          for id, fields in reply[1]:
              work(fields["order"], key=id)
              r.xack("orders", "workers", id)
          sleep(30)
  v2:
    go: |
      package main

      import (
      	"context"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	start := "0-0"
      	for {
      		n, err := rdb.HGet(ctx, "config", "batch").Int64()
      		if err != nil {
      			return err
      		}
      		args := &redis.XAutoClaimArgs{
      			Stream:   "orders",
      			Group:    "workers",
      			Consumer: me,
      			MinIdle:  time.Minute,
      			Start:    start,
      			Count:    n,
      		}
      		batch, next, err := rdb.XAutoClaim(ctx, args).Result()
      		if err != nil {
      			return err
      		}
      		for _, m := range batch {
      			order := m.Values["order"].(string)
      			if err := work(order, m.ID); err != nil {
      				return err
      			}
      			err = rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      			if err != nil {
      				return err
      			}
      		}
      		start = next
      		if start == "0-0" {
      			time.Sleep(30 * time.Second)
      		}
      	}
      }
    python: |
      start = "0-0"
      while True:
          n = int(r.hget("config", "batch"))
          reply = r.xautoclaim("orders", "workers", me,
                               60000, start, count=n)
          for id, fields in reply[1]:
              work(fields["order"], key=id)
              r.xack("orders", "workers", id)
          start = reply[0]
          if start == "0-0":
              sleep(30)
actors:
  review: {program: review}
  reclaimer: {program: v1, job: email}
steps:
  - {as: setup, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: setup, do: HSET config batch 1}
  - {as: shop, do: "XADD orders * order held-{n}", times: 10, say: Ten orders are held for a fraud check. That is normal.}
  - start: review
  - {run: review, until: sleep}
  - {as: shop, do: XADD orders * order order-11}
  - {as: worker-1, do: XREADGROUP GROUP workers worker-1 STREAMS orders >}
  - {kill: worker-1, say: "worker-1 dies with order-11. That is what the reclaimer is for."}
  - start: reclaimer
  - wait: 125s
  - expect: {done: 0, stuck: 11}
    id: paged
    say: "**Alert:** order-11 has been idle for twice the limit. The reclaimer is running, and finds nothing."
  - {do: XPENDING orders workers IDLE 60000 - + 10, reply: [[1700000000000-10, worker-1, 125000, 1]], say: "It is certainly due. Send the reclaimer's command yourself, and read all of the reply."}
  - ask:
      question: "`XAUTOCLAIM … 60000 0-0 COUNT 1` returns no entries. What is the first item of its reply?"
      choices:
        - {text: 0-0, why: "That would mean that it had looked at the whole pending list, and then it would have found order-11."}
        - {text: The ID of order-11, correct: true, why: "It looks at ten entries for each one of `COUNT`, and then says where to go on."}
  - do: XAUTOCLAIM orders workers reclaimer 60000 0-0 COUNT 1
    reply: [1700000000000-10, [], ...]
    say: "It gave up after ten entries, and returned a cursor. The reclaimer ignores that, and starts at `0-0` again."
  - {kill: reclaimer, say: "The fix passes the cursor back, until it comes round to `0-0`."}
  - {start: reclaimer, program: v2}
  - wait: 2s
  - expect: {done: [order-11], stuck: 10}
    say: The second call finds order-11.
exercises:
  - id: repair
    title: One order is left behind
    from: paged
    task: order-11 is long past the idle limit, yet the reclaimer never takes it. Its settings are in the hash `config`. Get order-11 emailed, see that the next one like it will be, and leave the ten held orders with `review`.
    allow: [do, wait]
    goal: {done: [order-11], stuck: 10}
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - {as: worker-2, do: XREADGROUP GROUP workers worker-2 STREAMS orders >, say: "A worker reads it, and dies."}
      - wait: 3m
      - expect: {done: {at_least: [new-order]}, replies: {XPENDING orders workers: [10, _, _, [[review, 10]]]}}
    hints:
      - Look at the first item in the replies to the reclaimer's `XAUTOCLAIM`. What does it mean when that is not `0-0`?
      - One call looks at no more than ten times `COUNT` entries, and this reclaimer always starts at the top.
      - "Send `HSET config batch 10`, and press **+60 s**."
    solution: [{do: HSET config batch 10}, {wait: 60s}]
    wrong: [{do: XCLAIM orders workers reclaimer 60000 1700000000000-10}, {wait: 60s}, {wait: 60s}]
