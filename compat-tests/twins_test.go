package compat

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/compare"
	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

var frameworks = []string{"gin", "echo", "echov4", "nethttp"}

// settings configure both twins alike. Each distinct value costs a JVM, which later tests reuse.
type settings struct {
	boot      harness.Boot
	layout    string
	transport compare.Transport

	// The rest are left to each twin's default when zero.
	namespace       string
	database        int
	timeout         string
	flush           string
	serializer      string
	maxSessions     int
	refuseOverLimit bool
}

var (
	indexed21 = settings{boot: harness.Boot21, layout: "indexed", transport: compare.Cookie}
	indexed27 = settings{boot: harness.Boot27, layout: "indexed", transport: compare.RawCookie}
	indexed35 = settings{boot: harness.Boot35, layout: "indexed", transport: compare.Cookie}
	plain35   = settings{boot: harness.Boot35, layout: "plain", transport: compare.Header}
	indexed42 = settings{boot: harness.Boot42, layout: "indexed", transport: compare.Header}
	plain42   = settings{boot: harness.Boot42, layout: "plain", transport: compare.Cookie}

	generic21  = settings{boot: harness.Boot21, layout: "indexed", transport: compare.Cookie, serializer: "jackson-generic"}
	security21 = settings{boot: harness.Boot21, layout: "indexed", transport: compare.Cookie, serializer: "jackson2"}
	security27 = settings{boot: harness.Boot27, layout: "indexed", transport: compare.Cookie, serializer: "jackson2"}
	security35 = settings{boot: harness.Boot35, layout: "indexed", transport: compare.Cookie, serializer: "jackson2"}
	security42 = settings{boot: harness.Boot42, layout: "indexed", transport: compare.Cookie, serializer: "jackson3"}

	securityPlain35 = settings{boot: harness.Boot35, layout: "plain", transport: compare.Cookie, serializer: "jackson2"}
	securityPlain42 = settings{boot: harness.Boot42, layout: "plain", transport: compare.Cookie, serializer: "jackson3"}

	immediate35 = settings{
		boot: harness.Boot35, layout: "indexed", transport: compare.RawCookie, namespace: "a:b", database: 5, flush: "immediate",
	}
)

// flags returns the settings under the names that both twins use, each after prefix.
func (s settings) flags(prefix string) []string {
	var flags []string
	for _, flag := range [][2]string{
		{"layout", s.layout},
		{"id", string(s.transport)},
		{"namespace", s.namespace},
		{"database", strconv.Itoa(s.database)},
		{"timeout", s.timeout},
		{"flush-mode", s.flush},
		{"serializer", s.serializer},
		{"max-sessions", strconv.Itoa(s.maxSessions)},
		{"refuse-over-limit", strconv.FormatBool(s.refuseOverLimit)},
	} {
		if flag[1] != "" && flag[1] != "0" && flag[1] != "false" {
			flags = append(flags, prefix+flag[0]+"="+flag[1])
		}
	}
	return flags
}

func (s settings) String() string {
	return "Boot " + string(s.boot) + " " + strings.Join(s.flags(""), ",")
}

func (s settings) java() harness.Java { return harness.Java{Boot: s.boot, Args: s.flags("--twin.")} }

func (s settings) bootTwo() bool { return s.boot == harness.Boot21 || s.boot == harness.Boot27 }

// losesOwnEvents reports whether Java cannot read the messages with which it announces
// sessions: they hold Longs, which Spring Security's allow-list refuses.
func (s settings) losesOwnEvents() bool {
	return !s.bootTwo() && (s.serializer == "jackson2" || s.serializer == "jackson3")
}

// twins are a Java twin and Go twins with the same settings.
type twins struct {
	settings
	t   *testing.T
	app *harness.App
}

func newTwins(t *testing.T, s settings) twins {
	t.Helper()
	return twins{settings: s, t: t, app: harness.SharedApp(t, s.java())}
}

func (w twins) startGo(r *harness.Redis, flags ...string) string {
	w.t.Helper()
	return harness.NewGoTwin(w.t, r.Addr, slices.Concat(w.flags("-"), []string{"-security=" + w.boot.Security()}, flags)...).URL()
}

func (w twins) startEachFramework(r *harness.Redis, flags ...string) []string {
	w.t.Helper()
	var urls []string
	for _, framework := range frameworks {
		urls = append(urls, w.startGo(r, append([]string{"-framework=" + framework}, flags...)...))
	}
	return urls
}

// javaAlone is the fleet that the others are compared with.
func (w twins) javaAlone() compare.Fleet {
	fleet := compare.Fleet{Redis: harness.NewClient(w.t, w.app.Redis, w.database), Node: always(w.app.URL())}
	if w.layout == "indexed" && !w.losesOwnEvents() {
		fleet.Listener = w.app.URL()
	}
	return fleet
}

// goAlone has a Redis of its own, so that no Java listener tidies up after it.
// The frameworks take turns, and flags override the settings.
func (w twins) goAlone(flags ...string) compare.Fleet {
	w.t.Helper()
	r := harness.NewRedis(w.t, "--notify-keyspace-events", map[string]string{"indexed": "Egx"}[w.layout])
	urls := w.startEachFramework(r, flags...)
	return compare.Fleet{
		Redis: harness.NewClient(w.t, r, w.database),
		Node:  func(step int) string { return urls[step%len(urls)] },
		Tidy:  true,
	}
}

// mixed sends half of the steps, chosen at random, to Java and the rest to Go.
func (w twins) mixed() compare.Fleet {
	w.t.Helper()
	urls := w.startEachFramework(w.app.Redis)
	r := rand.New(rand.NewPCG(*seed, 1))
	fleet := w.javaAlone()
	fleet.Node = func(int) string {
		if r.IntN(2) == 0 {
			return w.app.URL()
		}
		return urls[r.IntN(len(urls))]
	}
	return fleet
}

func (w twins) run(fleet compare.Fleet, steps []compare.Step) []compare.Outcome {
	w.t.Helper()
	setup := compare.Setup{
		Namespace:           cmp.Or(w.namespace, "spring:session"),
		Transport:           w.transport,
		Codec:               compare.JDK{},
		EmptyCreatedMessage: w.bootTwo(),
	}
	if w.serializer != "" {
		setup.Codec = compare.JSON{}
	}
	outcomes, err := compare.Run(w.t.Context(), setup, fleet, steps)
	if err != nil {
		w.t.Fatal(err)
	}
	return outcomes
}

func always(url string) func(int) string { return func(int) string { return url } }

// request returns a step of the first user, with the current id.
func request(method, path string, body ...string) compare.Step {
	return compare.Step{Method: method, Path: path, Body: strings.Join(body, "")}
}

// client is one user in a test that is written out by hand.
type client struct {
	compare.Client
	t *testing.T
}

func (w twins) client() *client {
	return &client{Client: compare.Client{Transport: w.transport}, t: w.t}
}

// want sends a request, checks the status and returns the body.
func (c *client) want(url string, step compare.Step, status int) string {
	c.t.Helper()
	answer, err := c.Do(c.t.Context(), url, step)
	if err != nil {
		c.t.Fatal(err)
	}
	if answer.Status != status {
		c.t.Fatalf("%v: status %d, want %d", step, answer.Status, status)
	}
	return answer.Body
}
