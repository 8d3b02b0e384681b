title: Get through an outage
summary: Redis restarts, crashes with its append-only file, and is full for a while, and nobody restarts a worker that ends then. Create the group `workers`, email each order once, and move order-2, which always fails, to `orders:dlq`.
server: {appendonly: yes}
queue: orders
dlq: orders:dlq
name_field: order
jobs:
  email: {takes: 100ms, fails: [order-2]}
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

      const giveUp = `
      redis.call("XADD", "orders:dlq", "*", "order", ARGV[2])
      return redis.call("XACK", "orders", "workers", ARGV[1])`

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	rdb.XGroupCreateMkStream(ctx, "orders", "workers", "0")
      	sha, err := rdb.ScriptLoad(ctx, giveUp).Result()
      	if err != nil {
      		return err
      	}
      	for {
      		if err := serve(ctx, rdb, me, sha); err != nil {
      			return err
      		}
      	}
      }

      func serve(
      	ctx context.Context, rdb *redis.Client, me, sha string,
      ) error {
      	batch, err := next(ctx, rdb, me)
      	for _, m := range batch {
      		order := m.Values["order"].(string)
      		if work(order, order) == nil {
      			err = rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      		} else if deliveries(ctx, rdb, m.ID) >= 3 {
      			err = rdb.EvalSha(ctx, sha, nil, m.ID, order).Err()
      		}
      	}
      	return err
      }

      func deliveries(
      	ctx context.Context, rdb *redis.Client, id string,
      ) int64 {
      	rows := rdb.XPendingExt(ctx, &redis.XPendingExtArgs{
      		Stream: "orders", Group: "workers",
      		Start: id, End: id, Count: 1,
      	}).Val()
      	if len(rows) == 0 {
      		return 0
      	}
      	return rows[0].RetryCount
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
      GIVE_UP = """
      redis.call("XADD", "orders:dlq", "*", "order", ARGV[2])
      return redis.call("XACK", "orders", "workers", ARGV[1])"""

      def next_batch():  # claim what has been idle, or else read
          batch = r.xautoclaim("orders", "workers", me, 60000)[1]
          if batch:
              return batch
          read = r.xreadgroup("workers", me, {"orders": ">"},
                              count=1, block=5000)
          return read[0][1] if read else []

      def deliveries(id):
          rows = r.xpending_range("orders", "workers", id, id, 1)
          return rows[0]["times_delivered"] if rows else 0

      def serve():
          for id, fields in next_batch():
              order = fields["order"]
              if work(order, key=order):
                  r.xack("orders", "workers", id)
              elif deliveries(id) >= 3:
                  r.evalsha(sha, 0, id, order)

      attempt(r.xgroup_create, "orders", "workers", "0",
              mkstream=True)
      sha = r.script_load(GIVE_UP)
      while True:
          serve()
  reference:
    go: |
      package main

      import (
      	"context"
      	"errors"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      // Eval sends it whole, so there is no NOSCRIPT.
      const giveUp = `
      redis.call("XADD", "orders:dlq", "*", "order", ARGV[2])
      return redis.call("XACK", "orders", "workers", ARGV[1])`

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for {
      		rdb.XGroupCreateMkStream(ctx, "orders", "workers", "0")
      		for serve(ctx, rdb, me) == nil {
      		}
      		time.Sleep(time.Second) // and try again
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
      		} else if deliveries(ctx, rdb, m.ID) >= 3 {
      			err = rdb.Eval(ctx, giveUp, nil, m.ID, order).Err()
      		}
      	}
      	return err
      }

      func deliveries(
      	ctx context.Context, rdb *redis.Client, id string,
      ) int64 {
      	rows := rdb.XPendingExt(ctx, &redis.XPendingExtArgs{
      		Stream: "orders", Group: "workers",
      		Start: id, End: id, Count: 1,
      	}).Val()
      	if len(rows) == 0 {
      		return 0
      	}
      	return rows[0].RetryCount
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
      GIVE_UP = """
      redis.call("XADD", "orders:dlq", "*", "order", ARGV[2])
      return redis.call("XACK", "orders", "workers", ARGV[1])"""

      def next_batch():  # claim what has been idle, or else read
          batch = r.xautoclaim("orders", "workers", me, 60000)[1]
          if batch:
              return batch
          read = r.xreadgroup("workers", me, {"orders": ">"},
                              count=1, block=5000)
          return read[0][1] if read else []

      def deliveries(id):
          rows = r.xpending_range("orders", "workers", id, id, 1)
          return rows[0]["times_delivered"] if rows else 0

      def serve():
          for id, fields in next_batch():
              order = fields["order"]
              if work(order, key=order):
                  r.xack("orders", "workers", id)
              elif deliveries(id) >= 3:
                  r.eval(GIVE_UP, 0, id, order)

      while True:
          attempt(r.xgroup_create, "orders", "workers", "0",
                  mkstream=True)
          while not attempt(serve)[1]:
              pass
          sleep(1)  # and try again
actors:
  worker-1: {program: reference, job: email}
explore:
  setup:
    - &orders {as: shop, do: "XADD orders * order order-{n}", times: 3}
  actors: [worker-1]
  faults: [restart, crash, full]
  must_survive: true
steps:
  - *orders
  - start: worker-1
  - wait: 1s
  - {redis: crash, for: 10s, say: "Redis is killed. The worker's connection closes, and it cannot make another for ten seconds."}
  - wait: 100s
  - {redis: full, for: 60s, say: "Now Redis is full, just when order-2 is due to be given up on."}
  - wait: 30s
  - expect: {done: [order-1, order-3], stuck: [order-2], running: [worker-1]}
    say: The dead letter gets OOM, so the order stays pending.
  - wait: 2m
  - expect: {done: [order-1, order-3], dead: [order-2], running: [worker-1]}
    say: The next try succeeds. The worker never stopped.
