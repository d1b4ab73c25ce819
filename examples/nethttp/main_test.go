package main

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/springsessiongo/spring-session-go/springsession/sessiontest"
)

func TestAUserFillsACart(t *testing.T) {
	store := sessiontest.New(t, nil)
	router, ann := routes(store.Sessions, store.Auth), store.User("ann")
	for _, item := range []string{"tea", "milk"} {
		if w := ann.Serve(router, httptest.NewRequest("POST", "/cart/"+item, nil)); w.Code != http.StatusNoContent {
			t.Fatalf("adding %s: %d", item, w.Code)
		}
	}
	for client, want := range map[*sessiontest.Client]string{
		ann: `["tea","milk"]`, store.User("bob"): "[]", store.Visitor(): "Unauthorized",
	} {
		if got := client.Serve(router, httptest.NewRequest("GET", "/cart", nil)).Body.String(); got != want+"\n" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
