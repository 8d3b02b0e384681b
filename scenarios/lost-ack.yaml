title: An XACK that goes missing
summary: The email is sent, and the connection breaks during XACK. Was the order acknowledged, or not?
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
      		batch, err := claim(ctx, rdb, me)
      		if err == nil && len(batch) == 0 {
      			batch, err = readNew(ctx, rdb, me)
      		}
      		if err != nil {
      			return err
      		}
      		for _, m := range batch {
      			order := m.Values["order"].(string)
      			if err := work(order, ""); err != nil {
      				return err
      			}
      			// If the connection breaks, go-redis sends it again.
      			err = rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      			if err != nil {
      				return err
      			}
      		}
      	}
      }

      // claim takes over what has been idle for 10 seconds.
      func claim(
      	ctx context.Context, rdb *redis.Client, me string,
      ) ([]redis.XMessage, error) {
      	batch, _, err := rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{
      		Stream:   "orders",
      		Group:    "workers",
      		Consumer: me,
      		MinIdle:  10 * time.Second,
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
    python: |
      while True:
          # Take over whatever has been idle for 10 s.
          batch = r.xautoclaim("orders", "workers", me, 10000)[1]
          if not batch:
              read = r.xreadgroup("workers", me, {"orders": ">"},
                                  count=1, block=5000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              work(fields["order"])  # send the email
              r.xack("orders", "workers", id)
actors:
  worker: {program: mailer, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 2, say: Two orders arrive.}
  - {start: worker, say: The worker starts., id: started}
  - {run: worker, until: XACK, say: It emails order-1.}
  - {drop: worker, what: reply, say: "Its `XACK` will reach Redis, but the connection will break before the **reply** gets back."}
  - run: worker
  - as: shop
    do: XPENDING orders workers
    reply: [0, null, null, null]
    say: The worker got no reply, but order-1 is acknowledged. No harm is done.
  - expect: {done: [order-1]}
  - {start: worker, say: "The worker goes down before it can send `XACK` again, and restarts."}
  - {run: worker, until: XACK, say: It emails order-2.}
  - {drop: worker, what: request, say: "The connection is about to break again, a moment earlier. This time the **request** will never reach Redis."}
  - ask:
      question: From what it sees, can the worker tell this case from the last one?
      choices:
        - {text: "Yes", why: "Only Redis could say whether the command arrived, and the connection to Redis is gone."}
        - {text: "No", correct: true, why: "Both times it sends a command, and the connection closes with no reply."}
  - run: worker
  - as: shop
    do: XPENDING orders workers
    reply: [1, 1700000000000-1, 1700000000000-1, [[worker, 1]]]
    say: To the worker it looked just the same. But order-2 is still pending, with nothing to show that its email went out.
  - {start: worker, say: "Again it goes down before it can send `XACK` a second time, and restarts."}
  - {wait: 12s, say: "In time it claims order-2, and does the work again."}
  - expect: {done: [order-1], duplicated: [order-2], stuck: 0}
    say: That customer gets **two emails**. A worker that survives can send `XACK` again, as go-redis does by itself, but one that dies cannot. The scenario `dedupe` makes the repeat harmless.
exercises:
  - id: jump-the-queue
    title: Jump the queue
    from: started
    task: "`XACK` is not the only command that a broken connection can hit. Break the connection once, so that both orders are emailed once each, but order-2 first."
    allow: [start, run, wait, drop]
    goal: {done: [order-1, order-2], order: [[order-2, order-1]]}
    hints:
      - Redis must think that the worker has order-1, while the worker has never seen it.
      - A read with `>` changes the group, whether or not its reply arrives.
      - "Step the worker once, so that `XREADGROUP` is next. Press **Drop reply**, and step it again. Restart it if it has died, and press **+60 s**."
    solution: [{run: worker}, {drop: worker, what: reply}, {run: worker}, {start: worker}, {wait: 60s}]
    wrong: [{run: worker}, {drop: worker, what: request}, {run: worker}, {start: worker}, {wait: 60s}]
