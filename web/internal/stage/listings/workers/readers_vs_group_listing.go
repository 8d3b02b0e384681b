package workers

import (
	"context"

	"github.com/redis/go-redis/v9"
)

//acklab:listing 8eb438095edf
func (w *worker) ownCursor(ctx context.Context) error {
	cursor := "0"
	for {
		read, err := w.rdb.XRead(ctx, &redis.XReadArgs{ // line 3
			Streams: []string{"orders", cursor},
			Count:   1,
			Block:   0, // wait for ever
		}).Result()
		if err != nil {
			return err
		}
		for _, m := range read[0].Messages {
			if err := w.email(m.Values["order"]); err != nil { // line 5
				return err
			}
			cursor = m.ID
		}
	}
}
