package harness

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

// NewRedis is [StartRedis] for one test.
func NewRedis(tb testing.TB, args ...string) *Redis {
	tb.Helper()
	r, err := StartRedis(args...)
	return own(tb, r, err)
}

// NewRedisBuild is [StartRedisBuild] for one test.
func NewRedisBuild(tb testing.TB, build RedisBuild, args ...string) *Redis {
	tb.Helper()
	r, err := StartRedisBuild(build, args...)
	return own(tb, r, err)
}

// NewCluster is [StartCluster] for one test.
func NewCluster(tb testing.TB, args ...string) *Cluster {
	tb.Helper()
	c, err := StartCluster(args...)
	return own(tb, c, err)
}

// NewSentinel is [StartSentinel] for one test.
func NewSentinel(tb testing.TB) *Sentinel {
	tb.Helper()
	s, err := StartSentinel()
	return own(tb, s, err)
}

// own fails the test if something did not start, and otherwise stops it when the test ends.
func own[T interface{ Stop() }](tb testing.TB, started T, err error) T {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(started.Stop)
	return started
}

// NewClusterClient is [Cluster.Client] for one test.
func NewClusterClient(tb testing.TB, c *Cluster) *redis.ClusterClient {
	client := c.Client()
	tb.Cleanup(func() { _ = client.Close() })
	return client
}

// NewClient is [Redis.Client] for one test.
func NewClient(tb testing.TB, r *Redis, db int) *redis.Client {
	tb.Helper()
	client := r.Client(db)
	tb.Cleanup(func() { _ = client.Close() })
	return client
}

// NewGoTwin is [StartGoTwin] for one test, which shows the twin's log if it fails.
func NewGoTwin(tb testing.TB, redisAddr string, flags ...string) *Server {
	tb.Helper()
	s, err := StartGoTwin(redisAddr, flags...)
	return adopt(tb, s, err)
}

// NewJava is [StartJava] for one test, which shows the app's log if it fails.
// Prefer [SharedApp] unless the test must choose or break the Redis.
func NewJava(tb testing.TB, redisAddr string, j Java) *Server {
	tb.Helper()
	s, err := StartJava(redisAddr, j)
	return adopt(tb, s, err)
}

func adopt(tb testing.TB, s *Server, err error) *Server {
	tb.Helper()
	logOnFailure(tb, own(tb, s, err))
	return s
}

func logOnFailure(tb testing.TB, s *Server) {
	before := len(s.Log())
	tb.Cleanup(func() {
		if log := s.Log(); tb.Failed() && len(log) > before {
			tb.Logf("%s printed:\n%.8000s", s.Addr, log[before:])
		}
	})
}

// App is a Java app with a Redis of its own.
type App struct {
	*Server
	Redis *Redis
}

type sharedApp struct {
	inUse sync.Mutex
	app   *App
}

var sharedApps sync.Map // a printed Java to its *sharedApp

// SharedApp returns the running app that j describes, starting it if no earlier
// test of this package has. The test has the app and its emptied Redis to itself
// until it ends, so neither it nor its subtests may ask for the same app again.
// The package's TestMain must call [Main].
func SharedApp(tb testing.TB, j Java) *App {
	tb.Helper()
	entry, _ := sharedApps.LoadOrStore(fmt.Sprintf("%#v", j), new(sharedApp))
	shared, _ := entry.(*sharedApp)
	shared.inUse.Lock()
	tb.Cleanup(shared.inUse.Unlock)
	if shared.app == nil {
		r, err := StartRedis()
		if err != nil {
			tb.Fatal(err)
		}
		s, err := StartJava(r.Addr, j)
		if err != nil {
			r.Stop()
			tb.Fatal(err)
		}
		shared.app = &App{Server: s, Redis: r}
	}
	if err := NewClient(tb, shared.app.Redis, 0).FlushAll(tb.Context()).Err(); err != nil {
		tb.Fatal(err)
	}
	logOnFailure(tb, shared.app.Server)
	return shared.app
}

// Main runs a package's tests and then stops its shared apps:
//
//	func TestMain(m *testing.M) { harness.Main(m) }
func Main(m *testing.M) {
	m.Run()
	for _, entry := range sharedApps.Range {
		if shared, _ := entry.(*sharedApp); shared.app != nil {
			shared.app.Stop()
			shared.app.Redis.Stop()
		}
	}
}

// Eventually repeats check until it returns nil, and fails the test with its last error after ten seconds.
func Eventually(tb testing.TB, check func() error) {
	tb.Helper()
	EventuallyWithin(tb, 10*time.Second, check)
}

// EventuallyWithin is [Eventually] with another limit.
func EventuallyWithin(tb testing.TB, limit time.Duration, check func() error) {
	tb.Helper()
	deadline := time.Now().Add(limit)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			tb.Fatal(err)
		}
		time.Sleep(10 * time.Millisecond)
	}
}
