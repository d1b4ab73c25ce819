package bootconfig_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/bootconfig"
)

func boot(version string) options { return options{Boot: version} }

func TestVersions(t *testing.T) {
	const contextPath = "server.servlet.context-path=/shop/\n"
	check(t, map[string]reading{
		"1.5": {boot("1.5.22.RELEASE"), props("spring.session.store-type=redis\nspring.session.redis.namespace=app\nserver.session.timeout=60\nserver.context-path=/a\nserver.session.cookie.name=X\nspring.redis.port=1"),
			"layout=indexed ns=spring:session:app timeout=1m0s raw=true name= path=/a/ sameSite=- addrs=localhost:1 security=4.2"},
		"2.0.6":              {boot("2.0.6"), props("server.servlet.session.cookie.name=X\nserver.servlet.session.cookie.secure=true"), "name=X secure=ifTLS sameSite=- security=5.0"},
		"2.1":                {boot("2.1"), props(contextPath + "spring.redis.username=u"), "layout=indexed ns=spring:session timeout=30m0s path=/shop/ login=/ raw=false security=5.1"},
		"2.7":                {boot("2.7.x"), props(contextPath + "spring.redis.username=u\nspring.session.redis.configure-action=none"), "layout=indexed path=/shop login=u/ noConfig=true security=5.7"},
		"3.5":                {boot("3.5"), props(contextPath), "layout=plain path=/shop addrs=localhost:6379 db=0 tls=false security=6.5"},
		"4.0.1":              {boot("4.0.1"), props(""), "sameSite=- security=7.0"},
		"4.2":                {boot("4.2"), yml("spring.session.data.redis: {namespace: ' a ', repository-type: INDEXED, flushMode: immediate}"), "layout=indexed ns=a immediate=true sameSite="},
		"WebFlux":            {options{WebFlux: true}, yml("spring.webflux.base-path: /a\nserver.reactive.session: {timeout: 5m, cookie.name: X}"), "layout=reactive webFlux=true path=/a/ name=X timeout=5m0s"},
		"WebFlux by key":     {boot("3.4"), yml("spring: {main.web-application-type: reactive, session.redis.repository-type: indexed}"), "layout=reactive-indexed"},
		"WebFlux before 3.4": {options{Boot: "3.3", WebFlux: true}, props("spring.session.redis.repository-type=indexed"), "layout=reactive"},
		"harmless stale keys": {boot("3.5"), yml(`
spring.redis: {host: a, port: 6379, database: 0, password: , ssl: false, timeout: 5s, lettuce.pool.max-active: 8}
spring.data.redis.host: a
spring.session.store-type: redis
server.session.timeout: 30m
unrelated: [ENC(x), "${none}"]`), "addrs=a:6379 timeout=30m0s read=0s"},
	})
}

func TestAnnotations(t *testing.T) {
	ignored := props("spring.session.redis.namespace=file\nspring.session.timeout=1m\nserver.servlet.session.cookie.name=X")
	with := func(version string, a bootconfig.Annotation) options { return options{Boot: version, Annotation: &a} }
	check(t, map[string]reading{
		"bare":          {with("3.5", bootconfig.Annotation{}), ignored, "layout=plain ns=spring:session timeout=30m0s name=X"},
		"bare on 2.7":   {with("2.7", bootconfig.Annotation{}), ignored, "layout=indexed"},
		"suffix on 1.5": {with("1.5", bootconfig.Annotation{Namespace: "a"}), props(""), "ns=spring:session:a"},
		"attributes": {with("3.5", bootconfig.Annotation{Indexed: true, Namespace: "${spring.session.redis.namespace}:x", Timeout: time.Hour, FlushMode: springsession.FlushImmediate}),
			ignored, "layout=indexed ns=file:x timeout=1h0m0s immediate=true"},
	})
}

func TestDurations(t *testing.T) {
	readings := map[string]reading{
		"fallback":     {files: props("spring.session.timeout=\nserver.servlet.session.timeout=90"), want: "timeout=1m30s"},
		"milliseconds": {files: yml("spring.data.redis: {timeout: 1500, connect-timeout: 2s}"), want: "read=1.5s dial=2s"},
	}
	for text, want := range map[string]string{"90": "1m30s", "+2H": "2h0m0s", "1d": "24h0m0s", "1999ms": "1s", "-1": "-1s", "PT1H30M": "1h30m0s", "p1dt1.5s": "24h0m1s"} {
		readings[text] = reading{files: props("spring.session.timeout=" + text), want: "timeout=" + want}
	}
	check(t, readings)
}

