title: Email every order once
summary: Three orders are waiting. Create the group `workers`, email each order exactly once, and leave nothing pending, wherever the worker fails.
queue: orders
dlq: orders:dlq
name_field: order
jobs:
  email: {takes: 100ms}
programs:
  starter:
    go: |
      package main

      import (
      	"context"
      	"errors"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	if err := createGroup(ctx, rdb); err != nil {
      		return err
      	}
      	for {
      		batch, err := readNew(ctx, rdb, me)
      		if err != nil {
      			return err
      		}
      		for _, m := range batch {
      			order := m.Values["order"].(string)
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

      // readNew waits for entries that nobody has been given.
      func readNew(
      	ctx context.Context, rdb *redis.Client, me string,
      ) ([]redis.XMessage, error) {
      	read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      		Group:    "workers",
      		Consumer: me,
      		Streams:  []string{"orders", ">"},
      		Count:    1,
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

      // createGroup is safe to call at every start.
      func createGroup(ctx context.Context, rdb *redis.Client) error {
      	err := rdb.XGroupCreateMkStream(
      		ctx, "orders", "workers", "0").Err()
      	if redis.HasErrorPrefix(err, "BUSYGROUP") {
      		return nil // it exists already
      	}
      	return err
      }
    python: |
      attempt(r.xgroup_create, "orders", "workers", "0",
              mkstream=True)
      while True:
          read = r.xreadgroup("workers", me, {"orders": ">"},
                              count=1, block=5000)
          batch = read[0][1] if read else []
          for id, fields in batch:
              if work(fields["order"]):
                  r.xack("orders", "workers", id)
  reference:
    go: |
      package main

      import (
      	"context"
      	"errors"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	if err := createGroup(ctx, rdb); err != nil {
      		return err
      	}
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

      // createGroup is safe to call at every start.
      func createGroup(ctx context.Context, rdb *redis.Client) error {
      	err := rdb.XGroupCreateMkStream(
      		ctx, "orders", "workers", "0").Err()
      	if redis.HasErrorPrefix(err, "BUSYGROUP") {
      		return nil // it exists already
      	}
      	return err
      }
    python: |
      attempt(r.xgroup_create, "orders", "workers", "0",
              mkstream=True)
      while True:
          batch = r.xautoclaim("orders", "workers", me, 60000)[1]
          if not batch:
              read = r.xreadgroup("workers", me, {"orders": ">"},
                                  count=1, block=5000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              if work(fields["order"], key=id):
                  r.xack("orders", "workers", id)
actors:
  worker-1: {program: reference, job: email}
explore:
  setup:
    - &orders {as: shop, do: "XADD orders * order order-{n}", times: 3}
  actors: [worker-1]
steps:
  - *orders
  - start: worker-1
  - {run: worker-1, until: XACK}
  - {kill: worker-1, say: The worker dies between the email and its acknowledgement.}
  - {start: worker-1, say: It comes back.}
  - {wait: 90s, say: "It claims the order, and repeats its idempotency key."}
  - expect: {done: 3, attempts: {order-1: 2}}
    say: Two attempts, one email.
