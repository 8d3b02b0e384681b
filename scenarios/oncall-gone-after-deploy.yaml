title: "On call: emails vanish at each deploy"
summary: After every deploy a few customers get no email. Nothing is pending, nothing is waiting, and there are no errors.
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
      			if err := work(order, ""); err != nil {
      				return err
      			}
      			err = rdb.SAdd(ctx, "emailed", order).Err()
      			if err != nil {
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
      		Block:    30 * time.Second,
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
                  {"orders": ">"}, count=3, block=30000)
              batch = read[0][1] if read else []
          for id, fields in batch:
              work(fields["order"])
              r.sadd("emailed", fields["order"])
              r.xack("orders", "workers", id)
actors:
  pod-1: {program: mailer, job: email}
  pod-2: {program: mailer, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 5, say: Five orders arrive. A deploy is about to replace pod-1 with pod-2.}
  - start: pod-1
  - {run: pod-1, until: XACK}
  - run: pod-1
  - kill: pod-1
  - {as: deploy, do: XGROUP DELCONSUMER orders workers pod-1, reply: 2}
  - start: pod-2
  - wait: 70s
  - expect: {done: [order-1, order-4, order-5], lost: [order-2, order-3]}
    id: paged
    say: "**Ticket:** two customers have had no email. Every dashboard is green."
  - {do: XPENDING orders workers, reply: [0, null, null, null], say: "Nothing is pending, so there is nothing for pod-2 to claim."}
  - {do: SMEMBERS emailed, reply: [order-1, order-4, order-5], say: "Yet order-2 and order-3 were delivered, and never sent. Something took them off the pending list."}
  - ask:
      question: The deploy sent `XGROUP DELCONSUMER` for pod-1, and the reply was 2. Two what?
      choices:
        - {text: Entries handed back to the group, why: "Nothing is handed back. The group's marker is already past them."}
        - {text: Pending entries forgotten, correct: true, why: "A consumer's pending entries go with it, as if they had been acknowledged."}
        - {text: Connections closed, why: "A consumer is only a name. It has no connections."}

  - reset: Tidy up later
    say: "The fix: the same deploy, but it leaves the old name alone."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 5}
  - start: pod-1
  - {run: pod-1, until: XACK}
  - run: pod-1
  - kill: pod-1
  - start: pod-2
  - {wait: 70s, say: pod-2 claims the two orders once they have been idle for a minute.}
  - {as: deploy, do: XPENDING orders workers - + 10 pod-1, reply: [], say: "Only when a stopped consumer holds nothing is it safe to delete."}
  - {as: deploy, do: XGROUP DELCONSUMER orders workers pod-1, reply: 0}
  - expect: {done: 5, lost: 0, duplicated: 0}
exercises:
  - id: repair
    title: Emails vanish at each deploy
    from: paged
    task: There was a deploy a minute ago, and some customers have had no email. The mailer lists what it has sent in the set `emailed`. Get every order emailed once.
    allow: [do, wait]
    goal: {done: [order-1, order-2, order-3, order-4, order-5], duplicated: 0}
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0, stuck: 0}
    hints:
      - "Compare `XRANGE orders - +`, `SMEMBERS emailed` and `XPENDING orders workers`. What did the deploy send?"
      - The group has forgotten two entries, but the stream still has them. Rewinding the group would repeat the ones after them.
      - "Send `XADD orders * order order-2`, the same for order-3, and press **+10 s**."
    solution: [{do: XADD orders * order order-2}, {do: XADD orders * order order-3}, {wait: 10s}]
    wrong: [{do: XGROUP SETID orders workers 1700000000000-0}, {wait: 60s}]
