// Package billing stands for a team's own consumer, whose handler writes to a
// database. Its test shows how to grade such a consumer with gradetest.
package billing

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	stream = "sales"
	group  = "billing"
)

// invoiceTable is the database.
type invoiceTable interface {
	// add writes a sale's invoice, unless the sale has one. In SQL:
	//
	//	INSERT INTO invoices (sale) VALUES ($1) ON CONFLICT (sale) DO NOTHING
	add(ctx context.Context, sale string) error
}

// consume invoices each sale, until ctx ends or Redis fails.
func consume(ctx context.Context, rdb *redis.Client, name string, invoices invoiceTable) error {
	err := rdb.XGroupCreateMkStream(ctx, stream, group, "0").Err()
	if err != nil && !redis.HasErrorPrefix(err, "BUSYGROUP") {
		return err
	}
	claim := &redis.XAutoClaimArgs{Stream: stream, Group: group, Consumer: name, MinIdle: time.Minute, Start: "0-0", Count: 1}
	read := &redis.XReadGroupArgs{Streams: []string{stream, ">"}, Group: group, Consumer: name, Count: 1, Block: 5 * time.Second}
	for {
		var entries []redis.XMessage
		if entries, claim.Start, err = rdb.XAutoClaim(ctx, claim).Result(); err != nil {
			return err
		}
		if len(entries) == 0 {
			streams, err := rdb.XReadGroup(ctx, read).Result()
			if errors.Is(err, redis.Nil) {
				continue
			} else if err != nil {
				return err
			}
			entries = streams[0].Messages
		}
		for _, entry := range entries {
			if err := invoices.add(ctx, fmt.Sprint(entry.Values["sale"])); err != nil {
				log.Printf("%s stays pending: %v", entry.ID, err)
			} else if err := rdb.XAck(ctx, stream, group, entry.ID).Err(); err != nil {
				return err
			}
		}
	}
}
