title: Reading and claiming in one command
summary: A worker is blocked in a read when its neighbour dies. What wakes it to claim the order?
needs: "8.4"
queue: orders
jobs:
  email: {takes: 1s, group: workers}
programs:
  two-commands:
    go: |
      package main

      import (
      	"context"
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
      				return err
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
      		Block:    0, // wait for ever
      	}).Result()
      	if err != nil {
      		return nil, err
      	}
      	return read[0].Messages, nil
      }
    python: |
      while True:
          batch = r.xautoclaim("orders", "workers", me,
                               60000, count=1)[1]
          if not batch:
              read = r.xreadgroup("workers", me,
                  {"orders": ">"}, count=1, block=0)
              batch = read[0][1]
          for id, fields in batch:
              work(fields["order"], key=id)
              r.xack("orders", "workers", id)
  one-command:
    go: |
      package main

      import (
      	"context"
      	"time"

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
      			Claim:    time.Minute,
      		}).Result()
      		if err != nil {
      			return err
      		}
      		for _, m := range read[0].Messages {
      			order := m.Values["order"].(string)
      			if err := work(order, m.ID); err != nil {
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
          read = r.execute_command(
              "XREADGROUP", "GROUP", "workers", me,
              "COUNT", 1, "BLOCK", 0, "CLAIM", 60000,
              "STREAMS", "orders", ">")
          for id, fields in read[0][1]:
              work(fields["order"], key=id)
              r.xack("orders", "workers", id)
actors:
  worker-1: {program: two-commands, job: email}
  worker-2: {program: two-commands, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: XADD orders * order order-1, say: The last order of the evening arrives.}
  - start: worker-1
  - {run: worker-1, until: work}
  - {kill: worker-1, say: "worker-1 reads it, and dies."}
  - {start: worker-2, say: worker-2 starts.}
  - {run: worker-2, until: blocked, say: "worker-2 tries to claim, but it is too soon. So it waits for a new entry, with `BLOCK 0`."}
  - ask:
      question: No more orders come tonight. When will worker-2 claim order-1?
      choices:
        - {text: After 60 seconds, why: "It could be claimed by then, but worker-2 is inside its read and sends no `XAUTOCLAIM`."}
        - {text: Not until another order arrives, correct: true, why: "Only a new entry ends that read and sends the loop round again."}
  - wait: 10m
  - expect: {stuck: [order-1]}
    id: asleep
    say: Ten minutes on, order-1 is still stuck. With two commands, a worker has to wake up regularly to claim.

  - reset: With CLAIM
    say: "From Redis 8.4 the read can claim. `CLAIM 60000` asks for entries idle that long, and then for new ones."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: XADD orders * order order-1}
  - {start: worker-1, program: one-command}
  - {run: worker-1, until: work}
  - {kill: worker-1, say: The same crash.}
  - {start: worker-2, program: one-command, say: worker-2 starts.}
  - {run: worker-2, until: blocked, say: "worker-2 blocks as before, and sends nothing more."}
  - wait: 59s
  - expect: {stuck: [order-1], attempts: {order-1: 0}}
  - {wait: 1s, say: "At 60 seconds Redis itself ends the read, and hands over order-1."}
  - {as: shop, do: XPENDING orders workers - + 10, reply: [[1700000000000-0, worker-2, 0, 2]]}
  - wait: 2s
  - expect: {done: [order-1], stuck: 0}
    say: One command, no polling and no cursor. The idle limit is still yours to choose.
exercises:
  - id: wake-for-it
    title: No new orders
    from: asleep
    task: >-
      order-1 is stuck on worker-1. Take it over as the consumer `you`, and read any new entries too, with a single `XREADGROUP`.
      Leave it pending.
    allow: [do]
    goal:
      received: {you: [order-1]}
      replies:
        XPENDING orders workers - + 10: [[1700000000000-0, you, _, 2]]
    hints:
      - A read with `>` alone gets only entries that were never delivered. One option widens it.
      - "Send `XREADGROUP GROUP workers you CLAIM 60000 STREAMS orders >`."
    solution: [{do: XREADGROUP GROUP workers you CLAIM 60000 STREAMS orders >}]
    wrong: [{do: XREADGROUP GROUP workers you STREAMS orders 0}]
