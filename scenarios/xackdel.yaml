title: Acknowledge and delete with XACKDEL
summary: The mailer deletes each order as it acknowledges it. Billing reads the same stream. Does it still get its turn?
needs: "8.2"
queue: orders
jobs:
  email: {takes: 1s, group: mailers}
  invoice: {takes: 1s, group: billing}
programs:
  deletes:
    go: |
      package main

      import (
      	"context"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	group := vars["group"].(string)
      	for {
      		read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      			Group:    group,
      			Consumer: me,
      			Streams:  []string{"orders", ">"},
      			Count:    1,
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
      			// KEEPREF is what Redis does with no option.
      			err = rdb.XAckDel(
      				ctx, "orders", group, "KEEPREF", m.ID).Err()
      			if err != nil {
      				return err
      			}
      		}
      	}
      }
    python: |
      while True:
          read = r.xreadgroup(group, me, {"orders": ">"},
                              count=1, block=0)
          for id, fields in read[0][1]:
              work(fields["order"])
              r.execute_command("XACKDEL", "orders", group,
                                "IDS", 1, id)
  deletes-if-acked:
    go: |
      package main

      import (
      	"context"

      	"github.com/redis/go-redis/v9"
      )

      func run(ctx context.Context, rdb *redis.Client, me string) error {
      	group := vars["group"].(string)
      	for {
      		read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{
      			Group:    group,
      			Consumer: me,
      			Streams:  []string{"orders", ">"},
      			Count:    1,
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
      			err = rdb.XAckDel(
      				ctx, "orders", group, "ACKED", m.ID).Err()
      			if err != nil {
      				return err
      			}
      		}
      	}
      }
    python: |
      while True:
          read = r.xreadgroup(group, me, {"orders": ">"},
                              count=1, block=0)
          for id, fields in read[0][1]:
              work(fields["order"])
              r.execute_command("XACKDEL", "orders", group,
                                "ACKED", "IDS", 1, id)
actors:
  mailer: {program: deletes, job: email, vars: {group: mailers}}
  invoicer: {program: deletes, job: invoice, vars: {group: billing}}
steps:
  - {as: shop, do: XGROUP CREATE orders mailers 0 MKSTREAM, reply: OK}
  - {as: shop, do: XGROUP CREATE orders billing 0, reply: OK, say: "Each order is owed an email and an invoice, so there are two groups."}
  - {as: shop, do: "XADD orders * order order-{n}", times: 2}
  - {start: mailer, say: "The mailer is first. It will end each order with `XACKDEL`, where it used to send `XACK`."}
  - {run: mailer, until: XACKDEL}
  - ask:
      question: The mailer is about to send `XACKDEL` for order-1, which billing has not read. What happens to the entry?
      choices:
        - {text: It stays until billing has acknowledged it, why: "Redis can wait for the other groups, but only if you ask it to."}
        - {text: It is deleted, correct: true, why: "By default, `XACKDEL` is `XACK` and `XDEL` in one step."}
        - {text: Redis refuses with an error, why: "Deleting an entry that a group has not read is never an error."}
  - {wait: 3s, say: Both orders are emailed and deleted. The stream is empty.}
  - {start: invoicer, say: The invoicer starts.}
  - {wait: 3s, say: It finds nothing to read.}
  - expect: {job: email, done: 2}
  - expect: {job: invoice, lost: [order-1, order-2]}
    say: Two emails and no invoices. All the groups of a stream share one copy of each entry.

  - reset: With ACKED
    say: "Now the fix. Both services add `ACKED`: delete the entry only if every group has acknowledged it."
  - {as: shop, do: XGROUP CREATE orders mailers 0 MKSTREAM, reply: OK}
  - {as: shop, do: XGROUP CREATE orders billing 0, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 2}
  - {start: mailer, program: deletes-if-acked}
  - {run: mailer, until: XACKDEL, id: emailed}
  - {wait: 3s, say: "The mailer's `XACKDEL` returns **2**: acknowledged, but not deleted."}
  - {as: shop, do: XLEN orders, reply: 2}
  - {start: invoicer, program: deletes-if-acked, say: The invoicer starts.}
  - {wait: 3s, say: "Its `XACKDEL` returns **1**: acknowledged and deleted. It was the last to need each entry."}
  - {as: shop, do: XLEN orders, reply: 0}
  - expect: {done: 4, lost: 0, stuck: 0}
    say: Two emails, two invoices and an empty stream, with no trimming at all.
exercises:
  - id: finish-by-hand
    title: Finish it by hand
    from: emailed
    task: >-
      The mailer has emailed order-1 and not yet acknowledged it. With the console alone, take order-1 off the pending list of `mailers`,
      and delete order-2, which was cancelled. Billing must still find order-1.
    allow: [do]
    goal:
      replies:
        XPENDING orders mailers: [0, null, null, null]
        XRANGE orders - +: [[1700000000000-0, [order, order-1]]]
    then:
      - {start: invoicer, program: deletes-if-acked, say: Billing starts to read.}
      - wait: 10s
      - expect: {job: invoice, done: [order-1]}
      - expect: {duplicated: 0, running: [mailer]}
    hints:
      - One entry must outlive its acknowledgement. The other was never delivered, so there is nothing to acknowledge.
      - "Send `XACKDEL orders mailers ACKED IDS 1 1700000000000-0`, then `XDEL orders 1700000000000-1`."
    solution: [{do: XACKDEL orders mailers ACKED IDS 1 1700000000000-0}, {do: XDEL orders 1700000000000-1}]
    wrong: [{do: XACKDEL orders mailers IDS 2 1700000000000-0 1700000000000-1}]
