package logins

import (
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/jackson"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

var update = flag.Bool("update", false, "rewrite the JVMs' logins in springsession/security/testdata")

const contextAttribute = "SPRING_SECURITY_CONTEXT"

// A fleet is a running Spring app and its Redis.
type fleet struct {
	boot  harness.Boot
	json  bool
	java  string // the app's URL
	redis *redis.Client
}

func TestLogins(t *testing.T) {
	provider := newProvider(t)
	for _, boot := range harness.Boots() {
		for _, format := range []string{"jdk", "json"} {
			t.Run(string(boot)+"-"+format, func(t *testing.T) {
				t.Parallel()
				f := startFleet(t, boot, format == "json", provider)
				for name, scenario := range map[string]func(*testing.T){
					"oauth2":            f.oauth2,
					"own classes":       f.ownClasses,
					"own principal":     f.ownPrincipalFromGo,
					"other kinds":       f.otherKinds,
					"remember-me":       f.rememberMe,
					"long session":      f.longSession,
					"factors":           f.factors,
					"login URL":         f.loginURL,
					"saved by Java":     f.savedByJava,
					"CSRF":              f.csrf,
					"Java's login form": f.loginFormPostedToGo,
				} {
					if f.has(name) {
						must(t, f.redis.FlushAll(t.Context()).Err())
						t.Run(name, scenario)
					}
				}
			})
		}
	}
}

// has reports whether the release has the feature that a scenario is about.
func (f *fleet) has(scenario string) bool {
	switch scenario {
	case "factors":
		return f.boot == harness.Boot42
	case "oauth2", "ldap": // Security 5.1 has no Jackson modules for them
		return !f.json || f.boot != harness.Boot21
	}
	return true
}

// jackson3 apps read back neither their own classes nor an OpenID Connect issuer unless they allow them.
func (f *fleet) jackson3() bool { return f.json && f.boot == harness.Boot42 }

func (f *fleet) serializer() (string, springsession.Serializer) {
	switch {
	case f.jackson3():
		return "jackson3", jackson.Security3(nil)
	case f.json:
		return "jackson2", jackson.Security2(&jackson.Options{Allow: []string{"fixture.logins."}})
	}
	return "jdk", springsession.JDK{}
}

func startFleet(t *testing.T, boot harness.Boot, json bool, provider string) *fleet {
	t.Helper()
	store := harness.NewRedis(t)
	f := &fleet{boot: boot, json: json, redis: harness.NewClient(t, store, 0)}
	command, err := harness.RunJava(harness.Java{Boot: boot, Main: "fixture.logins.Command"}, "")
	must(t, err)
	serializer, _ := f.serializer()
	app, err := harness.StartServer("java", func(_, port string) []string {
		return append(strings.Split(strings.TrimSpace(command), "\n"), "--server.port="+port, "--twin.redis="+store.Addr,
			"--twin.layout=indexed", "--twin.serializer="+serializer, "--logins.provider="+provider)
	})
	must(t, err)
	t.Cleanup(func() {
		for line := range strings.Lines(app.Log()) {
			if t.Failed() && !strings.HasPrefix(line, "\t") { // without stack frames
				t.Logf("Java: %.500s", line)
			}
		}
		app.Stop()
	})
	f.java = app.URL()
	return f
}

// A service is a Go app on the fleet's Redis.
type service struct {
	*security.Auth
	sessions *springsession.Manager
	mux      *http.ServeMux
	url      string
}

func (f *fleet) service(t *testing.T, opts security.Options, rules ...springsession.NameRule) *service {
	t.Helper()
	_, serializer := f.serializer()
	repo, err := redisrepo.New(f.redis, redisrepo.Indexed, &redisrepo.Options{Serializer: serializer, Names: rules})
	must(t, err)
	s := &service{mux: http.NewServeMux()}
	s.sessions, err = springsession.NewManager(repo, &springsession.Options{Logger: slog.New(slog.NewTextHandler(t.Output(), nil))})
	must(t, err)
	opts.Version = f.boot.Security()
	s.Auth, err = security.New(s.sessions, opts)
	must(t, err)

	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, "Go") })
	s.mux.Handle("/any/", s.Authenticated().Handler(echo))
	s.mux.Handle("/full", s.FullyAuthenticated().Handler(echo))
	s.mux.Handle("/admin", s.Role("ADMIN").Handler(echo))
	server := httptest.NewServer(s.sessions.Handler(s.mux))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

// record keeps an attribute as Java wrote it, for the tests that run without a JVM.
func (f *fleet) record(t *testing.T, s *springsession.Session, attribute, name string) {
	t.Helper()
	if !*update {
		return
	}
	data, err := s.Raw(attribute)
	must(t, err)
	root, err := harness.Root()
	must(t, err)
	name += "-" + f.boot.Security() + map[bool]string{false: ".ser", true: ".json"}[f.json]
	must(t, os.WriteFile(filepath.Join(root, "springsession", "security", "testdata", name), data, 0o600))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want[T comparable](t *testing.T, what string, got, expected T) {
	t.Helper()
	if got != expected {
		t.Errorf("%s is %.300s, want %+v", what, fmt.Sprintf("%+v", got), expected)
	}
}
