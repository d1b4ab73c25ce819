// Package realredis_test runs the library's own tests, which use miniredis, on real servers.
package realredis_test

import (
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/internal/redistest"
)

func TestLibraryTestsPassOnARealRedis(t *testing.T) {
	goTest(t, harness.NewRedis(t), "-race", "./springsession", "./springsession/redisrepo")
}

func TestRepositoryTestsPassOnOtherServers(t *testing.T) {
	for _, build := range harness.RedisBuilds() {
		t.Run(string(build), func(t *testing.T) {
			t.Parallel()
			goTest(t, harness.NewRedisBuild(t, build), "./springsession/redisrepo")
		})
	}
}

func goTest(t *testing.T, server *harness.Redis, args ...string) {
	t.Helper()
	root, err := harness.Root()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "go", slices.Concat([]string{"test", "-count=1", "-p=1"}, args)...)
	cmd.Dir = root
	cmd.Env = append(os.Environ(), redistest.AddrVariable+"="+server.Addr)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
