package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

func TestSpringFleets(t *testing.T) {
	for _, c := range []struct {
		java harness.Java
		want settings
	}{
		{boot27, settings{"spring:session", "indexed", "jdk", "5.7", "the ID in Base64", 1800}},
		{boot35, settings{"shop", "plain", "jackson2", "", "the ID in Base64", 2700}},
	} {
		t.Run(string(c.java.Boot), func(t *testing.T) {
			t.Parallel()
			app := harness.SharedApp(t, c.java)
			at := "--redis=" + app.Redis.Addr
			ann, annAgain, bob, cyd := logIn(t, app, "ann"), logIn(t, app, "ann"), logIn(t, app, "bob"), logIn(t, app, "cyd")

			d := doctor(t, 0, app.Redis.Addr, "--cookie", ann)
			if len(d.Namespaces) != 1 || d.Namespaces[0].settings != c.want {
				t.Fatalf("got %+v, want %+v", d.Namespaces, c.want)
			}
			contains(t, d.Cookie.Reason, "logged in as ann with [ROLE_USER]")
			token, _ := send(t, "GET", app.URL()+"/csrf", ann)
			contains(t, output(t, 0, "show", ann, at), `username: "ann"`, "CSRF_TOKEN = <masked>")
			if c.java.Boot == harness.Boot27 { // later releases hand out the token in disguise
				contains(t, output(t, 0, "show", ann, at, "--reveal"), token)
			}

			contains(t, output(t, 0, "revoke", "--user", "ann", at), "ended: 2")
			contains(t, output(t, 0, "revoke", bob, at), "ended: 1")
			for cookie, want := range map[string]int{ann: 401, annAgain: 401, bob: 401, cyd: 200} {
				if _, status := send(t, "GET", app.URL()+"/me", cookie); status != want {
					t.Errorf("Spring answered %d, want %d", status, want)
				}
			}
			doctor(t, 0, app.Redis.Addr)
		})
	}
}

func TestConfig(t *testing.T) {
	app := harness.SharedApp(t, boot35)
	logIn(t, app, "ann")
	file := filepath.Join(t.TempDir(), "application.yml")
	check(t, os.WriteFile(file, fmt.Appendf(nil, `
spring.data.redis.url: redis://%s
spring.session.redis.namespace: shop
server.servlet.session.cookie.name: SHOP
---
spring.config.activate.on-profile: wrong
spring.session.redis.repository-type: indexed
`, app.Redis.Addr), 0o600))
	config := []string{"--config", file, "--boot", "3.5"}
	contains(t, output(t, 0, append(config, "list")...), "ann")
	contains(t, output(t, 0, append(config, "doctor")...), `Name: "SHOP"`, "No problems")
	contains(t, output(t, 4, append(config, "doctor", "--profile", "wrong")...), "means the layout indexed, but the keys are of plain")
}

func TestWatch(t *testing.T) {
	app := harness.SharedApp(t, boot27)
	client := harness.NewClient(t, app.Redis, 0)
	listeners := func() int {
		return strings.Count(client.Do(t.Context(), "client", "list", "type", "pubsub").String(), " addr=")
	}
	before := listeners()
	watch := tool(t, "watch", "--json", "--namespace", "spring:session", "--redis", app.Redis.Addr)
	lines := bufio.NewScanner(must(watch.StdoutPipe()))
	check(t, watch.Start())
	defer time.AfterFunc(30*time.Second, func() { _ = watch.Process.Kill() }).Stop()
	harness.Eventually(t, func() error {
		if listeners() == before {
			return fmt.Errorf("still %d listeners", before)
		}
		return nil
	})
	expect := func(kind, user string) {
		t.Helper()
		var got struct{ Event, ID, User string }
		if !lines.Scan() || json.Unmarshal(lines.Bytes(), &got) != nil || got.Event != kind || got.User != user || got.ID == "" {
			t.Fatalf("got %q, want %s for %s", lines.Text(), kind, user)
		}
	}

	ann := logIn(t, app, "ann")
	expect("created", "ann")
	if _, status := send(t, "POST", app.URL()+"/logout", ann); status != http.StatusOK {
		t.Fatalf("the logout answered %d", status)
	}
	expect("deleted", "ann")
	check(t, watch.Process.Signal(os.Interrupt))
	check(t, watch.Wait())
}
