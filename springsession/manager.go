package springsession

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/sessionid"
)

// A FlushMode says when changes to a session are stored.
type FlushMode int

const (
	// FlushOnSave stores changes together, when the session is saved.
	FlushOnSave FlushMode = iota
	// FlushImmediate stores a new session, and every change, as it is made.
	FlushImmediate
)

// Options configure a [Manager]. The zero value matches a default Spring Boot application.
type Options struct {
	// Resolver carries the session ID. The default is Spring's SESSION cookie, in
	// WebFlux's form if the repository's layout is a reactive one.
	Resolver IDResolver

	// FlushMode defaults to [FlushOnSave].
	FlushMode FlushMode

	// GenerateID draws session IDs; the default is random UUIDs. IDs must be
	// unguessable, at most 256 bytes of visible ASCII, and free of : ; , " and \.
	GenerateID func() string

	// AlwaysLoad loads, and so renews, the session on every request, as Spring MVC
	// does. By default that happens only when a handler asks for the session.
	AlwaysLoad bool

	// Passive picks the requests that read their session without renewing it, such as
	// polls, which would otherwise keep an idle user logged in.
	Passive func(*http.Request) bool

	// RenewInterval renews a session at most so often, or every half of its timeout
	// if that is shorter. It spares Redis writes, and a session may end that much
	// earlier. By default every load renews.
	RenewInterval time.Duration

	// MaxAge makes a session that began this long ago no session for Go, however
	// active it is. Java has no such limit, and goes on accepting it. The default is none.
	MaxAge time.Duration

	// ErrorHandler writes the response in place of the handler's when the session
	// could not be loaded or saved. The default sends [StatusCode] and its text.
	ErrorHandler func(w http.ResponseWriter, r *http.Request, err error)

	// Observe is told of each operation on the store, for counts and durations. It runs
	// within the request, so it must be quick, and it must not use the session.
	Observe func(context.Context, Observation)

	// Logger receives failures, never IDs or values. The default is [slog.Default].
	Logger *slog.Logger
}

// A Manager loads, creates and saves the sessions of one [Repository].
// It is safe for concurrent use.
type Manager struct {
	given        Repository
	repo         Repository // given, perhaps observed
	serializer   Serializer
	resolver     IDResolver
	flushMode    FlushMode
	generateID   func() string
	alwaysLoad   bool
	passive      func(*http.Request) bool
	access       Access
	errorHandler func(http.ResponseWriter, *http.Request, error)
	logger       *slog.Logger
}

// NewManager returns a Manager for the sessions in repo. opts may be nil.
func NewManager(repo Repository, opts *Options) (*Manager, error) {
	if repo == nil {
		return nil, errors.New("springsession: repository is nil")
	}
	o := *cmp.Or(opts, &Options{})
	if o.FlushMode != FlushOnSave && o.FlushMode != FlushImmediate {
		return nil, fmt.Errorf("springsession: unknown flush mode %d", o.FlushMode)
	}
	if o.RenewInterval < 0 || o.MaxAge < 0 {
		return nil, errors.New("springsession: RenewInterval and MaxAge must not be negative")
	}
	if o.Resolver == nil {
		var err error
		if o.Resolver, err = NewCookieResolver(&CookieOptions{WebFlux: repo.WebFlux()}); err != nil {
			return nil, err
		}
	}
	if o.ErrorHandler == nil {
		o.ErrorHandler = writeStatus
	}
	given := repo
	if o.Observe != nil {
		repo = observed{repo, o.Observe}
	}
	return &Manager{
		given:        given,
		repo:         repo,
		serializer:   repo.Serializer(),
		resolver:     o.Resolver,
		flushMode:    o.FlushMode,
		generateID:   o.GenerateID,
		alwaysLoad:   o.AlwaysLoad,
		passive:      o.Passive,
		access:       Access{RenewInterval: o.RenewInterval, MaxAge: o.MaxAge},
		errorHandler: o.ErrorHandler,
		logger:       cmp.Or(o.Logger, slog.Default()),
	}, nil
}

// Repository returns the repository that m was made with.
func (m *Manager) Repository() Repository { return m.given }

// Logger returns the logger that m reports failures to.
func (m *Manager) Logger() *slog.Logger { return m.logger }

// Handler is the middleware for net/http. Within next, [FromContext] and [Start]
// return the request's session. The body is not buffered, and
// [http.ResponseController] works.
func (m *Manager) Handler(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		e := m.Begin(w, r)
		defer func() { _ = e.End() }() // End has answered and logged a failure
		next.ServeHTTP(e.Writer(), e.Request())
	})
}

// Open loads and renews the session with the given bare ID, for work outside an
// HTTP request such as a socket frame or a queue message. It returns
// [ErrNoSession] if there is none. Call [Session.Save] to store changes.
func (m *Manager) Open(ctx context.Context, id string) (*Session, error) {
	return m.open(ctx, id, false, nil)
}

// Peek is like [Manager.Open], but does not renew the session.
func (m *Manager) Peek(ctx context.Context, id string) (*Session, error) {
	return m.open(ctx, id, true, nil)
}

// Create begins a session outside an HTTP request. [Session.Save] stores it.
func (m *Manager) Create(ctx context.Context) (*Session, error) {
	return m.create(ctx, nil)
}

func (m *Manager) open(ctx context.Context, id string, passive bool, e *Exchange) (*Session, error) {
	if !sessionid.Valid(id) {
		return nil, ErrNoSession
	}
	access := m.access
	access.Passive = passive
	rec, err := m.repo.Load(ctx, id, access)
	if err != nil {
		return nil, err
	}
	return m.loaded(ctx, rec, e), nil
}

func (m *Manager) loaded(ctx context.Context, rec Record, e *Exchange) *Session {
	s := m.session(ctx, rec, e)
	s.persisted = true
	return s
}

func (m *Manager) create(ctx context.Context, e *Exchange) (*Session, error) {
	rec := m.repo.New()
	if m.generateID == nil {
		rec.ID = sessionid.New()
	} else {
		rec.ID = m.generateID()
	}
	if err := checkID(rec.ID); err != nil {
		return nil, err
	}
	s := m.session(ctx, rec, e)
	s.isNew = true
	if err := s.flush(); err != nil {
		return nil, err
	}
	return s, nil
}

func (m *Manager) session(ctx context.Context, rec Record, e *Exchange) *Session {
	if e != nil {
		return &Session{manager: m, exchange: e, ctx: e.request.Context(), mu: &e.mu, stored: rec}
	}
	return &Session{manager: m, ctx: ctx, mu: new(sync.Mutex), stored: rec}
}

func checkID(id string) error {
	if !sessionid.Valid(id) || !sessionid.Plain(id) {
		return errors.New(`springsession: GenerateID must return 1 to 256 bytes of visible ASCII without : ; , " or \`)
	}
	return nil
}
