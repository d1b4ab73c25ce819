package main

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/sessiontest"
)

func TestAUserIsGreetedUntilTheLogout(t *testing.T) {
	store := sessiontest.New(t, nil)
	router, ann := routes(store.Sessions, store.Auth), store.User("ann", "ROLE_USER")

	if got := ann.Serve(router, httptest.NewRequest("GET", "/me", nil)).Body.String(); got != `{"name":"ann","roles":["USER"]}`+"\n" {
		t.Errorf("the greeting is %q", got)
	}
	ann.Serve(router, httptest.NewRequest("PUT", "/theme/dark", nil))
	if theme, err := springsession.Get[string](ann.Session(), "theme"); theme != "dark" {
		t.Errorf("the theme is %q, %v", theme, err)
	}
	ann.Serve(router, httptest.NewRequest("POST", "/logout", nil))
	if w := ann.Serve(router, httptest.NewRequest("GET", "/me", nil)); w.Code != http.StatusUnauthorized {
		t.Errorf("after the logout the status is %d", w.Code)
	}
}
