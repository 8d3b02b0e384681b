title: Get through a failover
summary: The shop accepts three orders, and the replica that takes over may lack the last writes. The shop must get each into `orders`. The worker must create the group `workers`, and email each once.
server: {replicas: 1}
queue: orders
dlq: orders:dlq
name_field: order
jobs:
  email: {takes: 3s}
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
      	rdb.XGroupCreateMkStream(ctx, "orders", "workers", "0")
      	for {
      		if err := serve(ctx, rdb, me); err != nil {
      			time.Sleep(time.Second) // and try again
      		}
      	}
      }

      func serve(
      	ctx context.Context, rdb *redis.Client, me string,
      ) error {
      	batch, err := next(ctx, rdb, me)
      	for _, m := range batch {
      		order := m.Values["order"].(string)
      		if work(order, m.ID) == nil {
      			err = rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      		}
      	}
      	return err
      }

      // next claims what has been idle, or else reads.
      func next(
      	ctx context.Context, rdb *redis.Client, me string,
      ) ([]redis.XMessage, error) {
      	batch, _, err := rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{
      		Stream: "orders", Group: "workers", Consumer: me,
      		MinIdle: time.Minute, Start: "0-0",
      	}).Result()
      	if err != nil || len(batch) > 0 {
      		return batch, err
      	}
      	read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      		Streams: []string{"orders", ">"}, Group: "workers",
      		Consumer: me, Count: 1, Block: 5 * time.Second,
      	}).Result()
      	if errors.Is(err, redis.Nil) {
      		return nil, nil
      	} else if err != nil {
      		return nil, err
      	}
      	return read[0].Messages, nil
      }
    python: |
      def next_batch():  # claim what has been idle, or else read
          batch = r.xautoclaim("orders", "workers", me, 60000)[1]
          if batch:
              return batch
          read = r.xreadgroup("workers", me, {"orders": ">"},
                              count=1, block=5000)
          return read[0][1] if read else []

      def serve():
          for id, fields in next_batch():
              order = fields["order"]
              if work(order, key=id):
                  r.xack("orders", "workers", id)

      attempt(r.xgroup_create, "orders", "workers", "0",
              mkstream=True)
      while True:
          _, error = attempt(serve)
          if error:
              sleep(1)  # and try again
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
      	for {
      		// A failover can take the group too.
      		rdb.XGroupCreateMkStream(ctx, "orders", "workers", "0")
      		for serve(ctx, rdb, me) == nil {
      		}
      		time.Sleep(time.Second)
      	}
      }

      func serve(
      	ctx context.Context, rdb *redis.Client, me string,
      ) error {
      	batch, err := next(ctx, rdb, me)
      	for _, m := range batch {
      		order := m.Values["order"].(string)
      		if work(order, order) == nil {
      			err = rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      		}
      	}
      	return err
      }

      // next claims what has been idle, or else reads.
      func next(
      	ctx context.Context, rdb *redis.Client, me string,
      ) ([]redis.XMessage, error) {
      	batch, _, err := rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{
      		Stream: "orders", Group: "workers", Consumer: me,
      		MinIdle: time.Minute, Start: "0-0",
      	}).Result()
      	if err != nil || len(batch) > 0 {
      		return batch, err
      	}
      	read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      		Streams: []string{"orders", ">"}, Group: "workers",
      		Consumer: me, Count: 1, Block: 5 * time.Second,
      	}).Result()
      	if errors.Is(err, redis.Nil) {
      		return nil, nil
      	} else if err != nil {
      		return nil, err
      	}
      	return read[0].Messages, nil
      }
    python: |
      def next_batch():  # claim what has been idle, or else read
          batch = r.xautoclaim("orders", "workers", me, 60000)[1]
          if batch:
              return batch
          read = r.xreadgroup("workers", me, {"orders": ">"},
                              count=1, block=5000)
          return read[0][1] if read else []

      def serve():
          for id, fields in next_batch():
              order = fields["order"]
              if work(order, key=order):
                  r.xack("orders", "workers", id)

      while True:
          # A failover can take the group too.
          attempt(r.xgroup_create, "orders", "workers", "0",
                  mkstream=True)
          while not attempt(serve)[1]:
              pass
          sleep(1)
  shop-starter:
    go: |
      package main

      import (
      	"context"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for _, name := range []string{"order-1", "order-2", "order-3"} {
      		tx := db.Begin()
      		tx.Accept(name)
      		tx.Put("outbox", name, "")
      		if _, err := tx.Commit(); err != nil {
      			return err
      		}
      	}
      	for {
      		relay(ctx, rdb)
      		time.Sleep(5 * time.Second)
      	}
      }

      func relay(ctx context.Context, rdb *redis.Client) {
      	rows, _ := db.Rows("outbox")
      	for _, row := range rows {
      		if send(ctx, rdb, row.Key) {
      			db.Delete("outbox", row.Key)
      		}
      	}
      }

      func send(
      	ctx context.Context, rdb *redis.Client, name string,
      ) bool {
      	return rdb.XAdd(ctx, &redis.XAddArgs{
      		Stream: "orders", Values: []string{"order", name},
      	}).Err() == nil
      }
    python: |
      def send(name):
          _, error = attempt(r.xadd, "orders", {"order": name})
          return not error

      def relay():
          for name in db.rows("outbox"):
              if send(name):
                  db.delete("outbox", name)

      for name in ["order-1", "order-2", "order-3"]:
          both = db.transaction()
          both.accept(name)
          both.put("outbox", name)
          both.commit()
      while True:
          relay()
          sleep(5)
  shop-reference:
    go: |
      package main

      import (
      	"context"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for _, name := range []string{"order-1", "order-2", "order-3"} {
      		tx := db.Begin()
      		tx.Accept(name)
      		tx.Put("outbox", name, "")
      		if _, err := tx.Commit(); err != nil {
      			return err
      		}
      	}
      	for {
      		relay(ctx, rdb)
      		time.Sleep(5 * time.Second)
      	}
      }

      func relay(ctx context.Context, rdb *redis.Client) {
      	rows, _ := db.Rows("outbox")
      	for _, row := range rows {
      		if send(ctx, rdb, row.Key) {
      			db.Delete("outbox", row.Key)
      		}
      	}
      }

      // send reports whether the replica has the order.
      func send(
      	ctx context.Context, rdb *redis.Client, name string,
      ) bool {
      	pipe := rdb.Pipeline() // one connection for both
      	pipe.XAdd(ctx, &redis.XAddArgs{
      		Stream: "orders", Values: []string{"order", name},
      	})
      	wait := pipe.Do(ctx, "WAIT", 1, 1000)
      	_, err := pipe.Exec(ctx)
      	replicas, _ := wait.Int()
      	return err == nil && replicas >= 1
      }
    python: |
      def send(name):  # True if the replica has the order
          pipe = r.pipeline(transaction=False)  # one connection
          pipe.xadd("orders", {"order": name})
          pipe.wait(1, 1000)
          replies, error = attempt(pipe.execute)
          return not error and replies[1] >= 1

      def relay():
          for name in db.rows("outbox"):
              if send(name):
                  db.delete("outbox", name)

      for name in ["order-1", "order-2", "order-3"]:
          both = db.transaction()
          both.accept(name)
          both.put("outbox", name)
          both.commit()
      while True:
          relay()
          sleep(5)
actors:
  shop: {program: shop-reference}
  worker-1: {program: reference, job: email}
explore:
  faults: [cut-replica, failover]
steps:
  - {start: shop, program: shop-starter}
  - wait: 1ms
  - {redis: failover, say: "The shop has added the orders, and deleted their rows. The primary is lost before the replica has the entries."}
  - start: worker-1
  - wait: 10s
  - expect: {done: 0, lost: 3}
    say: Neither Redis nor the shop has them now.
  - {reset: With WAIT, say: Now a row is deleted only when the replica has its entry.}
  - start: worker-1
  - wait: 1s
  - {redis: cut-replica, for: 10s}
  - start: shop
  - {wait: 1500ms, say: "The replica is cut off. The worker emails order-1, and `WAIT` does not confirm it."}
  - {redis: failover, for: 2s}
  - {wait: 20s, say: The shop adds it again under a new ID.}
  - expect: {done: 3, attempts: {order-1: 2}}
    say: Its name is its idempotency key, so it got one email.
