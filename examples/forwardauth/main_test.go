package main

import (
	"net/http/httptest"
	"testing"

	"github.com/springsessiongo/spring-session-go/springsession/sessiontest"
)

func TestAnswers(t *testing.T) {
	store := sessiontest.New(t, nil)
	router := routes(store.Sessions, store.Auth)
	ann, odd := store.User("ann", "ROLE_USER", "SCOPE_read"), store.User(" zoë+\r\nA: b", "x,ROLE_ADMIN")
	type answer struct {
		status            int
		user, authorities string
	}
	for name, c := range map[string]struct {
		client       *sessiontest.Client
		path, method string
		want         answer
	}{
		"a user":            {ann, "/user", "GET", answer{204, "ann", "ROLE_USER,SCOPE_read"}},
		"with the role":     {ann, "/role/USER", "GET", answer{204, "ann", "ROLE_USER,SCOPE_read"}},
		"text stays text":   {odd, "/user", "GET", answer{204, "%20zo%C3%AB%2B%0D%0AA%3A%20b", "x%2CROLE_ADMIN"}},
		"no login":          {store.Session(nil), "/user", "GET", answer{status: 401}},
		"without the role":  {odd, "/role/ADMIN", "GET", answer{status: 403}},
		"without a token":   {ann, "/user", "DELETE", answer{status: 403}},
		"an unknown method": {ann, "/user", "", answer{status: 400}},
		"an empty role":     {ann, "/role/", "GET", answer{status: 404}},
	} {
		r := httptest.NewRequest("GET", c.path, nil)
		r.Header.Set("X-Original-Method", c.method)
		w := c.client.Serve(router, r)
		if got := (answer{w.Code, w.Header().Get("X-Auth-User"), w.Header().Get("X-Auth-Authorities")}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
