package bootconfig_test

import "testing"

const ns = "spring.session.redis.namespace"

func env(variables ...string) options { return options{Environ: variables} }

func TestProfiles(t *testing.T) {
	tree := func(main string) files {
		return files{"application.yml": ns + ": main\n" + main, "application-a.yml": ns + ": a", "application-b.properties": ns + "=b", "application-default.yml": ns + ": default"}
	}
	document := func(condition string) files {
		return yml("spring.profiles.active: a,b\n" + ns + ": first\n---\n" + condition + "\n" + ns + ": second")
	}
	const on = "spring.config.activate.on-profile: "
	check(t, map[string]reading{
		"none":                 {files: tree(""), want: "ns=default"},
		"other default":        {files: tree("spring.profiles.default: a"), want: "ns=a"},
		"later wins":           {files: tree("spring.profiles.active: [b, a]"), want: "ns=a"},
		"from the environment": {env("SPRING_PROFILES_ACTIVE=b"), tree("spring.profiles.active: a"), "ns=b"},
		"from the caller":      {options{Profiles: []string{"b"}}, tree("spring.profiles.active: '@build@'"), "ns=b"},
		"included loses":       {files: tree("spring.profiles: {active: a, include: b}"), want: "ns=a"},
		"group":                {files: tree("spring.profiles: {active: a, group: {a: c, c: [b, a]}}"), want: "ns=b"},
		"no groups on 2.3":     {boot("2.3"), tree("spring.profiles: {active: a, group.a: b}"), "ns=a"},
		"expression":           {files: document(on + "a & (c | !d)"), want: "ns=second"},
		"false expression":     {files: document(on + "'!(a & b)'"), want: "ns=first"},
		"list":                 {files: document(on + "[c, b]"), want: "ns=second"},
		"old condition":        {boot("2.1"), document("spring.profiles: c"), "ns=first"},
		"old order":            {boot("2.1"), yml("spring.profiles: default\n" + ns + ": first\n---\n" + ns + ": second"), "ns=first"},
		"platform":             {files: document("spring.config.activate.on-cloud-platform: kubernetes"), want: "ns=first"},
		"properties documents": {files: props(ns + "=first\n#---\n" + on + "c\n" + ns + "=second"), want: "ns=first"},
	})
	check(t, map[string]reading{"a profile's file": {files: tree("spring.session.timeout: 1"), want: "ns=a timeout=1s"}}, "application-a.yml")
	two := files{"in/application-default.yml": ns + ": in", "out/application.yml": ns + ": out"}
	check(t, map[string]reading{"later path": {files: two, want: "ns=out"}, "later path on 2.3": {boot("2.3"), two, "ns=in"}}, "in", "out")
}

func TestSources(t *testing.T) {
	all := []string{"SPRING_SESSION_REDIS_NAMESPACE=env", `SPRING_APPLICATION_JSON={"spring":{"session.redis.namespace":"json"}}`}
	check(t, map[string]reading{
		"formats":     {files: files{"application.yaml": ns + ": a", "application.yml": ns + ": b", "application.properties": ns + "=c"}, want: "ns=c"},
		"config":      {files: files{"application.properties": ns + "=a", "config/application.yml": ns + ": b", "config/z/application.yml": ns + ": c"}, want: "ns=c"},
		"environment": {env(all[0]), props(ns + "=a"), "ns=env"},
		"JSON":        {env(all...), props(ns + "=a"), "ns=json"},
		"properties":  {options{Environ: all, Properties: map[string]string{ns: "given"}}, props(""), "ns=given"},
		"variables' names": {env("SPRING_SESSION_REDIS_FLUSH_MODE=immediate", "SPRING_SESSION_REDIS_REPOSITORYTYPE=indexed", "SPRING_DATA_REDIS_CLUSTER_NODES_0=a:1"),
			yml("spring.data.redis.cluster.nodes: ['b:1', 'c:1']"), "immediate=true layout=indexed addrs=a:1"},
		"relaxed names": {files: props("Spring.Session.Redis.flushMode=IMMEDIATE\nspring.session.redis.repository_type=indexed"), want: "immediate=true layout=indexed"},
		"imports": {files: files{"application.yml": ns + ": a\nspring.config.import: [optional:none.yml, 'sub/b[.yml]']", "sub/b": ns + ": b\nspring.config.import: c.properties,../application.yml", "sub/c.properties": ns + "=c"},
			want: "ns=c"},
		"import's variant": {files: files{"application.yml": "spring.config.import: classpath:b.yml", "b.yml": ns + ": b", "b-default.yml": ns + ": c"}, want: "ns=c"},
		"tree":             {files: files{"application.yml": "spring.config.import: configtree:<DIR>/t/", "t/spring/data.redis.password": "pw\n"}, want: "login=/pw"},
		"remote ignored":   {options{IgnoreRemote: true}, files{"application.yml": "spring.config.import: nacos:a", "bootstrap.yml": ns + ": b"}, "ns=b"},
	})
}

func TestValues(t *testing.T) {
	readings := map[string]reading{
		"merge":      {files: yml("\ufeffa: &a {host: h, port: 1}\r\nspring.data.redis: {<<: *a, port: 2}\r\n"), want: "addrs=h:2"},
		"properties": {files: props("\ufeff" + ns + " : é\\u00e9\\ud83d\\ude00\\\r\n  \\q\r\n"), want: "ns=Ã©é😀q"},
	}
	for text, want := range map[string]string{
		"${app.host}": "h", "${NONE:${OTHER:a:b}}": "a:b", "x${EMPTY:y}": "x", "${app.${PART}}": "h", `\${a}`: "${a}", "${open": "${open",
		"0123": "83", "0x1F": "31", "1_000": "1000", "12:30": "750", "1.10": "1.1", "1e3": "1000.0", "1e10": "1.0E10", "off": "false", "'0123'": "0123", "089": "089",
	} {
		readings[text] = reading{env("APP_HOST=h", "EMPTY=", "PART=host"), yml(ns + ": " + text), "ns=" + want}
	}
	check(t, readings)
}
