package forwardauth

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// startNginx runs the example's configuration, with nothing changed but its addresses.
func startNginx(t *testing.T, auth, service string) string {
	t.Helper()
	conf := must(os.ReadFile(filepath.Join(must(harness.Root()), "examples", "forwardauth", "nginx.conf")))
	dir := t.TempDir()
	nginx, err := harness.StartServer("nginx", func(host, port string) []string {
		addresses := strings.NewReplacer("127.0.0.1:8000", net.JoinHostPort(host, port), "127.0.0.1:8081", auth, "127.0.0.1:3000", service)
		path := filepath.Join(dir, "nginx.conf")
		if err := os.WriteFile(path, []byte(addresses.Replace(string(conf))), 0o600); err != nil {
			t.Fatal(err)
		}
		// One process, so that killing it leaves no worker behind.
		return []string{"-p", dir, "-c", path, "-e", "stderr", "-g", "daemon off; master_process off;"}
	})
	if err != nil {
		t.Fatalf("%v (scripts/get nginx installs it, on Debian in /usr/sbin)", err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(nginx.Log())
		}
		nginx.Stop()
	})
	return nginx.URL()
}

// A browser keeps cookies, which all loopback ports share.
type browser struct {
	t      *testing.T
	client http.Client
}

func newBrowser(t *testing.T) *browser {
	return &browser{t, http.Client{Jar: must(cookiejar.New(nil))}}
}

// send returns the body, and fails the test on another status. header holds names and values in turn.
func (b *browser) send(status int, method, target, body string, header ...string) string {
	b.t.Helper()
	r := must(http.NewRequestWithContext(b.t.Context(), method, target, strings.NewReader(body)))
	for i := 0; i < len(header); i += 2 {
		r.Header.Add(header[i], header[i+1])
	}
	response, err := b.client.Do(r)
	if err != nil {
		b.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != status {
		b.t.Errorf("%s %s with %q: status %d, want %d", method, r.URL.Path, header, response.StatusCode, status)
	}
	return string(must(io.ReadAll(response.Body)))
}

// describe is the service behind nginx. It says what reached it, under every spelling of the identity headers.
func describe(w http.ResponseWriter, r *http.Request) {
	identity := url.Values{}
	for name, values := range r.Header {
		if rest, ok := strings.CutPrefix(strings.ToLower(strings.ReplaceAll(name, "_", "-")), "x-auth-"); ok {
			identity[rest] = append(identity[rest], values...)
		}
	}
	_, _ = fmt.Fprintf(w, "%s %s %v %v %q", r.Method, r.RequestURI, identity["user"], identity["authorities"], must(io.ReadAll(r.Body)))
}

func TestAServiceBehindNginxSeesJavasLogins(t *testing.T) {
	redis := harness.NewRedis(t)
	auth := must(harness.StartServer(must(harness.BuildGo("examples/forwardauth")), func(host, port string) []string {
		return []string{"-listen", net.JoinHostPort(host, port), "-redis", redis.Addr, "-layout", "plain"}
	}))
	t.Cleanup(auth.Stop)
	service := httptest.NewServer(http.HandlerFunc(describe))
	t.Cleanup(service.Close)
	site := startNginx(t, auth.Addr, service.Listener.Addr().String())
	java := harness.NewJava(t, redis.Addr, harness.Java{Boot: harness.Boot35, Args: []string{"--twin.layout=plain"}}).URL()

	logIn := func(name string) *browser {
		b := newBrowser(t)
		form := url.Values{"username": {name}, "password": {"secret"}}
		b.send(200, "POST", java+"/login", form.Encode(), "Content-Type", "application/x-www-form-urlencoded")
		return b
	}
	saw := func(got, want string) {
		t.Helper()
		if got != want {
			t.Errorf("the service saw %s, want %s", got, want)
		}
	}
	ann, admin, nobody := logIn("ann"), logIn("admin"), newBrowser(t)

	// Logins and roles.
	saw(ann.send(200, "GET", site+"/a?b=c", ""), `GET /a?b=c [ann] [ROLE_USER] ""`)
	saw(admin.send(200, "GET", site+"/admin/a", ""), `GET /admin/a [admin] [ROLE_ADMIN,ROLE_USER] ""`)
	saw(logIn("zoë, 名\r\nA: b").send(200, "GET", site, ""), `GET / [zo%C3%AB%2C%20%E5%90%8D%0D%0AA%3A%20b] [ROLE_USER] ""`)
	nobody.send(401, "GET", site+"/admin", "")
	ann.send(403, "GET", site+"/admin", "")
	ann.send(403, "GET", site+"/Admin", "")
	saw(ann.send(200, "GET", site+"/admin/../a", ""), `GET /a [ann] [ROLE_USER] ""`)
	ann.send(404, "GET", site+"/_auth/user", "")

	// The client's own identity headers count for nothing.
	claim := []string{"X-Auth-User", "admin", "X-Auth-Authorities", "ROLE_ADMIN", "X_Auth_User", "admin"}
	nobody.send(401, "GET", site, "", claim...)
	ann.send(403, "GET", site+"/admin", "", claim...)
	saw(ann.send(200, "GET", site, "", claim...), `GET / [ann] [ROLE_USER] ""`)

	// The CSRF check goes by the original method, and takes Java's token.
	token := ann.send(200, "GET", java+"/csrf", "")
	saw(ann.send(200, "POST", site, "order", "X-CSRF-TOKEN", token), `POST / [ann] [ROLE_USER] "order"`)
	ann.send(403, "POST", site, "order")
	ann.send(403, "DELETE", site, "", "X-Original-Method", "GET")
	admin.send(403, "POST", site, "order", "X-CSRF-TOKEN", token)

	// A logout is a 401, and an outage never is.
	ann.send(200, "POST", java+"/logout", "")
	ann.send(401, "GET", site, "")
	redis.Stop()
	admin.send(503, "GET", site, "")
	auth.Stop()
	admin.send(503, "GET", site+"/admin", "")
}
