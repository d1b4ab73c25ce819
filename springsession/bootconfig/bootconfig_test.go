package bootconfig_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/bootconfig"
)

type (
	options = bootconfig.Options
	// files maps names to contents, in which <DIR> is their directory.
	files map[string]string
)

func yml(text string) files   { return files{"application.yml": text} }
func props(text string) files { return files{"application.properties": text} }

// load reads the files, by default as Boot 3.5 in an empty environment.
func load(tb testing.TB, opts options, f files, paths ...string) (*bootconfig.Settings, error) {
	tb.Helper()
	directory := tb.TempDir()
	for name, text := range f {
		path := filepath.Join(directory, name)
		text = strings.ReplaceAll(text, "<DIR>", directory)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			tb.Fatal(err)
		}
	}
	opts.Boot, opts.Environ = cmp.Or(opts.Boot, "3.5"), append([]string{}, opts.Environ...)
	full := []string{directory}
	for i, path := range paths {
		full = append(full[:i], filepath.Join(directory, path))
	}
	return bootconfig.Load(opts, full...)
}

// A reading is a set of files, and some of the fields that they give, as name=value between spaces.
type reading struct {
	opts  options
	files files
	want  string
}

func check(t *testing.T, readings map[string]reading, paths ...string) {
	for name, r := range readings {
		t.Run(name, func(t *testing.T) {
			s, err := load(t, r.opts, r.files, paths...)
			if err != nil {
				t.Fatal(err)
			}
			o, c := s.Redis, s.Cookie
			got := map[string]any{
				"layout": s.Layout, "ns": s.Repository.Namespace, "timeout": s.Repository.Timeout, "noConfig": s.Repository.NoKeyspaceConfig,
				"immediate": s.Manager.FlushMode == springsession.FlushImmediate, "security": s.Security.Version,
				"addrs": strings.Join(o.Addrs, ","), "db": o.DB, "login": o.Username + "/" + o.Password, "tls": o.TLSConfig != nil,
				"sentinel": o.MasterName + "/" + o.SentinelUsername + "/" + o.SentinelPassword, "cluster": o.IsClusterMode,
				"redirects": o.MaxRedirects, "read": o.ReadTimeout, "dial": o.DialTimeout,
				"name": c.Name, "path": c.Path, "domain": c.Domain, "maxAge": c.MaxAge, "sameSite": c.SameSite, "raw": c.Raw,
				"secure":   [...]string{"ifTLS", "ifForwarded", "always", "never"}[c.Secure],
				"httpOnly": !c.InsecureNoHTTPOnly, "partitioned": c.Partitioned, "webFlux": c.WebFlux,
			}
			for field := range strings.FieldsSeq(r.want) {
				if name, want, _ := strings.Cut(field, "="); fmt.Sprint(got[name]) != want {
					t.Errorf("%s = %v, want %s", name, got[name], want)
				}
			}
		})
	}
}

func TestManagerStoresWhereTheFilesSay(t *testing.T) {
	for _, own := range []bool{true, false} {
		t.Run(fmt.Sprint("own client ", own), func(t *testing.T) {
			server := miniredis.RunT(t)
			server.RequireAuth("pw")
			opts, url := options{}, "redis://:pw@"+server.Addr()+"/2"
			if !own {
				opts.Client, url = redis.NewClient(&redis.Options{Addr: server.Addr(), Password: "pw", DB: 2}), "${NOT_READ}"
			}
			s, err := load(t, opts, props("spring.data.redis.url="+url+"\nspring.session.redis.namespace=shop\nspring.session.timeout=1h"))
			if err != nil {
				t.Fatal(err)
			}
			s.Cookie.Name, s.Manager.GenerateID = "AMENDED", func() string { return "id" }
			manager, err := s.NewManager()
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = s.Client.Close() }()
			if !own && s.Client != opts.Client {
				t.Error("the caller's client was replaced")
			}
			response := httptest.NewRecorder()
			manager.Handler(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				if _, err := springsession.Start(r.Context()); err != nil {
					t.Error(err)
				}
			})).ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/", nil))
			if cookie := response.Header().Get("Set-Cookie"); !strings.HasPrefix(cookie, "AMENDED=aWQ=;") {
				t.Errorf("cookie %q", cookie)
			}
			if minutes := server.DB(2).TTL("shop:sessions:id").Minutes(); minutes < 59 || minutes > 66 {
				t.Errorf("it lasts %v minutes; keys: %q", minutes, server.DB(2).Keys())
			}
		})
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("a: &a {port: 0x1F, url: 'redis://a:b@c:1/2'}\nspring.data.redis: {<<: *a}\n---\nspring.config.activate.on-profile: a & !(b | c)", true, uint8(3))
	f.Add("spring.session.timeout=${a:${b:PT1M}}\n#---\nspring.redis.cluster.nodes[0]=a:1\\\n 2\nb=\\u0041", false, uint8(1))
	f.Fuzz(func(t *testing.T, text string, isYAML bool, release uint8) {
		file := props(text)
		if isYAML {
			file = yml(text)
		}
		// These keep the input from naming other files.
		noFiles := map[string]string{"spring.data.redis.ssl.bundle": ""}
		if strings.Contains(strings.ToLower(text), "imp") {
			return
		}
		s, err := load(t, options{Boot: []string{"1.5", "2.1", "2.7", "3.5", "4.2"}[release%5], Properties: noFiles}, file)
		if err != nil {
			_ = asError(t, err)
		} else if _, err := springsession.NewCookieResolver(&s.Cookie); err != nil || s.Repository.Namespace == "" || s.Repository.Timeout == 0 {
			t.Errorf("unusable settings %+v: %v", s, err)
		}
	})
}
