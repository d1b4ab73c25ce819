package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// checkMasked wants the secret hidden by default and shown with --reveal, in both formats.
func (s *site) checkMasked(id, secret string) {
	s.Helper()
	for _, format := range []string{"--json=false", "--json"} {
		s.run("show", id, format).expect(0, "masked").without(secret)
		s.run("show", id, format, "--reveal").expect(0, secret).without("masked")
	}
}

func TestRecordedLoginsAreMasked(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(recordedLogins, "*-*.*"))
	if err != nil {
		t.Fatal(err)
	}
	secrets, count := regexp.MustCompile(`eyJ[\w-]{20}|access-for-\w+|[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}`), 0
	for _, file := range files {
		file = filepath.Base(file)
		t.Run(file, func(t *testing.T) {
			serializer := "jdk"
			if strings.HasSuffix(file, ".json") {
				serializer = "jackson2"
			}
			s, data := newSite(t, redisrepo.Plain, serializer), recorded(t, file)
			id := s.add(map[string][]byte{"value": data})
			for _, secret := range secrets.FindAll(data, -1) {
				// In a JDK stream, the tag of the next value can follow a text as a letter.
				s.checkMasked(id, string(secret[:len(secret)-2]))
				count++
			}
		})
	}
	if count < 40 {
		t.Errorf("only %d secrets were found to check", count)
	}
}

type vault struct {
	_     java.Class `java:"com.shop.Vault,uid=1,writeObject"`
	Owner string
}

func (vault) MarshalJava(out java.ObjectOutput) error {
	return out.WriteObject("hunter2")
}

func TestSecretsWithoutANameAreMasked(t *testing.T) {
	for _, serializer := range []string{"jdk", "jackson2"} {
		s := newSite(t, redisrepo.Plain, serializer)
		for _, value := range []any{
			`{"user":"ann","password":"hunter2"}`, `{"inner":"{\"access_token\": \"hunter2\"}"}`, "<password>hunter2</password>",
			"/callback?state=1&id_token=hunter2", "Bearer hunter2", "{noop}hunter2", "$2a$10$hunter2", "eyJhbGciOiJub25lIn0.hunter2.",
			"postgres://ann:hunter2@db/shop", []string{"a", "pwd=hunter2"}, map[string]string{"X-Api-Key": "hunter2"},
			map[string]string{"token:github": "hunter2"},
		} {
			s.checkMasked(s.add(map[string][]byte{"value": s.encoded(value)}), "hunter2")
		}
		s.checkMasked(s.add(map[string][]byte{"CSRF_TOKEN": s.encoded("hunter2")}), "hunter2")
		harmless := s.add(map[string][]byte{"value": s.encoded([]string{`{"theme":"dark"}`, "{baseUrl}/login", "forgot my password"})})
		s.run("show", harmless).expect(0, "dark", "baseUrl", "forgot").without("masked")
	}

	s := newSite(t, redisrepo.Plain, "jdk")
	id := s.add(map[string][]byte{"value": s.encoded(vault{Owner: "ann"})})
	s.checkMasked(id, "hunter2")
	s.run("show", id).expect(0, `owner: "ann"`, "writeObject: <masked>")
	id = s.add(map[string][]byte{"value": s.encoded([]byte("hunter2"))})
	s.run("show", id).expect(0, "masked").without("68756e74657232")
	s.run("show", id, "--reveal").expect(0, "68756e74657232")
}
