package topology

import (
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"go.uber.org/goleak"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func TestMain(m *testing.M) {
	logging.Disable()
	_ = flag.Set("test.parallel", "8") // these tests mostly wait; the command line still overrides it
	goleak.VerifyTestMain(m)
}

// patience bounds every wait. Nothing here asserts how long something takes.
const patience = 45 * time.Second

var (
	indexedLayouts = []redisrepo.Layout{redisrepo.Indexed, redisrepo.IndexedZSet, redisrepo.ReactiveIndexed}
	layouts        = append([]redisrepo.Layout{redisrepo.Plain, redisrepo.Reactive}, indexedLayouts...)
)

func indexed(layout redisrepo.Layout) bool { return slices.Contains(indexedLayouts, layout) }

func onEachLayout(t *testing.T, test func(*testing.T, redisrepo.Layout)) { onEach(t, layouts, test) }

func onEach(t *testing.T, some []redisrepo.Layout, test func(*testing.T, redisrepo.Layout)) {
	for _, layout := range some {
		t.Run(layout.String(), func(t *testing.T) {
			t.Parallel()
			test(t, layout)
		})
	}
}

// A setup says how a node reaches Redis. Only client is required.
type setup struct {
	client     redis.UniversalClient
	admin      redis.UniversalClient // for looking at the keys, if client may not
	namespace  string                // a random one by default
	generateID func() string
	timeout    time.Duration // for each command
	deaf       bool          // events cannot work
}

// A node is one Go service.
type node struct {
	*springsession.Manager
	setup
	repo   *redisrepo.Repository
	layout redisrepo.Layout

	mu     sync.Mutex
	events map[string][]*redisrepo.Event
	log    strings.Builder
}

// newNode returns a node that, where events can work, is listening.
func newNode(t *testing.T, layout redisrepo.Layout, s setup) *node {
	t.Helper()
	if s.admin == nil {
		s.admin = s.client
	}
	if s.namespace == "" {
		s.namespace = rand.Text()
	}
	if s.timeout == 0 {
		s.timeout = patience / 3
	}
	s.deaf = s.deaf || !indexed(layout)
	n := &node{setup: s, layout: layout, events: make(map[string][]*redisrepo.Event)}
	logger := slog.New(slog.NewTextHandler(n, nil))
	opts := &redisrepo.Options{Namespace: s.namespace, CommandTimeout: s.timeout, Logger: logger}
	if indexed(layout) {
		opts.OnEvent = n.record
	}
	n.repo = must(redisrepo.New(s.client, layout, opts))(t)
	t.Cleanup(func() {
		if n.repo.Close(); t.Failed() && n.logged() != "" {
			t.Logf("the node logged:\n%.2000s", n.logged())
		}
	})
	n.Manager = must(springsession.NewManager(n.repo, &springsession.Options{GenerateID: s.generateID, Logger: logger}))(t)
	n.awaitListening(t)
	return n
}

func (n *node) Write(line []byte) (int, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.log.Write(line)
}

func (n *node) logged() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.log.String()
}

func (n *node) record(_ context.Context, e *redisrepo.Event) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.events[e.ID] = append(n.events[e.ID], e)
}

func (n *node) heard(id string) []*redisrepo.Event {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.events[id])
}

// checkHeard compares a session's events in any order, since on a Cluster they come from different nodes.
func (n *node) checkHeard(id string, want ...redisrepo.EventKind) error {
	var got []redisrepo.EventKind
	for _, e := range n.heard(id) {
		got = append(got, e.Kind)
	}
	if slices.Sort(got); !n.deaf && !slices.Equal(got, want) {
		return fmt.Errorf("heard %v of session %s, want %v", got, id, want)
	}
	return nil
}

// awaitListening begins and ends sessions until the node hears all of that.
func (n *node) awaitListening(t *testing.T) {
	t.Helper()
	if n.deaf {
		return
	}
	probes := 1
	if _, ok := n.client.(*redis.ClusterClient); ok {
		probes = 30 // enough to reach every master
	}
	var ids []string
	var sent time.Time
	eventually(t, func() error {
		if time.Since(sent) > time.Second {
			ids = nil
			for range probes {
				s, err := n.begin(t.Context(), "")
				if err == nil {
					err = s.Invalidate(t.Context())
				}
				if err != nil {
					return err
				}
				ids = append(ids, s.ID())
			}
			sent = time.Now()
		}
		for _, id := range ids {
			if err := n.checkHeard(id, redisrepo.Created, redisrepo.Deleted); err != nil {
				return err
			}
		}
		return nil
	})
}

func (n *node) nameAttribute() string {
	if n.layout == redisrepo.ReactiveIndexed {
		return login.ShortNameAttribute
	}
	return login.NameAttribute
}

// begin stores a session with a cart, for a user unless that is empty.
func (n *node) begin(ctx context.Context, user string) (*springsession.Session, error) {
	s, err := n.Create(ctx)
	if err == nil {
		err = s.Set("cart", "three apples")
	}
	if err == nil && user != "" {
		err = s.Set(n.nameAttribute(), user)
	}
	if err != nil {
		return nil, err
	}
	return s, s.Save(ctx)
}

// populate stores sessions of the user ada, and returns their IDs.
func (n *node) populate(t *testing.T, count int) []string {
	t.Helper()
	ids := make([]string, count)
	for i := range ids {
		ids[i] = must(n.begin(t.Context(), "ada"))(t).ID()
	}
	return ids
}

func must[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return v
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, holds func() error) {
	t.Helper()
	harness.EventuallyWithin(t, patience, holds)
}

func closing[C redis.UniversalClient](t *testing.T, client C) C {
	t.Cleanup(func() { _ = client.Close() })
	return client
}
