// Command asynq is a worker, or with -produce its producer.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"strings"

	"github.com/hibiken/asynq"

	"libraries/email"
)

func main() {
	produce := flag.Bool("produce", false, "add the orders in MESSAGES, and exit")
	flag.Parse()
	redis, err := asynq.ParseRedisURI(os.Getenv("REDIS_URL"))
	check(err)
	if *produce {
		client := asynq.NewClient(redis)
		for order := range strings.FieldsSeq(os.Getenv("MESSAGES")) {
			_, err := client.Enqueue(asynq.NewTask("email", []byte(order)))
			check(err)
		}
		return
	}
	handle := func(ctx context.Context, task *asynq.Task) error { return email.Send(ctx, string(task.Payload())) }
	check(asynq.NewServer(redis, asynq.Config{}).Run(asynq.HandlerFunc(handle)))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
