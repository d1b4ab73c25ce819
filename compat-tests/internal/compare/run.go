package compare

import (
	"context"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"
)

// patience is how long work that follows a response may take.
const patience = 5 * time.Second

// A Setup is what all fleets in a comparison have in common.
type Setup struct {
	Namespace string // without the last colon
	Transport Transport
	Codec     Codec
	// EmptyCreatedMessage is for Spring Session 2, which announces a session with
	// an empty map. Go's is never empty, so only the channel is compared.
	EmptyCreatedMessage bool
	// WebFlux is for the reactive layouts. WebFlux clears a cookie that names no session
	// and removes an ended hash at once; Go does neither, so neither is compared.
	WebFlux bool
}

// A Fleet is some twins on one Redis or one Cluster.
type Fleet struct {
	// Redis is on the twins' database. Run empties every master.
	Redis redis.UniversalClient
	// Node returns the URL of the twin that serves the step with that index.
	Node func(step int) string
	// Listeners are the URLs of twins that must raise an event for each session created or deleted.
	Listeners []string
	// Tidy is for a fleet that should leave no litter. Each step waits for its litter to be cleared.
	Tidy bool
}

// Facts are what can be seen after a step, by name.
type Facts map[string]string

// An Outcome is a step and what came of it.
type Outcome struct {
	Step  Step
	Facts Facts
	// Litter is what Java leaves in the minute buckets or the sorted set and Go does not:
	// members that are not due there, and buckets without a TTL. It is not among the facts.
	Litter []string
}

type run struct {
	Setup
	fleet    Fleet
	names    names
	clients  map[int]*Client
	masters  []redis.UniversalClient
	messages []*redis.PubSub // one for each master
	events   []string
}

// Run takes a fleet through the steps, starting from an empty Redis.
func Run(ctx context.Context, setup Setup, fleet Fleet, steps []Step) ([]Outcome, error) {
	masters, err := Masters(ctx, fleet.Redis)
	if err != nil {
		return nil, fmt.Errorf("compare: %w", err)
	}
	r := &run{Setup: setup, fleet: fleet, clients: map[int]*Client{}, masters: masters}
	defer r.unsubscribe()
	if err := r.emptyAndSubscribe(ctx); err != nil {
		return nil, fmt.Errorf("compare: %w", err)
	}
	limited, cancel := context.WithTimeout(ctx, Grain)
	defer cancel()
	outcomes := make([]Outcome, len(steps))
	for i, step := range steps {
		if outcomes[i], err = r.take(limited, fleet.Node(i), step); err != nil {
			return nil, fmt.Errorf("compare: step %d (%v): %w", i, step, err)
		}
	}
	for _, listener := range fleet.Listeners {
		if err := r.awaitEvents(ctx, listener); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

func (r *run) take(ctx context.Context, node string, step Step) (Outcome, error) {
	if r.clients[step.User] == nil {
		r.clients[step.User] = &Client{Transport: r.Transport, KeepsDeadCookie: r.WebFlux}
	}
	client := r.clients[step.User]
	outcome := Outcome{Step: step, Facts: Facts{}}
	r.names.beginStep()
	if step.Idle != 0 {
		if err := r.age(ctx, client.ID(), step.Idle); err != nil {
			return outcome, err
		}
	} else {
		answer, err := client.Do(ctx, node, step)
		if err != nil {
			return outcome, err
		}
		client.describe(step, answer, &r.names, outcome.Facts)
	}
	space, err := r.settle(ctx)
	if err != nil {
		return outcome, err
	}
	outcome.Litter = r.describeKeyspace(space, outcome.Facts)
	return outcome, r.describeMessages(ctx, step, outcome.Facts)
}

// settle reads Redis. Go takes a session out of its old bucket just after the response, so a tidy fleet gets time for that.
func (r *run) settle(ctx context.Context) (keyspace, error) {
	for deadline := time.Now().Add(patience); ; time.Sleep(time.Millisecond) {
		space, err := r.readKeyspace(ctx)
		if err != nil || !r.fleet.Tidy {
			return space, err
		}
		litter := r.describeKeyspace(space, Facts{})
		if len(litter) == 0 {
			return space, nil
		}
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("litter remains: %q", litter)
		}
	}
}
