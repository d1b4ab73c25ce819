package adaptertest

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/springsessiongo/spring-session-go/springsession"
)

func sendEvent(c call, event string) {
	c.w.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(c.w, event)
	_ = http.NewResponseController(c.w).Flush()
}

func (a *app) wantNext(r reply, want string) {
	a.Helper()
	got := make([]byte, len(want))
	_, err := io.ReadFull(r.body, got)
	a.must(err)
	equal(a, "next bytes", string(got), want)
}

// The handler waits until the client has seen the start of the response, so
// this passes only if the body is not buffered.
func TestSavedBeforeTheFirstByteAndAgainAtTheEnd(t *testing.T) {
	const event = "data: one\n\n"
	large := strings.Repeat("x", 1<<16) // more than net/http holds back
	for name, stream := range map[string]struct {
		begin func(call)
		start string
	}{
		"server-sent event": {func(c call) { sendEvent(c, event) }, event},
		"only a flush":      {func(c call) { _ = http.NewResponseController(c.w).Flush() }, ""},
		"large write":       {func(c call) { _, _ = c.w.Write([]byte(large)) }, large[:1024]},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryFramework(t, func(a *app) {
				seen := make(chan struct{})
				a.serve(func(c call) error {
					a.note(c, "early")
					stream.begin(c)
					a.await("the client", seen)
					a.note(c, "late")
					return nil
				})
				r := a.open("")
				a.wantNext(r, stream.start)
				id := a.announced(r.header)
				equal(a, "note at the first byte", a.stored(id), "early")
				close(seen)
				a.finish(r)
				equal(a, "note at the end", a.stored(id), "late")
			})
		})
	}
}

func TestChangeIsSavedAfterTheClientHangsUp(t *testing.T) {
	onEveryFramework(t, func(a *app) {
		id := a.seed()
		a.serve(func(c call) error {
			a.note(c, "early")
			sendEvent(c, "data: one\n\n")
			a.await("the hang-up", c.r.Context().Done())
			a.note(c, "late")
			return nil
		})
		a.must(a.open(id).body.Close())
		a.await("the handler to return", a.done)
		equal(a, "note", a.stored(id), "late")
	})
}

// Many event loops ignore write errors, and end only when the client leaves.
func TestFailureReachesTheClientWhileTheHandlerStreams(t *testing.T) {
	onEveryFramework(t, func(a *app) {
		a.serve(func(c call) error {
			a.failToSave(c)
			sendEvent(c, "data: one\n\n")
			a.await("the hang-up", c.r.Context().Done())
			return nil
		})
		r := a.open("")
		equal(a, "status", r.status, http.StatusServiceUnavailable)
		a.wantNext(r, unavailable)
		a.must(r.body.Close())
		a.await("the handler to return", a.done)
	})
}

// dial returns a nil connection if the upgrade was refused.
func (a *app) dial(ctx context.Context) (*websocket.Conn, reply) {
	conn, response, err := websocket.Dial(ctx, a.server.URL, nil) //nolint:bodyclose // Dial owns the body
	if response == nil {
		a.Fatal(err)
	}
	return conn, reply{response.StatusCode, response.Header, response.Body}
}

func TestWebSocketUpgradeCarriesTheCookie(t *testing.T) {
	onEveryFramework(t, func(a *app) {
		ctx, cancel := context.WithTimeout(a.Context(), patience)
		defer cancel()
		a.serve(func(c call) error {
			a.note(c, "before the upgrade")
			conn, err := websocket.Accept(c.w, c.r, nil)
			if err != nil {
				return err
			}
			defer func() { _ = conn.CloseNow() }()
			_, message, err := conn.Read(ctx)
			a.wantError("Read", err, nil)
			a.note(c, string(message))
			return nil
		})
		conn, r := a.dial(ctx)
		if conn == nil {
			a.Fatalf("upgrade refused with %d", r.status)
		}
		defer func() { _ = conn.CloseNow() }()
		id := a.announced(r.header)
		equal(a, "note after the upgrade", a.stored(id), "before the upgrade")
		a.must(conn.Write(ctx, websocket.MessageText, []byte("from a frame")))
		a.await("the handler to return", a.done)
		equal(a, "note at the end", a.stored(id), "from a frame")
	})
}

func TestFailureRefusesTheUpgrade(t *testing.T) {
	onEveryFramework(t, func(a *app) {
		ctx, cancel := context.WithTimeout(a.Context(), patience)
		defer cancel()
		a.serve(func(c call) error {
			a.failToSave(c)
			_, err := websocket.Accept(c.w, c.r, nil)
			a.wantError("Accept", err, springsession.ErrUnavailable)
			return err
		})
		_, r := a.dial(ctx)
		equal(a, "status", r.status, http.StatusServiceUnavailable)
		equal(a, "body", a.finish(r), unavailable)
		equal(a, "Upgrade", r.header.Get("Upgrade"), "")
		equal(a, "logged status", a.logged, http.StatusServiceUnavailable)
	})
}

// Some WebSocket libraries take the connection first and write the response themselves.
func TestSavedBeforeABareHijack(t *testing.T) {
	onEveryFramework(t, func(a *app) {
		id := a.seed()
		seen := make(chan struct{})
		a.serve(func(c call) error {
			a.note(c, "new")
			conn, _, err := http.NewResponseController(c.w).Hijack()
			if err != nil {
				return err
			}
			_, _ = io.WriteString(conn, "HTTP/1.1 204 No Content\r\n\r\n")
			a.await("the client", seen)
			return conn.Close()
		})
		r := a.open(id)
		equal(a, "status", r.status, http.StatusNoContent)
		equal(a, "note", a.stored(id), "new")
		close(seen)
		a.finish(r)
	})
}
