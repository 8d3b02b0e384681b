title: A killed worker and XAUTOCLAIM
summary: A worker dies with three orders in its hands. Who sends their emails?
queue: orders
jobs:
  email: {takes: 1s, group: workers}
programs:
  reads-only:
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
      			Count:    3,
      			Block:    0, // wait for ever
      		}).Result()
      		if err != nil {
      			return err
      		}
      		for _, m := range read[0].Messages {
      			order := m.Values["order"].(string)
      			if err := work(order, ""); err != nil {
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
          read = r.xreadgroup("workers", me, {"orders": ">"},
                              count=3, block=0)
          for id, fields in read[0][1]:
              work(fields["order"])  # send the email
              r.xack("orders", "workers", id)
  claims:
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
      		Count:    3,
      		Block:    3 * time.Second,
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
          # Take over whatever has been idle for 60 s.
          batch = r.xautoclaim("orders", "workers", me, 60000)[1]
          if not batch:
              read = r.xreadgroup("workers", me, {"orders": ">"},
                                  count=3, block=3000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              work(fields["order"])  # send the email
              r.xack("orders", "workers", id)
actors:
  worker-1: {program: reads-only, job: email}
  worker-2: {program: reads-only, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 6, say: Six orders arrive.}
  - {start: worker-1, say: worker-1 starts.}
  - {run: worker-1, until: work, say: worker-1 reads three of the orders. Redis lists each as **pending** on worker-1.}
  - ask:
      question: worker-1 is about to be killed, and its connection will close. Who will hold order-1 then?
      choices:
        - {text: Nobody, why: "Only an acknowledgement or a claim takes an entry from its owner."}
        - {text: Still worker-1, correct: true, why: "A consumer is only a name in the group. Redis does not tie it to a connection."}
        - {text: The next worker to read, why: "A read with `>` gets only entries that were never delivered."}
  - {kill: worker-1, say: It dies before it sends a single email., id: crash}
  - as: shop
    do: XPENDING orders workers
    reply: [3, 1700000000000-0, 1700000000000-2, [[worker-1, 3]]]
    say: Redis still lists all three on worker-1. It does not know that anyone died.
  - {start: worker-2, say: worker-2 starts.}
  - {wait: 4s, say: "worker-2 asks for new entries, so it gets the other three and sends their emails."}
  - {wait: 5m, say: "Five minutes pass. worker-2 sits idle, right beside three orders that nobody will send."}
  - expect: {done: [order-4, order-5, order-6], stuck: [order-1, order-2, order-3], lost: 0}
    say: They are not lost, but **stuck**. Redis never redelivers by itself. Some worker has to claim them.

  - reset: With XAUTOCLAIM
    say: "Now the fix. Before each read, a worker claims whatever has been idle for 60 seconds."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 6}
  - {start: worker-1, program: claims}
  - {run: worker-1, until: work}
  - {kill: worker-1, say: The same crash leaves the same three orders pending.}
  - {start: worker-2, program: claims, say: worker-2 starts.}
  - {wait: 4s, say: "worker-2 tries `XAUTOCLAIM` and gets nothing, so it reads the other three and sends their emails."}
  - wait: 55s
    say: It keeps trying. Until a ring is full, Redis cannot tell a dead worker from a slow one.
  - expect: {done: 3, stuck: 3}
  - run: worker-2
    until: work
    say: At 60 seconds `XAUTOCLAIM` returns all three. They **change owner**, and each delivery count goes to 2.
  - as: shop
    do: XPENDING orders workers - + 10
    reply: [[1700000000000-0, worker-2, 0, 2], [1700000000000-1, worker-2, 0, 2], [1700000000000-2, worker-2, 0, 2]]
  - {wait: 4s, say: worker-2 sends the three emails and acknowledges them.}
  - {as: shop, do: XPENDING orders workers, reply: [0, null, null, null]}
  - expect: {done: 6, stuck: 0, duplicated: 0, lost: 0, performed: {worker-1: 0, worker-2: 6}}
    say: Six emails, and nothing pending. The crash cost a minute's delay, and no message.
exercises:
  - id: rescue
    title: Rescue the orders
    from: crash
    task: worker-1 died with three orders in its hands. Get all six emailed, once each, with nothing left pending.
    allow: [do, start, run, wait]
    goal: {done: [order-1, order-2, order-3, order-4, order-5, order-6], stuck: 0, duplicated: 0}
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, stuck: 0}
    hints:
      - A program that only reads `>` never sees a pending entry, even under its own name.
      - Each worker has a menu of programs. One of them claims, once an entry has been idle for long enough.
      - "Start worker-2 with `claims`, then press **+60 s** and **+10 s**."
    solution: [{start: worker-2, program: claims}, {wait: 60s}, {wait: 10s}]
    wrong: [{start: worker-1}, {start: worker-2}, {wait: 90s}]
  - id: send-it-twice
    title: Send it twice
    from: crash
    task: Claiming has a price. With the workers' buttons and the clock alone, make a customer get two emails.
    allow: [start, run, wait, kill, stall, drop]
    goal: {duplicated: {at_least: 1}, lost: 0}
    hints:
      - Whoever claims an entry cannot know whether its email was sent.
      - Step a worker until it has sent an email and not yet acknowledged it. What if it dies just then?
      - "Start worker-2 and step it twice. Kill it, start it with `claims`, then press **+60 s** and **+10 s**."
    solution:
      - start: worker-2
      - run: worker-2
      - run: worker-2
      - kill: worker-2
      - {start: worker-2, program: claims}
      - wait: 60s
      - wait: 10s
    wrong: [{start: worker-2}, {run: worker-2}, {kill: worker-2}, {start: worker-2, program: claims}, {wait: 90s}]
