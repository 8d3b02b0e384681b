# A scenario is a story that acklab plays and checks. Only title and steps are required.
#
#   acklab run FILE       prints its transcript
#   acklab check FILE     checks each reply, expect and exercise
#   acklab explore FILE   tries a fault at every point of the program under "explore"
title: Acknowledging too early
summary: A worker acknowledges an order, and dies before it sends the email.

# What is added here is a message. acklab works out the fate of each: done, waiting,
# stuck, duplicated, lost or dead.
queue: orders

# A job is a side effect in the outside world. It is owed each message exactly once.
jobs:
  email: {takes: 1s}

# A program is Go, or a subset of Python. rdb is go-redis, me is the actor's name,
# and work(name, key) performs its job.
programs:
  hasty: |
    package main

    import (
    	"context"

    	"github.com/redis/go-redis/v9"
    )

    func run(ctx context.Context, rdb *redis.Client, me string) error {
    	for {
    		read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
    			Group: "workers", Consumer: me, Count: 1,
    			Streams: []string{"orders", ">"},
    		}).Result()
    		if err != nil {
    			return err
    		}
    		for _, m := range read[0].Messages {
    			rdb.XAck(ctx, "orders", "workers", m.ID)
    			work(m.Values["order"].(string), "")
    		}
    	}
    }
  careful: |
    package main

    import (
    	"context"
    	"errors"
    	"time"

    	"github.com/redis/go-redis/v9"
    )

    func run(ctx context.Context, rdb *redis.Client, me string) error {
    	for {
    		batch, _, err := rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{
    			Stream: "orders", Group: "workers", Consumer: me,
    			MinIdle: time.Minute, Start: "0-0", Count: 1,
    		}).Result()
    		if err != nil {
    			return err
    		}
    		if len(batch) == 0 {
    			read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
    				Group: "workers", Consumer: me, Count: 1,
    				Streams: []string{"orders", ">"}, Block: 5 * time.Second,
    			}).Result()
    			if errors.Is(err, redis.Nil) {
    				continue // nothing came in time
    			} else if err != nil {
    				return err
    			}
    			batch = read[0].Messages
    		}
    		for _, m := range batch {
    			// The key makes a repeat harmless.
    			if work(m.Values["order"].(string), m.ID) == nil {
    				rdb.XAck(ctx, "orders", "workers", m.ID)
    			}
    		}
    	}
    }

actors:
  hasty-1: {program: hasty, job: email}
  careful-1: {program: careful, job: email}
  careful-2: {program: careful, job: email}

steps:
  # The failure. "do" sends a command, "reply" checks the answer, and "say" is a caption.
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 2, say: Two orders arrive.}
  - start: hasty-1
  - {run: hasty-1, until: work, say: The worker reads order-1 and acknowledges it.}
  - {kill: hasty-1, say: It dies before it sends the email., id: crash}

  # A prediction holds the playback until the student answers.
  - ask:
      question: The worker restarts. What happens to order-1?
      choices:
        - {text: It is delivered again, why: "Only a pending entry can be, and XACK ended that."}
        - {text: Nothing, correct: true, why: As far as Redis knows it is finished.}
  - start: hasty-1
  - wait: 10s
  - {expect: {lost: [order-1], done: [order-2]}, say: order-1 is **lost**.}

  # The fix. "reset" empties Redis and starts a new part.
  - {reset: Acknowledging last, say: "The same crash, with workers that acknowledge after the email."}
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 2}
  - start: careful-1
  - {run: careful-1, until: work}
  - kill: careful-1
  - {as: shop, do: XPENDING orders workers, reply: [1, ...], say: This time order-1 is still pending.}
  - start: careful-2
  - {wait: 70s, say: After a minute another worker claims it.}
  - expect: {done: 2, lost: 0}

# The student takes over after the step whose id is in "from". "acklab check" proves that
# the solution passes, and that the wrong answer does not.
exercises:
  - id: rewind
    title: Bring it back
    from: crash
    task: order-1 is still in the stream. Get both orders emailed, once each.
    allow: [do, start, wait]
    goal: {done: [order-1, order-2]}
    # Once the goal holds, these are played on a copy of the student's run, to see that the repair lasts.
    then:
      - {as: shop, do: XADD orders * order new-order, say: A new order arrives.}
      - wait: 2m
      - expect: {done: {at_least: [new-order]}, duplicated: 0}
    hints:
      - A group remembers the last ID that it delivered.
      - "`XGROUP SETID` changes that ID."
    solution: [{do: XGROUP SETID orders workers 0}, {start: careful-1}, {wait: 10s}]
    wrong: [{start: careful-1}, {wait: 70s}]

# Where "acklab explore" begins. Put hasty-1 here to see it fail.
explore:
  setup:
    - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM}
    - {as: shop, do: "XADD orders * order order-{n}", times: 2}
  actors: [careful-1]
