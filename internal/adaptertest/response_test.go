package adaptertest

import (
	"bytes"
	"mime/multipart"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession"
)

func TestNewSessionIsSavedAndAnnounced(t *testing.T) {
	onEveryAnswer(t, func(a *app, respond handler, status int, part string) {
		r, body := a.get("", func(c call) error {
			a.note(c, "new")
			return respond(c)
		})
		equal(a, "status", r.status, status)
		equal(a, "logged status", a.logged, status)
		if !strings.Contains(body, part) {
			a.Errorf("body %q lacks %q", body, part)
		}
		equal(a, "note", a.stored(a.announced(r.header)), "new")
	})
}

func TestChangeToExistingSessionSetsNoCookie(t *testing.T) {
	onEveryFramework(t, func(a *app) {
		id := a.seed()
		r, _ := a.get(id, func(c call) error {
			a.note(c, "new")
			return c.redirect("/next")
		})
		equal(a, "Location", r.header.Get("Location"), "/next")
		equal(a, "Set-Cookie", r.header.Get("Set-Cookie"), "")
		equal(a, "note", a.stored(id), "new")
	})
}

func TestInvalidateExpiresTheCookie(t *testing.T) {
	onEveryFramework(t, func(a *app) {
		id := a.seed()
		r, _ := a.get(id, func(c call) error {
			s, err := c.session()
			if err != nil {
				return err
			}
			return s.Invalidate(c.r.Context())
		})
		equal(a, "announced ID", a.announced(r.header), "")
		equal(a, "note", a.stored(id), noSession)
	})
}

func TestIgnoredSessionCostsNoCommand(t *testing.T) {
	onEveryFramework(t, func(a *app) {
		id := a.seed()
		before := a.redis.CommandCount()
		r, _ := a.get(id, answers["no content"].respond)
		equal(a, "status", r.status, http.StatusNoContent)
		equal(a, "commands", a.redis.CommandCount(), before)
	})
}

func TestAskingCreatesNoSession(t *testing.T) {
	onEveryFramework(t, func(a *app) {
		r, _ := a.get("unknown", func(c call) error {
			_, err := c.session()
			a.wantError("Session", err, springsession.ErrNoSession)
			return c.refuse()
		})
		equal(a, "status", r.status, http.StatusForbidden)
		equal(a, "Set-Cookie", r.header.Get("Set-Cookie"), "")
		equal(a, "keys", len(a.redis.Keys()), 0)
	})
}

func TestMissingMiddlewareIsItsOwnError(t *testing.T) {
	onEveryFramework(t, func(a *app) {
		a.layers = nil
		a.get(a.seed(), func(c call) error {
			_, err := c.session()
			a.wantError("Session", err, springsession.ErrNoMiddleware)
			_, err = c.start()
			a.wantError("Start", err, springsession.ErrNoMiddleware)
			return nil
		})
	})
}

func TestResponseControllerReachesTheConnection(t *testing.T) {
	onEveryFramework(t, func(a *app) {
		a.get("", func(c call) error {
			a.wantError("SetWriteDeadline", http.NewResponseController(c.w).SetWriteDeadline(time.Now().Add(patience)), nil)
			return nil
		})
	})
}

// The middleware passes on a copy of the request, and net/http removes the
// temporary files of the original only.
func TestUploadLeavesNoTemporaryFile(t *testing.T) {
	onEveryFramework(t, func(a *app) {
		dir := a.TempDir()
		a.Setenv("TMPDIR", dir)
		files := func() int {
			entries, err := os.ReadDir(dir)
			a.wantError("listing", err, nil)
			return len(entries)
		}
		a.serve(func(c call) error {
			a.wantError("parsing", c.r.ParseMultipartForm(1), nil)
			equal(a, "files during the request", files(), 1)
			return nil
		})

		var form bytes.Buffer
		encoder := multipart.NewWriter(&form)
		part, err := encoder.CreateFormFile("upload", "upload.txt")
		a.must(err)
		_, err = part.Write([]byte("more than one byte"))
		a.must(err)
		a.must(encoder.Close())
		r, err := http.NewRequestWithContext(a.Context(), http.MethodPost, a.server.URL, &form)
		a.must(err)
		r.Header.Set("Content-Type", encoder.FormDataContentType())
		a.finish(a.send(r))
		a.server.Close() // waits for net/http's own clean-up
		equal(a, "files after the request", files(), 0)
	})
}
