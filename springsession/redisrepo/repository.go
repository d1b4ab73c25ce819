package redisrepo

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/internal/sessionid"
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

	// CommandTimeout bounds each wait for Redis, the client's retries included,
	// whatever the client's own timeouts are. The default is 2 seconds.
	CommandTimeout time.Duration

	// Now is the clock for access times and expiry. The default is [time.Now].
	Now func() time.Time
}

// A Repository is a [springsession.Repository] in Redis. It is safe for
// concurrent use and needs no closing: its goroutines end when it is idle.
type Repository struct {
	layout     traits
	keys       keyspace
	serializer springsession.Serializer
	names      []springsession.NameRule
	now        func() time.Time
	batcher    *batcher
	scripts    scriptCache
	readTime   string   // Lua that decodes an access time
	assumed    snapshot // what a session is taken to be before it has been read
	endedMark  []byte   // the encoded timeout 0
}

// New returns a repository that keeps sessions in the database that client is
// set to. It sends nothing to Redis, and never closes client. opts may be nil.
func New(client redis.UniversalClient, layout Layout, opts *Options) (*Repository, error) {
	if !layout.known() {
		return nil, errors.New("redisrepo: name the Java side's layout, such as Indexed (Spring Boot 2) or Plain (from Spring Boot 3)")
	}
	single, ok := client.(interface{ Options() *redis.Options })
	if !ok {
		return nil, fmt.Errorf("redisrepo: client is a %T; use a *redis.Client", client)
	}
	o := *cmp.Or(opts, &Options{})
	o.Timeout = cmp.Or(o.Timeout, 30*time.Minute)
	if o.Timeout%time.Second != 0 || o.Timeout.Abs() > math.MaxInt32*time.Second {
		return nil, fmt.Errorf("redisrepo: timeout %v is not a whole number of seconds that fits 32 bits", o.Timeout)
	}
	if o.CommandTimeout < 0 {
		return nil, fmt.Errorf("redisrepo: command timeout %v is negative", o.CommandTimeout)
	}
	if o.Serializer == nil {
		o.Serializer = springsession.JDK{}
	}
	if o.Now == nil {
		o.Now = time.Now
	}
	r := &Repository{
		layout:     layouts[layout],
		keys:       keyspace{cmp.Or(strings.TrimSpace(o.Namespace), "spring:session") + ":", single.Options().DB},
		serializer: o.Serializer,
		names:      slices.Clone(o.Names),
		now:        o.Now,
		batcher:    newBatcher(client, cmp.Or(o.CommandTimeout, 2*time.Second)),
		readTime:   timeReader(o.Serializer),
	}
	probe := r.newStep("")
	r.assumed.Timeout = o.Timeout
	r.assumed.rawTimeout = probe.encode(seconds(o.Timeout))
	r.endedMark = probe.encode(seconds(0))
	if probe.err != nil {
		return nil, probe.err
	}
	return r, nil
}

// Serializer implements [springsession.Repository].
func (r *Repository) Serializer() springsession.Serializer { return r.serializer }

// New implements [springsession.Repository].
func (r *Repository) New() springsession.Record {
	now := r.clock()
	return springsession.Record{Created: now, LastAccessed: now, Timeout: r.assumed.Timeout}
}

// NextID implements [springsession.Repository]. It fails for a login whose name is
// unknown, which the new ID would take out of the user index.
func (r *Repository) NextID(stored springsession.Record, generate func() string) (string, error) {
	if r.indexed() {
		if err := r.principalOf(stored.Attributes).unknown; err != nil {
			return "", err
		}
	}
	if generate == nil {
		generate = sessionid.New
	}
	return generate(), nil
}

// clock returns the time as precisely as it is stored.
func (r *Repository) clock() time.Time { return time.UnixMilli(r.now().UnixMilli()) }
