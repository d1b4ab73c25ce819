package security_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/internal/redistest"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/jackson"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

const (
	contextName = "SPRING_SECURITY_CONTEXT"
	evictedName = "org.springframework.session.security.SpringSessionBackedSessionInformation.EXPIRED"
	csrfName    = "org.springframework.security.web.csrf.HttpSessionCsrfTokenRepository.CSRF_TOKEN"
	savedName   = "SPRING_SECURITY_SAVED_REQUEST"
)

var loginSerializers = map[string]springsession.Serializer{
	"JDK": springsession.JDK{}, "Jackson 2": jackson.Security2(nil), "Jackson 3": jackson.Security3(nil),
}

// A setup is what differs from the defaults. The layout is Indexed unless it says otherwise.
type setup struct {
	security.Options
	repo     redisrepo.Options
	layout   redisrepo.Layout
	webFlux  bool // a reactive layout, but still the servlet cookie
	resolver springsession.IDResolver
}

// A site is a Go service on a Redis of its own.
type site struct {
	testing.TB
	auth     *security.Auth
	sessions *springsession.Manager
	redis    *redistest.Server
	proxy    *redistest.Proxy
	log      bytes.Buffer
}

func newSite(tb testing.TB, with setup) *site {
	s := &site{TB: tb, redis: redistest.Start(tb)}
	s.proxy = redistest.StartProxy(tb, s.redis.Addr)
	with.repo.Namespace, with.repo.NoBackground = s.redis.Namespace, true
	if with.webFlux {
		with.layout = redisrepo.ReactiveIndexed
		with.resolver, _ = springsession.NewCookieResolver(nil)
	}
	repo, err := redisrepo.New(redistest.Connect(tb, s.proxy.Addr), max(with.layout, redisrepo.Indexed), &with.repo)
	s.must(err)
	s.sessions, err = springsession.NewManager(repo, &springsession.Options{
		Resolver: with.resolver, Logger: slog.New(slog.NewTextHandler(&s.log, nil)),
	})
	s.must(err)
	s.auth, err = security.New(s.sessions, with.Options)
	s.must(err)
	return s
}

func versioned(version string) setup { return setup{Options: security.Options{Version: version}} }

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) equal(what string, got, want any) {
	s.Helper()
	if !reflect.DeepEqual(got, want) {
		s.Errorf("%s = %#v, want %#v", what, got, want)
	}
}

func (s *site) wantError(err, want error, parts ...string) {
	s.Helper()
	if err == nil || want != nil && !errors.Is(err, want) {
		s.Fatalf("error %v, want %v %q", err, want, parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			s.Errorf("error %q lacks %q", err, part)
		}
	}
}

// encode takes a []byte as encoded already.
func (s *site) encode(v any) []byte {
	s.Helper()
	if data, ok := v.([]byte); ok {
		return data
	}
	data, err := s.sessions.Repository().Serializer().Marshal(v)
	s.must(err)
	return data
}

// holding returns an unsaved session with that security context.
func (s *site) holding(context any) *springsession.Session {
	s.Helper()
	session, err := s.sessions.Create(s.Context())
	s.must(err)
	s.must(session.SetRaw(contextName, s.encode(context)))
	return session
}

// seed stores a session with names and values in turn. It writes them as Java
// would, past the checks of the repository.
func (s *site) seed(attributes ...any) string {
	s.Helper()
	session, err := s.sessions.Create(s.Context())
	s.must(err)
	s.must(session.Save(s.Context()))
	for i := 0; i < len(attributes); i += 2 {
		s.must(s.redis.Client.HSet(s.Context(), s.redis.Key("sessions:"+session.ID()),
			"sessionAttr:"+attributes[i].(string), s.encode(attributes[i+1])).Err())
	}
	return session.ID()
}

func (s *site) open(id string) *springsession.Session {
	s.Helper()
	session, err := s.sessions.Open(s.Context(), id)
	s.must(err)
	return session
}

func (s *site) wantGone(id string) {
	s.Helper()
	_, err := s.sessions.Open(s.Context(), id)
	s.wantError(err, springsession.ErrNoSession)
}

func (s *site) userOf(session *springsession.Session) *security.User {
	s.Helper()
	user, err := s.auth.UserOf(session)
	s.must(err)
	return user
}

func (s *site) indexed(name string) []string {
	s.Helper()
	sessions, err := s.sessions.UserSessions(s.Context(), name)
	s.must(err)
	ids := []string{}
	for _, session := range sessions {
		ids = append(ids, session.ID())
	}
	return ids
}

// request has the session's cookie, if id is set, and headers' names and values in turn.
func request(method, id string, headers ...string) *http.Request {
	r := httptest.NewRequest(method, "http://shop.test/orders?page=2", nil)
	if id != "" {
		r.Header.Set("Cookie", "SESSION="+base64.StdEncoding.EncodeToString([]byte(id)))
	}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Add(headers[i], headers[i+1])
	}
	return r
}

func (s *site) serve(r *http.Request, h http.HandlerFunc) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.sessions.Handler(h).ServeHTTP(w, r)
	return w
}

// through answers 200 if the guard admits r, and checks that only then the handler runs.
func (s *site) through(guard security.Guard, r *http.Request) *httptest.ResponseRecorder {
	s.Helper()
	ran := false
	w := s.serve(r, guard.Handler(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { ran = true })).ServeHTTP)
	s.equal("the handler ran", ran, w.Code == http.StatusOK)
	return w
}

func cookieSet(w *httptest.ResponseRecorder, name string) *http.Cookie {
	for _, line := range w.Header().Values("Set-Cookie") {
		if cookie, err := http.ParseSetCookie(line); err == nil && cookie.Name == name {
			return cookie
		}
	}
	return nil
}

// announced returns the session ID that a response sets, or "".
func announced(w *httptest.ResponseRecorder) string {
	cookie := cookieSet(w, "SESSION")
	if cookie == nil {
		return ""
	}
	id, _ := base64.StdEncoding.DecodeString(cookie.Value)
	return string(id)
}

func (s *site) tryLogin(id string, l security.Login) (newID string, err error) {
	w := s.serve(request("POST", id), func(w http.ResponseWriter, r *http.Request) { err = s.auth.Login(w, r, l) })
	return announced(w), err
}

func (s *site) logIn(id, name string, authorities ...string) string {
	s.Helper()
	id, err := s.tryLogin(id, security.Login{Name: name, Authorities: authorities})
	s.must(err)
	return id
}
