title: An evicted stream
summary: The queue shares its Redis with a cache, and memory runs out.
server: {appendonly: yes, maxmemory-policy: allkeys-lru}
queue: orders
jobs:
  email: {takes: 1s, group: workers}
programs:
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
  mailer: {program: mailer, job: email}
explore:
  faults: [{redis: evict, key: orders}]
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 3, say: "The mailer is down for the night, and three orders wait."}
  - {as: website, do: "SET page:{n} html EX 600", times: 2, say: "The website caches its pages in the same Redis, whose `maxmemory-policy` is `allkeys-lru`."}
  - wait: 2s
  - ask:
      question: Memory runs out, and Redis must make room. What goes?
      choices:
        - {text: A cached page, why: "The pages have an expiry, but `allkeys` pays no heed to that."}
        - {text: The oldest entry of the stream, why: "Redis evicts whole keys. It never trims."}
        - {text: The whole stream, correct: true, why: "`allkeys-lru` takes a key that has been unused for long, and nobody has touched `orders` lately."}
  - {redis: evict, say: "Redis deletes the stream, with its entries and its group. No client gets an error."}
  - {wait: 1s, say: "The append-only file is no help: it records the deletion."}
  - {start: mailer, say: In the morning the mailer starts.}
  - {wait: 1s, id: evicted, say: It gets **NOGROUP**.}
  - expect: {lost: [order-1, order-2, order-3]}

  - reset: With noeviction
    server: {maxmemory-policy: noeviction}
    say: "The fix is `noeviction`, and another Redis for the cache."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 3}
  - {redis: evict, say: "Memory runs out again, and Redis may take nothing."}
  - {redis: full, for: 10s}
  - {as: shop, do: XADD orders * note test, error: OOM, say: "It refuses new writes instead. The sender gets an error, and can try again."}
  - start: mailer
  - wait: 4s
  - expect: {done: 3, lost: 0}
    say: What Redis had accepted, it has kept.
exercises:
  - id: rebuild
    title: Rebuild the queue
    from: evicted
    task: The shop's records show that order-1, order-2 and order-3 have had no email. Get the mailer working again, and each of them emailed.
    allow: [do, wait]
    goal: {done: [order-1, order-2, order-3]}
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, stuck: 0}
    hints:
      - Both the entries and the group have to be made again.
      - If you add the entries first, mind where the new group starts.
      - "Send `XGROUP CREATE orders workers 0 MKSTREAM`, then `XADD orders * order order-1` and the same for the other two. Press **+10 s**."
    solution:
      - do: XGROUP CREATE orders workers 0 MKSTREAM
      - {do: "XADD orders * order order-{n}", times: 3}
      - wait: 10s
    wrong:
      - {do: "XADD orders * order order-{n}", times: 3}
      - do: XGROUP CREATE orders workers $
      - wait: 10s
