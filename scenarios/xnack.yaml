title: Handing entries back with XNACK
summary: A worker is told to stop with two orders still in hand. Must they wait out the idle limit?
needs: "8.8"
queue: orders
jobs:
  email: {takes: 1s, group: workers}
programs:
  leaves:
    go: |
      package main

      import (
      	"context"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for {
      		stop, err := toldToStop(ctx, rdb, me)
      		if stop || err != nil {
      			return err
      		}
      		read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      			Group:    "workers",
      			Consumer: me,
      			Streams:  []string{"orders", ">"},
      			Count:    3,
      			Block:    0, // wait for ever
      			Claim:    time.Minute,
      		}).Result()
      		if err != nil {
      			return err
      		}
      		for _, m := range read[0].Messages {
      			stop, err := toldToStop(ctx, rdb, me)
      			if err != nil {
      				return err
      			}
      			if stop {
      				continue // it stays pending on me
      			}
      			order := m.Values["order"].(string)
      			if err := work(order, m.ID); err != nil {
      				return err
      			}
      			err = rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      			if err != nil {
      				return err
      			}
      		}
      	}
      }

      func toldToStop(
      	ctx context.Context, rdb *redis.Client, me string,
      ) (bool, error) {
      	n, err := rdb.Exists(ctx, "stop:"+me).Result()
      	return n > 0, err
      }
    python: |
      while not r.exists("stop:" + me):
          read = r.execute_command(
              "XREADGROUP", "GROUP", "workers", me,
              "COUNT", 3, "BLOCK", 0, "CLAIM", 60000,
              "STREAMS", "orders", ">")
          for id, fields in read[0][1]:
              if not r.exists("stop:" + me):
                  work(fields["order"], key=id)
                  r.xack("orders", "workers", id)
  hands-back:
    go: |
      package main

      import (
      	"context"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for {
      		stop, err := toldToStop(ctx, rdb, me)
      		if stop || err != nil {
      			return err
      		}
      		read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      			Group:    "workers",
      			Consumer: me,
      			Streams:  []string{"orders", ">"},
      			Count:    3,
      			Block:    0, // wait for ever
      			Claim:    time.Minute,
      		}).Result()
      		if err != nil {
      			return err
      		}
      		for _, m := range read[0].Messages {
      			stop, err := toldToStop(ctx, rdb, me)
      			if err != nil {
      				return err
      			}
      			if stop {
      				if err := handBack(ctx, rdb, m.ID); err != nil {
      					return err
      				}
      				continue
      			}
      			order := m.Values["order"].(string)
      			if err := work(order, m.ID); err != nil {
      				return err
      			}
      			err = rdb.XAck(ctx, "orders", "workers", m.ID).Err()
      			if err != nil {
      				return err
      			}
      		}
      	}
      }

      func handBack(
      	ctx context.Context, rdb *redis.Client, id string,
      ) error {
      	return rdb.XNack(ctx, &redis.XNackArgs{
      		Stream: "orders",
      		Group:  "workers",
      		Mode:   redis.XNackModeSilent,
      		IDs:    []string{id},
      	}).Err()
      }

      func toldToStop(
      	ctx context.Context, rdb *redis.Client, me string,
      ) (bool, error) {
      	n, err := rdb.Exists(ctx, "stop:"+me).Result()
      	return n > 0, err
      }
    python: |
      while not r.exists("stop:" + me):
          read = r.execute_command(
              "XREADGROUP", "GROUP", "workers", me,
              "COUNT", 3, "BLOCK", 0, "CLAIM", 60000,
              "STREAMS", "orders", ">")
          for id, fields in read[0][1]:
              if not r.exists("stop:" + me):
                  work(fields["order"], key=id)
                  r.xack("orders", "workers", id)
              else:
                  r.execute_command("XNACK", "orders",
                      "workers", "SILENT", "IDS", 1, id)
actors:
  worker-1: {program: leaves, job: email}
  worker-2: {program: leaves, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 3}
  - {start: worker-1, say: worker-1 starts.}
  - {run: worker-1, until: XACK}
  - start: worker-2
  - {run: worker-2, until: blocked, say: worker-1 reads three orders and emails the first. worker-2 waits for work.}
  - {as: deploy, do: "SET stop:worker-1 1", say: "A deploy tells worker-1 to stop. Here a key stands in for the signal."}
  - ask:
      question: worker-1 will acknowledge order-1 and exit cleanly. When does worker-2 get the other two?
      choices:
        - {text: At once, why: "Redis cannot tell a clean exit from a crash. The entries stay with worker-1."}
        - {text: When they have been idle for 60 s, correct: true, why: "Only the idle limit tells worker-2 that they are free."}
        - {text: Never, why: "worker-2 reads with `CLAIM 60000`, so it does get them in the end."}
  - {wait: 1s, id: left}
  - {wait: 57s, say: worker-1 knew that it would not send them. It had no way to tell Redis so.}
  - expect: {done: [order-1], stuck: [order-2, order-3]}
  - wait: 4s
  - expect: {done: 3}
    say: They go out a minute late, and each has used up a delivery.

  - reset: With XNACK
    say: "From Redis 8.8 a worker can hand an entry back. This one sends `XNACK` for each that it will not start."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 3}
  - {start: worker-1, program: hands-back}
  - {run: worker-1, until: XACK}
  - {as: deploy, do: "SET stop:worker-1 1"}
  - wait: 1s
  - as: shop
    do: XPENDING orders workers - + 10
    reply: [[1700000000000-1, "", -1, 0], [1700000000000-2, "", -1, 0]]
    say: "Both are still pending, but with **no owner**. `SILENT` has put their delivery counts back to 0."
  - {start: worker-2, program: hands-back, say: "Any claim may take them now, whatever its idle limit."}
  - wait: 3s
  - expect: {done: 3, stuck: 0, performed: {worker-1: 1, worker-2: 2}}
    say: Three emails in seconds. A worker that crashes sends no `XNACK`, so the idle limit is still needed.
exercises:
  - id: hand-over
    title: Hand them over
    from: left
    task: >-
      worker-1 has left with order-2 and order-3. The clock is stopped. Get both to worker-2 now,
      and without the delivery to worker-1 counting against them.
    allow: [do]
    goal:
      received: {worker-2: [order-2, order-3]}
      replies:
        XPENDING orders workers - + 10: [[1700000000000-1, worker-2, _, 1], [1700000000000-2, worker-2, _, 1]]
    then:
      - wait: 10s
      - expect: {done: [order-1, order-2, order-3], running: [worker-2]}
    hints:
      - Any client can release an entry. worker-2 is in a read with `CLAIM`, which wakes once, so release both in one command.
      - Of the three modes, one takes a delivery off the count.
      - "Send `XNACK orders workers SILENT IDS 2 1700000000000-1 1700000000000-2`."
    solution: [{do: XNACK orders workers SILENT IDS 2 1700000000000-1 1700000000000-2}]
    wrong: [{do: XNACK orders workers FAIL IDS 2 1700000000000-1 1700000000000-2}]
