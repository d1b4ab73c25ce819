package redisrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// Options configure a [Repository]. The zero value matches a default Spring Boot application.
type Options struct {
	// Namespace starts every key. The default is "spring:session". As in Spring, it
	// is trimmed and a colon is added. Spring Session 1.3's namespace "app" is
	// "spring:session:app" here.
	Namespace string

	// Timeout is how long a new session may stay idle, in whole seconds; negative
	// means for ever. The default is 30 minutes. Sessions with another timeout keep
	// it, but take a second round trip to renew.
	Timeout time.Duration

	// Serializer defaults to [springsession.JDK].
	Serializer springsession.Serializer

	// Names are the rules for Spring Security principals and authorities of the
	// application's own classes. Package security uses them too.
	Names []springsession.NameRule

	// Indexes are the custom indexes of [ReactiveIndexed]. One that only Java knows is
	// kept, but does not follow a change that Go makes to its attribute.
	Indexes []Index

	// SortedSetNamespace and SortedSetSerializer are the settings that the
	// SortedSetRedisSessionExpirationStore of [IndexedZSet] has of its own. They
	// default to Namespace and, as in Spring's guide, to [springsession.JDK].
	SortedSetNamespace  string
	SortedSetSerializer springsession.Serializer

	// OnEvent is told of each session that any node creates, or that ends, in an
	// indexed layout. Up to 16 calls run at a time, those for one session in order. A
	// panic is logged. Redis does not keep events for a node that is disconnected.
	OnEvent func(context.Context, *Event)

	// NoKeyspaceConfig keeps the repository from switching on the server's keyspace
	// events, like Spring's configure-action=none.
	NoKeyspaceConfig bool

	// NoBackground, for short-lived programs, keeps an indexed layout from listening
	// for events and running the clean-up job. Some node of the fleet must do both.
	// With OnEvent the repository only listens: it sends no CONFIG, and tidies nothing.
	NoBackground bool

	// ClusterProxy says that the client is an ordinary one, but leads to a proxy that
	// refuses scripts whose keys lie in different Cluster slots.
	ClusterProxy bool

	// CommandTimeout bounds each wait for Redis, the client's retries included,
	// whatever the client's own timeouts are. The default is 2 seconds.
	CommandTimeout time.Duration

	// Logger receives the failures that no caller sees. The default is [slog.Default].
	Logger *slog.Logger

	// Now is the clock for access times and expiry. The default is [time.Now].
	Now func() time.Time
}

// complete checks a copy of the options and fills in the defaults.
func complete(opts *Options, layout Layout) (Options, error) {
	o := *cmp.Or(opts, &Options{})
	o.Timeout = cmp.Or(o.Timeout, 30*time.Minute)
	o.CommandTimeout = cmp.Or(o.CommandTimeout, 2*time.Second)
	switch {
	case !layout.known():
		return o, errors.New("name the Java side's layout, such as Indexed (Spring Boot 2) or Plain (from Spring Boot 3)")
	case o.Timeout%time.Second != 0 || o.Timeout.Abs() > math.MaxInt32*time.Second:
		return o, fmt.Errorf("timeout %v is not a whole number of seconds that fits 32 bits", o.Timeout)
	case o.CommandTimeout < 0:
		return o, fmt.Errorf("command timeout %v is negative", o.CommandTimeout)
	case o.OnEvent != nil && !layouts[layout].events:
		return o, errors.New("OnEvent needs an indexed layout")
	case len(o.Indexes) > 0 && layout != ReactiveIndexed:
		return o, errors.New("only the layout ReactiveIndexed has custom indexes")
	case slices.ContainsFunc(o.Indexes, func(index Index) bool { return index.name == "" }):
		return o, errors.New("make each index with IndexOf, and give it a name")
	case (o.SortedSetNamespace != "" || o.SortedSetSerializer != nil) && layout != IndexedZSet:
		return o, errors.New("only the layout IndexedZSet has settings for its sorted set")
	}
	if o.Serializer == nil {
		o.Serializer = springsession.JDK{}
	}
	if layout != IndexedZSet {
		o.SortedSetSerializer = o.Serializer
	} else if o.SortedSetSerializer == nil {
		o.SortedSetSerializer = springsession.JDK{}
	}
	if o.Now == nil {
		o.Now = time.Now
	}
	o.Logger = cmp.Or(o.Logger, slog.Default())
	o.Names, o.Indexes = slices.Clone(o.Names), slices.Clone(o.Indexes)
	return o, nil
}
