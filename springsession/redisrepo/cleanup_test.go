package redisrepo_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

var schedules = []redisrepo.Layout{redisrepo.Indexed, redisrepo.IndexedZSet}

func eachSchedule(t *testing.T, test func(t *testing.T, f *fixture)) {
	for _, layout := range schedules {
		t.Run(layout.String(), func(t *testing.T) { test(t, newFixture(t, layout, redisrepo.Options{})) })
	}
}

// file enters n sessions, named by a prefix and a number, as ending at that time.
func (f *fixture) file(end time.Time, prefix string, n int, encode func(any) []byte) {
	pipeline := f.Client.Pipeline()
	for i := range n {
		if id := fmt.Sprint(prefix, i); f.layout == redisrepo.Indexed {
			pipeline.SAdd(f.ctx, f.Key(bucketName(end)), encode("expires:"+id))
		} else {
			pipeline.ZAdd(f.ctx, f.Key("sessions:expirations"), redis.Z{Score: float64(end.UnixMilli()), Member: encode(id)})
		}
	}
	must(pipeline.Exec(f.ctx))
}

func (f *fixture) wantFiled(want int64) {
	f.t.Helper()
	var got int64
	for _, name := range f.Keys(f.t) {
		got += f.Client.SCard(f.ctx, f.Key(name)).Val() + f.Client.ZCard(f.ctx, f.Key(name)).Val()
	}
	if got != want {
		f.t.Errorf("%d sessions are filed, want %d", got, want)
	}
}

func asJSON(v any) []byte { return fmt.Appendf(nil, "%#v", v) }

func TestCleanUpAsksForWhatIsDueInPagesAndCatchesUp(t *testing.T) {
	eachSchedule(t, func(t *testing.T, f *fixture) {
		f.file(f.now().Add(-time.Minute), "last", 1100, f.encode)
		f.file(f.now().Add(-5*time.Minute), "missed", 3, f.encode)
		f.file(f.now().Add(time.Second), "next", 2, f.encode)
		n, asked := f.idleNode(), map[any]bool{}
		n.before = func(commands []redis.Cmder) error {
			if len(commands) > 501 {
				t.Errorf("a pipeline of %d commands", len(commands))
			}
			for _, command := range commands {
				asked[command.Args()[1]] = true
			}
			return nil
		}
		f.ok(n.CleanUp(f.ctx, time.Time{}, f.now()))
		if n.sent("pttl") != 1103 || !asked[f.shadowKey("last1099")] || !asked[f.shadowKey("missed0")] || asked[f.shadowKey("next0")] {
			t.Errorf("asked for %d keys, or the wrong ones", n.sent("pttl"))
		}
		f.wantFiled(2)
		before := n.sent("")
		f.ok(n.CleanUp(f.ctx, f.now(), f.now().Add(time.Minute)))
		f.wantFiled(0)
		if got := n.sent("") - before; got > 4 {
			t.Errorf("the next minute's two sessions took %d commands", got)
		}
	})
}

func TestCleanUpComesBackForAShadowKeyThatIsLate(t *testing.T) {
	eachSchedule(t, func(t *testing.T, f *fixture) {
		f.file(f.now().Add(-time.Minute), "late", 1, f.encode)
		f.ok(f.Client.Set(f.ctx, f.shadowKey("late0"), "", 30*time.Second).Err())
		n := f.idleNode()
		f.ok(n.CleanUp(f.ctx, time.Time{}, f.now()))
		f.wantTTL("sessions:expires:late0", 30*time.Second)
		f.dropShadow("late0")
		f.ok(n.CleanUp(f.ctx, f.now(), f.now().Add(time.Minute)))
		if f.wantFiled(0); n.sent("pttl") != 2 {
			t.Errorf("asked %d times, want twice", n.sent("pttl"))
		}
	})
}

func TestCleanUpPutsBackAnotherSerializersMembersAndGoesOn(t *testing.T) {
	eachSchedule(t, func(t *testing.T, f *fixture) {
		f.file(f.now().Add(-3*time.Minute), "json", 600, asJSON)
		f.file(f.now().Add(-time.Minute), "also", 1, asJSON)
		for _, name := range f.Keys(t) {
			f.ok(f.Client.Expire(f.ctx, f.Key(name), 6*time.Minute).Err())
		}
		want := f.dump()
		f.file(f.now().Add(-time.Minute), "ours", 5, f.encode)
		n := f.idleNode()
		if err := n.CleanUp(f.ctx, time.Time{}, f.now()); !errors.Is(err, springsession.ErrSerializer) || n.sent("pttl") != 5 {
			t.Errorf("error %v after asking for %d keys", err, n.sent("pttl"))
		}
		if f.wantFiled(601); f.dump() != want {
			t.Error("the other serializer's members have changed")
		}
	})
}

func TestCleanUpPutsBackAPageThatRedisDidNotAnswerFor(t *testing.T) {
	eachSchedule(t, func(t *testing.T, f *fixture) {
		f.file(f.now().Add(-time.Minute), "due", 7, f.encode)
		n := f.idleNode()
		n.before = func(commands []redis.Cmder) error {
			if commands[len(commands)-1].Name() == "pttl" {
				return errors.New("cut off")
			}
			return nil
		}
		if err := n.CleanUp(f.ctx, time.Time{}, f.now()); !errors.Is(err, springsession.ErrUnavailable) {
			t.Errorf("error = %v", err)
		}
		f.wantFiled(7)
	})
}

func TestTwentyNodesCostAboutAsMuchAsOne(t *testing.T) {
	const sessions = 1200
	eachSchedule(t, func(t *testing.T, f *fixture) {
		cost := func(count int) (commands int) {
			f.file(f.now().Add(-time.Minute), "due", sessions, f.encode)
			nodes := make([]*node, count)
			var running sync.WaitGroup
			for i := range nodes {
				nodes[i] = f.idleNode()
				running.Go(func() {
					if err := nodes[i].CleanUp(f.ctx, f.now().Add(-time.Minute), f.now()); err != nil {
						t.Error(err)
					}
				})
			}
			running.Wait()
			f.wantFiled(0)
			for _, n := range nodes {
				commands += n.sent("")
			}
			return commands
		}
		if one, twenty := cost(1), cost(20); one < sessions || twenty > one+20 {
			t.Errorf("one node sent %d commands, and twenty %d", one, twenty)
		}
	})
}

func TestANodeCleansUpAtItsStartButOnlyOnceItListens(t *testing.T) {
	eachSchedule(t, func(t *testing.T, f *fixture) {
		f.file(time.Now().Add(-2*time.Minute), "due", 1, f.encode)
		n := f.newNode()
		n.answer = func(command redis.Cmder) bool {
			if command.Name() == "config" {
				time.Sleep(30 * time.Millisecond)
				if n.sent("") > 0 {
					t.Error("the clean-up began before the subscription")
				}
			}
			return false
		}
		n.start(f.layout, redisrepo.Options{})
		f.eventually("the clean-up", func() bool { return n.sent("pttl") == 1 })
	})
}
