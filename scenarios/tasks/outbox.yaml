title: Never lose an order that was accepted
summary: The shop accepts three orders in its database, and each is owed an email from that moment. Get each into `orders`, wherever the shop fails.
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

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	orders := []string{"order-1", "order-2", "order-3"}
      	for _, order := range orders {
      		isNew, err := accept(order)
      		if err != nil {
      			return err
      		}
      		if !isNew {
      			continue // it was accepted before
      		}
      		err = rdb.XAdd(ctx, &redis.XAddArgs{
      			Stream: "orders",
      			Values: []string{"order", order},
      		}).Err()
      		if err != nil {
      			return err
      		}
      	}
      	return nil
      }
    python: |
      for name in ["order-1", "order-2", "order-3"]:
          if accept(name):  # False if it was accepted before
              r.xadd("orders", {"order": name})
  reference:
    go: |
      package main

      import (
      	"context"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	orders := []string{"order-1", "order-2", "order-3"}
      	for _, order := range orders {
      		both := db.Begin()
      		both.Accept(order)
      		both.Put("outbox", order, "")
      		if _, err := both.Commit(); err != nil {
      			return err
      		}
      	}
      	for {
      		if err := relay(ctx, rdb); err != nil {
      			return err
      		}
      		time.Sleep(5 * time.Second)
      	}
      }

      // relay moves each row of the outbox to the stream.
      func relay(ctx context.Context, rdb *redis.Client) error {
      	rows, err := db.Rows("outbox")
      	if err != nil {
      		return err
      	}
      	for _, row := range rows {
      		err := rdb.XAdd(ctx, &redis.XAddArgs{
      			Stream: "orders",
      			Values: []string{"order", row.Key},
      		}).Err()
      		if err != nil {
      			return err
      		}
      		if err := db.Delete("outbox", row.Key); err != nil {
      			return err
      		}
      	}
      	return nil
      }
    python: |
      for name in ["order-1", "order-2", "order-3"]:
          both = db.transaction()
          both.accept(name)
          both.put("outbox", name)
          both.commit()
      while True:  # the relay
          for name in db.rows("outbox"):
              r.xadd("orders", {"order": name})
              db.delete("outbox", name)
          sleep(5)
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
      			if err := work(order, order); err != nil {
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
              if work(fields["order"], key=fields["order"]):
                  r.xack("orders", "workers", id)
actors:
  shop: {program: reference}
  worker-1: {program: mailer, job: email}
steps:
  - {start: shop, program: starter}
  - {run: shop, until: XADD}
  - {kill: shop, say: "The shop has accepted order-1, and dies before its `XADD`."}
  - {start: shop, program: starter}
  - start: worker-1
  - wait: 10s
  - expect: {done: 2, lost: [order-1]}
    say: It comes back, finds order-1 accepted already, and goes on. No entry was ever added for it.
  - {reset: With an outbox, say: Now each order is committed together with a row of the table `outbox`.}
  - start: shop
  - {run: shop, until: XADD}
  - {kill: shop, say: The shop dies at the same place. The rows are still in its database.}
  - expect: {waiting: 3}
  - start: shop
  - {run: shop, until: db.delete}
  - {kill: shop, say: "It comes back and adds order-1. Then it dies again, before it has deleted the row."}
  - start: shop
  - start: worker-1
  - wait: 10s
  - expect: {done: 3, attempts: {order-1: 2}}
    say: order-1 was added twice. Its name is its idempotency key, so it got one email.
