package bootconfig_test

// files maps names to contents, in which <S>, <R> and <C> are the release's prefixes for the store, Redis and
// the cookie, and <S_> and <R_> those of their variables. The file "env" is the environment.
type files map[string]string

func yml(text string) files   { return files{"application.yml": text} }
func props(text string) files { return files{"application.properties": text} }

// An application is one set of files. Neither side connects to the hosts that they name.
type application struct {
	name  string
	files files
	// on are the releases that run it, by default all, and refused those that do not start with it.
	on, refused string
	// stricter says that Go refuses it although Boot starts.
	stricter bool
}

const (
	all     = "2.1 2.7 3.5 4.2"
	since24 = "2.7 3.5 4.2"
	since3  = "3.5 4.2"
)

var applications = []application{
	{name: "defaults", files: yml("# nothing\n")},
	{name: "every plain key", files: yml(`
<S>: {namespace: " shop:web ", flushMode: IMMEDIATE, repository_type: Indexed}
spring.session.timeout: 2H
<R>: {host: a.invalid, port: 6380, database: 3, username: app, password: pw, timeout: 1500}
server.servlet:
  context-path: /shop/
  session:
    timeout: 5m
    cookie: {name: SID, domain: example.com, http-only: off, secure: yes, max-age: 1d, same-site: STRICT, partitioned: true}
`)},
	{name: "fallbacks", files: props("server.servlet.session.timeout=90\n<C>.path=/p\n<C>.max-age=-1\n<C>.same-site=none\n<S>.namespace=a:")},
	{name: "empty values", files: yml("spring.session.timeout:\nserver.servlet.session.timeout: PT1H30M\n<R>.password:\n<C>.secure:\n<C>.same-site:")},
	{name: "empty namespace", refused: since3, files: yml("<S>.namespace:")},
	{name: "empty cookie path", files: props("<C>.path=\nserver.servlet.context-path=/shop"), stricter: true},
	{name: "empty cookie name", files: props("<C>.name="), stricter: true},
	{name: "empty cookie domain", files: props("<C>.domain=")},
	{name: "empty host", files: props("<R>.host="), refused: all},
	{name: "empty port", files: props("<R>.port="), refused: all},
	{name: "empty servlet timeout", files: props("server.servlet.session.timeout=")},
	{name: "no SameSite", files: props("<C>.same-site=omitted"), refused: "2.7"},
	{name: "sessions for ever", files: props("spring.session.timeout=-1\nserver.servlet.context-path=/")},
	{name: "two spellings", files: props("<S>.flush-mode=immediate\n<S>.flushMode=on-save\n<C>.maxAge=5\n<C>.max_age=7")},

	{name: "YAML numbers", files: yml("<S>.namespace: 1.10\nspring.session.timeout: 030\n<R>: {password: 0123, username: 12:30, port: 0x1F, host: 1e3}\n<C>.name: 1_000")},
	{name: "YAML near numbers", files: yml("<S>.namespace: 2024-01-01\n<R>: {password: 089, username: 0o17, host: y}\n<C>.name: 'on'")},
	{name: "YAML anchors", files: yml("\ufeffbase: &b {host: a.invalid, port: 1}\r\n<R>:\r\n  <<: *b\r\n  port: 2\r\n  password: >-\r\n    é\r\n    b\r\n")},
	{name: "YAML repeats a key", files: yml("a: 1\na: 2"), refused: all},
	{name: "YAML with a tab", files: yml("a:\n\tb: 2"), refused: all},
	{name: "properties syntax", files: props("! c\r\n  <R>.host : a.invalid\r\n<R>.port 1\r<R>.port 010\n<R>.password=\"é\\u00e9\\ud83d\\ude00\\q\\\r\n   #x\" \n=odd\n<S>.namespace==a\\:b\nlast=\\")},
	{name: "byte order mark", files: props("\ufeff<S>.namespace=first")},
	{name: "bad escape", files: props(`a=\u12`), refused: all},
	{name: "formats and directories", files: files{
		"application.yaml":       "<S>.namespace: yaml\n<R>: {host: yaml.invalid, port: 1, database: 1}",
		"application.yml":        "<R>: {host: yml.invalid, port: 2, database: 2}",
		"application.properties": "<R>.port=3\n<R>.database=3",
		"config/application.yml": "<R>.database: 4",
	}},

	{name: "profiles", files: files{
		"application.yml":          "spring.profiles.active: a, b\n<R>: {port: 1, database: 1}",
		"application-a.yml":        "<R>: {port: 2, database: 2, password: a}",
		"application-b.yml":        "<R>: {port: 3, host: b.invalid}",
		"application-c.yml":        "<R>.port: 4",
		"config/application.yml":   "<R>.password: config",
		"config/application-a.yml": "<R>.host: a.invalid",
	}},
	{name: "default profile", files: files{"application.yml": "<R>.port: 1", "application-default.yml": "<R>.port: 2"}},
	{name: "other default profile", files: files{"application.yml": "spring.profiles.default: a", "application-a.yml": "<R>.port: 2", "application-default.yml": "<R>.port: 3"}},
	{name: "included profile", files: files{
		"application.yml":   "spring.profiles: {active: a, include: [b]}",
		"application-a.yml": "<R>.port: 1", "application-b.yml": "<R>: {port: 2, database: 2}",
	}},
	{name: "included profile, active from the environment", files: files{
		"env": "SPRING_PROFILES_ACTIVE=a", "application.yml": "spring.profiles: {active: c, include: b}",
		"application-a.yml": "<R>.port: 1", "application-b.yml": "<R>: {port: 2, database: 2}", "application-c.yml": "<R>.password: c",
	}},
	{name: "profile includes a profile", refused: since24, files: files{
		"application.yml":   "spring.profiles.active: a,c",
		"application-a.yml": "spring.profiles.include: b\n<R>.port: 1", "application-b.yml": "<R>: {port: 2, database: 2}", "application-c.yml": "<R>.database: 3",
	}},
	{name: "groups", files: files{
		"application.yml":   "spring.profiles: {active: 'a,d', group: {a: [b], b: 'c,a'}}",
		"application-a.yml": "<R>.port: 1", "application-c.yml": "<R>: {port: 3, database: 3}", "application-d.yml": "<R>.database: 4",
	}},
	{name: "documents", on: since24, files: yml(`
spring.profiles.active: a,b
<R>.port: 1
---
spring.config.activate.on-profile: b & (c | !d)
<R>: {port: 2, database: 2}
---
spring.config.activate.on-profile: [x, a]
<R>.database: 3
---
spring.config.activate.on-profile: "!a"
<R>.port: 4
---
spring.config.activate.on-cloud-platform: kubernetes
<R>.port: 5
---
`)},
	{name: "old documents", refused: since3, files: yml(`
spring.profiles.active: a,b
---
spring.profiles: b
<R>: {port: 2, database: 2}
---
spring.profiles: a
<R>: {port: 3, password: a}
---
spring.profiles: c
<R>.database: 4
---
<R>.password: last
`)},
	{name: "new documents on an old release", on: "2.1", files: yml("<R>.port: 1\n---\nspring.config.activate.on-profile: x\n<R>.port: 2")},
	{name: "properties documents", files: props("<R>.port=1\n#---\nspring.config.activate.on-profile=x\n<R>.port=2\n!---\n<R>.database=3")},
	{name: "marks beside comments", files: props("<R>.port=1\n#---\n# after\n<R>.database=2\n# before\n#---\nspring.config.activate.on-profile=x\n<R>.password=p")},
	{name: "mixed operators", on: since24, refused: all, files: yml("spring.config.activate.on-profile: a & b | c")},
	{name: "imports", files: files{
		"application.yml": "spring.profiles.active: p\nspring.config.import: [more/a.yml, 'optional:none.yml', 'file:<DIR>/b[.properties]', 'configtree:<DIR>/tree/']\n" +
			"<R>: {port: 1, database: 1}\n---\n<S>.namespace: later",
		"more/a.yml":   "spring.config.import: c.yml\n<R>: {port: 2, database: 2, password: '${redis.secret}'}\n<S>.namespace: a",
		"more/a-p.yml": "<R>: {host: p.invalid, port: 5}", "more/c.yml": "<R>: {database: 4, host: c.invalid}",
		"b": "<R>.port=3", "tree/redis/secret": "pw\n",
	}},
	{name: "import of a profile's variant alone", on: since24, files: files{
		"application.yml": "spring.profiles.active: p\nspring.config.import: optional:classpath:a.yml", "a-p.yml": "<R>.port: 2",
	}},
	{name: "missing import", refused: since24, files: yml("spring.config.import: none.yml")},

	{name: "placeholders", files: files{
		"env":                    "REDIS_HOST=env.invalid\nEMPTY=\nWHICH=b",
		"application.properties": "<R>.host=${redis.host}\n<R>.port=${A:${B:7}}\n<R>.password=${EMPTY:x}${C:a:b}${open\n<S>.namespace=${app.${WHICH}}:${app.my-name}\napp.b=bee\napp.myName=me",
	}},
	{name: "escaped placeholder", files: yml(`{a: b, <R>.password: '\${a}'}`)},
	{name: "placeholder in another spelling", stricter: true, files: props("my-name=a\n<S>.namespace=${myName}")},
	{name: "default after another spelling", files: props("redis.host=a\nredis-password=b\n<S>.namespace=${REDIS.HOST:x}\n<R>.password=${REDIS_PASSWORD:y}")},
	{name: "unresolved text", stricter: true, files: props("<S>.namespace=${NONE}")},
	{name: "unresolved number", refused: all, files: props("<R>.port=${NONE}")},
	{name: "circular placeholder", refused: all, files: props("<S>.namespace=${a}\na=${b}\nb=${a}")},
	{name: "environment", files: files{
		"env": "<S_>_FLUSH_MODE=immediate\n<R_>_PORT=2\n<R_>_DATABASE=2\nSERVER_SERVLET_CONTEXTPATH=/e\n<R_>_PASSWORD=\n" +
			`SPRING_APPLICATION_JSON={"<R>":{"database":3},"<S>.namespace":"a\/b"}`,
		"application.yml": "<R>: {port: 1, password: file, host: file.invalid}",
	}},

	{name: "null in JSON", files: files{"env": `SPRING_APPLICATION_JSON={"<R>.password":null}`, "application.yml": "<R>.password: file"}},

	{name: "compound duration", refused: all, files: props("spring.session.timeout=1h30m")},
	{name: "duration and a space", refused: all, files: props("spring.session.timeout=30m ")},
	{name: "ISO duration in lower case", refused: "2.1", files: props("spring.session.timeout=p1dt0.5s")},
	{name: "unknown mode", refused: all, files: props("<S>.flush-mode=never")},
	{name: "unknown save mode", refused: since24, files: props("<S>.save-mode=never")},
	{name: "clean-up job without an index", refused: since3, files: props("<S>.cleanup-cron=0 0 * * * *")},
	{name: "another store", refused: "2.1 2.7", files: props("spring.session.store-type=none")},
	{name: "dotted domain", refused: all, files: props("<C>.domain=.example.com")},
	{name: "port out of range", refused: all, files: props("<R>.port=70000")},
	{name: "negative database", refused: all, files: props("<R>.database=-1")},

	{name: "URL", files: props("<R>.url=rediss://me:p%40s+s:x@a.invalid:6380/5?x=y\n<R>.database=2\n<R>.host=b.invalid\n<R>.password=other")},
	{name: "URL with a password alone", files: props("<R>.url=redis://pw@a.invalid:1\n<R>.database=2\n<R>.username=me")},
	{name: "URL without credentials", files: props("<R>.url=redis://a.invalid:1/\n<R>.password=pw")},
	{name: "URL without a port", refused: all, files: props("<R>.url=redis://a.invalid")},
	{name: "URL with a raw @", refused: all, files: props("<R>.url=redis://:p@ss@a.invalid:1")},
	{name: "URL of another scheme", refused: since24, stricter: true, files: props("<R>.url=http://a.invalid:1")},
	{name: "empty URL", refused: since3, files: props("<R>.url=")},
	{name: "Sentinel", files: yml("<R>:\n  sentinel: {master: m, nodes: ['b.invalid:2', 'a.invalid:1'], username: su, password: sp}\n  cluster.nodes: c.invalid:3\n  database: 2\n  username: u\n  password: p")},
	{name: "Sentinel and a URL", files: props("<R>.sentinel.master=m\n<R>.sentinel.nodes=a.invalid:1\n<R>.url=rediss://u:url@b.invalid:2/4\n<R>.password=key\n<R>.database=2")},
	{name: "Sentinel without nodes", refused: all, files: props("<R>.sentinel.master=m")},
	{name: "Sentinel password alone", on: since24, refused: all, files: props("<R>.sentinel.password=p")},
	{name: "Cluster", files: files{
		"env":             "<R_>_CLUSTER_NODES_0=a.invalid:1\n<R_>_CLUSTER_NODES_1=b.invalid:2",
		"application.yml": "<R>: {cluster.nodes: ['x.invalid:1', 'y.invalid:1', 'z.invalid:1'], password: p, database: 2}",
	}},
	{name: "list with a gap", refused: all, files: props("<R>.cluster.nodes[0]=a.invalid:1\n<R>.cluster.nodes[2]=b.invalid:1")},
	{name: "node without a port", refused: all, files: props("<R>.cluster.nodes=a.invalid")},
	{name: "old TLS key", on: "2.1 2.7", files: props("<R>.ssl=true")},
	{name: "new TLS key", on: since3, files: props("<R>.ssl.enabled=true")},
	{name: "missing bundle", on: since3, refused: all, files: props("<R>.ssl.bundle=none")},
}
