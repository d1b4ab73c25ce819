package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/springsessiongo/spring-session-go/springsession"
)

func (a *app) revokeCommand() *cobra.Command {
	var user string
	command := &cobra.Command{
		Use:   "revoke ID|COOKIE | --user NAME",
		Short: "End a session, or all of a user's (writes)",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if (user == "") == (len(args) == 0) {
				return usageErrorf("give either a session's ID or --user")
			}
			ctx := command.Context()
			s, err := a.openToWrite(ctx)
			if err != nil {
				return err
			}
			var ended int
			if user != "" {
				ended, err = a.revokeUser(ctx, s, user)
			} else if rec, findErr := s.find(ctx, args[0]); findErr != nil {
				return findErr
			} else if err = s.Delete(ctx, rec); err == nil {
				ended = 1
			}
			if a.json {
				a.printJSON(map[string]int{"ended": ended})
			} else {
				a.linef("Sessions ended: %d", ended)
			}
			if ended == 0 {
				return cmp.Or(err, error(exitError{exitNotFound, errors.New("that user has no live session")}))
			}
			return err
		},
	}
	command.Flags().StringVar(&user, "user", "", "end the sessions of the user with this `NAME`")
	return command
}

func (a *app) revokeUser(ctx context.Context, s *store, user string) (int, error) {
	if s.indexed() {
		manager, err := springsession.NewManager(s, nil)
		if err != nil {
			return 0, err
		}
		return manager.EndUserSessions(ctx, user)
	}
	found, unnamed, err := a.sessionsOf(ctx, s, user)
	if err != nil {
		return 0, err
	}
	for i, rec := range found {
		if err := s.Delete(ctx, rec); err != nil {
			return i, err
		}
	}
	return len(found), unnamedError(unnamed)
}
