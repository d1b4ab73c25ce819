package topology

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

const password = "open-sesame"

// asUser adds an ACL user with the given rules, and returns the setup for it.
func asUser(t *testing.T, server *harness.Redis, rules ...string) setup {
	t.Helper()
	admin, name := harness.NewClient(t, server, 0), rand.Text()
	check(t, admin.ACLSetUser(t.Context(), name, append([]string{"on", ">" + password, "resetchannels", "~*"}, rules...)...).Err())
	return setup{admin: admin, client: closing(t, redis.NewClient(&redis.Options{Addr: server.Addr, Username: name, Password: password}))}
}

// onEachServer runs a test for the system's Redis and the other builds, whose ACLs and error texts differ.
func onEachServer(t *testing.T, args []string, test func(*testing.T, *harness.Redis)) {
	t.Run("system", func(t *testing.T) { test(t, harness.NewRedis(t, args...)) })
	for _, build := range harness.RedisBuilds() {
		t.Run(string(build), func(t *testing.T) { test(t, harness.NewRedisBuild(t, build, args...)) })
	}
}

func TestPassword(t *testing.T) {
	t.Parallel()
	addr := harness.NewRedis(t, "--requirepass", password).Addr
	liveOnEachLayout(t, setup{client: closing(t, redis.NewClient(&redis.Options{Addr: addr, Password: password}))})

	wrong := newNode(t, redisrepo.Plain, setup{client: closing(t, redis.NewClient(&redis.Options{Addr: addr, Password: "open-barley"}))})
	_, err := wrong.Open(t.Context(), "some-id")
	if !errors.Is(err, springsession.ErrUnavailable) || !strings.Contains(err.Error(), "WRONGPASS") || strings.Contains(err.Error(), "barley") {
		t.Errorf("with a wrong password: %v", err)
	}
}

func TestUserConfinedToTheNamespace(t *testing.T) {
	t.Parallel()
	server := harness.NewRedis(t)
	onEachLayout(t, func(t *testing.T, layout redisrepo.Layout) {
		namespace := rand.Text()
		s := asUser(t, server, "+@all", "resetkeys", "~"+namespace+":*", "allchannels")
		s.namespace = namespace
		newNode(t, layout, s).live(t)
	})
}

// documentedCommands returns an ACL rule for each command in the manual's table.
func documentedCommands(t *testing.T, layout redisrepo.Layout, optional bool) (rules []string) {
	t.Helper()
	manual := must(os.ReadFile(filepath.Join(must(harness.Root())(t), "docs", "production.md")))(t)
	_, table, found := strings.Cut(string(manual), "| Commands | Needed for |")
	if !found {
		t.Fatal("docs/production.md has no table of commands")
	}
	table, _, _ = strings.Cut(table, "\n\n")
	for row := range strings.Lines(table) {
		commands, purpose, _ := strings.Cut(row, " | ")
		if strings.HasPrefix(purpose, "Optional") && !optional || strings.HasPrefix(purpose, "Indexed") && !indexed(layout) {
			continue
		}
		for _, match := range regexp.MustCompile("`([A-Z]+)`").FindAllStringSubmatch(commands, -1) {
			rules = append(rules, "+"+match[1])
		}
	}
	return rules
}

func TestTheRequiredCommandsAreEnough(t *testing.T) {
	t.Parallel()
	server := harness.NewRedis(t)
	onEachLayout(t, func(t *testing.T, layout redisrepo.Layout) {
		s := asUser(t, server, documentedCommands(t, layout, false)...)
		s.deaf = true
		newNode(t, layout, s).live(t)
	})
}

