title: A restart and the worker's own backlog
summary: A worker dies holding two orders, and is back in a second under the same name. Does it carry on where it stopped?
queue: orders
jobs:
  email: {takes: 1s, group: workers}
programs:
  new-only:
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
      			Count:    2,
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
                              count=2, block=0)
          for id, fields in read[0][1]:
              work(fields["order"])  # send the email
              r.xack("orders", "workers", id)
  backlog-first:
    go: |
      package main

      import (
      	"context"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	start := "0" // what I was given and never finished
      	for {
      		read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      			Group:    "workers",
      			Consumer: me,
      			Streams:  []string{"orders", start},
      			Count:    2,
      			Block:    0, // wait for ever
      		}).Result()
      		if err != nil {
      			return err
      		}
      		batch := read[0].Messages
      		if len(batch) == 0 {
      			start = ">" // all clear: on to new entries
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
    python: |
      start = "0"  # what I was given and never finished
      while True:
          read = r.xreadgroup("workers", me, {"orders": start},
                              count=2, block=0)
          batch = read[0][1]
          if not batch:
              start = ">"  # all clear: on to new entries
          for id, fields in batch:
              work(fields["order"])  # send the email
              r.xack("orders", "workers", id)
actors:
  worker: {program: new-only, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 4, say: Four orders arrive., id: arrived}
  - {start: worker, say: The worker starts.}
  - {run: worker, until: work, say: It reads two of the orders.}
  - {kill: worker, say: It dies before it sends either email. Both stay pending under its name.}
  - ask:
      question: The worker restarts under the same name, and reads with `>`. What does it get?
      choices:
        - {text: order-1 and order-2, why: "Those were delivered already. `>` skips them, whoever asks."}
        - {text: order-3 and order-4, correct: true, why: "`>` means never delivered. Redis does not even know that there was a restart."}
        - {text: Nothing until it acknowledges, why: "A consumer may hold any number of pending entries and still read more."}
  - {start: worker, say: It comes back.}
  - {wait: 3s, say: "It gets order-3 and order-4, and then waits for more."}
  - wait: 5m
  - expect: {done: [order-3, order-4], stuck: [order-1, order-2]}
    say: Five minutes on, it is still waiting, with two unsent orders under its own name. It has never asked for them.

  - reset: Read 0, then >
    say: "Now the fix. At start-up the worker reads with the ID `0` in place of `>`."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 4}
  - {start: worker, program: backlog-first}
  - {run: worker, until: work}
  - {kill: worker, say: The same crash leaves the same two orders pending.}
  - {start: worker, program: backlog-first}
  - run: worker
    until: work
    say: "`0` asks for this consumer's own pending entries. Both come back, and each delivery count goes to 2."
  - as: shop
    do: XPENDING orders workers - + 10
    reply: [[1700000000000-0, worker, 0, 2], [1700000000000-1, worker, 0, 2]]
  - {run: worker, until: XREADGROUP, say: It emails both and acknowledges them.}
  - {run: worker, say: "It reads `0` again, and gets an empty list. The backlog is clear, so it switches to `>`."}
  - wait: 3s
  - expect: {done: 4, stuck: 0, duplicated: 0, order: [[order-1, order-2, order-3, order-4]]}
    say: Four emails, and nothing pending. This works only because the worker came back under the **same name**.
exercises:
  - id: one-too-many
    title: One too many
    from: arrived
    task: The program `backlog-first` loses nothing, wherever it dies. Use it to email all four customers, and the customer of order-2 twice.
    allow: [start, run, wait, kill]
    goal: {duplicated: [order-2], done: [order-1, order-3, order-4]}
    hints:
      - After a restart the worker repeats whatever is pending. Can an order be both emailed and pending?
      - Step the worker until it has sent the email for order-2, and look at the line that is next.
      - "Start `backlog-first`, and step it five times. Kill it, start `backlog-first` again, and press **+10 s**."
    solution:
      - {start: worker, program: backlog-first}
      - run: worker
      - run: worker
      - run: worker
      - run: worker
      - run: worker
      - kill: worker
      - {start: worker, program: backlog-first}
      - wait: 10s
    wrong:
      - {start: worker, program: backlog-first}
      - {run: worker, until: work}
      - kill: worker
      - {start: worker, program: backlog-first}
      - wait: 10s
