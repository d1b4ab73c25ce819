package cli

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/jackson"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

const (
	hashes    = "spring:session:sessions:"
	annsIndex = "spring:session:index:" + login.NameAttribute + ":ann"
)

func plantIndexed(t *testing.T, client redis.UniversalClient, edits ...func(*springsession.Record)) string {
	t.Helper()
	return plant(t, client, redisrepo.Indexed, redisrepo.Options{}, "password-6.5.ser", edits...)
}

func plantPartialHash(t *testing.T, client redis.UniversalClient) {
	t.Helper()
	check(t, client.HSet(t.Context(), hashes+"partial", "lastAccessedTime", must(javaser.Marshal(time.Now().UnixMilli()))).Err())
}

func TestDoctorFindsEachFault(t *testing.T) {
	type planter = func(t *testing.T, client *redis.Client, id string)
	sending := func(args ...any) planter {
		return func(t *testing.T, client *redis.Client, _ string) { check(t, client.Do(t.Context(), args...).Err()) }
	}
	clockOff := func(by time.Duration) planter {
		return func(t *testing.T, client *redis.Client, id string) {
			check(t, client.HSet(t.Context(), hashes+id, "lastAccessedTime", must(javaser.Marshal(time.Now().Add(by).UnixMilli()))).Err())
		}
	}
	for _, c := range []struct {
		code, says string
		plant      planter
	}{
		{"partial-hashes", "sweep", func(t *testing.T, client *redis.Client, _ string) { plantPartialHash(t, client) }},
		{"leaked-index-entries", "sweep", sending("sadd", annsIndex, must(javaser.Marshal("gone")))},
		{"missing-ttls", "sweep", func(t *testing.T, client *redis.Client, id string) {
			check(t, client.Persist(t.Context(), hashes+id).Err())
		}},
		{"keyspace-events-off", "Add Egx", sending("config", "set", "notify-keyspace-events", "Kg")},
		{"refused-commands", "EVAL, EVALSHA. A Go service cannot work", sending("acl", "setuser", "default", "-@scripting")},
		{"refused-commands", "configure-action=none", sending("acl", "setuser", "default", "-config")},
		{"refused-commands", "PUBLISH, SUBSCRIBE, PSUBSCRIBE. There are no events", sending("acl", "setuser", "default", "-@pubsub")},
		{"eviction-policy", "noeviction", sending("config", "set", "maxmemory-policy", "allkeys-lru")},
		{"clock-skew", "NTP", clockOff(3 * time.Minute)},
		{"clock-skew", "NTP", clockOff(-10 * time.Minute)},
		{"mixed-versions", "5.7 and 6.2", func(t *testing.T, client *redis.Client, _ string) {
			plant(t, client, redisrepo.Indexed, redisrepo.Options{}, "password-5.7.ser")
		}},
		{"mixed-serializers", "jdk and json", func(t *testing.T, client *redis.Client, _ string) {
			plant(t, client, redisrepo.Indexed, redisrepo.Options{Serializer: jackson.Security2(nil)}, "password-6.5.json")
		}},
		{"mixed-layouts", "same repository type", func(t *testing.T, client *redis.Client, _ string) {
			plant(t, client, redisrepo.Plain, redisrepo.Options{}, "password-6.5.ser")
		}},
	} {
		t.Run(c.code, func(t *testing.T) {
			address, client := newRedis(t)
			id := plantIndexed(t, client)
			doctor(t, 0, address)
			c.plant(t, client, id)
			problems := doctor(t, 4, address).Problems
			if len(problems) != 1 || problems[0].Code != c.code || problems[0].Remedy == "" {
				t.Fatalf("got %+v", problems)
			}
			contains(t, problems[0].Problem+" "+problems[0].Remedy, c.says)
			if c.says == "sweep" {
				output(t, 0, "sweep", "--dry-run", "--redis", address)
				doctor(t, 4, address)
				output(t, 0, "sweep", "--redis", address)
				doctor(t, 0, address, "--cookie", id)
			}
		})
	}
}

func TestDoctorExplainsCookies(t *testing.T) {
	address, client := newRedis(t)
	encoded := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	live, loggedOut, expired := plantIndexed(t, client), plantIndexed(t, client), plantIndexed(t, client)
	guest := plantIndexed(t, client, func(rec *springsession.Record) { rec.Attributes = nil })
	foreign := plant(t, client, redisrepo.Indexed, redisrepo.Options{Serializer: jackson.Security2(nil)}, "password-6.5.json")
	plantPartialHash(t, client)
	output(t, 0, "revoke", loggedOut, "--redis", address)
	check(t, client.HSet(t.Context(), hashes+expired, "lastAccessedTime", must(javaser.Marshal(time.Now().Add(-32*time.Minute).UnixMilli()))).Err())

	for cookie, want := range map[string][]string{
		encoded(live):            {"logged in as ann", "the ID in Base64"},
		"SID=" + live:            {"logged in as ann", "the ID as it is", `Name: "SID", Raw: true`},
		encoded(live + ".node1"): {"logged in as ann", `JVMRoute: "node1"`},
		encoded(guest):           {"nobody is logged in"},
	} {
		d := doctor(t, 4, address, "--cookie", cookie)
		contains(t, fmt.Sprint(d), want...)
	}
	for cookie, want := range map[string]string{
		encoded(loggedOut): "logged out. The hash stays", encoded(expired): "expired 2m", encoded(foreign): "another serializer",
		encoded("partial"): "partial hash", encoded("unknown"): "no session has that ID", strings.Repeat("?", 300): "no session ID",
	} {
		contains(t, doctor(t, 3, address, "--cookie", cookie).Cookie.Reason, want)
	}
}
