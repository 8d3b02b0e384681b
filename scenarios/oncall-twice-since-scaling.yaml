title: "On call: two pods, two emails"
summary: With one pod the mailer was faultless. Since a second was added, some customers get their email twice.
queue: orders
jobs:
  email: {takes: 25s, group: workers}
programs:
  mailer:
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
      		batch, err := fetch(ctx, rdb, me, "0", -1)
      		if err == nil && len(batch) == 0 {
      			batch, err = fetch(ctx, rdb, me, ">", 20*time.Second)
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

      // fetch does not wait if block is -1.
      func fetch(
      	ctx context.Context, rdb *redis.Client,
      	me, start string, block time.Duration,
      ) ([]redis.XMessage, error) {
      	name, err := rdb.HGet(ctx, "config", me).Result()
      	if err != nil {
      		return nil, err
      	}
      	read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      		Group:    "workers",
      		Consumer: name,
      		Streams:  []string{"orders", start},
      		Count:    1,
      		Block:    block,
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
      def read(start, block):
          name = r.hget("config", me)
          got = r.xreadgroup("workers", name,
              {"orders": start}, count=1, block=block)
          return got[0][1] if got else []

      while True:
          batch = read("0", None) or read(">", 20000)
          for id, fields in batch:
              work(fields["order"])
              r.xack("orders", "workers", id)
actors:
  pod-1: {program: mailer, job: email}
  pod-2: {program: mailer, job: email}
steps:
  - {as: setup, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: setup, do: HSET config pod-1 mailer pod-2 mailer}
  - {as: shop, do: XADD orders * order order-1, say: "An order comes, and there are now two pods."}
  - start: pod-1
  - start: pod-2
  - wait: 55s
  - expect: {duplicated: [order-1], performed: {pod-1: 1, pod-2: 1}, stuck: 0}
    id: paged
    say: "**Ticket:** order-1 was emailed twice. Nothing crashed, and this mailer never claims."
  - ask:
      question: Two pods are reading. How many consumers would explain the duplicate?
      choices:
        - {text: One, correct: true, why: "Two processes under one name share one backlog."}
        - {text: Two, why: "Then each would have its own backlog, and with no claims neither could get the other's entry."}
  - do: XINFO CONSUMERS orders workers
    reply: [[name, mailer, ...]]
    say: "One consumer. When pod-2 read its backlog with `0`, it got the entry that pod-1 was working on."
  - {do: HSET config pod-2 mailer-2, say: The fix is a name of its own for each process.}
  - {as: shop, do: XADD orders * order order-2}
  - wait: 50s
  - expect: {done: [order-2], duplicated: [order-1], attempts: {order-2: 1}}
    say: The next order is emailed once.
exercises:
  - id: repair
    title: Two pods, two emails
    from: paged
    task: >-
      order-1 was emailed twice, and this mailer never claims. Its settings are in the hash `config`. Repair it, and prove it: add order-2, and see it emailed once.
    allow: [do, wait]
    goal: {done: [order-2], duplicated: [order-1], stuck: 0}
    then:
      - {wait: 1m, say: The pods finish what they have.}
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: [order-1], stuck: 0, running: [pod-1, pod-2]}
    hints:
      - "Count the pods. Then count the rows of `XINFO CONSUMERS orders workers`."
      - A read with `0` returns all that is pending under that consumer name, whichever process read it first.
      - "Send `HSET config pod-2 mailer-2` and `XADD orders * order order-2`, then press **+60 s**."
    solution: [{do: HSET config pod-2 mailer-2}, {do: XADD orders * order order-2}, {wait: 60s}]
    wrong: [{do: XGROUP CREATECONSUMER orders workers mailer-2}, {do: XADD orders * order order-2}, {wait: 60s}]
