package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func (a *app) watchCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "watch",
		Short: "Print sessions as they are created, deleted and expire",
		Long:  "Print sessions as they are created, deleted and expire, until interrupted. Only the indexed layouts announce that.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := context.WithCancel(command.Context())
			defer stop()
			s, err := a.open(ctx)
			if err != nil {
				return err
			}
			if !s.indexed() {
				return fmt.Errorf("the layout %v has no events", s.layout)
			}
			if p := a.checkKeyspaceEvents(ctx); p != nil {
				a.notef("%s %s", p.Problem, p.Remedy)
			}
			var printing sync.Mutex
			s.options.OnEvent = func(_ context.Context, e *redisrepo.Event) {
				printing.Lock()
				defer printing.Unlock()
				if a.printEvent(e); a.writeErr != nil {
					stop()
				}
			}
			a.notef("Watching %s.", s.found.name)
			listener, err := redisrepo.New(a.client, s.layout, &s.options)
			if err != nil {
				return err
			}
			<-ctx.Done()
			listener.Close()
			return nil
		},
	}
}

func (a *app) printEvent(e *redisrepo.Event) {
	now := time.Now()
	if !a.json {
		a.linef("%s  %-7s  %s  %s", now.Format(time.TimeOnly), e.Kind, e.ID, e.User)
		return
	}
	a.printJSON(struct {
		Time  time.Time           `json:"time"`
		Event redisrepo.EventKind `json:"event"`
		ID    string              `json:"id"`
		User  string              `json:"user,omitempty"`
	}{now.UTC(), e.Kind, e.ID, e.User})
}
