package compat

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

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
	index           string
	cluster         bool
	build           harness.RedisBuild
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
		{"index", s.index},
		{"cluster", strconv.FormatBool(s.cluster)},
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
	return strings.TrimSpace("Boot " + string(s.boot) + " " + strings.Join(s.flags(""), ",") + " " + string(s.build))
}

func (s settings) java() harness.Java { return harness.Java{Boot: s.boot, Args: s.flags("--twin.")} }

func (s settings) bootTwo() bool { return s.boot == harness.Boot21 || s.boot == harness.Boot27 }

func (s settings) indexed() bool { return strings.Contains(s.layout, "indexed") }

func (s settings) webFlux() bool { return strings.HasPrefix(s.layout, "reactive") }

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

// newTwins shares its JVM with other tests, unless that needs other jars or another kind of Redis.
func newTwins(t *testing.T, s settings) twins {
	t.Helper()
	w := twins{settings: s, t: t}
	switch {
	case s.webFlux():
		r := w.newRedis()
		w.app = &harness.App{Server: w.startWebFlux(r), Redis: r}
	case s.cluster || s.build != "":
		r := w.newRedis()
		w.app = &harness.App{Server: harness.NewJava(t, r.Addr, s.java()), Redis: r}
	default:
		w.app = harness.SharedApp(t, s.java())
	}
	return w
}

func (w twins) startWebFlux(r *harness.Redis) *harness.Server {
	w.t.Helper()
	command, err := harness.RunJava(harness.Java{Boot: w.boot, Main: "fixture.reactive.Command"}, "")
	w.must(err)
	app, err := harness.StartServer("java", func(_, port string) []string {
		// Reactor Netty now and then leaves a request unanswered that follows another at once on one connection.
		return slices.Concat(strings.Split(strings.TrimSpace(command), "\n"), w.java().Args,
			[]string{"--server.port=" + port, "--twin.redis=" + r.Addr, "--server.netty.max-keep-alive-requests=1"})
	})
	w.must(err)
	w.t.Cleanup(func() {
		if w.t.Failed() {
			w.t.Logf("Java printed:\n%.8000s", app.Log())
		}
		app.Stop()
	})
	return app
}

func (w twins) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// newRedis starts the kind of Redis that the settings name. Of a Cluster it returns one master.
func (w twins) newRedis() *harness.Redis {
	w.t.Helper()
	switch {
	case w.cluster:
		return harness.NewCluster(w.t).Masters[0]
	case w.build != "":
		return harness.NewRedisBuild(w.t, w.build)
	}
	return harness.NewRedis(w.t)
}

func (w twins) connect(r *harness.Redis) redis.UniversalClient {
	if !w.cluster {
		return harness.NewClient(w.t, r, w.database)
	}
	rdb := redis.NewClusterClient(&redis.ClusterOptions{Addrs: []string{r.Addr}})
	w.t.Cleanup(func() { _ = rdb.Close() })
	return rdb
}

// startGo returns the URL of a new Go twin that, in an indexed layout, hears every master.
func (w twins) startGo(r *harness.Redis, flags ...string) string {
	w.t.Helper()
	before := w.subscriptions(r)
	twin := harness.NewGoTwin(w.t, r.Addr, slices.Concat(w.flags("-"), []string{"-security=" + w.boot.Security()}, flags)...)
	harness.Eventually(w.t, func() error {
		count := 0
		for client, subscriptions := range w.subscriptions(r) {
			count += subscriptions - before[client]
		}
		// Two channels of endings on each master, and two patterns of new sessions.
		if w.indexed() && count < map[bool]int{false: 4, true: 8}[w.cluster] {
			return errors.New("the Go twin has not subscribed")
		}
		return nil
	})
	return twin.URL()
}

var subscriber = regexp.MustCompile(`(id=\d+ addr=\S+) .* sub=(\d+) psub=(\d+)`)

// subscriptions counts the channels and patterns of each client.
func (w twins) subscriptions(r *harness.Redis) map[string]int {
	w.t.Helper()
	masters, err := compare.Masters(w.t.Context(), w.connect(r))
	w.must(err)
	counts := map[string]int{}
	for _, master := range masters {
		list, err := master.Do(w.t.Context(), "CLIENT", "LIST", "TYPE", "pubsub").Text()
		w.must(err)
		for _, match := range subscriber.FindAllStringSubmatch(list, -1) {
			channels, _ := strconv.Atoi(match[2])
			patterns, _ := strconv.Atoi(match[3])
			counts[match[1]] = channels + patterns
		}
	}
	return counts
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
	fleet := compare.Fleet{Redis: w.connect(w.app.Redis), Node: always(w.app.URL())}
	// On a Cluster Java hears one master only, and WebFlux misses the sessions that it deletes itself.
	if !w.losesOwnEvents() && !w.cluster && !w.webFlux() {
		fleet.Listeners = w.listeners([]string{w.app.URL()})
	}
	return fleet
}

// listeners returns the first twin, if the layout has events.
func (w twins) listeners(urls []string) []string {
	if !w.indexed() {
		return nil
	}
	return urls[:1]
}

// goAlone has a Redis of its own, so that no Java listener tidies up after it.
// The frameworks take turns, and flags override the settings.
func (w twins) goAlone(flags ...string) compare.Fleet {
	w.t.Helper()
	r := w.newRedis()
	urls := w.startEachFramework(r, flags...)
	return compare.Fleet{
		Redis:     w.connect(r),
		Node:      func(step int) string { return urls[step%len(urls)] },
		Listeners: w.listeners(urls),
		Tidy:      true,
	}
}

// mixed sends half of the steps, chosen at random, to Java and the rest to Go.
func (w twins) mixed() compare.Fleet {
	w.t.Helper()
	urls := w.startEachFramework(w.app.Redis)
	r := rand.New(rand.NewPCG(*seed, 1))
	fleet := w.javaAlone()
	fleet.Listeners = append(fleet.Listeners, w.listeners(urls)...)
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
		WebFlux:             w.webFlux(),
	}
	if w.serializer != "" {
		setup.Codec = compare.JSON{}
	}
	outcomes, err := compare.Run(w.t.Context(), setup, fleet, steps)
	w.must(err)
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
	return &client{Client: compare.Client{Transport: w.transport, KeepsDeadCookie: w.webFlux()}, t: w.t}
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
