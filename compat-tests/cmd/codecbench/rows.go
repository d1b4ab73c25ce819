package main

import (
	"fmt"
	"strings"

	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// A row is one value that both sides read and write.
type row struct {
	name string
	// description is the value in the notation of fixture.codec.Description.
	description string
	// prepare returns Go's work on the stream that Java wrote.
	prepare func(data []byte) (tasks, error)
	// tenTimes names the row with a tenth of this one's input. Such a row only shows growth.
	tenTimes string
}

var rows = []row{
	{name: "Long", description: `1700000000000L`, prepare: as[int64]},
	{name: "Short String", description: `"alice@example.com"`, prepare: as[string]},
	{name: "SecurityContext", description: `(login "alice")`, prepare: as[securityContext]},
	{name: "SecurityContext, as a tree", description: `(login "alice")`, prepare: asTree},
	{name: "SecurityContext, name and roles", description: `(login "alice")`, prepare: asUser},
	{name: "Map of 1,000 strings", description: stringMap(1000), prepare: as[map[string]string]},
	{name: "List of 1,000 beans", description: beanList(1000), prepare: as[[]item]},
	{name: "Map of 10,000 strings", description: stringMap(10000), prepare: as[map[string]string], tenTimes: "Map of 1,000 strings"},
	{name: "List of 10,000 beans", description: beanList(10000), prepare: as[[]item], tenTimes: "List of 1,000 beans"},
}

type tasks struct {
	read  func() error
	write func() ([]byte, error) // nil if the row only reads
}

// as reads into a T, which starts empty each time, and writes that T afresh.
func as[T any](data []byte) (tasks, error) {
	var value, target, zero T
	err := javaser.Unmarshal(data, &value)
	source := any(value)
	return tasks{
		read: func() error {
			target = zero
			return javaser.Unmarshal(data, &target)
		},
		write: func() ([]byte, error) { return javaser.Marshal(source) },
	}, err
}

func asTree(data []byte) (tasks, error) {
	tree, err := stream.Parse(data)
	return tasks{
		read: func() error {
			_, err := stream.Parse(data)
			return err
		},
		write: func() ([]byte, error) { return stream.Encode(tree) },
	}, err
}

func stringMap(n int) string {
	return repeat("HashMap", n, `"key-%[1]d" "value-%[1]d"`)
}

func beanList(n int) string {
	return repeat("ArrayList", n, `(Item sku "sku-%[1]d" quantity %[1]d cents %[1]d99L)`)
}

func repeat(kind string, n int, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return "(" + kind + " " + strings.Join(parts, " ") + ")"
}

type item struct {
	_        java.Class `java:"fixture.codec.Shop$Item,uid=1"`
	Sku      string
	Quantity int
	Cents    int64
}

// These have every field of Spring Security 6.5's classes.
type (
	securityContext struct {
		_              java.Class `java:"org.springframework.security.core.context.SecurityContextImpl,uid=620"`
		Authentication passwordToken
	}
	abstractToken struct {
		_             java.Class `java:"org.springframework.security.authentication.AbstractAuthenticationToken,uid=-3194696462184782834"`
		Authenticated bool
		Authorities   []*authority `java:",class=java.util.Collections$UnmodifiableList"`
		Details       webDetails
	}
	passwordToken struct {
		_ java.Class `java:"org.springframework.security.authentication.UsernamePasswordAuthenticationToken,uid=620"`
		abstractToken
		Credentials *string
		Principal   user
	}
	authority struct {
		_    java.Class `java:"org.springframework.security.core.authority.SimpleGrantedAuthority,uid=620"`
		Role string
	}
	webDetails struct {
		_             java.Class `java:"org.springframework.security.web.authentication.WebAuthenticationDetails,uid=620"`
		RemoteAddress string
		SessionID     string `java:"sessionId"`
	}
	user struct {
		_                                                                   java.Class `java:"org.springframework.security.core.userdetails.User,uid=620"`
		AccountNonExpired, AccountNonLocked, CredentialsNonExpired, Enabled bool
		Authorities                                                         []*authority `java:",class=java.util.Collections$UnmodifiableSet"`
		Password                                                            *string
		Username                                                            string
	}
)
