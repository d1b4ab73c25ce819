// Package cli tests the springsession command against real Redis servers and Spring apps.
package cli

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/sessionid"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func TestMain(m *testing.M) { harness.Main(m) }

var (
	boot27 = harness.Java{Boot: harness.Boot27}
	boot35 = harness.Java{Boot: harness.Boot35, Args: []string{"--twin.serializer=jackson2", "--twin.namespace=shop", "--twin.timeout=45m"}}

	layouts = []redisrepo.Layout{redisrepo.Plain, redisrepo.Indexed, redisrepo.IndexedZSet, redisrepo.Reactive, redisrepo.ReactiveIndexed}
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tool(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	program, err := harness.BuildGo("cmd/springsession")
	check(t, err)
	return exec.CommandContext(t.Context(), program, args...)
}

// output runs the tool, checks its exit code, and returns its standard output.
func output(t *testing.T, code int, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	command := tool(t, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState.ExitCode() != code {
		t.Fatalf("%q: %v, want exit code %d:\n%s%s", args, err, code, &stdout, &stderr)
	}
	return stdout.String()
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

type settings struct {
	Namespace, Layout, Serializer, Security, CookieForm string
	TimeoutSeconds                                      int
}

type diagnosis struct {
	Namespaces []struct {
		settings
		GoSetUp string
	}
	Cookie   struct{ Reason string }
	Problems []struct{ Code, Problem, Remedy string }
}

func doctor(t *testing.T, code int, address string, args ...string) (d diagnosis) {
	t.Helper()
	check(t, json.Unmarshal([]byte(output(t, code, append([]string{"doctor", "--json", "--redis", address}, args...)...)), &d))
	return d
}

// send returns the answer's body, and its status.
func send(t *testing.T, method, address, cookie string) (string, int) {
	t.Helper()
	request := must(http.NewRequestWithContext(t.Context(), method, address, nil))
	request.Header.Set("Cookie", cookie)
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	defer func() { _ = response.Body.Close() }()
	return string(must(io.ReadAll(response.Body))), response.StatusCode
}

// logIn returns the session's cookie, as name=value.
func logIn(t *testing.T, app *harness.App, user string) string {
	t.Helper()
	response, err := http.PostForm(app.URL()+"/login", url.Values{"username": {user}, "password": {"secret"}})
	check(t, err)
	defer func() { _ = response.Body.Close() }()
	cookie, _, _ := strings.Cut(response.Header.Get("Set-Cookie"), ";")
	return cookie
}

// plant has the library store a session with one of the logins recorded from Spring, and returns its ID.
func plant(t *testing.T, client redis.UniversalClient, layout redisrepo.Layout, options redisrepo.Options, file string, edits ...func(*springsession.Record)) string {
	t.Helper()
	options.NoBackground = true
	repo := must(redisrepo.New(client, layout, &options))
	rec := repo.New()
	rec.ID = sessionid.New()
	rec.Attributes = map[string][]byte{login.ContextAttribute: must(os.ReadFile(filepath.Join("../../springsession/security/testdata", file)))}
	for _, edit := range edits {
		edit(&rec)
	}
	check(t, repo.Create(t.Context(), rec))
	return rec.ID
}

// newRedis starts a server that is set up as Spring's indexed repository leaves it.
func newRedis(t *testing.T) (string, *redis.Client) {
	t.Helper()
	server := harness.NewRedis(t, "--notify-keyspace-events", "Egx")
	return server.Addr, harness.NewClient(t, server, 0)
}
