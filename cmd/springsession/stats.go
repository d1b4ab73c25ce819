package main

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/springsessiongo/spring-session-go/springsession"
)

type stats struct {
	Sessions   int              `json:"sessions"`
	LoggedIn   int              `json:"loggedIn"`
	Users      int              `json:"users"`
	Bytes      int              `json:"bytes"`
	Ages       []ageStats       `json:"ages"`
	Attributes []attributeStats `json:"attributes"`
}

// ageStats counts the sessions that began, and those last used, less than Under ago.
type ageStats struct {
	Under   string `json:"under"`
	Created int    `json:"created"`
	Idle    int    `json:"idle"`
	limit   time.Duration
}

type attributeStats struct {
	Name     string `json:"name"`
	Sessions int    `json:"sessions"`
	Bytes    int    `json:"bytes"`
	Largest  int    `json:"largest"`
}

func (a *app) statsCommand() *cobra.Command {
	var top int
	command := &cobra.Command{
		Use:   "stats",
		Short: "Count the sessions by age, and find the attributes that take the memory",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			s, err := a.open(command.Context())
			if err != nil {
				return err
			}
			c := newCounter()
			if err := a.each(command.Context(), s, func(rec *springsession.Record) bool { c.add(s, rec); return true }); err != nil {
				return err
			}
			if result := c.result(top); a.json {
				a.printJSON(result)
			} else {
				a.printStats(&result)
			}
			return nil
		},
	}
	command.Flags().IntVar(&top, "top", 15, "list the `N` largest attributes")
	return command
}

type counter struct {
	stats
	now        time.Time
	users      map[string]struct{}
	attributes map[string]attributeStats
}

func newCounter() *counter {
	c := &counter{now: time.Now(), users: map[string]struct{}{}, attributes: map[string]attributeStats{}}
	for _, limit := range []time.Duration{time.Minute, 10 * time.Minute, time.Hour, 24 * time.Hour, 7 * 24 * time.Hour} {
		c.Ages = append(c.Ages, ageStats{Under: span(limit), limit: limit})
	}
	return c
}

func (c *counter) add(s *store, rec *springsession.Record) {
	c.Sessions++
	user := s.userOf(rec)
	if user.Present || user.Unknown != nil {
		c.LoggedIn++
	}
	if user.Present {
		c.users[user.Name] = struct{}{}
	}
	for i := range c.Ages {
		if c.now.Sub(rec.Created) < c.Ages[i].limit {
			c.Ages[i].Created++
		}
		if c.now.Sub(rec.LastAccessed) < c.Ages[i].limit {
			c.Ages[i].Idle++
		}
	}
	for name, value := range rec.Attributes {
		if was := c.attributes[name]; len(value) > 0 {
			c.Bytes += len(value)
			c.attributes[name] = attributeStats{name, was.Sessions + 1, was.Bytes + len(value), max(was.Largest, len(value))}
		}
	}
}

func (c *counter) result(top int) stats {
	c.Users = len(c.users)
	largest := slices.SortedFunc(maps.Values(c.attributes), func(a, b attributeStats) int {
		return cmp.Or(b.Bytes-a.Bytes, cmp.Compare(a.Name, b.Name))
	})
	c.Attributes = append([]attributeStats{}, largest[:min(max(top, 0), len(largest))]...)
	return c.stats
}

func (a *app) printStats(s *stats) {
	n := strconv.Itoa
	a.table([]string{"Sessions", n(s.Sessions)}, []string{"Logged in", n(s.LoggedIn)}, []string{"Users", n(s.Users)},
		[]string{"Attributes", sizeText(s.Bytes)})
	rows := [][]string{{"IN THE LAST", "CREATED", "USED"}}
	for _, age := range s.Ages {
		rows = append(rows, []string{age.Under, n(age.Created), n(age.Idle)})
	}
	a.print("\n")
	a.table(rows...)
	rows = [][]string{{"TOTAL", "LARGEST", "SESSIONS", "ATTRIBUTE"}}
	for _, attribute := range s.Attributes {
		rows = append(rows, []string{sizeText(attribute.Bytes), sizeText(attribute.Largest), n(attribute.Sessions), attribute.Name})
	}
	a.print("\n")
	a.table(rows...)
}
