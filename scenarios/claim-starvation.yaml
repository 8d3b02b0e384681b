title: Too busy to recover
summary: This worker claims abandoned orders whenever it has nothing else to do. It passed every test. Then the shop got busy.
queue: orders
jobs:
  email: {takes: 4s, group: workers}
programs:
  claims-when-quiet:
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
      		batch, err := readNew(ctx, rdb, me)
      		if err == nil && len(batch) == 0 {
      			// Nothing is new: look for abandoned entries.
      			batch, err = claim(ctx, rdb, me)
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

      // readNew waits for entries that nobody has been given.
      func readNew(
      	ctx context.Context, rdb *redis.Client, me string,
      ) ([]redis.XMessage, error) {
      	read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      		Group:    "workers",
      		Consumer: me,
      		Streams:  []string{"orders", ">"},
      		Count:    1,
      		Block:    2 * time.Second,
      	}).Result()
      	if errors.Is(err, redis.Nil) {
      		return nil, nil // nothing came in time
      	}
      	if err != nil {
      		return nil, err
      	}
      	return read[0].Messages, nil
      }

      // claim takes over what has been idle for 10 seconds.
      func claim(
      	ctx context.Context, rdb *redis.Client, me string,
      ) ([]redis.XMessage, error) {
      	batch, _, err := rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{
      		Stream:   "orders",
      		Group:    "workers",
      		Consumer: me,
      		MinIdle:  10 * time.Second,
      		Start:    "0-0",
      		Count:    1,
      	}).Result()
      	return batch, err
      }
    python: |
      while True:
          read = r.xreadgroup("workers", me, {"orders": ">"},
                              count=1, block=2000)
          if read:
              batch = read[0][1]
          else:  # nothing new: look for abandoned entries
              batch = r.xautoclaim("orders", "workers", me,
                                   10000, count=1)[1]
          for id, fields in batch:
              work(fields["order"])  # send the email
              r.xack("orders", "workers", id)
  claims-first:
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

      // claim takes over what has been idle for 10 seconds.
      func claim(
      	ctx context.Context, rdb *redis.Client, me string,
      ) ([]redis.XMessage, error) {
      	batch, _, err := rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{
      		Stream:   "orders",
      		Group:    "workers",
      		Consumer: me,
      		MinIdle:  10 * time.Second,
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
      		Block:    2 * time.Second,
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
                               10000, count=1)[1]
          if not batch:
              read = r.xreadgroup("workers", me, {"orders": ">"},
                                  count=1, block=2000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              work(fields["order"])  # send the email
              r.xack("orders", "workers", id)
  customers:
    go: |
      package main

      import (
      	"context"
      	"fmt"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for n := 3; ; n++ {
      		order := fmt.Sprintf("order-%d", n)
      		err := rdb.XAdd(ctx, &redis.XAddArgs{
      			Stream: "orders",
      			Values: []string{"order", order},
      		}).Err()
      		if err != nil {
      			return err
      		}
      		time.Sleep(4 * time.Second)
      	}
      }
    python: |
      n = 2
      while True:
          n += 1
          r.xadd("orders", {"order": "order-%d" % n})
          sleep(4)
actors:
  worker: {program: claims-when-quiet, job: email}
  customers: {program: customers}
explore:
  setup:
    - &group {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
    - &orders {as: shop, do: "XADD orders * order order-{n}", times: 2}
  actors: [worker]
  traffic: [customers]
steps:
  - *group
  - *orders
  - {start: worker, say: The worker starts.}
  - {run: worker, until: work}
  - {kill: worker, say: "It reads order-1, and dies."}
  - {start: worker, say: "It is restarted. From now on an order will arrive every four seconds, just as fast as it can email them."}
  - start: customers
  - ask:
      question: The idle limit is 10 seconds. When will the worker claim order-1?
      choices:
        - {text: After 10 seconds, why: "From then on it may be claimed. Someone still has to send the command."}
        - {text: When the orders stop coming, correct: true, why: "The claim is in the branch that runs only when a read comes back empty."}
        - {text: Never, why: "A consumer may claim its own entries, and this one will, if it ever reaches that line."}
  - {wait: 25s, say: "order-1 passes 10 seconds of idle time. But every read finds a new order, so the worker never gets to its claim."}
  - expect: {attempts: {order-1: 0, order-7: 1}, lost: 0}
    say: Newer orders go out, and order-1 **starves**. On a busy day it could wait until the night.
    id: starving

  - reset: Claim on every turn
    say: "Now the fix. The worker looks for abandoned entries first, however busy it is."
  - *group
  - *orders
  - {start: worker, program: claims-first}
  - {run: worker, until: work}
  - {kill: worker, say: The same crash. The same traffic will follow.}
  - {start: worker, program: claims-first}
  - start: customers
  - wait: 11s
  - {wait: 6s, say: "On its first turn after the ring is full, the worker claims order-1."}
  - expect: {done: [order-1, order-2, order-3, order-4], lost: 0, duplicated: 0}
    say: order-1 went out after 12 seconds. Recovery no longer depends on a quiet moment.
exercises:
  - id: prove-it
    title: Prove the diagnosis
    from: starving
    task: You cannot deploy or send commands. Get this same program to email order-1 and acknowledge it.
    allow: [wait, kill, stall]
    goal:
      attempts: {order-1: 1}
      replies: {XPENDING orders workers - 1700000000000-0 1: []}
    hints:
      - What has to happen for the worker to reach its claim?
      - "Kill `customers`, and press **+60 s**."
    solution: [{kill: customers}, {wait: 60s}]
    wrong: [{wait: 60s}]
