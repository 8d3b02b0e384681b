title: Cancelled before it was placed
summary: Ann places an order and cancels it. Two workers share the stream. Which email does she get first?
queue: [orders, "orders:1", "orders:2"]
jobs:
  email: {takes: 1s, group: workers}
programs:
  shared-stream:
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
      			event := m.Values["event"].(string)
      			if err := work(event, m.ID); err != nil {
      				return err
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
          read = r.xreadgroup("workers", me,
              {"orders": ">"}, count=1, block=0)
          for id, fields in read[0][1]:
              work(fields["event"], key=id)
              r.xack("orders", "workers", id)
  own-stream:
    go: |
      package main

      import (
      	"context"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	// worker-1 has orders:1.
      	stream := "orders:" + me[len(me)-1:]
      	for {
      		// Finish what is pending before anything newer.
      		batch, err := fetch(ctx, rdb, me, stream, "0", -1)
      		if err == nil && len(batch) == 0 {
      			batch, err = fetch(ctx, rdb, me, stream, ">", 0)
      		}
      		if err != nil {
      			return err
      		}
      		for _, m := range batch {
      			event := m.Values["event"].(string)
      			if err := work(event, stream+m.ID); err != nil {
      				continue // it stays pending
      			}
      			err = rdb.XAck(ctx, stream, "workers", m.ID).Err()
      			if err != nil {
      				return err
      			}
      		}
      	}
      }

      // fetch does not wait if block is -1, and waits for ever at 0.
      func fetch(
      	ctx context.Context, rdb *redis.Client,
      	me, stream, start string, block time.Duration,
      ) ([]redis.XMessage, error) {
      	read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      		Group:    "workers",
      		Consumer: me,
      		Streams:  []string{stream, start},
      		Count:    1,
      		Block:    block,
      	}).Result()
      	if err != nil {
      		return nil, err
      	}
      	return read[0].Messages, nil
      }
    python: |
      stream = "orders:" + me[-1]  # worker-1 has orders:1
      while True:
          # Finish what is pending before anything newer.
          read = r.xreadgroup("workers", me, {stream: "0"},
                              count=1)
          if not read[0][1]:
              read = r.xreadgroup("workers", me,
                  {stream: ">"}, count=1, block=0)
          for id, fields in read[0][1]:
              if work(fields["event"], key=stream + id):
                  r.xack(stream, "workers", id)
actors:
  worker-1: {program: shared-stream, job: email}
  worker-2: {program: shared-stream, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: XADD orders * event ann-1}
  - {as: shop, do: XADD orders * event ann-2}
  - {as: shop, do: XADD orders * event bob-3}
  - {as: shop, do: XADD orders * event bob-4, id: queued, say: "Ann places an order, `ann-1`, and cancels it, `ann-2`. Bob does the same."}
  - {start: worker-1, say: worker-1 starts.}
  - {run: worker-1, until: work, say: "It gets `ann-1`, Ann's order."}
  - {stall: worker-1, for: 5s, say: "It freezes for five seconds, as a busy machine may."}
  - ask:
      question: worker-2 now asks for a new entry, while `ann-1` is pending. What does it get?
      choices:
        - {text: "Nothing, until worker-1 acknowledges", why: "A group never waits for one entry before it hands out the next."}
        - {text: "`ann-2`", correct: true, why: "It is the next entry. Redis does not know that the two belong together."}
        - {text: "`bob-3`", why: "Redis does not look inside entries, so it cannot skip Ann's."}
  - {start: worker-2, say: worker-2 starts.}
  - {wait: 4s, say: "worker-2 gets `ann-2`, and tells Ann that her order is cancelled."}
  - {wait: 3s, say: Then worker-1 wakes up and tells her that it is on its way.}
  - expect: {done: 4, order: [[ann-2, ann-1], [bob-3, bob-4]]}
    say: All four are **done**, once each, and Ann's came in the wrong order. Redis delivered them in the right one.

  - reset: A stream for each worker
    say: Now the fix. The customer chooses the stream, and each stream has one worker.
  - {as: shop, do: "XGROUP CREATE orders:{n} workers 0 MKSTREAM", times: 2, reply: OK}
  - {as: shop, do: "XADD orders:1 * event ann-1"}
  - {as: shop, do: "XADD orders:1 * event ann-2"}
  - {as: shop, do: "XADD orders:2 * event bob-3"}
  - {as: shop, do: "XADD orders:2 * event bob-4", say: "All of Ann's events go to `orders:1`, and all of Bob's to `orders:2`."}
  - {start: worker-1, program: own-stream}
  - {run: worker-1, until: work}
  - {stall: worker-1, for: 5s, say: worker-1 freezes at the same point.}
  - {start: worker-2, program: own-stream, say: worker-2 starts.}
  - {wait: 4s, say: "Bob's emails go out meanwhile. `ann-2` waits, although worker-2 is free."}
  - expect: {done: [bob-3, bob-4], waiting: [ann-2]}
  - {wait: 4s, say: "worker-1 wakes up, and sends Ann's two in turn."}
  - expect: {done: 4, order: [[ann-1, ann-2], [bob-3, bob-4]]}
    say: Each customer's emails came in order. The price is that a slow entry holds up its whole stream.
exercises:
  - id: confuse-bob
    title: Confuse Bob
    from: queued
    task: With the workers' buttons and the clock, get Ann her two emails in the right order, and Bob his in the wrong one.
    allow: [start, run, wait, stall]
    goal: {done: 4, order: [[ann-1, ann-2], [bob-4, bob-3]]}
    hints:
      - One worker alone keeps the order. Let it deal with Ann.
      - Step that worker until it has read `bob-3` and not yet sent it. Then let only the other one move.
      - "Start worker-1 and step it seven times. Start worker-2 and step it twice. Then press **+10 s**."
    solution:
      - start: worker-1
      - {run: worker-1}
      - {run: worker-1}
      - {run: worker-1}
      - {run: worker-1}
      - {run: worker-1}
      - {run: worker-1}
      - {run: worker-1}
      - start: worker-2
      - {run: worker-2}
      - {run: worker-2}
      - wait: 10s
    wrong: [{start: worker-1}, {start: worker-2}, {wait: 10s}]
