package cli

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/springsession/jackson"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func TestEveryLayoutIsDetected(t *testing.T) {
	for _, layout := range layouts {
		for serializer, file := range map[string]string{"jdk": "password-7.2.ser", "jackson3": "password-7.2.json"} {
			t.Run(layout.String()+"/"+serializer, func(t *testing.T) {
				address, client := newRedis(t)
				options, args := redisrepo.Options{Namespace: "my:app"}, []string{"--redis", address}
				if serializer != "jdk" {
					options.Serializer = jackson.Security3(nil)
				}
				id := plant(t, client, layout, options, file)
				if layout == redisrepo.Reactive { // its keys are those of the plain layout
					contains(t, output(t, 0, append(args, "doctor")...), "give --webflux")
					args = append(args, "--webflux")
				}
				got := doctor(t, 0, address, args[2:]...).Namespaces[0].settings
				if got.Namespace != "my:app" || got.Layout != layout.String() || got.Serializer != serializer {
					t.Errorf("got %+v", got)
				}
				contains(t, output(t, 0, append(args, "list", "--user", "ann")...), id)
				contains(t, output(t, 0, append(args, "revoke", "--user", "ann")...), "ended: 1")
				output(t, 3, append(args, "show", id)...)
			})
		}
	}
}

func TestCluster(t *testing.T) {
	t.Parallel()
	cluster := harness.NewCluster(t, "--notify-keyspace-events", "Egx")
	client, seed := harness.NewClusterClient(t, cluster), cluster.Addrs()[1]
	var ids []string
	for range 30 {
		ids = append(ids, plantIndexed(t, client))
	}
	contains(t, output(t, 0, "list", "--redis", seed), ids...)
	contains(t, doctor(t, 0, seed, "--cookie", ids[0]).Namespaces[0].GoSetUp, "IsClusterMode: true", "redisrepo.Indexed,")

	plantPartialHash(t, client)
	check(t, harness.NewClient(t, cluster.Masters[2], 0).ConfigSet(t.Context(), "notify-keyspace-events", "").Err())
	contains(t, output(t, 4, "doctor", "--redis", seed), "partial hashes", "Keyspace events are off")
	contains(t, output(t, 0, "sweep", "--json", "--redis", seed), `"partialHashes":1`)
	contains(t, output(t, 0, "revoke", "--user", "ann", "--redis", seed), "ended: 30")
	contains(t, output(t, 0, "stats", "--json", "--redis", seed), `"sessions":0`)
}

// Redis counts the commands that a script runs too, and every change to its data.
func TestReadingCommandsOnlyRead(t *testing.T) {
	reads := strings.Fields("hello client|setinfo client|maint_notifications ping info time config|get config|resetstat multi discard " +
		"scan sscan zscan zrange hgetall hmget pttl exists smembers")
	ran := regexp.MustCompile(`cmdstat_(\S+):calls=[1-9]`)
	for _, layout := range layouts {
		t.Run(layout.String(), func(t *testing.T) {
			address, client := newRedis(t)
			id := plant(t, client, layout, redisrepo.Options{}, "password-6.5.ser")
			plantPartialHash(t, client)
			check(t, client.SAdd(t.Context(), annsIndex, must(javaser.Marshal("gone"))).Err())
			changes := func() string {
				return client.InfoMap(t.Context(), "persistence").Item("Persistence", "rdb_changes_since_last_save")
			}
			fields, before := client.HGetAll(t.Context(), hashes+id).Val(), changes()
			check(t, client.ConfigResetStat(t.Context()).Err())

			at := []string{"--redis", address, "--layout", layout.String()}
			output(t, 4, append(at, "doctor", "--cookie", id)...)
			for _, args := range [][]string{{"list"}, {"list", "--user", "ann"}, {"show", id}, {"stats"}, {"sweep", "--dry-run"}} {
				output(t, 0, append(args, at...)...)
			}

			stats := client.Info(t.Context(), "commandstats").Val()
			contains(t, stats, "cmdstat_scan", "cmdstat_hgetall")
			for _, match := range ran.FindAllStringSubmatch(stats, -1) {
				if !slices.Contains(reads, match[1]) {
					t.Errorf("it ran %s", match[1])
				}
			}
			if after := changes(); before == "" || after != before || !maps.Equal(fields, client.HGetAll(t.Context(), hashes+id).Val()) {
				t.Errorf("the data changed: %q changes, then %q", before, after)
			}
		})
	}
}
