package cli

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/springsession/jackson"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// build compiles programs and returns the first one's path. They share a package, which
// is many times quicker, so the others' functions are renamed.
func build(t *testing.T, programs ...string) string {
	t.Helper()
	dir, files := t.TempDir(), map[string]string{}
	for i, program := range programs {
		name := fmt.Sprintf("main%d.go", i)
		if i > 0 {
			program = strings.NewReplacer("func main(", fmt.Sprintf("func main%d(", i), "check(", fmt.Sprintf("check%d(", i)).Replace(program)
		}
		files[filepath.Join("setup", name)] = filepath.Join(dir, name)
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(program), 0o600))
	}
	overlay, program := filepath.Join(dir, "overlay.json"), filepath.Join(dir, "service")
	check(t, os.WriteFile(overlay, must(json.Marshal(map[string]any{"Replace": files})), 0o600))
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-overlay", overlay, "-o", program, "./setup").CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	return program
}

func TestEverySetUpCompiles(t *testing.T) {
	t.Parallel()
	address, client := newRedis(t)
	var programs []string
	add := func(address string, args []string, parts ...string) {
		t.Helper()
		program := doctor(t, 0, address, args...).Namespaces[0].GoSetUp
		contains(t, program, parts...)
		programs = append(programs, program)
	}
	for _, layout := range layouts {
		plant(t, client, layout, redisrepo.Options{Namespace: layout.String()}, "password-6.5.ser")
		add(address, []string{"--namespace", layout.String(), "--layout", layout.String()})
	}
	asJSON := jackson.Security2(nil)
	plant(t, client, redisrepo.IndexedZSet, redisrepo.Options{Namespace: "json", Serializer: asJSON, SortedSetSerializer: asJSON}, "password-6.5.json")
	for _, serializer := range strings.Fields("jackson-generic jackson2 jackson3 jackson-plain jackson3-unsafe jackson3-plain") {
		add(address, []string{"--namespace", "json", "--serializer", serializer}, "SortedSetSerializer: jackson.")
	}
	const odd = "a\"b`\n\\"
	id := plant(t, client, redisrepo.Plain, redisrepo.Options{Namespace: odd}, "own-6.5.ser")
	add(address, []string{"--namespace", odd, "--cookie", "SID=" + id + ".node1"}, `NameOf("fixture.logins.LoginUser"`, "JVMRoute")

	file := filepath.Join(t.TempDir(), "application.yml")
	check(t, os.WriteFile(file, []byte(`
spring.session.redis.namespace: plain
server.servlet.session.cookie: {name: SID, path: /shop, domain: example.org, max-age: 1h, secure: true, http-only: false, same-site: none, partitioned: true}
`), 0o600))
	add(address, []string{"--namespace", "plain", "--config", file, "--boot", "3.5"}, "SecureAlways", "MaxAge: 3600", "Partitioned", "Domain")

	check(t, client.Do(t.Context(), "acl", "setuser", "shop", "on", ">hunter2", "~*", "&*", "+@all").Err())
	check(t, client.Do(t.Context(), "swapdb", 0, 3).Err())
	add("redis://shop:hunter2@"+address+"/3", []string{"--namespace", "plain"}, `"shop"`, "REDIS_PASSWORD", "DB: ")

	build(t, programs...)
}

func TestSetUpRecognisesASpringLogin(t *testing.T) {
	t.Parallel()
	app := harness.SharedApp(t, boot35)
	cookie := logIn(t, app, "admin")
	source := doctor(t, 0, app.Redis.Addr, "--cookie", cookie).Namespaces[0].GoSetUp
	// Only its port is changed, to a free one.
	contains(t, source, `"localhost:8081"`)
	source = strings.Replace(source, `"localhost:8081"`, "os.Args[1]", 1)
	program := build(t, strings.Replace(source, `"log"`, `"log"; "os"`, 1))
	service, err := harness.StartServer(program, func(host, port string) []string { return []string{net.JoinHostPort(host, port)} })
	check(t, err)
	defer service.Stop()

	if body, _ := send(t, "GET", service.URL()+"/me", cookie); body != "admin [ADMIN USER]\n" {
		t.Errorf("the service answered %q", body)
	}
	send(t, "POST", app.URL()+"/logout", cookie)
	if _, status := send(t, "GET", service.URL()+"/me", cookie); status != 401 {
		t.Errorf("after the logout it answered %d", status)
	}
}
