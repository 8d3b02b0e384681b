package workers

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

//acklab:listing 7acb11cf9b3b
func (w *worker) retriesForEver(ctx context.Context) error {
	for {
		// Retry whatever has been idle for 10 s.
		batch, _, err := w.rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{ // line 3
			Stream:   "orders",
			Group:    "workers",
			Consumer: w.name,
			MinIdle:  10 * time.Second,
			Start:    "0-0",
		}).Result()
		if err != nil {
			return err
		}
		if len(batch) == 0 {
			read, err := w.rdb.XReadGroup(ctx, &redis.XReadGroupArgs{ // line 5
				Group:    "workers",
				Consumer: w.name,
				Streams:  []string{"orders", ">"},
				Count:    1,
				Block:    3 * time.Second,
			}).Result()
			if errors.Is(err, redis.Nil) {
				continue // nothing came in time
			}
			if err != nil {
				return err
			}
			batch = read[0].Messages
		}
		for _, m := range batch {
			if w.email(m.Values["order"]) != nil { // line 9
				continue // it stays pending
			}
			err = w.rdb.XAck(ctx, "orders", "workers", m.ID).Err() // line 10
			if err != nil {
				return err
			}
		}
	}
}

//acklab:listing 86d677226222
func (w *worker) givesUp(ctx context.Context) error {
	for {
		// Retry whatever has been idle for 10 s.
		batch, _, err := w.rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{ // line 3
			Stream:   "orders",
			Group:    "workers",
			Consumer: w.name,
			MinIdle:  10 * time.Second,
			Start:    "0-0",
		}).Result()
		if err != nil {
			return err
		}
		if len(batch) == 0 {
			read, err := w.rdb.XReadGroup(ctx, &redis.XReadGroupArgs{ // line 5
				Group:    "workers",
				Consumer: w.name,
				Streams:  []string{"orders", ">"},
				Count:    1,
				Block:    3 * time.Second,
			}).Result()
			if errors.Is(err, redis.Nil) {
				continue // nothing came in time
			}
			if err != nil {
				return err
			}
			batch = read[0].Messages
		}
		for _, m := range batch {
			if w.email(m.Values["order"]) == nil { // line 9
				err = w.rdb.XAck(ctx, "orders", "workers", m.ID).Err() // line 10
				if err != nil {
					return err
				}
				continue
			}
			rows, err := w.rdb.XPendingExt(ctx, &redis.XPendingExtArgs{ // line 12
				Stream: "orders",
				Group:  "workers",
				Start:  m.ID,
				End:    m.ID,
				Count:  1,
			}).Result()
			if err != nil {
				return err
			}
			if len(rows) == 0 || rows[0].RetryCount < 4 {
				continue
			}
			m.Values["original_id"] = m.ID
			both := w.rdb.TxPipeline() // MULTI ... EXEC
			both.XAdd(ctx, &redis.XAddArgs{
				Stream: "orders:dlq",
				Values: m.Values,
			})
			both.XAck(ctx, "orders", "workers", m.ID)
			if _, err := both.Exec(ctx); err != nil { // line 18
				return err
			}
		}
	}
}
