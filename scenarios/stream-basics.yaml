title: A stream is a log
summary: A customer asks about her order. A list has forgotten it, and a stream has not.
queue: orders
jobs:
  email: {takes: 1s}
programs:
  list-reader:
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
  stream-reader:
    go: |
      package main

      import (
      	"context"
      	"errors"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	last := "0"
      	for {
      		// Get what comes after last.
      		read, err := rdb.XRead(ctx, &redis.XReadArgs{
      			Streams: []string{"orders", last},
      			Block:   5 * time.Second,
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
      			last = m.ID
      		}
      	}
      }
    python: |
      last = "0"
      while True:
          # Get what comes after last. Wait up to 5 s.
          read = r.xread({"orders": last}, block=5000)
          for id, fields in read[0][1] if read else []:
              work(fields["order"])  # send the email
              last = id
actors:
  mailer: {program: list-reader, job: email}
steps:
  - {start: mailer, say: "The mailer starts. Three orders are about to go into a list, for it to email."}
  - {as: shop, do: "LPUSH orders order-{n}", times: 3}
  - wait: 4s
  - as: support
    do: LRANGE orders 0 -1
    reply: []
    say: A customer asks when order-2 came in. Support looks, and the list is **empty**.
  - expect: {done: 3, replies: {EXISTS orders: 0}}
    say: Nothing failed. A list just cannot tell you what has passed through it.

  - reset: The same orders on a stream
    say: Now the shop uses `XADD`, which appends an **entry** to a stream.
  - as: shop
    do: XADD orders * order order-1
    reply: 1700000000000-0
    say: "The reply is the entry's **ID**: the time in milliseconds, a dash, and a sequence number."
  - as: shop
    do: XADD orders * order order-2
    reply: 1700000000000-1
    say: order-2 comes in the same millisecond, so the sequence number goes up.
  - {wait: 2s, say: "Two seconds pass. The next ID will have a new time, so its sequence number will be 0 again."}
  - {as: shop, do: XADD orders * order order-3, reply: 1700000002000-0}
  - {wait: 58s, say: No mailer is running. The entries wait.}
  - expect: {waiting: 3, lost: 0}
    id: three
  - {start: mailer, program: stream-reader, say: The mailer starts.}
  - {wait: 4s, say: "It reads all three, and sends the emails."}
  - ask:
      question: All three are emailed. `XLEN orders` counts the stream's entries. What will it return?
      choices:
        - {text: "0", why: "That is what a list would do. A stream has no pop."}
        - {text: "1", why: "The newest entry is not special. Reading treats them all alike."}
        - {text: "3", correct: true, why: "A read copies entries to the reader, and leaves them where they are."}
  - {as: support, do: XLEN orders, reply: 3, say: Still three. **Reading removes nothing.**}
  - as: support
    do: XRANGE orders - +
    reply: [[1700000000000-0, [order, order-1]], [1700000000000-1, [order, order-2]], [1700000002000-0, [order, order-3]]]
    say: "`XRANGE` shows support every order. Each ID says when it came in."
  - as: support
    do: XREAD BLOCK 5000 STREAMS orders 1700000002000-0
    reply: null
    say: Anyone can also wait for what comes after an ID. If five seconds pass with no entry, the reply is **nil**.
  - wait: 5s
  - expect: {done: 3, duplicated: 0, replies: {XLEN orders: 3}}
    say: The mailer and support read the same entries, and neither disturbed the other. A stream is a **log**.
exercises:
  - id: paper-orders
    title: Two orders on paper
    from: three
    task: >-
      Copy two telephone orders into a new stream, `phone`, in the field `order`. Their IDs must be their
      ticket numbers: `20-0` for `order-4`, and `7-0` for `order-5`.
    allow: [do]
    goal: {replies: {XRANGE phone - +: [[7-0, [order, order-5]], [20-0, [order, order-4]]]}}
    hints:
      - Write the ID where the `*` usually goes.
      - A stream grows only at its end. If you have shut one order out, press **Start again**.
      - "Send `XADD phone 7-0 order order-5` first, and then `XADD phone 20-0 order order-4`."
    solution: [{do: XADD phone 7-0 order order-5}, {do: XADD phone 20-0 order order-4}]
    wrong: [{do: XADD phone 20-0 order order-4}, {do: XADD phone * order order-5}]
