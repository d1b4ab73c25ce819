package springsession_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/redistest"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func ok(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// An app is a manager on a Redis of its own.
type app struct {
	*springsession.Manager
	t     *testing.T
	redis *redistest.Server
	proxy *redistest.Proxy
	log   bytes.Buffer
}

func newApp(t *testing.T, opts springsession.Options) *app {
	a := &app{t: t, redis: redistest.Start(t)}
	a.proxy = redistest.StartProxy(t, a.redis.Addr)
	opts.Logger = slog.New(slog.NewTextHandler(&a.log, nil))
	repo := must(redisrepo.New(redistest.Connect(t, a.proxy.Addr), redisrepo.Indexed, &redisrepo.Options{Namespace: a.redis.Namespace, NoBackground: true}))
	a.Manager = must(springsession.NewManager(repo, &opts))
	return a
}

// stored returns the ID of a saved session whose attribute "user" is "ann".
func (a *app) stored() string {
	s := must(a.Create(a.t.Context()))
	ok(a.t, s.Set("user", "ann"), s.Save(a.t.Context()))
	return s.ID()
}

func (a *app) open(id string) *springsession.Session { return must(a.Open(a.t.Context(), id)) }

func (a *app) lives(id string) bool {
	_, err := a.Open(a.t.Context(), id)
	return err == nil
}

func (a *app) serve(cookie string, handle func(context.Context, http.ResponseWriter)) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil)
	r.Header.Set("Cookie", cookie)
	a.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(r.Context(), w) })).ServeHTTP(w, r)
	return w
}

func TestAttributesSurviveASave(t *testing.T) {
	a := newApp(t, springsession.Options{})
	id := a.stored()
	s := a.open(id)
	ok(t, s.Set("n", int64(5)), s.Set("gone", true), s.Set("gone", nil), s.Remove("user"),
		s.SetRaw("copy", must(s.Raw("n"))), s.SetTimeout(time.Hour), s.Save(t.Context()))

	for _, s := range []*springsession.Session{s, a.open(id)} {
		if got := s.Names(); !slices.Equal(got, []string{"copy", "n"}) || s.Timeout() != time.Hour || s.IsNew() {
			t.Errorf("names %q, timeout %v, new %v", got, s.Timeout(), s.IsNew())
		}
		if got := must(springsession.Get[any](s, "copy")); got != int64(5) {
			t.Errorf("copy = %#v", got)
		}
		if _, err := springsession.Get[string](s, "user"); !errors.Is(err, springsession.ErrNoAttribute) {
			t.Errorf("removed attribute: error = %v", err)
		}
	}
}

func TestSetKeepsTheJavaClassAndReplaceDoesNot(t *testing.T) {
	s := must(newApp(t, springsession.Options{}).Create(t.Context()))
	ok(t, s.Set("n", int64(5)), s.Set("n", 6))
	err := s.Set("n", "hunter2")
	if got := must(springsession.Get[any](s, "n")); got != int64(6) || err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("n = %#v, error = %v", got, err)
	}
	ok(t, s.Replace("n", "six"))
	if got := must(springsession.Get[any](s, "n")); got != "six" {
		t.Errorf("n = %#v", got)
	}
}

func TestBadInputChangesNothing(t *testing.T) {
	a := newApp(t, springsession.Options{})
	s := a.open(a.stored())
	for name, err := range map[string]error{
		"bytes that Java cannot read": s.SetRaw("raw", []byte("text")),
		"a value with no Java form":   s.Set("channel", make(chan int)),
		"a name that is not text":     s.Set("\xff", 1),
		"a fraction of a second":      s.SetTimeout(1500 * time.Millisecond),
		"a timeout over 32 bits":      s.SetTimeout(100 * 365 * 24 * time.Hour),
	} {
		if err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
	if got := s.Names(); !slices.Equal(got, []string{"user"}) || s.Timeout() != 30*time.Minute {
		t.Errorf("names %q, timeout %v", got, s.Timeout())
	}
}

func TestAnUnreadableAttributeFailsAloneAndIsKept(t *testing.T) {
	a := newApp(t, springsession.Options{})
	id := a.stored()
	a.redis.Client.HSet(t.Context(), a.redis.Key("sessions:"+id), "sessionAttr:bad", "junk")
	s := a.open(id)
	if _, err := springsession.Get[string](s, "bad"); err == nil || must(springsession.Get[string](s, "user")) != "ann" {
		t.Errorf("error = %v", err)
	}
	ok(t, s.Set("n", 1), s.Save(t.Context()))
	if got := must(a.open(id).Raw("bad")); string(got) != "junk" {
		t.Errorf("bad = %q", got)
	}
}

func TestEndingASession(t *testing.T) {
	for name, end := range map[string]func(*springsession.Session) error{
		"invalidate":             func(s *springsession.Session) error { return s.Invalidate(t.Context()) },
		"after an unsaved ID":    func(s *springsession.Session) error { return errors.Join(s.ChangeID(), s.Invalidate(t.Context())) },
		"with a timeout of zero": func(s *springsession.Session) error { return errors.Join(s.SetTimeout(0), s.Save(t.Context())) },
	} {
		a := newApp(t, springsession.Options{})
		id := a.stored()
		s := a.open(id)
		ok(t, end(s), s.Invalidate(t.Context()))
		_, err := s.Raw("user")
		if a.lives(id) || a.lives(s.ID()) || !errors.Is(err, springsession.ErrEnded) || !errors.Is(s.Set("n", 1), springsession.ErrEnded) {
			t.Errorf("%s: still usable (%v)", name, err)
		}
	}
}

func TestFlushImmediateStoresEachChange(t *testing.T) {
	a := newApp(t, springsession.Options{FlushMode: springsession.FlushImmediate})
	s := must(a.Create(t.Context()))
	first := s.ID()
	if !a.lives(first) {
		t.Error("the new session is not stored")
	}
	ok(t, s.Set("n", 1), s.ChangeID())
	if a.lives(first) || must(springsession.Get[int](a.open(s.ID()), "n")) != 1 {
		t.Error("the changes are not stored")
	}
}

func TestGenerateIDIsUsedAndChecked(t *testing.T) {
	ids := []string{"first", "second", "a:b", "line\r\nbreak"}
	a := newApp(t, springsession.Options{GenerateID: func() (id string) { id, ids = ids[0], ids[1:]; return id }})
	s := a.open(a.stored())
	ok(t, s.ChangeID(), s.Save(t.Context()))
	changeErr := s.ChangeID()
	if _, err := a.Create(t.Context()); err == nil || changeErr == nil || s.ID() != "second" || !a.lives("second") || a.lives("first") {
		t.Errorf("ID %q; errors %v and %v", s.ID(), changeErr, err)
	}
}

func TestASessionIsSafeForConcurrentUse(t *testing.T) {
	a := newApp(t, springsession.Options{})
	id := a.stored()
	a.serve(cookieFor(id), func(ctx context.Context, _ http.ResponseWriter) {
		var workers sync.WaitGroup
		for n := range 16 {
			workers.Go(func() {
				s := must(springsession.FromContext(ctx))
				if err := errors.Join(s.Set(fmt.Sprint(n), len(s.Names())), s.Save(ctx)); err != nil {
					t.Error(err)
				}
			})
		}
		workers.Wait()
	})
	if got := a.open(id).Names(); len(got) != 17 {
		t.Errorf("names = %q", got)
	}
}
