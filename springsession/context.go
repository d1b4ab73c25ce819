package springsession

import (
	"context"
	"errors"
	"slices"

	"github.com/springsessiongo/spring-session-go/internal/ctxkey"
	"github.com/springsessiongo/spring-session-go/internal/sessionid"
)

// maxCandidates bounds the look-ups that one request can cause.
const maxCandidates = 8

// FromContext returns the session of the request that ctx belongs to. The first
// call loads and renews it, in one round trip; later calls return the same
// result. Of several IDs in a request the first live one wins, and at most 8 are tried.
//
// It returns [ErrNoSession] if the client has no live session. Other errors say
// nothing about the client: see [ErrUnavailable], [ErrSerializer] and [ErrNoMiddleware].
func FromContext(ctx context.Context) (*Session, error) {
	return sessionOf(ctx, false)
}

// Start is like [FromContext], but creates a session if there is none. Its ID is
// always fresh, never one that the client sent. Creating fails with
// [ErrCommitted] once the response has begun.
func Start(ctx context.Context) (*Session, error) {
	return sessionOf(ctx, true)
}

// IDInHeader reports whether the request has a session whose ID came through a
// [NewHeaderResolver]. Another site can make a browser send a cookie, but not that
// header, so such a request needs no CSRF check.
func IDInHeader(ctx context.Context) bool {
	e, ctx, err := exchangeOf(ctx)
	if err != nil {
		return false
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.load(ctx)
	return e.failure == nil && e.loadedID != "" && inHeader(e.manager.resolver, e.request, e.loadedID)
}

// NewContext returns a context in which [FromContext] finds s, for work outside the
// request: with it, package security and [Manager.Transport] work as in a handler.
func NewContext(ctx context.Context, s *Session) context.Context {
	return context.WithValue(ctx, exchangeKey{}, s)
}

// exchangeKey leads to an *Exchange or, from NewContext, to a *Session.
type exchangeKey struct{}

// exchangeContext adds the exchange to a request's context.
type exchangeContext struct {
	context.Context
	exchange *Exchange
}

func (c *exchangeContext) Value(key any) any {
	if key == (exchangeKey{}) {
		return c.exchange
	}
	return c.Context.Value(key)
}

// exchangeOf finds the exchange, and the context to reach the store with: a
// framework's context is pooled and must not outlive its handler, so the
// request's stands in for it.
func exchangeOf(ctx context.Context) (*Exchange, context.Context, error) {
	if e, ok := ctx.Value(exchangeKey{}).(*Exchange); ok {
		return e, ctx, nil
	}
	if e, ok := ctx.Value(ctxkey.Exchange).(*Exchange); ok {
		return e, e.request.Context(), nil
	}
	return nil, nil, ErrNoMiddleware
}

func sessionOf(ctx context.Context, create bool) (*Session, error) {
	if s, ok := ctx.Value(exchangeKey{}).(*Session); ok {
		return s, nil
	}
	e, ctx, err := exchangeOf(ctx)
	if err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.load(ctx)
	switch {
	case e.session != nil && !e.session.ended:
		return e.session, nil
	case e.failure != nil:
		return nil, e.failure
	case !create:
		return nil, ErrNoSession
	case e.committed.Load():
		return nil, ErrCommitted
	}
	e.session, err = e.manager.create(ctx, e)
	return e.session, err
}

func (e *Exchange) load(ctx context.Context) {
	if e.loaded {
		return
	}
	e.failure = nil
	for i, id := range candidates(e.manager.resolver.Resolve(e.request)) {
		if i == 0 {
			e.requestedID = id
		}
		s, err := e.manager.open(ctx, id, e.passive, e)
		if !errors.Is(err, ErrNoSession) {
			e.session, e.failure, e.loadedID = s, err, id
			break
		}
	}
	// If only the caller gave up, one with a live context may try again.
	e.loaded = e.failure == nil || ctx.Err() == nil
}

// candidates returns the first distinct IDs that could name a session.
func candidates(ids []string) []string {
	if len(ids) == 1 {
		return ids
	}
	var kept []string
	for _, id := range ids {
		if len(kept) < maxCandidates && sessionid.Valid(id) && !slices.Contains(kept, id) {
			kept = append(kept, id)
		}
	}
	return kept
}
