package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/sessionid"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

const recordedLogins = "../../springsession/security/testdata"

// An outcome is what one run printed, and its exit code.
type outcome struct {
	*testing.T
	stdout, stderr string
	code           int
}

func invoke(t *testing.T, stdin []byte, args ...string) outcome {
	var stdout, stderr strings.Builder
	code := run(t.Context(), args, bytes.NewReader(stdin), &stdout, &stderr)
	return outcome{t, stdout.String(), stderr.String(), code}
}

// expect checks the exit code, and that each text was printed.
func (o outcome) expect(code int, texts ...string) outcome {
	o.Helper()
	if o.code != code {
		o.Errorf("exit code %d, want %d:\n%s%s", o.code, code, o.stdout, o.stderr)
	}
	for _, text := range texts {
		if !strings.Contains(o.stdout+o.stderr, text) {
			o.Errorf("%q is missing from:\n%s%s", text, o.stdout, o.stderr)
		}
	}
	return o
}

func (o outcome) without(texts ...string) outcome {
	o.Helper()
	for _, text := range texts {
		if strings.Contains(o.stdout+o.stderr, text) {
			o.Errorf("%q is in:\n%s%s", text, o.stdout, o.stderr)
		}
	}
	return o
}

func (o outcome) into(v any) {
	o.Helper()
	if err := json.Unmarshal([]byte(o.stdout), v); err != nil {
		o.Fatalf("%v:\n%s%s", err, o.stdout, o.stderr)
	}
}

// A site is a Redis with the sessions of one application.
type site struct {
	*testing.T
	redis *miniredis.Miniredis
	repo  *redisrepo.Repository
}

func newSite(t *testing.T, layout redisrepo.Layout, serializer string) *site {
	t.Helper()
	server := miniredis.RunT(t)
	client := redis.NewClient(&redis.Options{Addr: server.Addr()})
	t.Cleanup(func() { _ = client.Close() })
	repo, err := redisrepo.New(client, layout, &redisrepo.Options{Serializer: serializerNamed(serializer).Serializer, NoBackground: true})
	if err != nil {
		t.Fatal(err)
	}
	return &site{t, server, repo}
}

func (s *site) run(args ...string) outcome {
	return invoke(s.T, nil, append(args, "--redis", s.redis.Addr())...)
}

// add stores a session, and returns its ID.
func (s *site) add(attributes map[string][]byte) string {
	s.Helper()
	rec := s.repo.New()
	rec.ID, rec.Attributes = sessionid.New(), attributes
	if err := s.repo.Create(s.Context(), rec); err != nil {
		s.Fatal(err)
	}
	return rec.ID
}

// addLogin stores a session with a login that Spring wrote.
func (s *site) addLogin(file string) string {
	s.Helper()
	return s.add(map[string][]byte{login.ContextAttribute: recorded(s.T, file)})
}

func (s *site) encoded(v any) []byte {
	s.Helper()
	data, err := s.repo.Serializer().Marshal(v)
	if err != nil {
		s.Fatal(err)
	}
	return data
}

func recorded(t *testing.T, file string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(recordedLogins, file))
	if err != nil {
		t.Fatal(err)
	}
	return data
}
