package main

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func TestListStatsAndRevoke(t *testing.T) {
	for _, layout := range []redisrepo.Layout{redisrepo.Plain, redisrepo.Indexed} {
		t.Run(layout.String(), func(t *testing.T) {
			s := newSite(t, layout, "jdk")
			ann, olga := s.addLogin("password-6.5.ser"), s.addLogin("oidc-6.5.ser")
			guest := s.add(map[string][]byte{"cart": s.encoded(strings.Repeat("x", 20_000))})

			s.run("list").expect(0, "USER", ann+"  ann ", olga+"  olga", guest+"  - ", "30m", "19.5 KiB")
			if lines := strings.Count(s.run("list", "--json", "--limit", "2").expect(0).stdout, "\n"); lines != 2 {
				t.Errorf("--limit 2 gave %d lines", lines)
			}
			var one summary
			if s.run("list", "--user", "ann", "--json").expect(0).into(&one); one.ID != ann || one.TimeoutSeconds != 1800 || one.AttributeCount != 1 {
				t.Errorf("got %+v", one)
			}

			s.run("stats").expect(0, "Sessions    3", "Logged in   2", "19.5 KiB  19.5 KiB  1         cart")
			var counts stats
			if s.run("stats", "--json", "--top", "1").into(&counts); counts.Users != 2 || counts.Ages[0].Created != 3 ||
				len(counts.Attributes) != 1 || counts.Attributes[0].Name != "cart" {
				t.Errorf("got %+v", counts)
			}

			s.run("revoke", "--user", "ann", "--json").expect(0, `{"ended":1}`)
			s.run("revoke", "--user", "ann").expect(exitNotFound)
			s.run("revoke", guest).expect(0, "Sessions ended: 1")
			s.run("revoke", guest).expect(exitNotFound)
			s.run("list").expect(0, olga).without(ann, guest)
		})
	}
}

func TestPrincipalOfTheAppsOwnClass(t *testing.T) {
	s := newSite(t, redisrepo.Plain, "jdk")
	id := s.addLogin("own-6.5.ser")
	s.run("list").expect(0, id+"  ?", "--name-field")
	s.run("revoke", "--user", "owen").expect(exitFailure, "--name-field")
	s.run("revoke", "--user", "owen", "--name-field", "fixture.logins.LoginUser=user.userName").expect(0, "ended: 1")
}

func TestShowTakesEveryFormOfCookie(t *testing.T) {
	s := newSite(t, redisrepo.Indexed, "jdk")
	id := s.addLogin("password-5.7.ser")
	encoded, routed := base64.StdEncoding.EncodeToString([]byte(id)), base64.StdEncoding.EncodeToString([]byte(id+".node1"))
	for _, text := range []string{
		id, encoded, routed, strings.ReplaceAll(routed, "=", "%3D"), "SESSION=" + routed, `SESSION="` + encoded + `"`,
		"Cookie: theme=dark; SESSION=" + encoded, "set-cookie: SESSION=" + encoded + "; Path=/; HttpOnly\r\n",
	} {
		s.run("show", text).expect(0, id, `username: "ann"`)
	}
}

func TestExitCodes(t *testing.T) {
	s := newSite(t, redisrepo.Plain, "jdk")
	s.run("list").expect(exitNotFound, "no Spring sessions")
	s.run("doctor").expect(exitProblems, "holds no Spring session")
	s.run("sweep", "--namespace", "shop").expect(exitUsage, "give --layout")
	s.addLogin("password-6.5.ser")
	s.run("show", "unknown").expect(exitNotFound, "doctor --cookie")
	s.run("watch").expect(exitFailure, "no events")
	s.run("list", "--namespace", "shop").expect(0, "shop holds no session")
	s.run("doctor", "--namespace", "shop").expect(exitProblems, "These do: spring:session.")
	for _, args := range [][]string{
		{"lsit"}, {"show"}, {"list", "--nonsense"}, {"list", "--layout", "x"}, {"list", "--serializer", "x"}, {"revoke"},
		{"revoke", "id", "--user", "ann"}, {"list", "--config", "application.yml"}, {"list", "--name-field", "x"},
		{"sweep", "--rate", "-1"}, {"doctor", "--rate", "0"},
	} {
		if o := s.run(args...).expect(exitUsage); o.stdout != "" {
			t.Errorf("%q printed %s", args, o.stdout)
		}
	}
	s.redis.HSet("shop:sessions:1", "lastAccessedTime", "1")
	s.run("list").expect(exitUsage, "--namespace", "shop", "spring:session")
}

func TestSerializerIsDetected(t *testing.T) {
	for file, name := range map[string]string{
		"password-5.7.ser": "jdk", "password-5.7.json": "jackson2", "password-6.5.json": "jackson2", "password-7.2.json": "jackson3",
		"remember-me-7.2.json": "jackson3", "remember-me-6.5.json": "jackson2",
	} {
		s := newSite(t, redisrepo.Plain, name)
		s.addLogin(file)
		s.run("doctor", "--json").expect(0, `"serializer":"`+name+`"`).without("Jackson")
	}
	s := newSite(t, redisrepo.Plain, "jackson2")
	s.addLogin("oidc-6.5.json")
	s.run("doctor").expect(0, "jackson.Security2(nil)", "whether Jackson 2 or 3")
}

