package faults

import (
	"net/http"
	"strings"
	"testing"
)

// callOn returns an action that sends a route to Java through the node's transport, and keeps the answer.
func callOn(n *node, host string, java *spring, route string, got *answer) action {
	transport, err := n.sessions.Transport(browser.Transport, host)
	must(n.t, err)
	return func(w http.ResponseWriter, r *http.Request) error {
		method, path, _ := strings.Cut(route, " ")
		out, err := http.NewRequestWithContext(r.Context(), method, java.app.URL()+path, nil)
		if err != nil {
			return err
		}
		if method == http.MethodPost {
			token, err := n.auth.CSRFToken(w, r)
			if err != nil {
				return err
			}
			out.Header.Set("X-CSRF-TOKEN", token.Value)
		}
		*got = send(&http.Client{Transport: transport, Timeout: browser.Timeout}, out)
		return got.err
	}
}

func TestTransportCallsJavaAsTheSameUser(t *testing.T) {
	besideSpring(t, func(t *testing.T, java *spring) {
		n := java.newNode(setup{})
		var got answer
		on := func(route string) action { return callOn(n, java.app.Addr, java, route, &got) }

		id := n.newSession(n.login("ann"), on("GET /me"))
		equal(t, "the user of a login made in the same request", got.body, "ann ROLE_USER")

		n.serve(id, steps(set("cart", "book"), on("GET /attr/cart"))).ok(t)
		equal(t, "an attribute that was not yet saved", got.body, "string:book")

		id = n.serve(id, steps(changeID, on("GET /session"))).newID(t)
		equal(t, "an ID that was not yet saved", got.body, id)

		n.serve(id, on("POST /guarded")).ok(t)
		equal(t, "the answer to a POST with a new CSRF token", got.body, "ok")

		n.serve(id, callOn(n, "orders.test", java, "GET /me", &got)).ok(t)
		equal(t, "the status from a host that is not named", got.status, http.StatusUnauthorized)

		n.serve(id, steps(n.auth.Logout, on("GET /me"))).ok(t)
		equal(t, "the status after a logout", got.status, http.StatusUnauthorized)
		java.wantLive()
	})
}
