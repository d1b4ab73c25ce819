package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// A step is one request and the answer that it must get.
type step struct {
	title             string
	method, url, body string
	status            int
	answer            string // empty if any will do
}

func walk(ctx context.Context, out io.Writer, spring, gin string) error {
	steps := []step{
		{"Spring creates a session and stores the Long 41", "PUT", spring + "/attr/visits?type=long", "41", 200, ""},
		{"gin reads it, given Spring's cookie", "GET", gin + "/visits", "", 200, "41"},
		{"gin adds one", "POST", gin + "/visits", "", 200, "42"},
		{"Spring reads it back, still a Long", "GET", spring + "/attr/visits", "", 200, "long:42"},
		{"gin refuses a guarded route: a session is not yet a login", "GET", gin + "/me", "", 401, ""},
		{"Ann logs in with Spring Security's form", "POST", spring + "/login", "username=ann&password=secret", 200, ""},
		{"gin recognises her and her role", "GET", gin + "/me", "", 200, "Hello, ann [USER]"},
		{"gin refuses a logout without a CSRF token", "POST", gin + "/logout", "", 403, ""},
		{"Spring issues the token", "GET", spring + "/csrf", "", 200, ""},
		{"gin accepts it and logs her out", "POST", gin + "/logout", "", 204, ""},
		{"Spring refuses her", "GET", spring + "/me", "", 401, ""},
		{"Spring finds no session for the old cookie", "GET", spring + "/session", "", 404, ""},
	}
	var v visitor
	for i, s := range steps {
		fmt.Fprintf(out, "\n%d. %s\n   %s %s\n", i+1, s.title, s.method, strings.TrimSpace(s.url+" "+s.body))
		status, answer, err := v.send(ctx, s)
		if err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
		if status != s.status || s.answer != "" && answer != s.answer {
			return fmt.Errorf("step %d: got %d %q, want %d %q", i+1, status, answer, s.status, s.answer)
		}
		fmt.Fprintln(out, "   ->", strings.TrimSpace(fmt.Sprint(status, " ", s.answer)))
	}
	return nil
}

// A visitor never forgets a cookie, unlike a browser, so that a logout has to hold on the server.
type visitor struct {
	cookie *http.Cookie
	token  string
}

func (v *visitor) send(ctx context.Context, s step) (status int, answer string, err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, s.method, s.url, strings.NewReader(s.body))
	if err != nil {
		return 0, "", err
	}
	if v.cookie != nil {
		request.AddCookie(v.cookie)
	}
	if s.method == http.MethodPost {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		request.Header.Set("X-CSRF-TOKEN", v.token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	for _, cookie := range response.Cookies() {
		if cookie.Value != "" {
			v.cookie = cookie
		}
	}
	body, err := io.ReadAll(response.Body)
	if request.URL.Path == "/csrf" {
		v.token = string(body)
	}
	return response.StatusCode, string(body), err
}
