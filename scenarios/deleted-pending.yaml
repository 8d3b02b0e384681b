title: Deleted while pending
summary: An entry is deleted while a dead worker holds it. What does the next claimer get?
needs: "7.0"
queue: orders
jobs:
  email: {takes: 1s, group: workers}
programs:
  claims:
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
      		Count:    3,
      		Block:    5 * time.Second,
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
                  {"orders": ">"}, count=3, block=5000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              if work(fields["order"], key=id):
                  r.xack("orders", "workers", id)
  reports:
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

      // claim takes over what has been idle for a minute,
      // and reports the entries that are gone.
      func claim(
      	ctx context.Context, rdb *redis.Client, me string,
      ) ([]redis.XMessage, error) {
      	args := &redis.XAutoClaimArgs{
      		Stream:   "orders",
      		Group:    "workers",
      		Consumer: me,
      		MinIdle:  time.Minute,
      		Start:    "0-0",
      	}
      	cmd := rdb.XAutoClaimWithDeleted(ctx, args)
      	batch, _, deleted, err := cmd.Result()
      	if err != nil {
      		return nil, err
      	}
      	for _, id := range deleted { // no longer pending
      		err := rdb.XAdd(ctx, &redis.XAddArgs{
      			Stream: "orders:missing",
      			Values: []string{"original_id", id},
      		}).Err()
      		if err != nil {
      			return nil, err
      		}
      	}
      	return batch, nil
      }

      // readNew waits for entries that nobody has been given.
      func readNew(
      	ctx context.Context, rdb *redis.Client, me string,
      ) ([]redis.XMessage, error) {
      	read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      		Group:    "workers",
      		Consumer: me,
      		Streams:  []string{"orders", ">"},
      		Count:    3,
      		Block:    5 * time.Second,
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
          _, batch, deleted = r.xautoclaim("orders",
                                  "workers", me, 60000)
          for id in deleted:  # no longer pending
              r.xadd("orders:missing", {"original_id": id})
          if not batch:
              read = r.xreadgroup("workers", me,
                  {"orders": ">"}, count=3, block=5000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              if work(fields["order"], key=id):
                  r.xack("orders", "workers", id)
actors:
  worker-1: {program: claims, job: email}
  worker-2: {program: claims, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders {n}-0 order order-{n}", times: 3, say: Three orders arrive.}
  - start: worker-1
  - {run: worker-1, until: work}
  - {kill: worker-1, say: "worker-1 reads all three, and dies."}
  - {as: ops, do: XDEL orders 2-0, reply: 1, say: Someone deletes order-2.}
  - {as: ops, do: XPENDING orders workers, reply: [3, 1-0, 3-0, _], say: "The stream has two entries, and three are pending. `2-0` is **dangling**.", id: deleted}
  - ask:
      question: In a minute worker-2 will claim, and send what it gets. What will then show that order-2 was never sent?
      choices:
        - {text: Its ID in the pending list, why: "`XAUTOCLAIM` removes a dangling ID when it meets one."}
        - {text: An error in worker-2, why: "The claim succeeds, with the two entries that still exist."}
        - {text: Nothing, correct: true, why: "Redis reports it once, in a part of the reply that this program ignores."}
  - {wait: 60s, say: A minute passes.}
  - start: worker-2
  - {run: worker-2, say: "`XAUTOCLAIM` hands over two entries. It drops `2-0` from the pending list, and names it in the third part of its reply."}
  - {wait: 3s, say: This program looks only at the second part.}
  - {as: ops, do: XPENDING orders workers, reply: [0, null, null, null]}
  - expect: {done: [order-1, order-3], lost: [order-2], stuck: 0}
    say: order-2 is **lost**, and the pending list is clean. Redis said so once, and nobody listened.

  - reset: Reading the third part
    say: Nothing can bring a deleted entry back. But the worker can write down that it is missing.
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders {n}-0 order order-{n}", times: 3}
  - {start: worker-1, program: reports}
  - {run: worker-1, until: work}
  - {kill: worker-1}
  - {as: ops, do: XDEL orders 2-0, reply: 1, say: "The same crash, and the same `XDEL`."}
  - wait: 60s
  - {start: worker-2, program: reports, say: worker-2 starts.}
  - {wait: 3s, say: "worker-2 adds each deleted ID to `orders:missing`."}
  - {as: ops, do: XRANGE orders:missing - +, reply: [[_, [original_id, 2-0]]], say: "A person sees it. The shop's own records say that `2-0` was order-2."}
  - expect: {lost: [order-2]}
  - {as: shop, do: XADD orders * order order-2, say: The shop adds the order again.}
  - wait: 2s
  - expect: {done: 3, lost: 0, stuck: 0, duplicated: 0}
    say: Three emails. The stream could not repair the loss, but it could report it.
exercises:
  - id: put-it-back
    title: Put it back
    from: deleted
    task: It was you who deleted order-2, by mistake. Get all three orders emailed, once each, with nothing left pending.
    allow: [do, start, wait]
    goal: {done: [order-1, order-2, order-3], stuck: 0}
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, stuck: 0}
    hints:
      - No claim can return the body of a deleted entry. But you know what was in it.
      - An ID cannot be used again, so the order needs a new one. The old ID leaves the pending list at the next claim.
      - "Send `XADD orders * order order-2`, start worker-2, then press **+60 s** and **+10 s**."
    solution: [{do: XADD orders * order order-2}, {start: worker-2}, {wait: 60s}, {wait: 10s}]
    wrong: [{start: worker-2}, {wait: 60s}, {wait: 10s}]
