// Package sessiontest gives a handler's test a session or a logged-in user, with no Redis.
//
//	store := sessiontest.New(t, nil)
//	r := store.User("ann", "ROLE_ADMIN").Request("POST", "/orders", nil)
//
// [Client.Request] is for a handler that is called directly, and [Client.Serve] for the
// application's own router, built on the store's Sessions and Auth.
package sessiontest

import (
	"cmp"
	"net/http"
	"slices"
	"testing"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

// Options configure a [Store]. Give them what the application uses in production.
type Options struct {
	// Serializer defaults to [springsession.JDK].
	Serializer springsession.Serializer
	// Names are the rules for the application's own principals, authorities and tokens.
	Names []springsession.NameRule
	// Sessions configure [Store.Sessions]. AlwaysLoad has no effect.
	Sessions springsession.Options
	// Security configures [Store.Auth]. Its Version defaults to "6.5".
	Security security.Options
}

// A Store keeps one test's sessions in memory. Their values are serialized as they are
// for Redis, and they are indexed by user. Time does not pass for them: none expires.
type Store struct {
	// Sessions and Auth take the place of the application's own.
	Sessions *springsession.Manager
	Auth     *security.Auth

	tb       testing.TB
	resolver springsession.IDResolver
	csrf     security.CSRFMode
}

// New returns an empty store. opts may be nil. Whatever the store or its clients
// cannot do fails the test.
func New(tb testing.TB, opts *Options) *Store {
	tb.Helper()
	o := *cmp.Or(opts, &Options{})
	s := &Store{tb: tb, resolver: o.Sessions.Resolver, csrf: cmp.Or(o.Security.CSRF, security.CSRFSession)}
	if o.Security.Identify != nil {
		s.csrf = cmp.Or(o.Security.CSRF, security.CSRFOrigin)
	}
	var err error
	if s.resolver == nil {
		s.resolver, err = springsession.NewCookieResolver(nil)
		s.check(err)
	}
	if o.Serializer == nil {
		o.Serializer = springsession.JDK{}
	}
	o.Sessions.Resolver = springsession.CombineResolvers(s.resolver, follower{})
	o.Sessions.AlwaysLoad = false // it would load a request's session before the test sends it
	o.Security.Version = cmp.Or(o.Security.Version, "6.5")

	repo := &memory{serializer: o.Serializer, names: slices.Clone(o.Names), records: map[string]springsession.Record{}}
	s.Sessions, err = springsession.NewManager(repo, &o.Sessions)
	s.check(err)
	s.Auth, err = security.New(s.Sessions, o.Security)
	s.check(err)
	return s
}

// Visitor returns a client that has no session yet.
func (s *Store) Visitor() *Client { return &Client{store: s} }

// Session returns a client whose session has the given attributes, which may be nil.
func (s *Store) Session(attributes map[string]any) *Client {
	s.tb.Helper()
	return s.Visitor().setUp(func(_ http.ResponseWriter, r *http.Request) error {
		session, err := springsession.Start(r.Context())
		if err != nil {
			return err
		}
		for name, value := range attributes {
			if err := session.Set(name, value); err != nil {
				return err
			}
		}
		return nil
	})
}

// User returns a client that is logged in. Authorities are whole, so a role has its
// prefix: "ROLE_USER". With [security.Options.Identify], use [Store.Session] instead.
func (s *Store) User(name string, authorities ...string) *Client {
	s.tb.Helper()
	return s.Visitor().Login(security.Login{Name: name, Authorities: authorities})
}

func (s *Store) check(err error) {
	s.tb.Helper()
	if err != nil {
		s.tb.Fatalf("sessiontest: %v", err)
	}
}
