package workers

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

//acklab:listing c6bcd3ca5dd8
func (w *worker) forgetful(ctx context.Context) error {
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
			if err := w.email(m.Values["order"]); err != nil { // line 5
				return err
			}
		}
	}
}

//acklab:listing ca9fa99b049c
func (w *worker) claimsOnly(ctx context.Context) error {
	for {
		// Take over whatever has been idle for 30 s.
		batch, _, err := w.rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{ // line 3
			Stream:   "orders",
			Group:    "workers",
			Consumer: w.name,
			MinIdle:  30 * time.Second,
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
				Block:    10 * time.Second,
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
			if err := w.email(m.Values["order"]); err != nil { // line 9
				return err
			}
		}
	}
}

//acklab:listing 1695bf503adb
func (w *worker) acknowledges(ctx context.Context) error {
	for {
		// Take over whatever has been idle for 30 s.
		batch, _, err := w.rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{ // line 3
			Stream:   "orders",
			Group:    "workers",
			Consumer: w.name,
			MinIdle:  30 * time.Second,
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
				Block:    10 * time.Second,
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
			if err := w.email(m.Values["order"]); err != nil { // line 9
				return err
			}
			err = w.rdb.XAck(ctx, "orders", "workers", m.ID).Err() // line 10
			if err != nil {
				return err
			}
		}
	}
}
