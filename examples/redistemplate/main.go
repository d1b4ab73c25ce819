// Redistemplate exchanges an order with a Java RedisTemplate that has its default
// serializers, using only javaser and go-redis: as a cache entry, through a list used
// as a queue, as a stream entry and as a published message.
//
//	go run ./examples/redistemplate -redis localhost:6379 receive
//	go run ./examples/redistemplate -redis localhost:6379 send
//
// Start the receiver first, since Redis keeps no published message. The Java side is
// fixture.template.Exchange in java-fixture. A password for Redis comes from $REDIS_PASSWORD.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/javaser/java"
)

// Order is the Java class of that name. Only writing needs the first field.
type Order struct {
	_      java.Class   `java:"fixture.template.Order,uid=1"`
	ID     int64        `java:"id"`
	Items  []string     `java:"items"`
	Total  java.Decimal `java:"total"`
	Placed time.Time    `java:"placed"`
}

// By default a RedisTemplate serializes its keys too, and the field names of hashes and
// streams, so "orders:latest" in Java is not that text in Redis. If the application
// sets a StringRedisSerializer for them, use the plain names instead.
var (
	cacheKey    = serialized("orders:latest")
	queueKey    = serialized("orders:queue")
	streamKey   = serialized("orders:log")
	streamField = serialized("order")
)

// A channel's name is plain text whatever the serializers are.
const channel = "orders"

func serialized(name string) string {
	data, err := javaser.Marshal(name)
	if err != nil {
		panic(err) // only for invalid UTF-8
	}
	return string(data)
}

func main() {
	addr := flag.String("redis", "localhost:6379", "address of the Java app's Redis")
	flag.Parse()
	run := map[string]func(context.Context, *redis.Client) error{"send": send, "receive": receive}[flag.Arg(0)]
	if run == nil || flag.NArg() != 1 {
		log.Fatal("usage: redistemplate [-redis host:port] send|receive")
	}
	rdb := redis.NewClient(&redis.Options{Addr: *addr, Password: os.Getenv("REDIS_PASSWORD")})
	if err := run(context.Background(), rdb); err != nil {
		log.Fatal(err)
	}
}

func send(ctx context.Context, rdb *redis.Client) error {
	order := Order{ID: 7, Items: []string{"tea", "scones"}, Placed: time.Date(2026, 3, 1, 9, 30, 0, 0, time.UTC)}
	if err := order.Total.UnmarshalText([]byte("12.50")); err != nil {
		return err
	}
	data, err := javaser.Marshal(order)
	if err != nil {
		return err
	}
	_, err = rdb.Pipelined(ctx, func(p redis.Pipeliner) error {
		p.Set(ctx, cacheKey, data, time.Hour)
		p.RPush(ctx, queueKey, data)
		p.XAdd(ctx, &redis.XAddArgs{Stream: streamKey, Values: []any{streamField, data}})
		p.Publish(ctx, channel, data)
		return nil
	})
	return err
}

// receive waits for the message, which the sender publishes last, and then fetches the rest.
func receive(ctx context.Context, rdb *redis.Client) error {
	subscription := rdb.Subscribe(ctx, channel)
	defer subscription.Close()
	message, err := subscription.ReceiveMessage(ctx)
	if err != nil {
		return err
	}
	cached, err := rdb.Get(ctx, cacheKey).Result()
	if err != nil {
		return fmt.Errorf("cache: %w", err)
	}
	queued, err := rdb.LPop(ctx, queueKey).Result()
	if err != nil {
		return fmt.Errorf("queue: %w", err)
	}
	entries, err := rdb.XRevRangeN(ctx, streamKey, "+", "-", 1).Result()
	if err != nil {
		return fmt.Errorf("stream: %w", err)
	}

	received := [][2]string{{"message", message.Payload}, {"cache", cached}, {"queue", queued}}
	for _, entry := range entries {
		logged, _ := entry.Values[streamField].(string)
		received = append(received, [2]string{"stream", logged})
	}
	for _, r := range received {
		var order Order
		if err := javaser.Unmarshal([]byte(r[1]), &order); err != nil {
			return fmt.Errorf("%s: %w", r[0], err)
		}
		fmt.Printf("%s: %d %q %v %s\n", r[0], order.ID, order.Items, order.Total, order.Placed.Format(time.RFC3339))
	}
	return nil
}
