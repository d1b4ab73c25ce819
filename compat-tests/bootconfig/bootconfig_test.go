// Package bootconfig_test compares package bootconfig with the beans that Spring Boot makes from the same files.
package bootconfig_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/bootconfig"
)

func TestGoAgreesWithBoot(t *testing.T) {
	for _, boot := range harness.Boots() {
		t.Run(string(boot), func(t *testing.T) {
			t.Parallel()
			apps := slices.DeleteFunc(slices.Clone(applications), func(a application) bool {
				return a.on != "" && !strings.Contains(a.on, string(boot))
			})
			var directories []string
			for _, a := range apps {
				directories = append(directories, a.write(t, boot))
			}
			out, err := harness.RunJava(harness.Java{Boot: boot, Main: "fixture.binding.Binding"}, strings.Join(directories, "\n"))
			lines := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
			if err != nil || len(lines) != len(apps) {
				t.Fatalf("%d lines for %d applications: %v", len(lines), len(apps), err)
			}
			for i, a := range apps {
				t.Run(a.name, func(t *testing.T) { a.compare(t, boot, directories[i], lines[i]) })
			}
		})
	}
}

// write saves the files with this release's prefixes, and returns their directory.
func (a application) write(t *testing.T, boot harness.Boot) string {
	directory := t.TempDir()
	store, connection := "spring.session.redis", "spring.data.redis"
	if boot == harness.Boot42 {
		store = "spring.session.data.redis"
	} else if boot < harness.Boot35 {
		connection = "spring.redis"
	}
	variable := func(key string) string { return strings.ToUpper(strings.ReplaceAll(key, ".", "_")) }
	prefixes := strings.NewReplacer("<S>", store, "<R>", connection, "<C>", "server.servlet.session.cookie",
		"<S_>", variable(store), "<R_>", variable(connection), "<DIR>", directory)
	for name, text := range a.files {
		path := filepath.Join(directory, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(prefixes.Replace(text)), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return directory
}

var expires = regexp.MustCompile(`; Expires=[^;]*`)

func (a application) compare(t *testing.T, boot harness.Boot, directory, java string) {
	env, _ := os.ReadFile(filepath.Join(directory, "env")) // most have none
	settings, err := bootconfig.Load(bootconfig.Options{Boot: string(boot), Environ: strings.Split(string(env), "\n")}, directory)
	refused := strings.HasPrefix(java, "refused")
	if want := strings.Contains(a.refused, string(boot)); refused != want {
		t.Errorf("Boot should refuse it: %v, but says %s", want, java)
	}
	switch {
	case refused || a.stricter:
		if err == nil {
			t.Errorf("Go accepts it\nBoot: %s\nGo:   %s", java, describe(t, settings))
		}
	case err != nil:
		t.Errorf("\nBoot: %s\nGo:   %v", java, err)
	default:
		ours := strings.Split(expires.ReplaceAllString(describe(t, settings), ""), "\t")
		for i, field := range strings.Split(expires.ReplaceAllString(java, ""), "\t") {
			if field != ours[i] {
				t.Errorf("Boot has %q, Go %q", field, ours[i])
			}
		}
	}
}

// describe prints settings as fixture.binding.Report does.
func describe(t *testing.T, s *bootconfig.Settings) string {
	resolver, err := springsession.NewCookieResolver(&s.Cookie)
	if err != nil {
		t.Fatal(err)
	}
	response := httptest.NewRecorder()
	resolver.Announce(response, httptest.NewRequest(http.MethodGet, "/", nil), "id")
	flush := map[springsession.FlushMode]string{springsession.FlushOnSave: "ON_SAVE", springsession.FlushImmediate: "IMMEDIATE"}
	return fmt.Sprintf("layout=%v\tprefix=%s:\ttimeout=%.0f\tflush=%s\tredis=%s\tdatabase=%d\tuser=%s\tpassword=%s\ttls=%v\twait=%d\tcookie=%s",
		s.Layout, s.Repository.Namespace, s.Repository.Timeout.Seconds(), flush[s.Manager.FlushMode],
		servers(&s.Redis), s.Redis.DB, s.Redis.Username, s.Redis.Password, s.Redis.TLSConfig != nil,
		cmp.Or(s.Redis.ReadTimeout, time.Minute).Milliseconds(), // a minute is Lettuce's default
		response.Header().Get("Set-Cookie"))
}

func servers(o *redis.UniversalOptions) string {
	nodes := strings.Join(slices.Sorted(slices.Values(o.Addrs)), ",")
	switch {
	case o.MasterName != "":
		return fmt.Sprintf("sentinel %s %s %s:%s", o.MasterName, nodes, o.SentinelUsername, o.SentinelPassword)
	case o.IsClusterMode:
		return "cluster " + nodes
	}
	return nodes
}
