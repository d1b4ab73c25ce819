package faults

import (
	"cmp"
	"encoding/base64"
	"io"
	"net/http"
	"strings"
	"testing"
)

// An answer is what a request to either side came to.
type answer struct {
	status int
	body   string
	id     string // the one in its cookie, if any
	err    error  // what an in-process handler returned, or why there was no response
}

func (a answer) ok(t *testing.T) answer {
	t.Helper()
	if a.status != http.StatusOK || a.err != nil {
		t.Fatalf("status %d, body %q, error %v", a.status, a.body, a.err)
	}
	return a
}

func (a answer) newID(t *testing.T) string {
	t.Helper()
	if a.ok(t).id == "" {
		t.Fatal("the response has no session cookie")
	}
	return a.id
}

func addCookie(r *http.Request, id string) {
	if id != "" {
		r.AddCookie(&http.Cookie{Name: "SESSION", Value: base64.StdEncoding.EncodeToString([]byte(id))})
	}
}

func announcedID(header http.Header) string {
	for _, cookie := range (&http.Response{Header: header}).Cookies() {
		if id, err := base64.StdEncoding.DecodeString(cookie.Value); cookie.Name == "SESSION" && err == nil {
			return string(id)
		}
	}
	return ""
}

// browser keeps no idle connections, whose goroutines would count as leaks.
var browser = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: 2 * patience}

// call sends a route such as "GET /me" to a twin.
func call(url, id, route, body string) answer {
	method, path, _ := strings.Cut(route, " ")
	r, err := http.NewRequest(method, url+path, strings.NewReader(body))
	if err != nil {
		return answer{err: err}
	}
	addCookie(r, id)
	return send(browser, r)
}

func send(client *http.Client, r *http.Request) answer {
	response, err := client.Do(r)
	if err != nil {
		return answer{err: err}
	}
	body, err := io.ReadAll(response.Body)
	return answer{response.StatusCode, string(body), announcedID(response.Header), cmp.Or(err, response.Body.Close())}
}
