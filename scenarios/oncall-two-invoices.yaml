title: "On call: every invoice goes out twice"
summary: Since invoices got a new design, each customer receives two. No worker has crashed.
queue: orders
jobs:
  invoice: {takes: 45s, group: workers}
programs:
  invoicer:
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

      // claim takes over what has been idle for too long.
      func claim(
      	ctx context.Context, rdb *redis.Client, me string,
      ) ([]redis.XMessage, error) {
      	idle, err := rdb.HGet(ctx, "config", "idle_ms").Int64()
      	if err != nil {
      		return nil, err
      	}
      	batch, _, err := rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{
      		Stream:   "orders",
      		Group:    "workers",
      		Consumer: me,
      		MinIdle:  time.Duration(idle) * time.Millisecond,
      		Start:    "0-0",
      		Count:    1,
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
      		Block:    10 * time.Second,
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
          idle = int(r.hget("config", "idle_ms"))
          batch = r.xautoclaim("orders", "workers", me,
                               idle, count=1)[1]
          if not batch:
              read = r.xreadgroup("workers", me,
                  {"orders": ">"}, count=1, block=10000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              work(fields["order"])
              r.xack("orders", "workers", id)
actors:
  worker-1: {program: invoicer, job: invoice}
  worker-2: {program: invoicer, job: invoice}
steps:
  - {as: setup, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: setup, do: HSET config idle_ms 15000}
  - {as: shop, do: XADD orders * order order-1, say: An order comes. Two workers make the invoices.}
  - start: worker-1
  - start: worker-2
  - wait: 100s
  - expect: {duplicated: [order-1]}
    id: paged
    say: "**Ticket:** order-1 was invoiced twice. Both workers are healthy."
  - {do: XPENDING orders workers, reply: [0, null, null, null], say: "Nothing is pending now, so the evidence is in the log."}
  - ask:
      question: What could give the second worker an entry that the first still holds?
      choices:
        - {text: A read with `>`, why: "That hands each entry to one consumer, once."}
        - {text: A claim, correct: true, why: "A claim asks only how long ago the entry was delivered. A busy owner looks just like a dead one."}
  - {do: HGET config idle_ms, reply: 15000, say: "The idle limit is 15 seconds, and an invoice now takes 45."}
  - {do: HSET config idle_ms 180000, say: The repair is a limit well above the slowest job.}
  - {as: shop, do: XADD orders * order order-2}
  - wait: 80s
  - expect: {duplicated: [order-1], done: [order-2]}
    say: order-2 is invoiced once. A long pause could still outlast any limit, so add an idempotency key too.
exercises:
  - id: repair
    title: Every invoice goes out twice
    from: paged
    task: >-
      order-1 was invoiced twice, and no worker has crashed. The workers' settings are in the hash `config`. Repair it, and prove it: add order-2, and see it invoiced once.
    allow: [do, wait]
    goal: {done: [order-2], duplicated: [order-1], stuck: 0}
    then:
      - {wait: 1m, say: The workers finish what they have.}
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: [order-1], stuck: 0, running: [worker-1, worker-2]}
      - expect: {replies: {HGET config idle_ms: {at_least: 45000}}}
        say: One order can be lucky, so the idle limit is compared with the time that an invoice takes.
    hints:
      - Follow order-1 in the log. How did the second worker get it, and how long did the first take to acknowledge it?
      - "An invoice takes 45 seconds. Compare that with `HGETALL config`."
      - "Send `HSET config idle_ms 180000` and `XADD orders * order order-2`, then press **+60 s**."
    solution: [{do: HSET config idle_ms 180000}, {do: XADD orders * order order-2}, {wait: 60s}]
    wrong: [{do: HSET config idle_ms 30000}, {do: XADD orders * order order-2}, {wait: 60s}, {wait: 60s}]
