title: A list as a queue
summary: Orders wait in a list, and a worker pops them one by one. Then it dies with one in its hands.
queue: orders
jobs:
  email: {takes: 1s}
programs:
  pops:
    go: |
      package main

      import (
      	"context"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for {
      		popped, err := rdb.BRPop(ctx, 0, "orders").Result()
      		if err != nil {
      			return err
      		}
      		order := popped[1] // after the name of the list
      		if err := work(order, ""); err != nil {
      			return err
      		}
      	}
      }
    python: |
      while True:
          _, order = r.brpop("orders")
          work(order)  # send the email
  moves:
    go: |
      package main

      import (
      	"context"
      	"errors"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	mine := "processing:" + me
      	for {
      		// Did a crash leave an order behind?
      		order, err := rdb.LIndex(ctx, mine, 0).Result()
      		if errors.Is(err, redis.Nil) {
      			order, err = rdb.BLMove(
      				ctx, "orders", mine, "RIGHT", "LEFT", 0).Result()
      		}
      		if err != nil {
      			return err
      		}
      		if err := work(order, ""); err != nil {
      			return err
      		}
      		err = rdb.LRem(ctx, mine, 1, order).Err()
      		if err != nil {
      			return err
      		}
      	}
      }
    python: |
      mine = "processing:" + me
      while True:
          # Did a crash leave an order behind?
          order = r.lindex(mine, 0)
          if not order:
              order = r.blmove("orders", mine, 0,
                               "RIGHT", "LEFT")
          work(order)  # send the email
          r.lrem(mine, 1, order)
actors:
  worker-1: {program: pops, job: email}
  worker-2: {program: pops, job: email}
explore:
  setup:
    - &orders {as: shop, do: "LPUSH orders order-{n}", times: 3, reply: "{n}"}
  actors: [worker-1]
steps:
  - say: No worker is running, and three orders are about to arrive.
  - *orders
  - {wait: 10s, say: They wait in the list. Pub/Sub would have lost all three.}
  - expect: {waiting: 3, lost: 0}
  - {start: worker-1, say: worker-1 starts.}
  - {run: worker-1, until: work}
  - {run: worker-1, until: work, say: worker-1 pops order-1 and sends its email. Then it pops order-2.}
  - ask:
      question: worker-1 is about to be killed, before it emails order-2. Where will order-2 be then?
      choices:
        - {text: Back in the list, why: "Redis finished with it at the pop. It does not watch what the worker does next."}
        - {text: Nowhere, correct: true, why: "The pop removed it from Redis. The only copy is in the worker's memory."}
        - {text: With the next worker to start, why: "A worker can pop only what is in the list."}
  - {kill: worker-1, say: "It dies, and the only copy of order-2 dies with it."}
  - {as: shop, do: LRANGE orders 0 -1, reply: [order-3]}
  - {start: worker-1, say: worker-1 restarts.}
  - {wait: 2s, say: "It empties the list, and nothing looks wrong."}
  - expect: {done: [order-1, order-3], lost: [order-2]}
    say: order-2 is **lost**, and Redis has no trace of it. A pop hands over a message and forgets it.

  - reset: With a processing list
    say: "Now the fix. The worker **moves** each order to a list of its own, and removes it after the email."
  - *orders
  - {start: worker-1, program: moves}
  - {run: worker-1, until: work, say: "`BLMOVE` takes order-1 and puts it in `processing:worker-1`, in one step.", id: holding}
  - {run: worker-1, until: work, say: "The email goes out, and `LREM` removes order-1. Next is order-2."}
  - {kill: worker-1, say: The same crash. This time Redis still has order-2., id: crash}
  - {as: shop, do: "LRANGE processing:worker-1 0 -1", reply: [order-2]}
  - expect: {done: [order-1], stuck: [order-2], waiting: [order-3], lost: 0}
    say: "It is **stuck**: safe, but nobody is working on it."
  - {start: worker-1, program: moves, say: worker-1 restarts. It will look in its own list first.}
  - wait: 3s
  - expect: {done: 3, stuck: 0, lost: 0, duplicated: 0}
    say: Three orders, three emails. Keep a message in Redis **until its work is done**.
exercises:
  - id: never-coming-back
    title: It is not coming back
    from: crash
    task: >-
      worker-1's machine is gone for good, so only worker-2 may send emails now. Get all three orders emailed, once
      each, and leave nothing in worker-1's list.
    allow: [do, start, run, wait]
    goal: {done: [order-1, order-2, order-3], performed: {worker-2: 2}}
    then:
      - {as: shop, do: LPUSH orders new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, stuck: 0}
    hints:
      - worker-2 looks in `orders` and in its own list. Where is order-2?
      - "`LMOVE` works between any two lists, in either direction."
      - "Send `LMOVE processing:worker-1 orders RIGHT RIGHT`, start worker-2, and press **+10 s**."
    solution: [{do: "LMOVE processing:worker-1 orders RIGHT RIGHT"}, {start: worker-2}, {wait: 10s}]
    wrong: [{start: worker-2, program: moves}, {wait: 60s}]
  - id: two-emails
    title: Two emails
    from: holding
    task: worker-1 has just taken order-1. With its buttons and the clock alone, make that customer get two emails.
    allow: [start, run, wait, kill]
    goal: {duplicated: {at_least: [order-1]}, lost: 0}
    hints:
      - A restarted worker emails whatever it finds in its list. Could that order have been emailed already?
      - "Sending the email and `LREM` are two separate steps."
      - "Step worker-1 once, so that it sends the email. Kill it, start it with `moves`, and press **+10 s**."
    solution: [{run: worker-1}, {kill: worker-1}, {start: worker-1, program: moves}, {wait: 10s}]
    wrong: [{kill: worker-1}, {start: worker-1, program: moves}, {wait: 10s}]
