package sessiontest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/sessiontest"
)

func ExampleClient_Request() {
	t := new(testing.T) // your test's
	darken := func(_ http.ResponseWriter, r *http.Request) {
		if s, err := springsession.FromContext(r.Context()); err == nil {
			_ = s.Set("theme", "dark")
		}
	}

	client := sessiontest.New(t, nil).Session(map[string]any{"theme": "light"})
	darken(httptest.NewRecorder(), client.Request("POST", "/theme", nil))

	fmt.Println(springsession.Get[string](client.Session(), "theme"))
	// Output: dark <nil>
}

func ExampleClient_Serve() {
	t := new(testing.T) // your test's
	store := sessiontest.New(t, nil)
	mux := http.NewServeMux()
	mux.Handle("POST /orders", store.Auth.Role("BUYER").Handler(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusCreated)
	})))
	router := store.Sessions.Handler(mux)

	order := httptest.NewRequest("POST", "/orders", nil)
	fmt.Println(store.User("ann", "ROLE_BUYER").Serve(router, order).Code)
	fmt.Println(store.User("bob").Serve(router, order).Code)
	fmt.Println(store.Visitor().Serve(router, order).Code)
	// Output:
	// 201
	// 403
	// 401
}
