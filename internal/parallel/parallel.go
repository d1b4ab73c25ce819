// Package parallel runs tasks on the store at once, so that their commands share pipelines.
package parallel

import (
	"cmp"
	"sync"
)

// Each runs task for 0 to n-1 at once, waits for all of them, and returns the first error.
func Each(n int, task func(i int) error) error {
	errs := make([]error, n)
	var running sync.WaitGroup
	for i := range n {
		running.Go(func() { errs[i] = task(i) })
	}
	running.Wait()
	return cmp.Or(errs...)
}
