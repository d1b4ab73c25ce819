package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/fill"
)

// A browser is one client of a twin. It keeps its cookie and its first failure.
type browser struct {
	url, cookie, token string
	err                error
}

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

func (b *browser) do(method, path, body string) string {
	r, err := http.NewRequest(method, b.url+path, strings.NewReader(body))
	if b.err != nil || err != nil {
		return ""
	}
	r.Header = http.Header{"Cookie": {b.cookie}, "X-Csrf-Token": {b.token}, "Content-Type": {"text/plain"}}
	if path == "/login" {
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	response, err := client.Do(r)
	if b.err = err; err != nil {
		return ""
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if b.err = err; response.StatusCode != http.StatusOK {
		b.err = fmt.Errorf("%s %s: status %d", method, path, response.StatusCode)
	}
	if cookie := response.Header.Get("Set-Cookie"); cookie != "" {
		b.cookie, _, _ = strings.Cut(cookie, ";")
	}
	return string(answer)
}

func (b *browser) expect(path, want string) {
	if got := b.do("GET", path, ""); got != want && b.err == nil {
		b.err = fmt.Errorf("GET %s: wrong answer", path)
	}
}

func (b *browser) logIn(user string) { b.do("POST", "/login", "username="+user+"&password=secret") }

// A feature is timed in a browser that has just logged in. Only run is timed.
type feature struct {
	name               string
	setUp, before, run func(*browser)
	indexed            bool
}

var megabyte = strings.Repeat("0123456789abcdef", 1<<16)

func features(ctx context.Context, crowd int) []feature {
	read := func(b *browser) { b.expect("/me", "ann ROLE_USER") }
	put := func(value string) func(*browser) { return func(b *browser) { b.do("PUT", "/attr/a", value) } }
	return []feature{
		{name: "Create", before: func(b *browser) { b.cookie = "" }, run: put("text")},
		{name: "Read", run: read},
		{name: "Write", run: put("text")},
		{name: "Log in", run: func(b *browser) { b.logIn("ann") }},
		{name: "Change ID", run: func(b *browser) { b.do("POST", "/rotate", "") }},
		{name: "Log out", before: func(b *browser) { b.logIn("ann") }, run: func(b *browser) { b.do("POST", "/logout", "") }},
		{name: "CSRF", setUp: func(b *browser) { b.token = b.do("GET", "/csrf", "") }, run: func(b *browser) { b.do("POST", "/guarded", "") }},
		{name: "Read, 500 attributes", run: read, setUp: func(b *browser) {
			for i := range 500 {
				b.do("PUT", fmt.Sprint("/attr/a", i), "some text")
			}
		}},
		{name: "Read, 1 MB", setUp: put(megabyte), run: func(b *browser) { b.expect("/attr/a", "string:"+megabyte) }},
		{name: "Write, 1 MB", run: put(megabyte)},
		finding(ctx, 1), finding(ctx, crowd),
	}
}

func finding(ctx context.Context, count int) feature {
	user := fmt.Sprint("of", count)
	find := func(b *browser) int { return len(strings.Fields(b.do("GET", "/sessions/"+user, ""))) }
	return feature{
		name: fmt.Sprintf("Find %d by user", count), indexed: true,
		setUp: func(b *browser) {
			b.err = fill.Parallel(ctx, count-find(b), func(int) error {
				other := browser{url: b.url}
				other.logIn(user)
				return other.err
			})
		},
		run: func(b *browser) {
			if got := find(b); got != count && b.err == nil {
				b.err = fmt.Errorf("found %d sessions of %d", got, count)
			}
		},
	}
}
