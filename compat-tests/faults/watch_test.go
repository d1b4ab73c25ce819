package faults

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

// A watch is Session.Watch or Auth.Watch.
type watch func(context.Context, *springsession.WatchOptions) (context.Context, context.CancelFunc)

func watchSession(ctx context.Context, opts *springsession.WatchOptions) (context.Context, context.CancelFunc) {
	s, err := springsession.FromContext(ctx)
	if err != nil {
		ctx, end := context.WithCancelCause(ctx)
		end(err)
		return ctx, func() {}
	}
	return s.Watch(ctx, opts)
}

// An eventStream is an open response of server-sent events.
type eventStream struct {
	t        *testing.T
	body     io.Reader
	readings chan struct{} // the watch has found all well
	cause    chan error
}

const greeting, farewell = "data: open\n\n", "data: closed\n\n"

func openStream(n *node, id string, start watch, interval time.Duration) *eventStream {
	t := n.t
	t.Helper()
	s := &eventStream{t: t, readings: make(chan struct{}), cause: make(chan error, 1)}
	server := httptest.NewServer(n.sessions.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := start(r.Context(), &springsession.WatchOptions{Interval: interval, Check: func(*springsession.Session) error {
			select {
			case s.readings <- struct{}{}:
			default:
			}
			return nil
		}})
		defer cancel()
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = fmt.Fprint(w, greeting)
		_ = http.NewResponseController(w).Flush()
		<-ctx.Done()
		s.cause <- context.Cause(ctx)
		_, _ = fmt.Fprint(w, farewell)
	})))
	t.Cleanup(server.Close)

	r, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
	must(t, err)
	addCookie(r, id)
	response, err := browser.Do(r)
	must(t, err)
	t.Cleanup(func() { _ = response.Body.Close() })
	equal(t, "the stream's status", response.StatusCode, http.StatusOK)
	s.body = response.Body
	return s
}

// wantOpen waits for a reading that began after the call.
func (s *eventStream) wantOpen() {
	s.t.Helper()
	receive(s.t, "the watch to read the session", s.readings)
	receive(s.t, "the watch to read the session again", s.readings)
}

func (s *eventStream) wantEnd(cause error) {
	s.t.Helper()
	wantError(s.t, "the watch", receive(s.t, "the watch to end", s.cause), cause)
	text, err := io.ReadAll(s.body)
	must(s.t, err)
	equal(s.t, "the stream", string(text), greeting+farewell)
}

const often = 20 * time.Millisecond

func TestStreamEndsOnJavasLogoutByEventAlone(t *testing.T) {
	java := newSpring(t, redisrepo.Indexed)
	var listening atomic.Bool
	n := java.newNode(setup{Options: redisrepo.Options{OnEvent: func(context.Context, *redisrepo.Event) { listening.Store(true) }}})
	eventually(t, "the node hears events", func() bool { return n.newSession(create) != "" && listening.Load() })

	id := java.login("", "ann")
	streams := []*eventStream{openStream(n, id, watchSession, time.Hour), openStream(n, id, n.auth.Watch, time.Hour)}
	java.ask(id, "POST /logout", "")
	for _, stream := range streams {
		stream.wantEnd(springsession.ErrEnded)
	}
}

func TestStreamEndsOnJavasLogoutOrIDChangeWithoutKeyspaceEvents(t *testing.T) {
	besideSpring(t, func(t *testing.T, java *spring) {
		java.configure("notify-keyspace-events", "")
		n := java.newNode(setup{Options: redisrepo.Options{NoKeyspaceConfig: true}})
		for user, route := range map[string]string{"ann": "POST /logout", "bob": "POST /rotate"} {
			id := java.login("", user)
			streams := []*eventStream{openStream(n, id, watchSession, often), openStream(n, id, n.auth.Watch, often)}
			java.ask(id, "PUT /attr/cart", "book")
			for _, stream := range streams {
				stream.wantOpen()
			}
			java.ask(id, route, "")
			for _, stream := range streams {
				stream.wantEnd(springsession.ErrEnded)
			}
		}
	})
}

func TestStreamEndsWhenJavaEvictsItsLogin(t *testing.T) {
	for name, events := range map[string]string{"with keyspace events": "Egx", "without": ""} {
		t.Run(name, func(t *testing.T) {
			java := newSpring(t, redisrepo.Indexed)
			java.configure("notify-keyspace-events", events)
			n := java.newNode(setup{Options: redisrepo.Options{NoKeyspaceConfig: true}})
			id := java.login("", "ann")
			ofSession, ofLogin := openStream(n, id, watchSession, often), openStream(n, id, n.auth.Watch, often)
			ofLogin.wantOpen()

			java.login("", "ann")
			ofLogin.wantEnd(security.ErrEvicted)
			// Java only marks the session, and ends it at its next request.
			ofSession.wantOpen()
			equal(t, "Java's status for the evicted session", java.call(id, "GET /me", "").status, http.StatusUnauthorized)
			ofSession.wantEnd(springsession.ErrEnded)
		})
	}
}
