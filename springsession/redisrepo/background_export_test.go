package redisrepo

import (
	"context"
	"time"
)

// Listening reports whether Redis has answered every subscription.
func (r *Repository) Listening() bool { return r.background.unheard.Load() == 0 }

// AwaitBackground returns once the background work has ended by itself.
func (r *Repository) AwaitBackground() { r.background.running.Wait() }

// CleanUp is one run of the clean-up job.
func (r *Repository) CleanUp(ctx context.Context, done, now time.Time) error {
	return r.cleanUp(ctx, done, now)
}