func TestStoredTextCannotControlTheTerminal(t *testing.T) {
	const text = "a\x1b[2J\u009b\u202e\x7f\t\rb"
	s := newSite(t, redisrepo.Plain, "jdk")
	rec := s.repo.New()
	rec.ID, rec.Attributes = text, map[string][]byte{login.NameAttribute: s.encoded(text), text: s.encoded(text), "broken": []byte(text)}
	if err := s.repo.Create(t.Context(), rec); err != nil {
		t.Fatal(err)
	}
	s.redis.HSet(text+":sessions:1", "lastAccessedTime", "1")
	for _, args := range [][]string{
		{"list", "--namespace=spring:session"}, {"stats", "--namespace=spring:session"}, {"show", text, "--namespace=spring:session"},
		{"doctor", "--cookie", text}, {"list"},
	} {
		for _, format := range []string{"--json=false", "--json"} {
			o := s.run(append(args, format)...)
			if all := o.stdout + o.stderr; !strings.Contains(all, `\u202e`) || strings.ContainsFunc(all, func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsPrint(r) }) {
				t.Errorf("%q %s printed %q", args, format, all)
			}
		}
	}
	var got summary
	if s.run("list", "--json", "--namespace=spring:session").into(&got); got.ID != text || got.User != text {
		t.Errorf("JSON changed the text: %+v", got)
	}
}

func TestErrorsHoldNoPassword(t *testing.T) {
	s := newSite(t, redisrepo.Plain, "jdk")
	s.addLogin("password-6.5.ser")
	s.redis.RequireAuth("right/one")
	at := "@" + s.redis.Addr()
	invoke(t, nil, "doctor", "--redis", "redis://:right%2Fone"+at).expect(0, `os.Getenv("REDIS_PASSWORD")`).without("right")
	s.run("list").expect(exitFailure, "user and password")
	invoke(t, nil, "list", "--redis", "redis://:hunter2"+at).expect(exitFailure, "user and password").without("hunter2")
	for _, address := range []string{
		"redis://:hunter2%zz" + at, "redis://:hunter2 x" + at, "redis://:hunter2" + at + "/x", "redis://:hunter2" + at + "?x=1", "http://:hunter2" + at,
		"redis://" + s.redis.Addr() + "/hunter2" + at, "redis://" + s.redis.Addr() + "?hunter2" + at, "redis://" + s.redis.Addr() + "#hunter2" + at,
	} {
		invoke(t, nil, "list", "--redis", address).expect(exitUsage).without("hunter2")
	}
	for _, args := range [][]string{{"redis://:hunter2" + at}, {"list", "redis://u:hunter2" + at}, {"list", "-redis=redis://:hunter2" + at}} {
		s.run(args...).expect(exitUsage).without("hunter2")
	}
}

func TestConfigBeatsTheEnvironment(t *testing.T) {
	named, other := newSite(t, redisrepo.Plain, "jdk"), newSite(t, redisrepo.Plain, "jdk")
	inNamed, inOther := named.addLogin("password-6.5.ser"), other.addLogin("password-6.5.ser")
	t.Setenv(urlVariable, other.redis.Addr())
	file := filepath.Join(t.TempDir(), "application.properties")
	if err := os.WriteFile(file, []byte("spring.data.redis.url=redis://"+named.redis.Addr()), 0o600); err != nil {
		t.Fatal(err)
	}
	invoke(t, nil, "list").expect(0, inOther)
	invoke(t, nil, "list", "--config", file, "--boot", "3.5").expect(0, inNamed)
	other.run("list", "--config", file, "--boot", "3.5").expect(0, inOther)
}

func TestDecode(t *testing.T) {
	data := recorded(t, "own-6.5.ser")
	fromFile := invoke(t, nil, "decode", filepath.Join(recordedLogins, "own-6.5.ser")).expect(0, `userName: "owen"`)
	for _, stdin := range []string{string(data), string(data) + "\n"} {
		if got := invoke(t, []byte(stdin), "decode", "-").expect(0); got.stdout != fromFile.stdout {
			t.Errorf("standard input gave:\n%s", got.stdout)
		}
	}
	var context struct{ Authentication struct{ Authenticated bool } }
	if invoke(t, data, "decode", "-", "--json").into(&context); !context.Authentication.Authenticated {
		t.Error("the JSON lacks the login")
	}
	invoke(t, data[:100], "decode", "-").expect(exitFailure, "at byte")
	invoke(t, []byte("{}"), "decode", "-").expect(exitFailure, "not a JDK serialization stream")
	invoke(t, nil, "decode", "-").expect(exitFailure, "empty")
	invoke(t, nil, "decode", filepath.Join(t.TempDir(), "absent")).expect(exitFailure, "absent")
}

func TestCompletion(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		invoke(t, nil, "completion", shell).expect(0, "springsession", "__complete")
	}
	invoke(t, nil, "__complete", "s").expect(0, "show", "stats", "sweep")
	invoke(t, nil, "__complete", "list", "--layout", "").expect(0, layoutNames...)
	invoke(t, nil, "__complete", "list", "--serializer", "").expect(0, "jdk", "jackson3")
	invoke(t, nil, "__complete", "show", "").expect(0, "NoFileComp")
	invoke(t, nil, "__complete", "decode", "").expect(0).without("NoFileComp")
}

func TestSecurityVersionIsDetected(t *testing.T) {
	for file, version := range map[string]string{"password-5.1.ser": "5.1", "password-5.7.ser": "5.7", "password-6.5.ser": "6.2", "ldap-7.2.ser": "7.0"} {
		s := newSite(t, redisrepo.Plain, "jdk")
		s.addLogin(file)
		s.run("doctor").expect(0, `security.Options{Version: "`+version+`"}`)
	}
}
