package adaptertest

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// wantReplaced serves a handler that runs prepare and then responds, and checks
// that nothing of that response reaches the client.
func (a *app) wantReplaced(id string, prepare func(call), respond handler, status int, body string) {
	a.Helper()
	r, got := a.get(id, func(c call) error {
		prepare(c)
		c.w.Header().Set("Cache-Control", "max-age=3600")
		c.w.Header().Add("Set-Cookie", "other=1")
		return respond(c)
	})
	equal(a, "status", r.status, status)
	equal(a, "logged status", a.logged, status)
	equal(a, "body", got, body)
	for _, name := range []string{"Set-Cookie", "Cache-Control", "Location"} {
		equal(a, name, r.header.Get(name), "")
	}
}

func (a *app) failToLoad(c call) {
	a.breakRedis()
	_, err := c.session()
	a.wantError("Session", err, springsession.ErrUnavailable)
	_, err = c.start()
	a.wantError("Start", err, springsession.ErrUnavailable)
}

func (a *app) failToSave(c call) {
	a.note(c, "new")
	a.breakRedis()
}

const unavailable = "Service Unavailable\n"

func TestFailedLoadGives503(t *testing.T) {
	onEveryAnswer(t, func(a *app, respond handler, _ int, _ string) {
		a.wantReplaced("some-id", a.failToLoad, respond, http.StatusServiceUnavailable, unavailable)
	})
}

func TestFailedSaveGives503(t *testing.T) {
	onEveryAnswer(t, func(a *app, respond handler, _ int, _ string) {
		a.wantReplaced("", a.failToSave, respond, http.StatusServiceUnavailable, unavailable)
	})
}

func TestChangeToEndedSessionGives409(t *testing.T) {
	onEveryAnswer(t, func(a *app, respond handler, _ int, _ string) {
		id := a.seed()
		a.wantReplaced(id, func(c call) {
			a.note(c, "new")
			a.logOut(id)
		}, respond, http.StatusConflict, "Conflict\n")
		equal(a, "note", a.stored(id), noSession)
	})
}

func TestCustomErrorHandlerAnswersOnce(t *testing.T) {
	for name, body := range map[string]string{"with a body": "try later", "status only": ""} {
		t.Run(name, func(t *testing.T) {
			onEveryAnswer(t, func(a *app, respond handler, _ int, _ string) {
				if strings.HasSuffix(a.Name(), "status_only/gzip_outside/event/echov4") {
					return // echo v4's gzip truncates any response that is flushed and has no body
				}
				calls := 0
				a.options.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, err error) {
					calls++
					a.wantError("ErrorHandler", err, springsession.ErrUnavailable)
					w.WriteHeader(http.StatusBadGateway)
					if body != "" {
						_, _ = io.WriteString(w, body)
					}
				}
				a.wantReplaced("", a.failToSave, respond, http.StatusBadGateway, body)
				equal(a, "calls", calls, 1)
			})
		})
	}
}

func TestWritesAfterReplacementFail(t *testing.T) {
	onEveryFramework(t, func(a *app) {
		a.wantReplaced("", a.failToSave, func(c call) error {
			_, err := io.WriteString(c.w, "first")
			a.wantError("first write", err, springsession.ErrUnavailable)
			c.w.Header().Set("Location", "/late")
			return c.json(http.StatusOK, "second")
		}, http.StatusServiceUnavailable, unavailable)
	})
}

func TestFailureAfterTheFirstByteLeavesTheResponse(t *testing.T) {
	onEveryFramework(t, func(a *app) {
		id := a.seed()
		r, body := a.get(id, func(c call) error {
			_, _ = io.WriteString(c.w, "one,")
			a.failToSave(c)
			_, err := io.WriteString(c.w, "two")
			return err
		})
		equal(a, "status", r.status, http.StatusOK)
		equal(a, "logged status", a.logged, http.StatusOK)
		equal(a, "body", body, "one,two")
	})
}

func TestNoNewIDAfterTheFirstByte(t *testing.T) {
	onEveryFramework(t, func(a *app) {
		r, _ := a.get("", func(c call) error {
			_, _ = io.WriteString(c.w, "text")
			_, err := c.start()
			a.wantError("Start", err, springsession.ErrCommitted)
			return nil
		})
		equal(a, "Set-Cookie", r.header.Get("Set-Cookie"), "")
		equal(a, "keys", len(a.redis.Keys()), 0)

		id := a.seed()
		a.get(id, func(c call) error {
			_, _ = io.WriteString(c.w, "text")
			s, err := c.session()
			if err == nil {
				err = s.ChangeID()
			}
			a.wantError("ChangeID", err, springsession.ErrCommitted)
			return nil
		})
		equal(a, "note", a.stored(id), "old")
	})
}
