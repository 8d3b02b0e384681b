title: The last second
summary: Redis has an append-only file, and syncs it every second. A crash and a power cut are not the same.
server: {appendonly: yes}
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
  setup:
    - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM}
    - {as: shop, do: "XADD orders * order order-{n}", times: 2}
  faults: [crash, power-cut]
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: XADD orders * order order-1, say: "Redis writes order-1 to its file, and replies. So far the write is only in the kernel's cache."}
  - {wait: 1s, say: "Once a second Redis **syncs** the file, and the disk has it too."}
  - {as: shop, do: XADD orders * order order-2, say: order-2 arrives just after that sync.}
  - ask:
      question: Redis is killed before its next sync. Is order-2 lost?
      choices:
        - {text: "Yes", why: "The process is gone, but the kernel is not, and it has the write."}
        - {text: "No", correct: true, why: "Redis wrote to the file before it replied. The kernel's cache outlives the process."}
  - {redis: crash, say: "A killed process loses no write.", id: survived}
  - expect: {waiting: [order-1, order-2]}
  - {as: shop, do: XADD orders * order order-3, say: "order-3 arrives, and the shop is told its ID."}
  - wait: 900ms
  - {redis: power-cut, for: 5s, say: "Now the whole machine dies, and its cache with it."}
  - start: mailer
  - wait: 10s
  - expect: {done: [order-1, order-2], lost: [order-3]}
    say: The shop was told that order-3 had been added, and it is **lost**. A power cut takes about the last second.

  - reset: With appendfsync always
    server: {appendfsync: always}
    say: "The fix is `appendfsync always`. Redis replies only when the disk has the write, so each reply waits for the disk."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 3, say: Nothing is only in memory any more.}
  - {redis: power-cut, for: 5s}
  - start: mailer
  - wait: 10s
  - expect: {done: 3, lost: 0}
    say: The same power cut, and every order that was given an ID is there.
exercises:
  - id: outlast
    title: Outlast a power cut
    from: survived
    task: Add order-3 to `orders`, and stop only when it is on the disk. The power fails as soon as you ask for a grade.
    allow: [do, wait]
    goal: {waiting: [order-1, order-2, order-3], replies: {XPENDING orders workers: [0, ...]}}
    then:
      - {redis: power-cut, say: The power fails.}
      - start: mailer
      - wait: 10s
      - expect: {done: [order-1, order-2, order-3]}
    hints:
      - The reply to `XADD` does not say that the disk has it. One command does.
      - "`WAITAOF 1 0 0` answers when the writes of your connection have been synced. With an append-only file, `SAVE` is no help."
      - "Send `XADD orders * order order-3` and `WAITAOF 1 0 0`, and press **+1 s**."
    solution: [{do: XADD orders * order order-3}, {do: WAITAOF 1 0 0}, {wait: 1s}]
    wrong: [{do: XADD orders * order order-3}, {do: SAVE}]
