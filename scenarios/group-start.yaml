title: Where a group starts
summary: On its first day, a worker finds no group. Someone creates one in a hurry.
queue: orders
jobs:
  email: {takes: 1s}
programs:
  expects-a-group:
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
      		read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      			Group:    "workers",
      			Consumer: me,
      			Streams:  []string{"orders", ">"},
      			Count:    1,
      			Block:    5 * time.Second,
      		}).Result()
      		if errors.Is(err, redis.Nil) {
      			continue // nothing came in time
      		}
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
                              count=1, block=5000)
          for id, fields in read[0][1] if read else []:
              work(fields["order"])  # send the email
              r.xack("orders", "workers", id)
  creates-it:
    go: |
      package main

      import (
      	"context"
      	"errors"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	if err := createGroup(ctx, rdb); err != nil {
      		return err
      	}
      	for {
      		read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      			Group:    "workers",
      			Consumer: me,
      			Streams:  []string{"orders", ">"},
      			Count:    1,
      			Block:    5 * time.Second,
      		}).Result()
      		if errors.Is(err, redis.Nil) {
      			continue // nothing came in time
      		}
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

      // createGroup is safe to call at every start.
      func createGroup(ctx context.Context, rdb *redis.Client) error {
      	err := rdb.XGroupCreateMkStream(
      		ctx, "orders", "workers", "0").Err()
      	if redis.HasErrorPrefix(err, "BUSYGROUP") {
      		return nil // it exists already
      	}
      	return err
      }
    python: |
      _, error = attempt(r.xgroup_create, "orders",
                         "workers", "0", mkstream=True)
      if error and "BUSYGROUP" not in error:
          fail(error)
      while True:
          read = r.xreadgroup("workers", me, {"orders": ">"},
                              count=1, block=5000)
          for id, fields in read[0][1] if read else []:
              work(fields["order"])  # send the email
              r.xack("orders", "workers", id)
actors:
  worker-1: {program: expects-a-group, job: email}
  worker-2: {program: expects-a-group, job: email}
steps:
  - {start: worker-1, say: worker-1 starts.}
  - {run: worker-1, say: "It reads through a group that nobody has created, gets **NOGROUP**, and crashes."}
  - as: admin
    do: XGROUP CREATE orders workers $
    error: ERR The XGROUP subcommand requires the key to exist
    say: The admin tries to create the group. That fails too, because there is no stream yet.
  - {as: shop, do: "XADD orders * order order-{n}", times: 2, say: "The shop opens. Its first orders create the stream."}
  - {as: admin, do: XGROUP CREATE orders workers $, reply: OK, say: "The admin sends the same command again, and now it works."}
  - ask:
      question: worker-1 is about to start again. How many of the two orders will it email?
      choices:
        - {text: Both, why: "The group delivers only what comes after its last-delivered ID."}
        - {text: Only order-2, why: "`$` is order-2's ID, and the group starts after that ID, not at it."}
        - {text: Neither, correct: true, why: "`$` put the group at order-2, as if both had been delivered."}
  - {start: worker-1, say: worker-1 starts again.}
  - {wait: 6s, id: skipped, say: "It gets no error, and no orders. The group's marker is already past them."}
  - {as: shop, do: XADD orders * order order-3, say: order-3 arrives.}
  - {wait: 2s, say: "It goes through, so the admin goes home."}
  - expect: {done: [order-3], lost: [order-1, order-2]}
    say: The shop's first two customers get no email. A group created at `$` **skips what is already there**.

  - reset: Every worker creates the group
    say: "Now the fix. Each worker begins by creating the group at `0`."
  - {start: worker-1, program: creates-it}
  - {run: worker-1, say: "`MKSTREAM` makes an empty stream if there is none, so it does not matter who starts first."}
  - expect: {replies: {EXISTS orders: 1, XLEN orders: 0}}
  - {as: shop, do: "XADD orders * order order-{n}", times: 2}
  - wait: 3s
  - {start: worker-2, program: creates-it}
  - {run: worker-2, say: "worker-2 gets **BUSYGROUP**: the group exists. Its marker does not move, and worker-2 carries on."}
  - wait: 1s
  - {as: shop, do: "XADD orders * order order-3"}
  - {as: shop, do: "XADD orders * order order-4"}
  - wait: 2s
  - expect: {done: 4, lost: 0, duplicated: 0, performed: {worker-1: 3, worker-2: 1}}
    say: "Create at `0`, with `MKSTREAM`, and ignore BUSYGROUP. That is safe at every start."
exercises:
  - id: first-customers
    title: The first two customers
    from: skipped
    task: The group has skipped order-1 and order-2. Get both emailed, without adding them to the stream again.
    allow: [do, start, run, wait]
    goal:
      done: [order-1, order-2]
      lost: 0
      replies:
        XRANGE orders - +: [[1700000000000-0, _], [1700000000000-1, _]]
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, stuck: 0}
    hints:
      - The entries are still there. Only the group's last-delivered ID is wrong.
      - Creating the group again gets BUSYGROUP. Another `XGROUP` command moves a group that exists.
      - "Send `XGROUP SETID orders workers 0`, and press **+10 s**."
    solution: [{do: XGROUP SETID orders workers 0}, {wait: 10s}]
    wrong: [{start: worker-2, program: creates-it}, {wait: 10s}]
