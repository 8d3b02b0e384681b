title: A failover drops an order
summary: The shop was told that its order had been added. Then the replica took over.
server: {replicas: 1}
queue: orders
jobs:
  email: {takes: 1s, group: workers}
programs:
  trusts:
    go: |
      package main

      import (
      	"context"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for _, name := range []string{"order-1", "order-2", "order-3"} {
      		if isNew, _ := accept(name); isNew {
      			rdb.XAdd(ctx, &redis.XAddArgs{
      				Stream: "orders", Values: []string{"order", name},
      			})
      		}
      		time.Sleep(2 * time.Second)
      	}
      	return nil
      }
    python: |
      for name in ["order-1", "order-2", "order-3"]:
          if accept(name):
              attempt(r.xadd, "orders", {"order": name})
          sleep(2)
  waits:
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
      		relay(ctx, rdb)
      		time.Sleep(2 * time.Second)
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
          relay()
          sleep(2)
      while True:
          relay()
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
      	for {
      		if err := serve(ctx, rdb, me); err != nil {
      			time.Sleep(5 * time.Second) // and try again
      		}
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
      		Consumer: me, Count: 1, Block: 30 * time.Second,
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
                              count=1, block=30000)
          return read[0][1] if read else []

      def serve():
          for id, fields in next_batch():
              order = fields["order"]
              if work(order, key=order):
                  r.xack("orders", "workers", id)

      while True:
          _, error = attempt(serve)
          if error:
              sleep(5)  # and try again
actors:
  shop: {program: trusts}
  mailer: {program: mailer, job: email}
explore:
  faults: [cut-replica, failover]
steps:
  - {as: ops, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {start: shop, say: The shop will accept an order every two seconds. The primary passes each write on to its **replica**.}
  - {wait: 1s, id: calm}
  - {redis: cut-replica, for: 30s, say: The network between the two fails. Nobody notices.}
  - ask:
      question: The replica gets nothing. What does the primary answer to the shop's next `XADD`?
      choices:
        - {text: "An ID, at once", correct: true, why: "Replication is asynchronous. The primary replies first, and never asks whether the replica has the write."}
        - {text: Nothing until the replica is back, why: "Only `WAIT` waits for a replica."}
        - {text: An error, why: "Not by default. `min-replicas-to-write` refuses writes, but only after seconds of silence."}
  - {wait: 2s, say: "order-2 gets an ID, and the shop thanks the customer. The replica does not have it."}
  - {redis: failover, say: "The primary is lost. The replica takes over, with what it has."}
  - start: mailer
  - wait: 10s
  - expect: {done: [order-1, order-3], lost: [order-2]}
    say: order-2 is **lost**, and no program saw an error about it.

  - reset: With WAIT and an outbox
    say: "The fix: the shop keeps each order in its own database, until `WAIT` says that the replica has it."
  - {as: ops, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {start: shop, program: waits}
  - wait: 1s
  - {redis: cut-replica, for: 30s}
  - {wait: 2500ms, say: "`WAIT` gives up after a second, and answers 0. So order-2 stays in the outbox."}
  - {redis: failover, say: The same failover takes the same entry. But the shop still has the order.}
  - expect: {waiting: [order-1, order-2], lost: 0}
  - start: mailer
  - {wait: 10s, say: "The shop adds it again, and this time `WAIT` answers 1."}
  - expect: {done: 3, lost: 0, duplicated: 0}
    say: Three emails. An order is safe when two machines have it, and until then the shop must keep it.
exercises:
  - id: lose-both
    title: Lose two orders
    from: calm
    task: The shop is about to accept order-2 and order-3. With Redis's buttons and the clock, lose both, and keep order-1.
    allow: [redis, wait]
    goal: {lost: [order-2, order-3], waiting: [order-1]}
    then:
      - start: mailer
      - wait: 2m
      - expect: {done: [order-1], lost: [order-2, order-3]}
    hints:
      - A replica that is connected is only milliseconds behind.
      - Let it fall behind first, and then have it take over.
      - "Press **Cut replica**, **+10 s** and **Fail over**."
    solution: [{redis: cut-replica, for: 30s}, {wait: 10s}, {redis: failover, for: 5s}]
    wrong: [{wait: 10s}, {redis: failover, for: 5s}]
