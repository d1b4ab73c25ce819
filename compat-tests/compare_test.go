package compat

import (
	"flag"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/compare"
	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

var (
	seed      = flag.Uint64("seed", 1, "seed of the first random request sequence")
	sequences = flag.Uint64("sequences", 1, "random request sequences for each setting")
	everyJSON = flag.Bool("every-json", false, "compare each JSON serializer on every release and layout that has it")
)

const sequenceLength = 60

// jsonSettings has each serializer, release and layout at least once or, with -every-json, in every combination.
func jsonSettings() []settings {
	with := func(boot harness.Boot, layout, serializer string) settings {
		return settings{boot: boot, layout: layout, transport: compare.Cookie, serializer: serializer}
	}
	if !*everyJSON {
		return []settings{
			generic21, security27, security35, security42,
			with(harness.Boot35, "indexed", "jackson-plain"),
			with(harness.Boot42, "indexed", "jackson3-unsafe"), with(harness.Boot42, "plain", "jackson3-plain"),
		}
	}
	var all []settings
	for _, boot := range harness.Boots() {
		for _, layout := range boot.Layouts() {
			for _, serializer := range serializersOf(boot) {
				all = append(all, with(boot, layout, serializer))
			}
		}
	}
	return all
}

func TestRandomSequencesAgreeWithJava(t *testing.T) {
	for i, s := range append([]settings{
		indexed21, indexed27, indexed35, plain35, indexed42, plain42, immediate35,
		{boot: harness.Boot21, layout: "indexed", transport: compare.Header, namespace: "shop", database: 3, timeout: "1h"},
		{boot: harness.Boot42, layout: "plain", transport: compare.RawCookie, namespace: "shop", database: 1, timeout: "45m", flush: "immediate"},
	}, jsonSettings()...) {
		t.Run(s.String(), func(t *testing.T) {
			t.Parallel()
			newTwins(t, s).compareRandom(uint64(i), compare.SessionMoves())
		})
	}
}

func TestRandomLoginsAgreeWithJava(t *testing.T) {
	for i, s := range loginSettings {
		t.Run(s.String(), func(t *testing.T) {
			t.Parallel()
			moves := compare.SecurityMoves()
			if !s.bootTwo() { // Security 5 differs: see TestDeliberateDifferences
				moves = append(moves, func(*rand.Rand) compare.Step { return compare.Login("ann", "wrong") })
			}
			newTwins(t, s).compareRandom(uint64(50+i), moves)
		})
	}
}

// compareRandom runs -sequences sequences of each set of moves on each fleet. Another variant, below 100, gives other sequences.
func (w twins) compareRandom(variant uint64, moveSets ...[]compare.Move) {
	w.t.Helper()
	carries := []compare.Carry{compare.Nothing, compare.Former, compare.Unknown, compare.Malformed, compare.CurrentThenFormer}
	if !w.bootTwo() { // Boot 2 differs: see TestDeliberateDifferences
		carries = append(carries, compare.FormerThenCurrent)
	}
	java, goAlone, mixed := w.javaAlone(), w.goAlone(), w.mixed()
	count := *sequences
	for i := range count * uint64(len(moveSets)) {
		n, moves := i%count, moveSets[i/count]
		steps := w.withoutKnownDifferences(compare.Random((*seed+n)*100+variant, sequenceLength, moves, carries))
		want := w.run(java, steps)
		if d := compare.Diff(want, w.run(goAlone, steps)); d != nil {
			w.t.Errorf("-seed %d: Go alone departs from Java:\n%v", *seed+n, d)
		}
		if d := compare.Diff(want, w.run(mixed, steps)); d != nil {
			w.t.Errorf("-seed %d: the mixed fleet departs from Java:\n%v", *seed+n, d)
		}
	}
}

// withoutKnownDifferences leaves out the changes of id that TestDeliberateDifferences pins.
func (s settings) withoutKnownDifferences(steps []compare.Step) []compare.Step {
	staleIndex := false
	for i := range steps {
		if s.boot == harness.Boot21 && steps[i].Path == "/login" {
			steps[i].Carry, staleIndex = compare.Nothing, true
		}
	}
	return slices.DeleteFunc(steps, func(step compare.Step) bool { return step.Path == "/rotate" && (staleIndex || s == immediate35) })
}

// Each case spoils one thing that the Go twin has done right, and the comparison must name it.
func TestComparisonNoticesFaults(t *testing.T) {
	const hash, shadow = "spring:session:sessions:", "spring:session:sessions:expires:"
	t.Parallel()
	w := newTwins(t, indexed35)
	steps := []compare.Step{request("PUT", "/attr/uid?type=long", "5"), request("GET", "/session")}
	want := w.run(w.javaAlone(), steps)
	fleet := w.goAlone()
	ctx, rdb := t.Context(), fleet.Redis
	honest, err := url.Parse(fleet.Node(0))
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		script   string // run after each request; its keys are the hash, the shadow key and the bucket
		response func(*http.Response)
		fact     string
	}{
		"nothing": {},
		"status":  {response: func(r *http.Response) { r.StatusCode = http.StatusCreated }, fact: "status"},
		"cookie attribute": {response: func(r *http.Response) {
			r.Header.Set("Set-Cookie", strings.Replace(r.Header.Get("Set-Cookie"), "HttpOnly", "HTTPOnly", 1))
		}, fact: "Set-Cookie"},
		"one byte of a value": {
			script: `local v = redis.call('HGET', KEYS[1], 'sessionAttr:uid') redis.call('HSET', KEYS[1], 'sessionAttr:uid', v:sub(1, -2) .. '\6')`,
			fact:   hash + "<id1> sessionAttr:uid",
		},
		"access time not renewed": {
			script: `redis.call('HSET', KEYS[1], 'lastAccessedTime', redis.call('HGET', KEYS[1], 'creationTime'))`,
			fact:   hash + "<id1> lastAccessedTime",
		},
		"TTL a second short":    {script: `redis.call('EXPIRE', KEYS[1], 2099)`, fact: hash + "<id1> TTL"},
		"no TTL":                {script: `redis.call('PERSIST', KEYS[2])`, fact: shadow + "<id1> TTL"},
		"extra key":             {script: `redis.call('SET', 'extra', '')`, fact: "extra type"},
		"no bucket entry":       {script: `if KEYS[3] then redis.call('DEL', KEYS[3]) end`, fact: "bucket of <id1>"},
		"bucket ends too early": {script: `redis.call('EXPIRE', KEYS[3], 1800)`, fact: "bucket of <id1> TTL"},
		"false deleted event": {
			script: `redis.call('DEL', KEYS[2]) redis.call('SET', KEYS[2], '', 'EX', 1800)`,
			fact:   "message __keyevent@0__:del",
		},
	} {
		proxy := httputil.NewSingleHostReverseProxy(honest)
		proxy.ModifyResponse = func(r *http.Response) error {
			if c.response != nil {
				c.response(r)
			}
			id := strings.TrimPrefix(rdb.Keys(ctx, shadow+"*").Val()[0], shadow)
			keys := append([]string{hash + id, shadow + id}, rdb.Keys(ctx, "*:expirations:*").Val()...)
			return rdb.Eval(ctx, c.script+" return 0", keys).Err()
		}
		faulty := httptest.NewServer(proxy)
		d := compare.Diff(want, w.run(compare.Fleet{Redis: rdb, Node: always(faulty.URL)}, steps))
		faulty.Close()
		noticed := d != nil && slices.ContainsFunc(d.Differences, func(d compare.Difference) bool { return d.Fact == c.fact })
		if c.fact == "" && d != nil || c.fact != "" && !noticed {
			t.Errorf("%s spoiled: want a difference in %q, got:\n%v", name, c.fact, d)
		}
	}
}
