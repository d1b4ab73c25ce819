package bootconfig_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/springsession/bootconfig"
)

func asError(t *testing.T, err error) *bootconfig.Error {
	t.Helper()
	e, ok := errors.AsType[*bootconfig.Error](err)
	if !ok || e.Source == "" {
		t.Fatalf("got %v, want an Error with a source", err)
	}
	if strings.Contains(e.Error(), "hunter2") {
		t.Errorf("the error holds a value: %v", e)
	}
	return e
}

func TestErrorsNameFileAndKey(t *testing.T) {
	const r, cookie, bundle = "spring.data.redis.", "server.servlet.session.cookie.", "spring.data.redis.ssl.bundle=b\n"
	// The last line of each is at fault.
	for _, tc := range []struct{ boot, lines, want string }{
		{"3.5", r + "password=hunter2${NONE}", `"NONE" has no value`},
		{"3.5", "a=hunter2${a}\n" + r + "password=${a}", "refers to itself"},
		{"3.5", r + "password=" + strings.Repeat("${a:hunter2}", 20_000), "too far"},
		{"3.5", r + "password=ENC(hunter2)", "encrypted"},
		{"3.5", r + "password={cipher}hunter2", "encrypted"},
		{"3.5", r + "password=@hunter2@", "build"},
		{"3.5", r + "port=hunter2", "whole number"},
		{"3.5", r + "port=70000", "between"},
		{"3.5", r + "url=redis://:hunter2@a", "no port"},
		{"3.5", ns + "=", "empty"},
		{"3.5", r + "host=", "empty"},
		{"3.5", r + "cluster.nodes[1]=hunter2:1", "no item 0"},
		{"3.5", r + "sentinel.password=hunter2", "sentinel.master"},
		{"3.5", cookie + "path=", "empty"},
		{"2.7", cookie + "same-site=omitted", "before 3.5"},
		{"3.5", "spring.session.redis.cleanup-cron=hunter2", "indexed"},
		{"3.5", r + "ssl.enabled=hunter2", "boolean"},
		{"3.5", r + "url=http://:hunter2@a:1", "redis://"},
		{"3.5", r + "url=redis://:hunter2@x@a:1", "percent-encoded"},
		{"3.5", r + "url=redis://a:1/hunter2", "whole number"},
		{"3.5", r + "cluster.nodes=hunter2", "host:port"},
		{"3.5", r + "sentinel.master=hunter2", "both"},
		{"3.5", r + "sentinel.nodes=hunter2:1", "both"},
		{"4.2", r + "masterreplica.nodes=hunter2:1", "not supported"},
		{"4.2", r + "ssl.enabled=true\n" + r + "ssl.verify-hostname=false", "not supported"},
		{"3.5", "spring.ssl.bundle.jks.hunter2.truststore.location=a\n" + r + "ssl.bundle=hunter2", "JKS"},
		{"3.5", bundle + "spring.ssl.bundle.pem.b.truststore.certificate=<DIR>/hunter2", "does not exist"},
		{"3.5", bundle + "spring.ssl.bundle.pem.b.truststore.certificate=-----BEGIN hunter2", "no PEM"},
		{"3.5", bundle + "spring.ssl.bundle.pem.b.keystore.certificate=a\nspring.ssl.bundle.pem.b.keystore.private-key-password=hunter2", "encrypted"},
		{"3.5", "spring.redis.password=hunter2", "reads spring.data.redis.password"},
		{"3.5", "spring.redis.cluster.nodes[0]=hunter2:1", "ignores"},
		{"3.5", r + "ssl=true", "ignores"},
		{"2.7", r + "host=hunter2", "reads spring.redis.host"},
		{"4.2", ns + "=hunter2", "reads spring.session.data.redis.namespace"},
		{"2.7", "server.session.timeout=60", "ignores"},
		{"2.7", "spring.session.store-type=hunter2", "not redis"},
		{"3.5", "spring.session.timeout=1h30m", "duration"},
		{"3.5", "spring.session.timeout=0", "under a second"},
		{"3.5", "spring.session.timeout=99999d", "68 years"},
		{"1.5", "spring.session.store-type=redis\nserver.session.timeout=30m", "whole number"},
		{"3.5", "spring.session.redis.repository-type=hunter2", "default, indexed"},
		{"3.5", cookie + "domain=.hunter2", "leading dot"},
		{"3.5", cookie + "name=hunter2;", "cookie"},
		{"3.5", cookie + "max-age=0", "zero"},
		{"3.5", "spring.config.import=optional:configserver:http://a:hunter2@b", "IgnoreRemote"},
		{"3.5", "spring.config.import=hunter2.yml", "does not exist"},
		{"3.5", "spring.profiles=hunter2", "on-profile"},
		{"3.5", "spring.config.activate.on-profile=a & b | hunter2", "parentheses"},
		{"3.5", "spring.config.activate.on-profile=default\nspring.profiles.active=hunter2", "refuses"},
	} {
		key, _, _ := strings.Cut(tc.lines[strings.LastIndex(tc.lines, "\n")+1:], "=")
		t.Run(key, func(t *testing.T) {
			_, err := load(t, boot(tc.boot), props(tc.lines))
			if e := asError(t, err); !strings.HasSuffix(e.Source, "application.properties") || e.Key != key || !strings.Contains(e.Err.Error(), tc.want) {
				t.Errorf("got %v, want %q", e, tc.want)
			}
		})
	}
}

