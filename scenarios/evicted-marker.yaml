title: An evicted mark
summary: A `volatile` policy leaves the stream alone. It takes the mark that stood between a customer and a second charge.
server: {appendonly: yes, maxmemory-policy: volatile-lru}
queue: orders
jobs:
  charge: {takes: 1s, group: workers}
programs:
  marks:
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
      		mark := "charged:" + order
      		seen, failed := rdb.Exists(ctx, mark).Result()
      		if failed != nil {
      			return failed
      		}
      		if seen == 0 && work(order, "") == nil {
      			rdb.Set(ctx, mark, 1, 24*time.Hour)
      		}
      		err = rdb.XAck(ctx, "orders", "workers", m.ID).Err()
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
              mark = "charged:" + order
              if not r.exists(mark) and work(order):
                  r.set(mark, 1, ex=86400)
              r.xack("orders", "workers", id)

      while True:
          _, error = attempt(serve)
          if error:
              sleep(5)  # and try again
  with-key:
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
  biller: {program: marks, job: charge}
explore:
  faults: [evict]
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: XADD orders * order order-1}
  - {start: biller, say: The biller starts.}
  - {wait: 3s, id: marked, say: "It charges for order-1, and sets a mark that is to last a day."}
  - expect: {done: [order-1]}
  - ask:
      question: The policy is `volatile-lru`, and memory runs out. What can Redis evict?
      choices:
        - {text: The stream, why: "A `volatile` policy takes only keys that have an expiry."}
        - {text: The mark, correct: true, why: "To Redis, a key with an expiry is one that you can do without."}
        - {text: Nothing until the day is over, why: "An expiry is the longest that a key lives, and not the shortest."}
  - {redis: evict, say: "The mark goes, nearly a day early."}
  - {as: shop, do: XADD orders * order order-1, say: "The shop never got its reply for order-1, and adds it again."}
  - wait: 3s
  - expect: {duplicated: [order-1]}
    say: The biller finds no mark, and the customer is charged **twice**.

  - reset: With an idempotency key
    say: "The fix: the payment service keeps the key, together with the charge."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: XADD orders * order order-1}
  - {start: biller, program: with-key}
  - wait: 3s
  - {redis: evict, say: Redis has no mark to evict.}
  - {as: shop, do: XADD orders * order order-1}
  - wait: 3s
  - expect: {done: [order-1], duplicated: 0, attempts: {order-1: 2}}
    say: One charge. If the marks have to be in Redis, its policy has to be `noeviction`.
exercises:
  - id: keep-the-mark
    title: Keep the mark
    from: marked
    task: Memory is about to run out, and you cannot change the policy. Put `charged:order-1` out of its reach.
    allow: [do, wait]
    goal: {replies: {"GET charged:order-1": 1, "TTL charged:order-1": -1}}
    then:
      - {redis: evict, say: Memory runs out.}
      - {as: shop, do: XADD orders * order order-1, say: The shop adds order-1 again.}
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 1m
      - expect: {done: {at_least: [order-1, new-order]}, duplicated: 0}
    hints:
      - Which keys may a `volatile` policy take?
      - A longer expiry is still an expiry.
      - "Send `PERSIST charged:order-1`. Such marks never go by themselves, so someone has to delete the old ones."
    solution: [{do: "PERSIST charged:order-1"}]
    wrong: [{do: "EXPIRE charged:order-1 9999999"}]
