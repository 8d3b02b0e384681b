// Command watermill is a worker, or with -produce its producer.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"strings"

	"github.com/ThreeDotsLabs/watermill"
	"github.com/ThreeDotsLabs/watermill-redisstream/pkg/redisstream"
	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/ThreeDotsLabs/watermill/message/router/middleware"
	"github.com/redis/go-redis/v9"

	"libraries/email"
)

func main() {
	produce := flag.Bool("produce", false, "add the orders in MESSAGES, and exit")
	poison := flag.Bool("poison", false, "send an order that fails to orders:dlq")
	flag.Parse()
	options, err := redis.ParseURL(os.Getenv("REDIS_URL"))
	check(err)
	client, logger := redis.NewClient(options), watermill.NewStdLogger(false, false)
	publisher, err := redisstream.NewPublisher(redisstream.PublisherConfig{Client: client}, logger)
	check(err)
	if *produce {
		for order := range strings.FieldsSeq(os.Getenv("MESSAGES")) {
			check(publisher.Publish("orders", message.NewMessage(watermill.NewUUID(), []byte(order))))
		}
		return
	}
	subscriber, err := redisstream.NewSubscriber(redisstream.SubscriberConfig{Client: client, ConsumerGroup: "mailers"}, logger)
	check(err)
	router := message.NewDefaultRouter(logger)
	if *poison {
		setAside, err := middleware.PoisonQueue(publisher, "orders:dlq")
		check(err)
		router.AddMiddleware(setAside)
	}
	router.AddNoPublisherHandler("email", "orders", subscriber, func(m *message.Message) error { return email.Send(m.Context(), string(m.Payload)) })
	check(router.Run(context.Background()))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
