package redisrepo

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// While one sender waits for Redis, the other sends what has come in. More
	// would only make the pipelines shorter.
	senders = 2
	// patience is how long a job stays queued before it gets a sender of its own,
	// so that slow pipelines do not hold up everyone.
	patience = 5 * time.Millisecond
	// linger is how long an idle sender waits for work before it ends.
	linger = 100 * time.Millisecond

	maxBatch  = 256
	queueSize = 4096
)

// A batcher sends the commands of concurrent callers in shared pipelines, which
// saves both sides most of their system calls. A lone caller's go out at once.
//
// It also gives every wait a bound: go-redis's sockets ignore a context unless the
// client was set up otherwise, so callers never touch a socket themselves.
type batcher struct {
	client  redis.UniversalClient
	timeout time.Duration
	queue   chan *job
	running atomic.Int32
}

type job struct {
	ctx      context.Context
	route    key // on whose server the commands run; empty for several
	commands []redis.Cmder
	claimed  atomic.Bool // by a sender, or by the caller who no longer wants it sent
	done     chan struct{}
}

var timers = sync.Pool{New: func() any { return time.NewTimer(time.Hour) }}

func newBatcher(client redis.UniversalClient, timeout time.Duration) *batcher {
	return &batcher{client: client, timeout: timeout, queue: make(chan *job, queueSize)}
}

// do sends commands together and in order, and waits for their replies. Each
// command then holds its own result. If do itself fails they must not be read,
// and may or may not have run.
func (b *batcher) do(ctx context.Context, route key, commands []redis.Cmder) error {
	err := b.submit(ctx, route, commands)
	// While a slot moves to another master, a command with two keys is sent back and
	// forth until go-redis gives up. It has not run, so it can wait and go again.
	const pause = 20 * time.Millisecond
	for waited := pause; err == nil && waited < b.timeout && slices.ContainsFunc(commands, bounced); waited += pause {
		time.Sleep(pause)
		first := commands[0] // it keeps the rest away from replicas
		commands = slices.DeleteFunc(slices.Clone(commands), func(c redis.Cmder) bool { return !bounced(c) && (c != first || c.NoRetry()) })
		err = b.submit(ctx, route, commands)
	}
	return err
}

func bounced(command redis.Cmder) bool {
	err := command.Err()
	return err != nil && (redis.HasErrorPrefix(err, "TRYAGAIN") || redis.HasErrorPrefix(err, "ASK ") || redis.HasErrorPrefix(err, "MOVED "))
}

func (b *batcher) submit(ctx context.Context, route key, commands []redis.Cmder) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	j := &job{ctx: ctx, route: route, commands: commands, done: make(chan struct{})}
	// One would keep go-redis from retrying the whole pipeline, the other would delay it.
	if commands[0].NoRetry() || isLarge(commands[0]) {
		j.claimed.Store(true)
		go b.execute([]*job{j})
	} else {
		b.enqueue(j)
	}
	first := min(patience, b.timeout)
	timer := timers.Get().(*time.Timer)
	timer.Reset(first)
	defer timers.Put(timer)
	defer timer.Stop()
	for waited := false; ; waited = true {
		select {
		case <-j.done:
			return nil
		case <-ctx.Done():
			j.claimed.Store(true)
			return ctx.Err()
		case <-timer.C:
		}
		if waited {
			j.claimed.Store(true)
			return fmt.Errorf("no answer from Redis within %v: %w", b.timeout, context.DeadlineExceeded)
		}
		if !j.claimed.Load() {
			go b.send(j, nil)
		}
		timer.Reset(b.timeout - first)
	}
}

func isLarge(command redis.Cmder) bool {
	size := 0
	for _, arg := range command.Args() {
		if value, ok := arg.([]byte); ok {
			size += len(value)
		}
	}
	return size > 64<<10
}

// post sends a command whose result nobody needs.
func (b *batcher) post(args ...any) {
	ctx := context.Background()
	b.enqueue(&job{ctx: ctx, commands: []redis.Cmder{redis.NewCmd(ctx, args...)}, done: make(chan struct{})})
}

func (b *batcher) enqueue(j *job) {
	select {
	case b.queue <- j:
	default: // the queue is full; a caller's patience will run out
	}
	b.hire()
}

func (b *batcher) hire() {
	if n := b.running.Load(); n < senders && b.running.CompareAndSwap(n, n+1) {
		go b.serve()
	}
}

func (b *batcher) serve() {
	var batch []*job
	idle := time.NewTicker(linger)
	defer idle.Stop()
	for busy := true; ; {
		select {
		case j := <-b.queue:
			batch, busy = b.send(j, batch), true
		case <-idle.C:
			if !busy {
				b.running.Add(-1)
				if len(b.queue) > 0 {
					b.hire()
				}
				return
			}
			busy = false
		}
	}
}

// send runs first and whatever else is queued as one pipeline. It returns batch for reuse.
func (b *batcher) send(first *job, batch []*job) []*job {
	for j := first; j != nil; j = b.poll(len(batch)) {
		if j.claimed.CompareAndSwap(false, true) {
			batch = append(batch, j)
		}
	}
	if cluster, ok := b.client.(clusterClient); ok && len(batch) > 1 {
		b.executeByMaster(cluster, batch)
	} else if len(batch) > 0 {
		b.execute(batch)
	}
	clear(batch)
	return batch[:0]
}

type clusterClient interface {
	MasterForKey(ctx context.Context, key string) (*redis.Client, error)
	ForEachMaster(ctx context.Context, fn func(ctx context.Context, client *redis.Client) error) error
}

// executeByMaster keeps a master that is slow or down from delaying the sessions on the others.
func (b *batcher) executeByMaster(cluster clusterClient, batch []*job) {
	ctx, cancel := context.WithTimeout(context.Background(), b.timeout)
	defer cancel()
	groups := make(map[*redis.Client][]*job)
	for _, j := range batch {
		var master *redis.Client
		if j.route != "" {
			master, _ = cluster.MasterForKey(ctx, string(j.route)) // the pipeline reports a failure
		}
		groups[master] = append(groups[master], j)
	}
	var running sync.WaitGroup
	for _, group := range groups {
		running.Go(func() { b.execute(group) })
	}
	running.Wait()
}

func (b *batcher) execute(batch []*job) {
	ctx := context.Background()
	if len(batch) == 1 {
		ctx = context.WithoutCancel(batch[0].ctx) // for the client's tracing hooks
	}
	ctx, cancel := context.WithTimeout(ctx, b.timeout)
	defer cancel()
	pipeline := b.client.Pipeline()
	for _, j := range batch {
		_ = pipeline.BatchProcess(ctx, j.commands...) // only queues
	}
	commands, err := pipeline.Exec(ctx)
	if err != nil && firstError(commands) == nil {
		// A hook, such as a circuit breaker, refused the pipeline as a whole.
		for _, command := range commands {
			command.SetErr(err)
		}
	}
	for _, j := range batch {
		close(j.done)
	}
}

func (b *batcher) poll(have int) *job {
	if have < maxBatch {
		select {
		case j := <-b.queue:
			return j
		default:
		}
	}
	return nil
}

func firstError(commands []redis.Cmder) error {
	for _, command := range commands {
		if err := command.Err(); err != nil {
			return err
		}
	}
	return nil
}