func TestNoUndocumentedCommandIsSent(t *testing.T) {
	t.Parallel()
	server := harness.NewRedis(t)
	t.Run("life", func(t *testing.T) {
		onEachLayout(t, func(t *testing.T, layout redisrepo.Layout) {
			newNode(t, layout, asUser(t, server, append(documentedCommands(t, layout, true), "allchannels")...)).live(t)
		})
	})
	newNode(t, redisrepo.Indexed, asUser(t, server, append(documentedCommands(t, redisrepo.Indexed, true), "allchannels")...))
	time.Sleep(4 * time.Second) // a silent subscription is probed after three
	for _, entry := range must(harness.NewClient(t, server, 0).ACLLog(t.Context(), 100).Result())(t) {
		if !strings.HasPrefix(entry.Object, "client") { // go-redis introduces itself, and does not mind a refusal
			t.Errorf("Redis denied the %s %s", entry.Reason, entry.Object)
		}
	}
}

func TestCloudEdition(t *testing.T) {
	t.Parallel()
	onEachServer(t, nil, func(t *testing.T, server *harness.Redis) {
		onEachLayout(t, func(t *testing.T, layout redisrepo.Layout) {
			s := asUser(t, server, "+@all", "-config", "-rename", "-keys", "-@pubsub")
			s.deaf = true
			n := newNode(t, layout, s)
			n.live(t)
			if indexed(layout) {
				n.wantLoggedOnce(t, "refuses CONFIG")
				n.wantLoggedOnce(t, "not hearing session events")
			} else if log := n.logged(); log != "" {
				t.Errorf("a layout without events logged %s", log)
			}
		})
	})
}

func TestEventsWorkWithoutConfigAndRename(t *testing.T) {
	t.Parallel()
	onEach(t, indexedLayouts, func(t *testing.T, layout redisrepo.Layout) {
		server := harness.NewRedis(t, "--notify-keyspace-events", "Egx", "--rename-command", "CONFIG", "", "--rename-command", "RENAME", "")
		n := newNode(t, layout, setup{client: harness.NewClient(t, server, 0)})
		check(t, n.admin.ClientKillByFilter(t.Context(), "TYPE", "pubsub").Err()) // each new subscription tries CONFIG again
		n.awaitListening(t)
		n.live(t)
		n.wantLoggedOnce(t, "refuses CONFIG")
	})
}

func (n *node) wantLoggedOnce(t *testing.T, text string) {
	t.Helper()
	eventually(t, func() error {
		if count := strings.Count(n.logged(), text); count != 1 {
			return fmt.Errorf("%q was logged %d times", text, count)
		}
		return nil
	})
}

func TestDeniedScriptsAreNamedAsTheCause(t *testing.T) {
	t.Parallel()
	t.Run("ACL", func(t *testing.T) {
		onEachServer(t, nil, func(t *testing.T, server *harness.Redis) {
			wantScriptsRefused(t, asUser(t, server, "+@all", "-@scripting", "allchannels"))
		})
	})
	t.Run("rename-command", func(t *testing.T) {
		onEachServer(t, []string{"--rename-command", "EVAL", "", "--rename-command", "EVALSHA", ""}, func(t *testing.T, server *harness.Redis) {
			wantScriptsRefused(t, setup{client: harness.NewClient(t, server, 0)})
		})
	})
}

func wantScriptsRefused(t *testing.T, s setup) {
	const id = "secret-id"
	s.deaf, s.namespace, s.generateID = true, "shop", func() string { return id }
	for _, layout := range []redisrepo.Layout{redisrepo.Plain, redisrepo.Indexed} {
		n, errs := newNode(t, layout, s), make(map[string]error)
		_, errs["create"] = n.begin(t.Context(), "secret-user")
		_, errs["open"] = n.Open(t.Context(), id)
		said := n.logged()
		for call, err := range errs {
			if said += fmt.Sprintln(err); !errors.Is(err, springsession.ErrUnavailable) || !strings.Contains(err.Error(), "allow EVAL and EVALSHA") {
				t.Errorf("%s, %s: %v", layout, call, err)
			}
		}
		if strings.Contains(said, "secret") || strings.Contains(said, "apples") {
			t.Errorf("an ID or a value shows in\n%s", said)
		}
		if keys := n.keys(t); len(keys) > 0 {
			t.Errorf("%s wrote %q", layout, keys)
		}
	}
}
