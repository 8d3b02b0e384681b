title: A full server
summary: Redis has no memory left, and may evict nothing. Some commands still work.
server: {appendonly: yes}
queue: orders
jobs:
  email: {takes: 1s, group: workers}
programs:
  ignores-errors:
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
  retries:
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
  shop: {program: ignores-errors}
  mailer: {program: mailer, job: email}
explore:
  faults: [full]
steps:
  - {as: ops, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {start: shop, say: "The shop will accept an order every two seconds. It does not look at what `XADD` answers."}
  - wait: 1s
  - {redis: full, for: 20s, say: Redis reaches its `maxmemory`.}
  - {wait: 4s, say: "Each `XADD` gets **OOM**. The shop has thanked both customers already.", id: full}
  - ask:
      question: The mailer starts now. Can it do anything with order-1?
      choices:
        - {text: No. Redis refuses every write, why: "It refuses only the commands that it knows to need more memory."}
        - {text: It can read it but not acknowledge it, why: "`XACK` frees memory, so it is allowed."}
        - {text: It can read it and acknowledge it, correct: true, why: "`XREADGROUP`, `XAUTOCLAIM`, `XACK` and `XTRIM` all work, so a full queue can be drained."}
  - start: mailer
  - wait: 20s
  - expect: {done: [order-1], lost: [order-2, order-3]}
    say: Redis lost nothing, and said plainly what it refused. The shop **lost** two orders by not listening.

  - reset: With an outbox
    say: "The fix: an order stays in the shop's outbox until `XADD` has succeeded."
  - {as: ops, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {start: shop, program: retries}
  - wait: 1s
  - {redis: full, for: 10s}
  - start: mailer
  - {wait: 4s, say: "Redis refuses the same two orders, and the shop keeps them."}
  - expect: {done: [order-1], waiting: [order-2, order-3]}
  - {wait: 12s, say: "There is room again, and the shop's next try succeeds."}
  - expect: {done: 3, lost: 0, duplicated: 0}
    say: Three emails, two of them late.
exercises:
  - id: drain
    title: Drain it
    from: full
    task: Redis is full. Get order-1 emailed, and then free the memory that the stream's entries take. Keep the group.
    allow: [do, start, wait]
    goal: {done: [order-1], replies: {XLEN orders: 0, XPENDING orders workers: [0, ...]}}
    then:
      - {wait: 20s, say: Redis has room again.}
      - {as: website, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 1m
      - expect: {done: {at_least: [new-order]}, stuck: 0}
    hints:
      - Reading and acknowledging work while Redis is full. Does acknowledging remove an entry?
      - Trimming works too, and does not ask whether an entry is finished.
      - "Start the mailer, press **+10 s**, and send `XTRIM orders MAXLEN 0`."
    solution: [{start: mailer}, {wait: 10s}, {do: XTRIM orders MAXLEN 0}]
    wrong: [{do: XTRIM orders MAXLEN 0}, {start: mailer}, {wait: 10s}]
