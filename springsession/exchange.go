package springsession

import (
	"context"
	"errors"
	"maps"
	"mime/multipart"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
)

// An Exchange is the session's part in one HTTP request. Only framework adapters
// need it: they call [Manager.Begin], pass [Exchange.Request] on, call
// [Exchange.Commit] before anything is written (or pass on [Exchange.Writer],
// which does), and call [Exchange.End] when the handler has returned or panicked.
type Exchange struct {
	manager *Manager
	request *http.Request
	ctx     exchangeContext
	writer  responseWriter
	passive bool

	// As outer middleware left them.
	headers   http.Header
	outerForm *multipart.Form

	commit    sync.Once
	committed atomic.Bool
	remember  atomic.Bool // the cookie is to outlive the browser
	replaced  error       // the failure that was sent in place of the handler's response

	mu          sync.Mutex
	loaded      bool
	requestedID string // the first ID that the client sent
	loadedID    string // the one that named a session
	session     *Session
	invalidated bool
	ended       bool
	failure     error
}

// Begin starts the exchange for a request whose response goes to w.
func (m *Manager) Begin(w http.ResponseWriter, r *http.Request) *Exchange {
	e := &Exchange{manager: m, outerForm: r.MultipartForm}
	e.ctx = exchangeContext{r.Context(), e}
	e.request = r.WithContext(&e.ctx)
	e.writer = responseWriter{w, e}
	if h := w.Header(); len(h) > 0 {
		e.headers = maps.Clone(h)
	}
	e.passive = m.passive != nil && m.passive(r)
	if m.alwaysLoad {
		e.load(&e.ctx)
	}
	return e
}

// Request returns the request, with the context that [FromContext] needs.
func (e *Exchange) Request() *http.Request { return e.request }

// Writer returns a writer that calls [Exchange.Commit] before it first writes.
func (e *Exchange) Writer() http.ResponseWriter { return &e.writer }

// Commit saves the session and adds its ID to the response headers. If loading
// or saving has failed, it sends the error response and returns the failure; the
// handler's own response must then be dropped. Later calls only repeat the result.
func (e *Exchange) Commit() error {
	e.commit.Do(func() {
		e.mu.Lock()
		e.committed.Store(true)
		if e.failure == nil {
			e.save()
		}
		e.replaced = e.failure
		s, invalidated, requestedID := e.session, e.invalidated, e.requestedID
		var id string
		if s != nil && s.persisted && !s.ended {
			id = s.stored.ID
		}
		e.mu.Unlock()

		w := e.writer.ResponseWriter
		if e.replaced != nil {
			e.resetHeaders()
		}
		// An ID that reached the store is sent even with an error: the old one is dead.
		switch {
		case id != "" && (id != requestedID || e.remember.Load()):
			e.manager.resolver.Announce(w, e.request, id)
		case id == "" && invalidated && e.replaced == nil:
			e.manager.resolver.Expire(w, e.request)
		}
		if e.replaced != nil {
			e.log("session failure replaced the response", e.replaced)
			e.manager.errorHandler(w, e.request, e.replaced)
		}
	})
	return e.replaced
}

// End commits, if that has not happened, and saves what changed since. Its result
// is that of [Exchange.Commit]; later failures are only logged. From now on each
// change is saved as it is made.
func (e *Exchange) End() error {
	// The server removes an upload's temporary files only for its own request, not our copy.
	if form := e.request.MultipartForm; form != nil && form != e.outerForm {
		_ = form.RemoveAll()
	}
	err := e.Commit()
	e.mu.Lock()
	defer e.mu.Unlock()
	e.ended = true
	if err != nil {
		return err
	}
	e.save()
	if e.failure != nil {
		e.log("session failure after the response began", e.failure)
	}
	return nil
}

// save stores what is unsaved; a failure is recorded in e.failure.
func (e *Exchange) save() {
	if s := e.session; s != nil && !s.ended {
		_ = s.save(s.ctx)
	}
}

// fail makes err, if any, stick to the request, and returns it. e may be nil.
func (e *Exchange) fail(err error) error {
	if e != nil && e.failure == nil {
		e.failure = err
	}
	return err
}

// resetHeaders drops the headers of the response that is being replaced, except
// those that let a browser's script see the error.
func (e *Exchange) resetHeaders() {
	h := e.writer.Header()
	maps.DeleteFunc(h, func(name string, _ []string) bool {
		return name != "Vary" && !strings.HasPrefix(name, "Access-Control-")
	})
	maps.Copy(h, e.headers)
}

func (e *Exchange) log(message string, err error) {
	switch ctx := e.request.Context(); {
	case errors.Is(err, context.Canceled): // the client hung up
	case errors.Is(err, ErrEnded):
		e.manager.logger.InfoContext(ctx, message, "error", err)
	default:
		e.manager.logger.ErrorContext(ctx, message, "error", err)
	}
}
