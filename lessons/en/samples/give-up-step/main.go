// Command give-up-step moves an order that keeps failing to the dead-letter queue.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/redis/go-redis/v9"
)

const (
	stream = "orders"
	group  = "workers"
)

// excerpt
// giveUp moves an entry to the DLQ if it has had its three tries.
func giveUp(ctx context.Context, rdb *redis.Client, entry redis.XMessage) (bool, error) {
	rows, err := rdb.XPendingExt(ctx, &redis.XPendingExtArgs{
		Stream: stream, Group: group, Start: entry.ID, End: entry.ID, Count: 1,
	}).Result()
	if err != nil || len(rows) == 0 || rows[0].RetryCount <= 3 {
		return false, err
	}
	entry.Values["original_id"] = entry.ID
	both := rdb.TxPipeline() // MULTI ... EXEC
	both.XAdd(ctx, &redis.XAddArgs{Stream: "orders:dlq", Values: entry.Values})
	both.XAck(ctx, stream, group, entry.ID)
	_, err = both.Exec(ctx)
	return err == nil, err
}

// end excerpt

func main() {
	ctx := context.Background()
	options, err := redis.ParseURL(os.Getenv("REDIS_URL"))
	must(err)
	rdb := redis.NewClient(options)
	defer rdb.Close()
	must(rdb.XGroupCreateMkStream(ctx, stream, group, "0").Err())
	must(rdb.XAdd(ctx, &redis.XAddArgs{Stream: stream, ID: "4-0", Values: []string{"order", "order-4"}}).Err())
	streams, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{Group: group, Consumer: "worker-1", Streams: []string{stream, ">"}, Block: -1}).Result()
	must(err)

	for try := 1; ; try++ {
		gone, err := giveUp(ctx, rdb, streams[0].Messages[0])
		must(err)
		if gone {
			break
		}
		fmt.Println("try", try, "fails")
		must(rdb.XClaim(ctx, &redis.XClaimArgs{Stream: stream, Group: group, Consumer: "worker-1", Messages: []string{"4-0"}}).Err())
	}
	dead, err := rdb.XRange(ctx, "orders:dlq", "-", "+").Result()
	must(err)
	fmt.Println("in the DLQ:", dead[0].Values["order"], "from", dead[0].Values["original_id"])
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
