package faults

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"testing"
	"time"

	"github.com/redis/go-redis/v9/logging"
	"go.uber.org/goleak"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

// patience bounds every wait. Only a failing test uses it up.
const patience = 30 * time.Second

func TestMain(m *testing.M) {
	logging.Disable() // go-redis reports each connection that a test breaks
	harness.Main(m)
	stopSlotServer()
	if err := await(findLeaks); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func findLeaks() error {
	return goleak.Find(
		// Toxiproxy abandons these when it cuts a connection that still has data to pass on.
		goleak.IgnoreAnyFunction("github.com/Shopify/toxiproxy/v2.(*ToxicLink).read"),
		goleak.IgnoreAnyFunction("github.com/Shopify/toxiproxy/v2/toxics.(*ToxicStub).Run"),
	)
}

func await(check func() error) error {
	deadline := time.Now().Add(patience)
	for {
		if err := check(); err == nil || time.Now().After(deadline) {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	must(t, await(func() error {
		if !holds() {
			return errors.New("waited in vain until " + what)
		}
		return nil
	}))
}

func receive[T any](t *testing.T, what string, c <-chan T) (v T) {
	t.Helper()
	select {
	case v = <-c:
	case <-time.After(patience):
		t.Fatal("waited in vain for " + what)
	}
	return v
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func wantError(t *testing.T, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s: error %v, want %v", what, got, want)
	}
}
