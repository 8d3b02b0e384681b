title: Trimming away unfinished orders
summary: The stream only ever grows, so someone trims it. What goes with the old entries?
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
      			if err := work(order, m.ID); err != nil {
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
      		Block:    20 * time.Second,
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
          batch = r.xautoclaim("orders", "workers", me,
                               60000)[1]
          if not batch:
              read = r.xreadgroup("workers", me,
                  {"orders": ">"}, count=1, block=20000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              # Redis 6.2 hands over trimmed entries too.
              if fields and work(fields["order"], key=id):
                  r.xack("orders", "workers", id)
actors:
  worker: {program: mailer, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders {n}-0 order order-{n}", times: 6, say: "Six orders arrive, with the IDs `1-0` to `6-0`."}
  - {start: worker, say: The worker starts.}
  - {wait: 1s}
  - {run: worker, until: work, say: "It emails two, acknowledges them, and reads the third."}
  - {kill: worker, say: It dies holding order-3.}
  - {as: ops, do: XLEN orders, reply: 6, say: "All six are still in the stream. `XACK` removes nothing from it.", id: down}
  - {as: ops, do: XTRIM orders MAXLEN ~ 2, reply: 0, say: "Someone asks for about two. With `~` Redis drops only whole blocks, so here it drops none."}
  - ask:
      question: "They try again without the `~`: keep exactly two. Which orders does Redis remove?"
      choices:
        - {text: The two that are acknowledged, why: "`MAXLEN` counts entries. It does not look at any group."}
        - {text: "The oldest four, except the pending one", why: "Being pending does not protect an entry."}
        - {text: The oldest four, correct: true, why: "Finished, pending or unread, the oldest go first."}
  - {as: ops, do: XTRIM orders MAXLEN 2, reply: 4, say: "Four entries go: two finished, one pending, and one that nobody has read."}
  - {as: ops, do: XPENDING orders workers - + 10, reply: [[3-0, worker, _, 1]], say: "`3-0` is still pending, but there is no order behind the ID."}
  - expect: {stuck: [order-3], lost: [order-4]}
  - {start: worker, say: The worker comes back.}
  - {wait: 3s, say: It reads on. Nothing tells it that order-4 ever existed.}
  - expect: {done: [order-1, order-2, order-5, order-6], waiting: 0, attempts: {order-3: 0, order-4: 0}}
    say: order-3 and order-4 are **lost**. No claim can bring back an entry that is not in the stream.

  - reset: With MINID
    say: Now the fix. Ask the group how far it has got, and trim only below that.
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders {n}-0 order order-{n}", times: 6}
  - start: worker
  - {wait: 1s}
  - {run: worker, until: work}
  - {kill: worker, say: The same crash leaves order-3 pending.}
  - {as: ops, do: XPENDING orders workers, reply: [1, 3-0, 3-0, _], say: "The oldest pending ID is `3-0`. Everything below it is finished."}
  - {as: ops, do: XTRIM orders MINID 3-0, reply: 2, say: "`MINID 3-0` removes the entries below that ID, and keeps `3-0` itself."}
  - {start: worker, say: The worker comes back.}
  - {wait: 70s, say: "It reads the rest, and claims order-3 after a minute."}
  - {as: ops, do: XPENDING orders workers, reply: [0, null, null, null]}
  - {as: ops, do: XTRIM orders MINID 6-0, reply: 3, say: "With nothing pending, it is safe to trim up to the last-delivered ID."}
  - expect: {done: 6, lost: 0, stuck: 0, duplicated: 0, replies: {XLEN orders: 1}}
    say: Six emails, and one entry left. The stream shrank as fast as the work got done, and no faster.
exercises:
  - id: empty-it
    title: Empty the stream
    from: down
    task: Redis is short of memory, and the worker is down. Leave `orders` with no entries, and every customer with one email.
    allow: [do, start, wait]
    goal: {done: [order-1, order-2, order-3, order-4, order-5, order-6], replies: {XLEN orders: 0}}
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, stuck: 0}
    hints:
      - An entry can go only when its work is done. One of them has to be claimed first.
      - "`DEL` would take the group with it. `XTRIM` keeps the key and its groups, even at length 0."
      - "Start the worker, press **+60 s** and **+10 s**, then send `XTRIM orders MAXLEN 0`."
    solution: [{start: worker}, {wait: 60s}, {wait: 10s}, {do: XTRIM orders MAXLEN 0}]
    wrong: [{start: worker}, {wait: 10s}, {do: XTRIM orders MAXLEN 0}, {wait: 60s}]
