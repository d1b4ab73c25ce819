package main

import (
	"context"
	"net/http"
	"strings"
	"sync"

	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// noteAttribute is the attribute that /events shows of a session's contents.
const noteAttribute = "note"

// eventLog holds the events heard so far. It is nil in a layout that has none.
type eventLog struct {
	mu    sync.Mutex
	lines []string
}

func newEventLog(layout redisrepo.Layout) *eventLog {
	if layout == redisrepo.Plain || layout == redisrepo.Reactive {
		return nil
	}
	return new(eventLog)
}

func (l *eventLog) add(_ context.Context, e *redisrepo.Event) {
	line := string(e.Kind) + " " + e.ID
	var note any
	if e.Get(noteAttribute, &note) == nil {
		line += " " + describeValue(note)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines, line)
}

func (l *eventLog) list(call) (string, error) {
	if l == nil {
		return "", notFound
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Join(l.lines, "\n"), nil
}

// indexRoutes serves the events and the custom index, which is named after its attribute.
func indexRoutes(repo *redisrepo.Repository, events *eventLog, index string) []route {
	find := func(c call) (string, error) {
		if index == "" {
			return "", notFound
		}
		records, err := repo.FindByIndex(c.request().Context(), index, c.name())
		ids := make([]string, len(records))
		for i, record := range records {
			ids[i] = record.ID
		}
		return sortedLines(ids), err
	}
	return []route{
		{http.MethodGet, "/events", events.list, nil},
		{http.MethodGet, "/index/{name}", find, nil},
	}
}