func TestErrorsOfSources(t *testing.T) {
	aliases := "a0: &a0 [x, x]\n"
	for i := range 40 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for name, r := range map[string]reading{
		"line":             {files: yml("a: b\nspring.data.redis.port: hunter2"), want: `application.yml:2: "spring.data.redis.port"`},
		"variable":         {env("SPRING_DATA_REDIS_PORT=hunter2"), props(""), "environment variable SPRING_DATA_REDIS_PORT"},
		"other location":   {env("SPRING_CONFIG_LOCATION=hunter2"), props(""), "SPRING_CONFIG_LOCATION"},
		"JSON":             {env(`SPRING_APPLICATION_JSON={"a":hunter2`), props(""), "SPRING_APPLICATION_JSON"},
		"no file":          {want: "no application.yml"},
		"bootstrap":        {files: files{"bootstrap.yml": ""}, want: "bootstrap.yml: the settings may be on a configuration server"},
		"XML":              {files: files{"application.xml": ""}, want: "application.xml: only YAML"},
		"syntax":           {files: yml("a: b\nc: 'hunter2"), want: "application.yml: yaml: line 2"},
		"unquoted star":    {files: yml("password: *hunter2"), want: "quote"},
		"build token":      {files: yml("a: @hunter2@"), want: "built file"},
		"repeated key":     {files: yml("a: hunter2\na: 2"), want: `line 2: the key "a" is repeated`},
		"aliases":          {files: yml(aliases), want: "too large"},
		"alias of itself":  {files: yml("a: &a {b: *a}"), want: "too large"},
		"escape":           {files: props("a=b\n#---\nc=\\uhunter2"), want: "Line 3"},
		"UTF-16":           {files: props("\xff\xfea\x00=\x00"), want: "UTF-16"},
		"large":            {files: props(strings.Repeat("#", 5<<20)), want: "4 MiB"},
		"1.5 has no store": {boot("1.5"), props(""), "spring.session.store-type"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := load(t, r.opts, r.files); !strings.Contains(asError(t, err).Error(), r.want) {
				t.Errorf("got %v, want %q", err, r.want)
			}
		})
	}
}

func TestVersionIsRequired(t *testing.T) {
	for _, version := range []string{"", "3", "1.4", "2.8", "5.0"} {
		if _, err := bootconfig.Load(boot(version), "testdata"); err == nil || !strings.Contains(err.Error(), "Options.Boot") {
			t.Errorf("%q: %v", version, err)
		}
	}
}
