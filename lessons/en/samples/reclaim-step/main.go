// Command reclaim-step finishes the orders of a worker that died.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	stream = "orders"
	group  = "workers"
)

// excerpt
// reclaim handles every entry that has been idle for a minute.
func reclaim(ctx context.Context, rdb *redis.Client, me string) error {
	cursor := "0-0"
	for {
		entries, next, err := rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{
			Stream: stream, Group: group, Consumer: me,
			MinIdle: time.Minute, Start: cursor, Count: 1,
		}).Result()
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if err := handle(ctx, rdb, entry); err != nil {
				return err
			}
		}
		if cursor = next; cursor == "0-0" {
			return nil
		}
	}
}

// end excerpt

func handle(ctx context.Context, rdb *redis.Client, entry redis.XMessage) error {
	fmt.Println(entry.Values["order"], "is done")
	return rdb.XAck(ctx, stream, group, entry.ID).Err()
}

func main() {
	ctx := context.Background()
	options, err := redis.ParseURL(os.Getenv("REDIS_URL"))
	must(err)
	rdb := redis.NewClient(options)
	defer rdb.Close()

	// worker-0 died with two orders, 90 seconds ago.
	must(rdb.XGroupCreateMkStream(ctx, stream, group, "0").Err())
	must(rdb.XAdd(ctx, &redis.XAddArgs{Stream: stream, ID: "1-0", Values: []string{"order", "order-1"}}).Err())
	must(rdb.XAdd(ctx, &redis.XAddArgs{Stream: stream, ID: "2-0", Values: []string{"order", "order-2"}}).Err())
	must(rdb.XReadGroup(ctx, &redis.XReadGroupArgs{Group: group, Consumer: "worker-0", Streams: []string{stream, ">"}, Block: -1}).Err())
	must(rdb.Do(ctx, "XCLAIM", stream, group, "worker-0", 0, "1-0", "2-0", "IDLE", 90_000, "JUSTID").Err())

	must(reclaim(ctx, rdb, "worker-1"))
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
