package springsession_test

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/springsession"
)

func cookieFor(ids ...string) string {
	var cookies []string
	for _, id := range ids {
		cookies = append(cookies, "SESSION="+base64.StdEncoding.EncodeToString([]byte(id)))
	}
	return strings.Join(cookies, "; ")
}

const (
	cookieAttributes = "; Path=/; HttpOnly; SameSite=Lax"
	expiredCookie    = "SESSION=; Max-Age=0; Expires=Thu, 1 Jan 1970 00:00:00 GMT" + cookieAttributes
)

func TestWhichCookieAResponseCarries(t *testing.T) {
	const none, current = "", "current"
	keep := func(context.Context, *springsession.Session) error { return nil }
	invalidate := func(ctx context.Context, s *springsession.Session) error { return s.Invalidate(ctx) }
	for name, tc := range map[string]struct {
		sent []string // "live" stands for a stored session's ID
		do   func(context.Context, *springsession.Session) error
		want string
	}{
		"a known session":          {[]string{"live"}, keep, none},
		"a new session":            {nil, keep, current},
		"an unknown ID":            {[]string{"chosen-by-the-client"}, keep, current},
		"the first of several":     {[]string{"live", "stale"}, keep, none},
		"not the first of several": {[]string{"stale", "live"}, keep, current},
		"a changed ID":             {[]string{"live"}, func(_ context.Context, s *springsession.Session) error { return s.ChangeID() }, current},
		"an invalidated session":   {[]string{"live"}, invalidate, expiredCookie},
		"a session after another": {[]string{"live"}, func(ctx context.Context, s *springsession.Session) error {
			return errors.Join(s.Invalidate(ctx), must(springsession.Start(ctx)).Set("n", 1))
		}, current},
	} {
		t.Run(name, func(t *testing.T) {
			a := newApp(t, springsession.Options{})
			if i := slices.Index(tc.sent, "live"); i >= 0 {
				tc.sent[i] = a.stored()
			}
			w := a.serve(cookieFor(tc.sent...), func(ctx context.Context, _ http.ResponseWriter) {
				ok(t, tc.do(ctx, must(springsession.Start(ctx))))
				if tc.want == current {
					tc.want = cookieFor(must(springsession.FromContext(ctx)).ID()) + cookieAttributes
				}
			})
			if got := strings.Join(w.Header()["Set-Cookie"], "\n"); got != tc.want || a.lives("chosen-by-the-client") {
				t.Errorf("Set-Cookie = %q, want %q", got, tc.want)
			}
		})
	}
}

func TestBadIDsAreNoSessionAndCostLittle(t *testing.T) {
	a := newApp(t, springsession.Options{})
	id := a.stored()
	var stale []string
	for n := range 100 {
		stale = append(stale, fmt.Sprint("stale", n))
	}
	for name, tc := range map[string]struct {
		cookie string
		trips  int64
	}{
		"not Base64":          {"SESSION=" + id, 0},
		"empty":               {"SESSION=", 0},
		"another kind of key": {cookieFor("expires:" + id), 0},
		"too long":            {cookieFor(strings.Repeat("a", 257)), 0},
		"repeated":            {cookieFor("stale", "stale"), 1},
		"too many":            {cookieFor(append(stale, id)...), 8},
	} {
		before := a.proxy.Trips.Load()
		w := a.serve(tc.cookie, func(ctx context.Context, _ http.ResponseWriter) {
			for range 2 {
				if _, err := springsession.FromContext(ctx); !errors.Is(err, springsession.ErrNoSession) {
					t.Errorf("%s: error = %v", name, err)
				}
			}
		})
		if trips := a.proxy.Trips.Load() - before; trips != tc.trips || w.Code != http.StatusOK || len(w.Header()) != 0 {
			t.Errorf("%s: %d round trips, status %d, headers %v", name, trips, w.Code, w.Header())
		}
	}
}

func TestAnotherSerializersSessionIsNotReplaced(t *testing.T) {
	a := newApp(t, springsession.Options{})
	a.redis.Client.HSet(t.Context(), a.redis.Key("sessions:json-id"), "creationTime", 1, "lastAccessedTime", 1, "maxInactiveInterval", -1)
	w := a.serve(cookieFor("json-id"), func(ctx context.Context, _ http.ResponseWriter) {
		if _, err := springsession.Start(ctx); !errors.Is(err, springsession.ErrSerializer) {
			t.Errorf("error = %v", err)
		}
	})
	log := a.log.String()
	if w.Code != http.StatusInternalServerError || w.Header().Get("Set-Cookie") != "" || !strings.Contains(log, "JSON") || strings.Contains(log, "json-id") {
		t.Errorf("status %d, headers %v, log %s", w.Code, w.Header(), log)
	}
}

func TestAlwaysLoadAsksWithoutTheHandler(t *testing.T) {
	a := newApp(t, springsession.Options{AlwaysLoad: true})
	cookie, before := cookieFor(a.stored()), a.proxy.Trips.Load()
	a.serve(cookie, func(context.Context, http.ResponseWriter) {})
	if trips := a.proxy.Trips.Load() - before; trips != 1 {
		t.Errorf("%d round trips", trips)
	}
}

func TestALoadThatItsCallerCancelledCanBeRepeated(t *testing.T) {
	a := newApp(t, springsession.Options{})
	id := a.stored()
	w := a.serve(cookieFor(id), func(ctx context.Context, _ http.ResponseWriter) {
		cancelled, cancel := context.WithCancel(ctx)
		cancel()
		if _, err := springsession.Start(cancelled); !errors.Is(err, context.Canceled) {
			t.Errorf("error = %v", err)
		}
		ok(t, must(springsession.FromContext(ctx)).Invalidate(cancelled))
	})
	if w.Code != http.StatusOK || a.lives(id) {
		t.Errorf("status %d, session lives: %v", w.Code, a.lives(id))
	}
}

func TestAChangeAfterTheHandlerReturnedIsStored(t *testing.T) {
	a := newApp(t, springsession.Options{})
	var s *springsession.Session
	a.serve("", func(ctx context.Context, _ http.ResponseWriter) { s = must(springsession.Start(ctx)) })
	ok(t, s.Set("late", true))
	if !must(springsession.Get[bool](a.open(s.ID()), "late")) {
		t.Error("not stored")
	}
}
