title: "On call: the pending list only grows"
summary: A failover went well, and lost nothing. Since then emails go out, and no order is ever finished.
server: {appendonly: yes, replicas: 1}
queue: orders
jobs:
  email: {takes: 1s, group: workers}
programs:
  loads-once:
    go: |
      package main

      import (
      	"context"
      	"errors"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	source := rdb.Get(ctx, "finish.lua").Val()
      	sha := rdb.ScriptLoad(ctx, source).Val()
      	for {
      		batch, err := next(ctx, rdb, me)
      		for _, m := range batch {
      			order := m.Values["order"].(string)
      			if work(order, order) == nil {
      				err = rdb.EvalSha(ctx, sha, nil, m.ID).Err()
      			}
      		}
      		if err != nil {
      			time.Sleep(5 * time.Second) // and try again
      		}
      	}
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
      source = r.get("finish.lua")
      sha = r.script_load(source)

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
                  r.evalsha(sha, 0, id)

      while True:
          _, error = attempt(serve)
          if error:
              sleep(5)  # and try again
  sends-it:
    go: |
      package main

      import (
      	"context"
      	"errors"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	source := rdb.Get(ctx, "finish.lua").Val()
      	for {
      		batch, err := next(ctx, rdb, me)
      		for _, m := range batch {
      			order := m.Values["order"].(string)
      			if work(order, order) == nil {
      				err = rdb.Eval(ctx, source, nil, m.ID).Err()
      			}
      		}
      		if err != nil {
      			time.Sleep(5 * time.Second) // and try again
      		}
      	}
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
      source = r.get("finish.lua")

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
                  r.eval(source, 0, id)

      while True:
          _, error = attempt(serve)
          if error:
              sleep(5)  # and try again
actors:
  mailer: {program: loads-once, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - &script
    as: deploy
    do: SET finish.lua "redis.call('INCR', 'emails') return redis.call('XACK', 'orders', 'workers', ARGV[1])"
  - {as: shop, do: XADD orders * order order-1, say: An ordinary morning. A failover is planned.}
  - start: mailer
  - wait: 3s
  - {redis: failover, for: 2s}
  - wait: 3s
  - {as: shop, do: XADD orders * order order-2}
  - {as: shop, do: XADD orders * order order-3}
  - wait: 15s
  - expect: {done: [order-1], stuck: [order-2, order-3]}
    id: paged
    say: "**Alert:** every order since the failover is still pending."
  - {do: GET emails, reply: 1, say: "The counter is there, so the data came over. But it has not moved since."}
  - ask:
      question: What did the replica not have?
      choices:
        - {text: The group, why: "The mailer could not have read the orders without it."}
        - {text: The mailer's script, correct: true, why: "A replica gets the writes that a script makes, and never the script. A restart forgets scripts too."}
        - {text: The mailer's consumer, why: "Consumers are replicated, and a read would make one anyway."}

  - reset: Send the script again
    say: "The fix: the mailer does not count on Redis to remember its script."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - *script
  - {as: shop, do: XADD orders * order order-1}
  - {start: mailer, program: sends-it}
  - wait: 3s
  - {redis: failover, for: 2s}
  - wait: 3s
  - {as: shop, do: XADD orders * order order-2}
  - {as: shop, do: XADD orders * order order-3}
  - wait: 15s
  - expect: {done: 3, stuck: 0, replies: {GET emails: 3}}
exercises:
  - id: repair
    title: The pending list only grows
    from: paged
    task: Orders have stayed pending since a failover. You cannot restart the mailer. Get them finished, with the counter `emails` right, and see that new ones finish too.
    allow: [do, wait]
    goal: {done: [order-1, order-2, order-3], duplicated: 0, replies: {GET emails: 3}}
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, stuck: 0}
    hints:
      - What does Redis answer after each email? When does the mailer load its script?
      - Acknowledging by hand would not help the next order. The script has to get into the new primary.
      - "Send `GET finish.lua`, and then `SCRIPT LOAD` with that reply, quotes and all. Press **+60 s** twice."
    solution:
      - do: SCRIPT LOAD "redis.call('INCR', 'emails') return redis.call('XACK', 'orders', 'workers', ARGV[1])"
      - wait: 60s
      - wait: 60s
    wrong: [{do: XACK orders workers 1700000006000-0 1700000006000-1}, {do: SET emails 3}]
