// Package realredis_test runs the library's own tests, which use miniredis, on a real server.
package realredis_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/internal/redistest"
)

func TestLibraryTestsPassOnARealRedis(t *testing.T) {
	root, err := harness.Root()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "go", "test", "-race", "-count=1", "-p=1", "./springsession", "./springsession/redisrepo")
	cmd.Dir = root
	cmd.Env = append(os.Environ(), redistest.AddrVariable+"="+harness.NewRedis(t).Addr)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
