package topology

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func TestCluster(t *testing.T) {
	t.Parallel()
	cluster := harness.NewCluster(t)
	client := harness.NewClusterClient(t, cluster)
	t.Run("life", func(t *testing.T) { liveOnEachLayout(t, setup{client: client}) })
	t.Run("custom IDs", func(t *testing.T) { liveOnEachLayout(t, setup{client: client, generateID: rand.Text}) })
	t.Run("hash tag", func(t *testing.T) {
		onEachLayout(t, func(t *testing.T, layout redisrepo.Layout) {
			newNode(t, layout, setup{client: client, namespace: taggedNamespace()}).live(t)
		})
	})
	t.Run("every master is heard", func(t *testing.T) {
		onEach(t, indexedLayouts, func(t *testing.T, layout redisrepo.Layout) {
			hearEveryMaster(t, newNode(t, layout, setup{client: client}))
		})
	})
	t.Run("racing ID changes", func(t *testing.T) {
		onEachLayout(t, func(t *testing.T, layout redisrepo.Layout) {
			n := newNode(t, layout, setup{client: client})
			raceIDChanges(t, n, newNode(t, layout, setup{client: harness.NewClusterClient(t, cluster), namespace: n.namespace, deaf: true}))
		})
	})
}

func taggedNamespace() string { return "{" + rand.Text() + "}:session" }

func (n *node) masterOf(t *testing.T, key string) string {
	t.Helper()
	return must(n.admin.(*redis.ClusterClient).MasterForKey(t.Context(), key))(t).Options().Addr
}

// onEveryMaster makes sessions until the given key of one lies on each master, and returns all their IDs.
func (n *node) onEveryMaster(t *testing.T, key func(id string) string, begin func() string) (ids []string) {
	t.Helper()
	for masters := make(map[string]bool); len(masters) < 3; {
		if len(ids) == 100 {
			t.Fatal("the sessions do not spread over the masters")
		}
		id := begin()
		ids, masters[n.masterOf(t, key(id))] = append(ids, id), true
	}
	return ids
}

func hearEveryMaster(t *testing.T, n *node) {
	expiring := n.onEveryMaster(t, n.shadowKey, func() string { return n.shortLived(t) })
	ending := n.onEveryMaster(t, n.shadowKey, func() string { return n.populate(t, 1)[0] })
	n.endAll(t, ending)
	for _, id := range ending {
		eventually(t, func() error { return n.checkHeard(id, redisrepo.Created, redisrepo.Deleted) })
	}
	for _, id := range expiring {
		n.awaitExpiry(t, id)
		eventually(t, func() error { return n.checkHeard(id, redisrepo.Created, redisrepo.Expired) })
	}
}

func raceIDChanges(t *testing.T, n, other *node) {
	ctx, id := t.Context(), n.populate(t, 1)[0]
	for round := range 40 {
		var rivals [2]*springsession.Session
		var tried [2]string
		var errs [2]error
		for i, side := range []*node{n, other} {
			rivals[i] = must(side.Open(ctx, id))(t)
			check(t, errors.Join(rivals[i].Set("winner", i), rivals[i].ChangeID()))
			tried[i] = rivals[i].ID()
		}
		var saving sync.WaitGroup
		for i, s := range rivals {
			saving.Go(func() { errs[i] = s.Save(ctx) })
		}
		saving.Wait()
		winner := slices.Index(errs[:], nil)
		if winner < 0 || !errors.Is(errs[1-winner], springsession.ErrEnded) {
			t.Fatalf("round %d: the saves gave %v", round, errs)
		}
		n.wantTraces(t, id)
		n.wantTraces(t, tried[1-winner])
		id = tried[winner]
		n.wantStored(t, id, "ada")
		wantAttribute(t, must(n.Peek(ctx, id))(t), "winner", winner)
	}
	n.wantScan(t, id)
	n.wantUserSessions(t, "ada", id)
	check(t, n.checkHeard(id))
}

func TestClusterReplicasAreNeverRead(t *testing.T) {
	t.Parallel()
	cluster := harness.NewCluster(t)
	check(t, cluster.AddReplicas())
	client := closing(t, redis.NewClusterClient(&redis.ClusterOptions{Addrs: cluster.Addrs(), ReadOnly: true}))
	t.Run("life", func(t *testing.T) {
		liveOnEachLayout(t, setup{client: client, admin: harness.NewClusterClient(t, cluster)})
	})

	// This one read shows that the client does use the replicas.
	check(t, client.StrLen(t.Context(), "anything").Err())
	var stats string
	for _, replica := range cluster.Replicas {
		stats += must(harness.NewClient(t, replica, 0).Info(t.Context(), "commandstats").Result())(t)
	}
	for _, command := range []string{"strlen", "hgetall", "hmget", "smembers", "pttl", "exists", "scan", "sscan", "zscan"} {
		if got := strings.Contains(stats, "cmdstat_"+command+":"); got != (command == "strlen") {
			t.Errorf("a replica was sent %s: %v", command, got)
		}
	}
}

func TestOneMasterDownSparesTheSessionsOfTheOthers(t *testing.T) {
	t.Parallel()
	for name, disable := range map[string]func(*harness.Redis) error{
		"crashed": func(r *harness.Redis) error { r.Kill(); return nil },
		"frozen":  func(r *harness.Redis) error { return syscall.Kill(r.PID, syscall.SIGSTOP) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cluster := harness.NewCluster(t, "--cluster-require-full-coverage", "no")
			down, client := cluster.Masters[1], harness.NewClusterClient(t, cluster)
			var requests []func() error
			for _, layout := range layouts {
				n := newNode(t, layout, setup{client: client, timeout: 3 * time.Second})
				for _, id := range n.onEveryMaster(t, n.hashKey, func() string { return n.populate(t, 1)[0] }) {
					var want error
					if n.masterOf(t, n.hashKey(id)) == down.Addr {
						want = springsession.ErrUnavailable
					}
					requests = append(requests, func() error {
						if _, err := n.request(t.Context(), id, false); !errors.Is(err, want) {
							return fmt.Errorf("%s: got %w, want %w", layout, err, want)
						}
						return nil
					})
				}
			}
			check(t, disable(down))
			var running sync.WaitGroup
			for _, request := range requests {
				running.Go(func() {
					if err := errors.Join(request(), request()); err != nil {
						t.Error(err)
					}
				})
			}
			running.Wait()
			down.Kill()
		})
	}
}
