package redisrepo

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

// background is what every node of an indexed layout does beside its requests, in
// Java too: it listens for sessions that end, and runs the clean-up job.
type background struct {
	*Repository
	ctx       context.Context
	stop      context.CancelFunc
	running   sync.WaitGroup
	configure bool
	readOnly  bool // it only listens
	inbox     inbox
	handlers  *handlerPool // nil if nobody wants events
	watchers  watchers
	reported  sync.Map
	removals  sync.Map // by ID, the hashDeleted of a recent notice
	// unheard counts the subscriptions that are still being made.
	unheard atomic.Int32
}

func (r *Repository) startBackground(o *Options) *background {
	b := &background{Repository: r, configure: !o.NoKeyspaceConfig && !o.NoBackground, readOnly: o.NoBackground}
	b.ctx, b.stop = context.WithCancel(context.Background())
	b.inbox.ready = make(chan struct{}, 1)
	if o.OnEvent != nil {
		b.handlers = newHandlerPool(b, o.OnEvent)
	}
	started := b.expectSubscription() // until listen knows how many there are
	b.running.Go(func() { b.listen(started) })
	b.running.Go(b.resolveNotices)
	if !b.readOnly {
		b.running.Go(b.cleanUpEveryMinute)
	}
	return b
}

// Close stops listening and cleaning up, and waits for running event handlers, whose
// context it cancels, so a handler must not call it. Closing the client does the same
// without waiting. The repository still serves requests afterwards.
func (r *Repository) Close() {
	if b := r.background; b != nil {
		b.stop()
		b.running.Wait()
	}
}

// report logs a failure of some task, unless it is the same as that task's last. A
// nil err says that the task works again.
func (b *background) report(task string, err error) {
	_, refused := errors.AsType[redis.Error](err)
	switch {
	case err == nil:
		b.reported.Delete(task)
	case errors.Is(err, redis.ErrClosed):
		// A Cluster client also says so of a node that it has dropped.
		if errors.Is(b.client.Ping(b.ctx).Err(), redis.ErrClosed) {
			b.stop()
		}
	case b.ctx.Err() == nil:
		if was, ok := b.reported.Swap(task, refused); !ok || was != refused {
			b.logger.Warn(task, "error", err)
		}
	}
}

// sleep reports whether ctx is still live after d.
func sleep(ctx context.Context, d time.Duration) bool {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// masters returns a client for each server that holds keys, by address.
func (r *Repository) masters(ctx context.Context) (map[string]redis.UniversalClient, error) {
	cluster, ok := r.client.(clusterClient)
	if !ok {
		return map[string]redis.UniversalClient{"": r.client}, nil
	}
	var mu sync.Mutex
	masters := make(map[string]redis.UniversalClient)
	if err := cluster.ForEachMaster(ctx, func(_ context.Context, master *redis.Client) error {
		mu.Lock()
		defer mu.Unlock()
		masters[master.Options().Addr] = master
		return nil
	}); err != nil {
		return nil, unavailable(err)
	}
	return masters, nil
}
