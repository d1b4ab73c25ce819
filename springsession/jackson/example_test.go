package jackson_test

import (
	"fmt"
	"log"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/jackson"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// The Java side has a GenericJackson2JsonRedisSerializer as its bean springSessionDefaultRedisSerializer.
func Example() {
	rdb := redis.NewClient(&redis.Options{Addr: "localhost:6379"})
	repo, err := redisrepo.New(rdb, redisrepo.Indexed, &redisrepo.Options{Serializer: jackson.Generic2(nil)})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := springsession.NewManager(repo, nil); err != nil {
		log.Fatal(err)
	}
}

// In a session, Get and Set do the same.
func ExampleSerializer_Edit() {
	s := jackson.Generic2(nil)
	stored := []byte(`{"@class":"com.shop.Cart","id":5,"tags":["java.util.TreeSet",["gift"]],"at":["java.util.Date",1000]}`)

	var cart struct{ Tags []string }
	if err := s.Unmarshal(stored, &cart); err != nil {
		log.Fatal(err)
	}
	cart.Tags = append(cart.Tags, "urgent")
	edited, err := s.Edit(stored, cart)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", edited)
	// Output: {"@class":"com.shop.Cart","id":5,"tags":["java.util.TreeSet",["gift","urgent"]],"at":["java.util.Date",1000]}
}

// With Spring Security's modules, Java reads an application's class only if it was told to.
func ExampleOptions() {
	type Cart struct {
		_     java.Class `java:"com.shop.Cart"`
		Owner string
		Items []int64
	}
	s := jackson.Security2(&jackson.Options{Allow: []string{"com.shop.Cart"}})
	data, err := s.Marshal(Cart{Owner: "ann", Items: []int64{7}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", data)
	// Output: {"@class":"com.shop.Cart","owner":"ann","items":["java.util.ArrayList",[7]]}
}
