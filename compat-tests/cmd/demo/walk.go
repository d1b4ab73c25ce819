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
		{"gin ends the session", "POST", gin + "/logout", "", 204, ""},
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

// A visitor keeps its first cookies for good, unlike a browser, so that a logout has to hold on the server.
type visitor struct{ cookies []*http.Cookie }

func (v *visitor) send(ctx context.Context, s step) (status int, answer string, err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, s.method, s.url, strings.NewReader(s.body))
	if err != nil {
		return 0, "", err
	}
	for _, cookie := range v.cookies {
		request.AddCookie(cookie)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	if len(v.cookies) == 0 {
		v.cookies = response.Cookies()
	}
	body, err := io.ReadAll(response.Body)
	return response.StatusCode, string(body), err
}
