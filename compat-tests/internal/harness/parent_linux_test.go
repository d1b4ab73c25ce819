package harness

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestChildDiesWithParent(t *testing.T) {
	const role = "HARNESS_TEST_PARENT"
	if os.Getenv(role) != "" {
		fmt.Println(NewRedis(t).Addr)
		syscall.Exit(0) // without any clean-up
	}
	parent := command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), role+"=1", "TMPDIR="+t.TempDir())
	output, err := run(parent)
	if err != nil {
		t.Fatal(err)
	}
	addr := strings.TrimSpace(output)
	if !strings.HasPrefix(addr, loopback+":") {
		t.Fatalf("the parent printed %q, want an address", output)
	}
	Eventually(t, func() error {
		conn, err := net.Dial("tcp", addr)
		if err == nil {
			return errors.Join(errors.New("the child outlived its parent"), conn.Close())
		}
		return nil
	})
}

func TestFailedStartShowsTheLog(t *testing.T) {
	_, err := StartRedis("--no-such-option", "1")
	if err == nil || !strings.Contains(err.Error(), "no-such-option") {
		t.Errorf("got %v, want Redis's complaint", err)
	}
}
