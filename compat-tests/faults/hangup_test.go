package faults

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
)

// hangUp sends a request over a real connection, and closes that between the
// handler's two parts. It returns when the middleware is done.
func hangUp(n *node, id string, before, after action) {
	t := n.t
	t.Helper()
	ctx, closeConnection := context.WithCancel(t.Context())
	defer closeConnection()
	var result error
	done := make(chan struct{})
	handler := n.handler(steps(before, func(_ http.ResponseWriter, r *http.Request) error {
		closeConnection()
		<-r.Context().Done()
		return nil
	}, after), &result)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer close(done)
		handler.ServeHTTP(w, r)
	}))
	defer server.Close()

	r, err := http.NewRequestWithContext(ctx, http.MethodPost, server.URL, nil)
	must(t, err)
	addCookie(r, id)
	wantError(t, "the client's request", send(browser, r).err, context.Canceled)
	receive(t, "the handler to end", done)
	must(t, result)
}

func TestSaveHappensAfterTheClientHangsUp(t *testing.T) {
	besideSpring(t, func(t *testing.T, java *spring) {
		n, id := java.newNode(setup{}), java.login("", "ann")
		hangUp(n, id, set("before", "yes"), steps(set("saved", "yes"), save, set("after", "yes")))
		equal(t, "the attributes", java.ask(id, "GET /names", ""), "SPRING_SECURITY_CONTEXT\nafter\nbefore\nsaved")
		java.wantLive(id)
	})
}

func TestLogoutHappensAfterTheClientHangsUp(t *testing.T) {
	besideSpring(t, func(t *testing.T, java *spring) {
		n := java.newNode(setup{})
		for _, handler := range [][2]action{{read, invalidate}, {read, n.auth.Logout}, {steps(), n.auth.Logout}} {
			id := java.login("", "ann")
			hangUp(n, id, handler[0], handler[1])
			java.wantLive()
			java.wantIndex("ann")
			java.wantNoSession(id)
		}
	})
}
