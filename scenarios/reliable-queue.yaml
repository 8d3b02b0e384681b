title: The reliable queue, whole
summary: A rush of orders, a crash and a bad address, all in one minute. Does every order end up accounted for?
needs: "7.0"
queue: orders
dlq: orders:dlq
jobs:
  email: {takes: 2s, group: workers, fails: [order-2]}
programs:
  trims:
    go: |
      package main

      import (
      	"context"
      	"fmt"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for n := 1; n <= 8; n++ {
      		order := fmt.Sprintf("order-%d", n)
      		err := rdb.XAdd(ctx, &redis.XAddArgs{
      			Stream: "orders",
      			MaxLen: 5,
      			Values: []string{"order", order},
      		}).Err()
      		if err != nil {
      			return err
      		}
      	}
      	return nil
      }
    python: |
      for n in range(1, 9):
          r.xadd("orders", {"order": "order-%d" % n},
                 maxlen=5, approximate=False)
  waits:
    go: |
      package main

      import (
      	"context"
      	"fmt"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for n := 1; n <= 8; n++ {
      		if err := waitForRoom(ctx, rdb); err != nil {
      			return err
      		}
      		order := fmt.Sprintf("order-%d", n)
      		err := rdb.XAdd(ctx, &redis.XAddArgs{
      			Stream: "orders",
      			Values: []string{"order", order},
      		}).Err()
      		if err != nil {
      			return err
      		}
      	}
      	return nil
      }

      func waitForRoom(ctx context.Context, rdb *redis.Client) error {
      	for {
      		length, err := rdb.XLen(ctx, "orders").Result()
      		if length < 5 || err != nil {
      			return err
      		}
      		time.Sleep(10 * time.Second)
      	}
      }
    python: |
      for n in range(1, 9):
          while r.xlen("orders") >= 5:
              sleep(10)
          r.xadd("orders", {"order": "order-%d" % n})
  worker:
    go: |
      package main

      import (
      	"context"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for {
      		read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      			Group:    "workers",
      			Consumer: me,
      			Streams:  []string{"orders", ">"},
      			Count:    1,
      			Block:    0, // wait for ever
      		}).Result()
      		if err != nil {
      			return err
      		}
      		for _, m := range read[0].Messages {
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
    python: |
      while True:
          read = r.xreadgroup("workers", me, {"orders": ">"},
                              count=1, block=0)
          for id, fields in read[0][1]:
              if work(fields["order"], key=id):
                  r.xack("orders", "workers", id)
  reclaimer:
    go: |
      package main

      import (
      	"context"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	start := "0-0"
      	for {
      		args := &redis.XAutoClaimArgs{
      			Stream:   "orders",
      			Group:    "workers",
      			Consumer: me,
      			MinIdle:  6 * time.Second,
      			Start:    start,
      			Count:    1,
      		}
      		batch, next, err := rdb.XAutoClaim(ctx, args).Result()
      		if err != nil {
      			return err
      		}
      		for _, m := range batch {
      			if err := handle(ctx, rdb, m); err != nil {
      				return err
      			}
      		}
      		start = next
      		if start == "0-0" && len(batch) == 0 {
      			time.Sleep(10 * time.Second)
      		}
      	}
      }

      func handle(
      	ctx context.Context, rdb *redis.Client, m redis.XMessage,
      ) error {
      	n, err := deliveries(ctx, rdb, m.ID)
      	if err != nil {
      		return err
      	}
      	if n > 3 {
      		return setAside(ctx, rdb, m)
      	}
      	order := m.Values["order"].(string)
      	if err := work(order, m.ID); err != nil {
      		return nil // it stays pending, for another try
      	}
      	return rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      }

      // deliveries is 0 for an entry that is not pending.
      func deliveries(
      	ctx context.Context, rdb *redis.Client, id string,
      ) (int64, error) {
      	rows, err := rdb.XPendingExt(ctx, &redis.XPendingExtArgs{
      		Stream: "orders",
      		Group:  "workers",
      		Start:  id,
      		End:    id,
      		Count:  1,
      	}).Result()
      	if err != nil || len(rows) == 0 {
      		return 0, err
      	}
      	return rows[0].RetryCount, nil
      }

      // setAside moves an entry to the dead-letter queue.
      func setAside(
      	ctx context.Context, rdb *redis.Client, m redis.XMessage,
      ) error {
      	both := rdb.TxPipeline() // MULTI ... EXEC
      	both.XAdd(ctx, &redis.XAddArgs{
      		Stream: "orders:dlq",
      		Values: m.Values,
      	})
      	both.XAck(ctx, "orders", "workers", m.ID)
      	_, err := both.Exec(ctx)
      	return err
      }
    python: |
      key, group, at = "orders", "workers", "0-0"
      while True:
          at, one, _ = r.xautoclaim(key, group, me, 6000, at, 1)
          for id, fields in one:
              rows = r.xpending_range(key, group, id, id, 1)
              if rows and rows[0]["times_delivered"] > 3:
                  both = r.pipeline()  # MULTI ... EXEC
                  both.xadd("orders:dlq", fields)
                  both.xack(key, group, id)
                  both.execute()
              elif work(fields["order"], key=id):
                  r.xack(key, group, id)
          if at == "0-0" and not one:
              sleep(10)
  janitor:
    go: |
      package main

      import (
      	"context"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for {
      		time.Sleep(15 * time.Second)
      		groups, err := rdb.XInfoGroups(ctx, "orders").Result()
      		if err != nil {
      			return err
      		}
      		held, err := rdb.XPending(ctx, "orders", "workers").Result()
      		if err != nil {
      			return err
      		}
      		keep := groups[0].LastDeliveredID
      		if held.Count > 0 {
      			keep = held.Lower // the oldest pending entry
      		}
      		err = rdb.XTrimMinID(ctx, "orders", keep).Err()
      		if err != nil {
      			return err
      		}
      	}
      }
    python: |
      while True:
          sleep(15)
          group = r.xinfo_groups("orders")[0]
          oldest = r.xpending("orders", "workers")["min"]
          keep = oldest or group["last-delivered-id"]
          r.xtrim("orders", minid=keep, approximate=False)
actors:
  shop: {program: waits}
  reclaimer: {program: reclaimer, job: email}
  janitor: {program: janitor}
  worker-1: {program: worker, job: email}
  worker-2: {program: worker, job: email}
explore:
  setup:
    - {as: ops, do: XGROUP CREATE orders workers 0 MKSTREAM}
    - {as: ops, do: "XADD orders * order order-{n}", times: 3}
  actors: [worker-1, reclaimer, janitor]
steps:
  - as: ops
    do: XGROUP CREATE orders workers 0 MKSTREAM
    reply: OK
    say: Two workers share the orders. Every 10 s a **reclaimer** retries whatever they have dropped.
  - {start: shop, program: trims, say: "The stream has room for five, so the shop will add each order with `MAXLEN 5`."}
  - {run: shop}
  - {run: shop}
  - start: worker-1
  - {run: worker-1, until: work}
  - {kill: worker-1, say: worker-1 dies holding order-1.}
  - start: worker-2
  - {run: worker-2, until: XREADGROUP}
  - start: reclaimer
    say: order-2 has a bad address, and fails. Both orders are pending, which is what the reclaimer is for.
  - ask:
      question: Six more orders are about to arrive at once. How many of the eight will be neither emailed nor in the DLQ?
      choices:
        - {text: None, why: "The reclaimer can retry only what is still in the stream."}
        - {text: One, why: "Being pending does not protect order-1 and order-2 from `MAXLEN`."}
        - {text: Three, correct: true, why: "Five of the eight fit. `MAXLEN` drops the oldest three, finished or not."}
  - {run: shop}
  - {run: shop}
  - {run: shop}
  - {run: shop, say: "The stream is full. Each new order now pushes out the oldest."}
  - {run: shop}
  - {run: shop}
  - {wait: 12s, say: "The reclaimer finds two pending IDs with no orders behind them. worker-2 sends the five that are left."}
  - expect: {done: 5, lost: [order-1, order-2, order-3], dead: 0, stuck: 0}
    say: Three orders are **lost**, and nothing is pending to show it. One careless part undid all the others.

  - reset: With a cap that waits
    say: "Now the shop waits when the stream is full, and a **janitor** trims only what the group has finished."
  - {as: ops, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - start: shop
  - {run: shop, until: sleep, say: Five orders go in. The shop keeps the other three until there is room.}
  - start: worker-1
  - {run: worker-1, until: work}
  - {kill: worker-1, say: The same crash leaves order-1 pending.}
  - start: worker-2
  - start: reclaimer
  - start: janitor
  - {wait: 9s, say: "order-2 fails as before, and worker-2 goes on to the rest."}
  - as: ops
    do: XINFO GROUPS orders
    reply: [[name, workers, consumers, _, pending, 2, last-delivered-id, _, entries-read, _, lag, 0]]
    say: "Monitoring sees a lag of 0, and two entries pending."
    id: full
  - {wait: 5s, say: "At 10 s the reclaimer claims both. order-1 goes out, and order-2 fails again."}
  - expect: {done: [order-1, order-3, order-4, order-5], stuck: [order-2]}
  - {wait: 9s, say: "The janitor trims up to the oldest pending entry. That frees one place, and the shop fills it."}
  - {wait: 14s, say: "order-2 fails a third time. At its next claim, the reclaimer moves it to `orders:dlq`."}
  - expect: {dead: [order-2], attempts: {order-2: 3}}
  - {wait: 20s, say: "Nothing holds the janitor back now. It trims, and the last two orders go in."}
  - {as: ops, do: XPENDING orders workers, reply: [0, null, null, null]}
  - {as: ops, do: XLEN orders:dlq, reply: 1, say: "Nothing is pending. The one dead letter is what should wake a person."}
  - expect: {done: 7, dead: [order-2], lost: 0, stuck: 0, duplicated: 0}
    say: Seven emails and one dead letter, and the stream never held more than five. The rush cost time, and no order.
exercises:
  - id: no-room
    title: Lose one by making room
    from: full
    task: The stream is full and the shop is waiting. With one `XTRIM`, make the well-meant mistake that loses order-1 and no other order.
    allow: [do, wait]
    goal: {lost: [order-1], dead: [order-2], done: [order-3, order-4, order-5, order-6, order-7, order-8]}
    hints:
      - A lag of 0 says that every entry has been delivered. It does not say that every entry is finished.
      - order-1 is pending on a dead worker, and it is the oldest of five. The reclaimer needs its body.
      - "Send `XTRIM orders MAXLEN 4`, then press **+60 s**."
    solution: [{do: XTRIM orders MAXLEN 4}, {wait: 60s}]
    wrong: [{do: XTRIM orders MAXLEN ~ 4}, {wait: 60s}]
