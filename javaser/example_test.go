package javaser_test

import (
	"fmt"
	"log"

	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/javaser/java"
)

func ExampleMarshal() {
	data, err := javaser.Marshal("hi")
	fmt.Printf("% x %v\n", data, err)
	// Output: ac ed 00 05 74 00 02 68 69 <nil>
}

func ExampleUnmarshal() {
	var name string
	err := javaser.Unmarshal([]byte("\xAC\xED\x00\x05\x74\x00\x05alice"), &name)
	fmt.Println(name, err)
	// Output: alice <nil>
}

func ExampleEdit() {
	stored, err := javaser.Marshal(int64(41)) // a Long
	if err != nil {
		log.Fatal(err)
	}
	edited, err := javaser.Edit(stored, 42) // an int alone would be an Integer
	if err != nil {
		log.Fatal(err)
	}
	var v any
	if err := javaser.Unmarshal(edited, &v); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%T %v\n", v, v)

	_, err = javaser.Edit(stored, "42")
	fmt.Println(err)
	// Output:
	// int64 42
	// java: Go's string and Java's java.lang.Long: they are different kinds of value
}

// Put streams into a HashMap and take them out again, whatever their classes.
func ExampleMarshal_raw() {
	user, err := javaser.Marshal("alice")
	if err != nil {
		log.Fatal(err)
	}
	data, err := javaser.Marshal(map[string]java.Raw{"user": user, "cart": nil})
	if err != nil {
		log.Fatal(err)
	}

	var m map[string]java.Raw
	if err := javaser.Unmarshal(data, &m); err != nil {
		log.Fatal(err)
	}
	var name string
	err = javaser.Unmarshal(m["user"], &name)
	fmt.Println(len(m), name, err)
	// Output: 2 alice <nil>
}
