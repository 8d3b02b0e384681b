title: "On call: no emails this morning"
summary: The mailer is scaled down at night and up when there is work. This morning there are orders, and no mailer.
needs: "7.0"
queue: orders
jobs:
  email: {takes: 1s, group: workers}
programs:
  scaler:
    go: |
      package main

      import (
      	"context"
      	"strings"
      	"time"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	for {
      		groups, err := rdb.XInfoGroups(ctx, "orders").Result()
      		if err != nil {
      			return err
      		}
      		figures := map[string]int64{
      			"consumers":    groups[0].Consumers,
      			"pending":      groups[0].Pending,
      			"entries-read": groups[0].EntriesRead,
      			"lag":          groups[0].Lag,
      		}
      		names, err := rdb.HGet(ctx, "config", "scale_on").Result()
      		if err != nil {
      			return err
      		}
      		replicas := 0
      		for _, name := range strings.Fields(names) {
      			if figures[name] > 0 {
      				replicas = 1
      			}
      		}
      		err = rdb.Set(ctx, "replicas", replicas, 0).Err()
      		if err != nil {
      			return err
      		}
      		time.Sleep(20 * time.Second)
      	}
      }
    python: |
      while True:
          group = r.xinfo_groups("orders")[0]
          names = r.hget("config", "scale_on").split()
          busy = any([group.get(name) for name in names])
          r.set("replicas", 1 if busy else 0)
          sleep(20)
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
      		replicas, err := rdb.Get(ctx, "replicas").Result()
      		if err != nil && !errors.Is(err, redis.Nil) {
      			return err
      		}
      		if replicas != "1" {
      			time.Sleep(20 * time.Second) // scaled down
      			continue
      		}
      		read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      			Group:    "workers",
      			Consumer: me,
      			Streams:  []string{"orders", ">"},
      			Count:    1,
      			Block:    20 * time.Second,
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
          if r.get("replicas") != "1":
              sleep(20)  # scaled down
              continue
          read = r.xreadgroup("workers", me, {"orders": ">"},
                              count=1, block=20000)
          for id, fields in read[0][1] if read else []:
              work(fields["order"])
              r.xack("orders", "workers", id)
actors:
  scaler: {program: scaler}
  mailer: {program: mailer, job: email}
steps:
  - {as: setup, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: setup, do: HSET config scale_on pending}
  - {start: scaler, say: "It is night. There is no work, so the scaler wants no mailers."}
  - start: mailer
  - wait: 5s
  - {as: shop, do: "XADD orders * order order-{n}", times: 3, say: The morning's orders arrive.}
  - wait: 40s
  - expect: {waiting: 3, done: 0, replies: {GET replicas: 0}}
    id: paged
    say: "**Ticket:** no emails have gone out today. The scaler is running, and reports no work."
  - ask:
      question: Three orders are in the stream, and no mailer has read them. How many are pending?
      choices:
        - {text: "3", why: "Pending means delivered and not acknowledged. These were never delivered."}
        - {text: "0", correct: true, why: "Only a read makes an entry pending, and there is nobody to read."}
  - do: XINFO GROUPS orders
    reply: [[name, workers, consumers, 0, pending, 0, last-delivered-id, 0-0, entries-read, _, lag, 3]]
    say: "`pending` is 0 and `lag` is 3. With no mailer, the number that the scaler watches can never rise."
  - {do: HSET config scale_on "lag pending", say: "The fix is to watch both: work that is waiting, and work that is unfinished."}
  - wait: 40s
  - expect: {done: 3, waiting: 0}
    say: The scaler sees the lag, and the mailer comes up.
exercises:
  - id: repair
    title: No emails this morning
    from: paged
    task: There are orders, but the scaler keeps the mailer switched off. Its settings are in the hash `config`. Get the three orders emailed, and see that the next one will be too.
    allow: [do, wait]
    goal: {done: [order-1, order-2, order-3], duplicated: 0}
    then:
      - {wait: 2m, say: The shop is quiet for a while.}
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, running: [scaler, mailer]}
    hints:
      - "Compare `HGETALL config` with `XINFO GROUPS orders`. Which figure shows the three orders?"
      - An entry is pending only once a mailer has read it. Setting `replicas` by hand lasts until the scaler's next turn.
      - "Send `HSET config scale_on \"lag pending\"`, and press **+60 s**."
    solution: [{do: HSET config scale_on "lag pending"}, {wait: 60s}]
    wrong: [{do: SET replicas 1}, {wait: 60s}]
