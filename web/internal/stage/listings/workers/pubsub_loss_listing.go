package workers

import (
	"context"

	"github.com/redis/go-redis/v9"
)

//acklab:listing 1a52667204da
func (w *worker) subscriber(ctx context.Context) error {
	sub := w.rdb.Subscribe(ctx, "orders") // line 2
	defer sub.Close()

	for {
		m, err := sub.ReceiveMessage(ctx) // line 4
		if err != nil {
			return err
		}
		if err := w.email(m.Payload); err != nil { // line 5
			return err
		}
	}
}

//acklab:listing 493cd7cc6ee6
func (w *worker) groupReader(ctx context.Context) error {
	for {
		read, err := w.rdb.XReadGroup(ctx, &redis.XReadGroupArgs{ // line 2
			Group:    "mailers",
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
			err = w.rdb.XAck(ctx, "orders", "mailers", m.ID).Err() // line 6
			if err != nil {
				return err
			}
		}
	}
}
