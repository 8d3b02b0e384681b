title: Set the bad order aside
summary: "As before, but order-4 always fails. It must end in `orders:dlq`, with its name in a field, and not pending."
queue: orders
dlq: orders:dlq
name_field: order
jobs:
  email: {takes: 100ms, fails: [order-4]}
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
      			if err := handle(ctx, rdb, m); err != nil {
      				return err
      			}
      		}
      	}
      }

      func handle(
      	ctx context.Context, rdb *redis.Client, m redis.XMessage,
      ) error {
      	order := m.Values["order"].(string)
      	if err := work(order, m.ID); err == nil {
      		return rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      	}
      	n, err := deliveries(ctx, rdb, m.ID)
      	if err != nil {
      		return err
      	}
      	if n >= 3 {
      		return setAside(ctx, rdb, m)
      	}
      	return nil // it stays pending, for another try
      }

      // deliveries is 0 for an entry that is not pending.
      func deliveries(
      	ctx context.Context, rdb *redis.Client, id string,
      ) (int64, error) {
      	rows, err := rdb.XPendingExt(ctx, &redis.XPendingExtArgs{
      		Stream: "orders",
      		Group:  "workers",
      		Start:  id,
      		End:    id,
      		Count:  1,
      	}).Result()
      	if err != nil || len(rows) == 0 {
      		return 0, err
      	}
      	return rows[0].RetryCount, nil
      }

      // setAside moves an entry to the dead-letter queue.
      func setAside(
      	ctx context.Context, rdb *redis.Client, m redis.XMessage,
      ) error {
      	m.Values["original_id"] = m.ID
      	both := rdb.TxPipeline() // MULTI ... EXEC
      	both.XAdd(ctx, &redis.XAddArgs{
      		Stream: "orders:dlq",
      		Values: m.Values,
      	})
      	both.XAck(ctx, "orders", "workers", m.ID)
      	_, err := both.Exec(ctx)
      	return err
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
                  continue
              rows = r.xpending_range("orders", "workers", id, id, 1)
              if rows and rows[0]["times_delivered"] >= 3:
                  fields["original_id"] = id
                  both = r.pipeline()
                  both.xadd("orders:dlq", fields)
                  both.xack("orders", "workers", id)
                  both.execute()
actors:
  worker-1: {program: reference, job: email}
explore:
  setup:
    - &orders {as: shop, do: "XADD orders * order order-{n}", times: 4}
  actors: [worker-1]
steps:
  - *orders
  - {start: worker-1, say: "The worker starts. order-4 will fail, and be retried once a minute."}
  - wait: 3m
  - expect: {done: 3, dead: [order-4], attempts: {order-4: 3}}
    say: After its third delivery it is set aside.
