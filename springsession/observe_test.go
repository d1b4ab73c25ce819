package springsession_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/springsessiongo/spring-session-go/springsession"
)

func TestObserveIsToldOfEachOperation(t *testing.T) {
	var seen []string
	a := newApp(t, springsession.Options{Observe: func(_ context.Context, o springsession.Observation) {
		if seen = append(seen, o.Operation+" "+o.Outcome); o.Duration <= 0 {
			t.Errorf("%+v took no time", o)
		}
	}})
	saw := func(want ...string) {
		t.Helper()
		if !slices.Equal(seen, want) {
			t.Errorf("observed %q, want %q", seen, want)
		}
		seen = nil
	}
	ctx := t.Context()

	id := a.stored()
	s, late := a.open(id), a.open(id)
	saw("create ok", "load ok", "load ok")
	ok(t, s.Set("a", "b"), s.Set("c", "d"), s.Save(ctx), s.Save(ctx))
	saw("save ok")
	must(springsession.Update(ctx, s, "n", increment))
	saw("update ok")
	_, _ = springsession.Update(ctx, s, "n", func(*int) error { return errors.New("refused") })
	saw("update error")
	must(a.UserSessions(ctx, "ann"))
	saw("find ok")
	ok(t, s.Invalidate(ctx), late.Set("a", "b"))
	_ = late.Save(ctx)
	a.lives(id)
	saw("delete ok", "save ended", "load no_session")

	a.serve(cookieFor(id), func(context.Context, http.ResponseWriter) {})
	_, _ = a.Open(ctx, "not:an:id")
	saw()

	a.proxy.Stalled.Store(true)
	_, _ = a.Open(ctx, id)
	saw("load unavailable")
}

func TestObserveGetsTheRequestsContext(t *testing.T) {
	type key struct{}
	var seen []any
	a := newApp(t, springsession.Options{Observe: func(ctx context.Context, _ springsession.Observation) {
		seen = append(seen, ctx.Value(key{}))
	}})
	r := httptest.NewRequestWithContext(context.WithValue(t.Context(), key{}, "trace"), http.MethodGet, "/", nil)
	r.Header.Set("Cookie", cookieFor(a.stored()))
	a.Handler(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		ok(t, must(springsession.FromContext(r.Context())).Set("a", "b"))
	})).ServeHTTP(httptest.NewRecorder(), r)
	if want := []any{nil, "trace", "trace"}; !slices.Equal(seen, want) {
		t.Errorf("the create, load and save saw %v, want %v", seen, want)
	}
}
