package workers

import (
	"context"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"
)

//acklab:listing b5990e0a1af2
func (w *worker) trimsToFit(ctx context.Context) error {
	for n := 1; n <= 8; n++ {
		err := w.rdb.XAdd(ctx, &redis.XAddArgs{ // line 2
			Stream: "orders",
			MaxLen: 5,
			Values: []string{"order", fmt.Sprint("order-", n)},
		}).Err()
		if err != nil {
			return err
		}
	}
	return nil
}

//acklab:listing 439f1d94d601
func (w *worker) waitsForRoom(ctx context.Context) error {
	for n := 1; n <= 8; {
		length, err := w.rdb.XLen(ctx, "orders").Result() // line 2
		if err != nil {
			return err
		}
		if length >= 5 {
			w.sleep(10 * time.Second) // line 3
			continue
		}
		err = w.rdb.XAdd(ctx, &redis.XAddArgs{ // line 4
			Stream: "orders",
			Values: []string{"order", fmt.Sprint("order-", n)},
		}).Err()
		if err != nil {
			return err
		}
		n++
	}
	return nil
}

//acklab:listing 4155b83fc46e
func (w *worker) mailer(ctx context.Context) error {
	for {
		read, err := w.rdb.XReadGroup(ctx, &redis.XReadGroupArgs{ // line 2
			Group:    "workers",
			Consumer: w.name,
			Streams:  []string{"orders", ">"},
			Count:    1,
			Block:    0, // wait for ever
		}).Result()
		if err != nil {
			return err
		}
		for _, m := range read[0].Messages {
			if w.email(m.Values["order"], m.ID) != nil { // line 5
				continue // it stays pending
			}
			err = w.rdb.XAck(ctx, "orders", "workers", m.ID).Err() // line 6
			if err != nil {
				return err
			}
		}
	}
}

//acklab:listing 1f1de96f393f
func (w *worker) reclaimer(ctx context.Context) error {
	for at := "0-0"; ; {
		one, next, err := w.rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{ // line 3
			Stream:   "orders",
			Group:    "workers",
			Consumer: w.name,
			MinIdle:  6 * time.Second,
			Start:    at,
			Count:    1,
		}).Result()
		if err != nil {
			return err
		}
		for _, m := range one {
			rows, err := w.rdb.XPendingExt(ctx, &redis.XPendingExtArgs{ // line 5
				Stream: "orders",
				Group:  "workers",
				Start:  m.ID,
				End:    m.ID,
				Count:  1,
			}).Result()
			if err != nil {
				return err
			}
			if len(rows) > 0 && rows[0].RetryCount > 3 {
				both := w.rdb.TxPipeline() // MULTI ... EXEC
				both.XAdd(ctx, &redis.XAddArgs{
					Stream: "orders:dlq",
					Values: m.Values,
				})
				both.XAck(ctx, "orders", "workers", m.ID)
				_, err = both.Exec(ctx) // line 10
			} else if w.email(m.Values["order"], m.ID) == nil { // line 11
				err = w.rdb.XAck(ctx, "orders", "workers", m.ID).Err() // line 12
			}
			if err != nil {
				return err
			}
		}
		if at = next; at == "0-0" && len(one) == 0 {
			w.sleep(10 * time.Second) // line 14
		}
	}
}

//acklab:listing a9be8fac6616
func (w *worker) janitor(ctx context.Context) error {
	for {
		w.sleep(15 * time.Second)                                // line 2
		groups, err := w.rdb.XInfoGroups(ctx, "orders").Result() // line 3
		if err != nil {
			return err
		}
		pending, err := w.rdb.XPending(ctx, "orders", "workers").Result() // line 4
		if err != nil {
			return err
		}
		keep := groups[0].LastDeliveredID
		if pending.Count > 0 {
			keep = pending.Lower
		}
		err = w.rdb.XTrimMinID(ctx, "orders", keep).Err() // line 6
		if err != nil {
			return err
		}
	}
}
