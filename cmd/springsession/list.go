package main

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// A summary is what list prints of a session.
type summary struct {
	ID   string `json:"id"`
	User string `json:"user,omitempty"`
	// UserUnknown marks a login whose name only Java can tell.
	UserUnknown    bool      `json:"userUnknown,omitempty"`
	Created        time.Time `json:"created"`
	LastAccessed   time.Time `json:"lastAccessed"`
	TimeoutSeconds int       `json:"timeoutSeconds"`
	AttributeCount int       `json:"attributeCount"`
	Bytes          int       `json:"bytes"`
}

func (s *store) summarize(rec *springsession.Record) summary {
	user := s.userOf(rec)
	out := summary{
		ID: rec.ID, User: user.Name, UserUnknown: user.Unknown != nil,
		Created: rec.Created.UTC(), LastAccessed: rec.LastAccessed.UTC(), TimeoutSeconds: int(rec.Timeout / time.Second),
	}
	for _, value := range rec.Attributes {
		if len(value) > 0 {
			out.AttributeCount++
			out.Bytes += len(value)
		}
	}
	return out
}

func (s *summary) userText() string {
	if s.UserUnknown {
		return "?"
	}
	return cmp.Or(s.User, "-")
}

func (s *summary) timeout() time.Duration { return time.Duration(s.TimeoutSeconds) * time.Second }

func (a *app) listCommand() *cobra.Command {
	var user string
	var limit int
	command := &cobra.Command{
		Use:   "list",
		Short: "List the live sessions",
		Long:  "List the live sessions, the most recently used first. With --json it prints one object a line, as they are found.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			s, err := a.open(ctx)
			if err != nil {
				return err
			}
			var rows []summary
			count := 0
			add := func(rec *springsession.Record) bool {
				if a.json {
					a.printJSON(s.summarize(rec))
				} else {
					rows = append(rows, s.summarize(rec))
				}
				count++
				return count != limit && a.writeErr == nil
			}
			var unnamed int
			if command.Flags().Changed("user") {
				var found []springsession.Record
				found, unnamed, err = a.sessionsOf(ctx, s, user)
				for i := 0; i < len(found) && add(&found[i]); i++ {
				}
			} else {
				err = a.each(ctx, s, add)
			}
			if err == nil && !a.json {
				a.printSummaries(rows)
			}
			return cmp.Or(err, unnamedError(unnamed))
		},
	}
	command.Flags().StringVar(&user, "user", "", "only the sessions of the user with this `NAME`")
	command.Flags().IntVar(&limit, "limit", 0, "stop after the first `N` sessions found")
	return command
}

func (a *app) printSummaries(summaries []summary) {
	slices.SortFunc(summaries, func(a, b summary) int { return b.LastAccessed.Compare(a.LastAccessed) })
	rows := [][]string{{"ID", "USER", "AGE", "IDLE", "TIMEOUT", "ATTRIBUTES", "SIZE"}}
	for _, s := range summaries {
		rows = append(rows, []string{
			s.ID, s.userText(), span(time.Since(s.Created)), span(time.Since(s.LastAccessed)),
			timeoutText(s.timeout()), strconv.Itoa(s.AttributeCount), sizeText(s.Bytes),
		})
	}
	a.table(rows...)
	if slices.ContainsFunc(summaries, func(s summary) bool { return s.UserUnknown }) {
		a.notef("? is a principal of the app's own class: see its fields with 'show', and give --name-field.")
	}
}