func TestCookies(t *testing.T) {
	const prefix = "server.servlet.session.cookie: "
	kubernetes := options{Environ: []string{"KUBERNETES_SERVICE_HOST=a", "KUBERNETES_SERVICE_PORT=1"}}
	check(t, map[string]reading{
		"every key": {files: yml(prefix + "{name: X, path: /p, domain: a.example, max-age: 1h, http-only: off, secure: yes, same-site: none, partitioned: 1}"),
			want: "name=X path=/p domain=a.example maxAge=1h0m0s httpOnly=false secure=always sameSite=None partitioned=true"},
		"switched off":       {files: yml(prefix + "{secure: false, same-site: omitted, max-age: -1}"), want: "secure=never sameSite=- maxAge=0s httpOnly=true"},
		"keys yet to come":   {boot("2.5"), yml(prefix + "{same-site: strict, partitioned: true}"), "sameSite= partitioned=false"},
		"proxy":              {files: props("server.forward-headers-strategy=framework"), want: "secure=ifForwarded"},
		"proxy on 2.1":       {boot("2.1"), props("server.use-forward-headers=true"), "secure=ifForwarded"},
		"proxy on 4.2":       {boot("4.2"), props("server.request.header.forwarded.strategy=web-server"), "secure=ifForwarded"},
		"cloud":              {kubernetes, props(""), "secure=ifForwarded"},
		"cloud but no proxy": {kubernetes, props("server.forward-headers-strategy=none"), "secure=ifTLS"},
	})
}

func TestConnections(t *testing.T) {
	const prefix, url = "spring.data.redis: ", "{url: 'rediss://u:p%40:x@a:1/5', database: 2, password: other}"
	check(t, map[string]reading{
		"host":           {files: yml(prefix + "{host: '::1', port: 1, database: 2, username: u, password: p, ssl.enabled: true}"), want: "addrs=[::1]:1 db=2 login=u/p tls=true"},
		"URL":            {files: yml(prefix + url), want: "addrs=a:1 db=5 login=u/p@:x tls=true"},
		"URL on 3.4":     {boot("3.4"), yml(prefix + url), "db=2"},
		"URL on 2.3":     {boot("2.3"), yml("spring.redis: " + url), "login=/p@:x"},
		"password alone": {files: yml(prefix + "{url: 'redis://p@a:1'}"), want: "addrs=a:1 login=/p tls=false"},
		"Sentinel":       {files: yml(prefix + "{password: p, database: 1, sentinel: {master: m, nodes: 'a:1, b:2', username: su, password: sp}}"), want: "addrs=a:1,b:2 sentinel=m/su/sp login=/p db=1 cluster=false"},
		"Cluster":        {files: yml(prefix + "{cluster: {nodes: ['a:1'], max-redirects: 5}}"), want: "addrs=a:1 cluster=true redirects=5"},
		"bundle off":     {files: yml(prefix + "{ssl: {enabled: false, bundle: none}}"), want: "tls=false"},
	})
}

func TestPEMBundles(t *testing.T) {
	key, template := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), &x509.Certificate{}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		t.Fatal(err)
	}
	private, _ := x509.MarshalPKCS8PrivateKey(key)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	want := x509.NewCertPool()
	want.AppendCertsFromPEM(certificate)
	for name, location := range map[string]string{
		"inline": "${PEM}", "class path": "classpath:c.pem", "file": "file:<DIR>/c.pem", "Base64": "base64:" + base64.StdEncoding.EncodeToString(certificate),
	} {
		s, err := load(t, options{Environ: []string{"PEM=" + string(certificate)}}, files{
			"c.pem": string(certificate), "k.pem": string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})),
			"application.yml": "spring.data.redis.ssl.bundle: b\nspring.ssl.bundle.pem.b:\n  truststore.certificate: " + location +
				"\n  keystore: {certificate: '" + location + "', private-key: <DIR>/k.pem}",
		})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if config := s.Redis.TLSConfig; !config.RootCAs.Equal(want) || !key.Equal(config.Certificates[0].PrivateKey) || config.InsecureSkipVerify {
			t.Errorf("%s: %+v", name, config)
		}
	}
}
