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

// goOn runs the go command on programs that it sees as the packages ./setup0, ./setup1 and so on.
func goOn(t *testing.T, programs []string, verb string, flags ...string) {
	t.Helper()
	dir, files := t.TempDir(), map[string]string{}
	overlay := filepath.Join(dir, "overlay.json")
	args := append([]string{verb, "-buildvcs=false", "-overlay", overlay}, flags...)
	for i, program := range programs {
		name := fmt.Sprint("setup", i)
		files[filepath.Join(name, "main.go")] = filepath.Join(dir, name)
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(program), 0o600))
		args = append(args, "./"+name)
	}
	check(t, os.WriteFile(overlay, must(json.Marshal(map[string]any{"Replace": files})), 0o600))
	if out, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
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

	goOn(t, programs, "list", "-export") // compiles without linking
}

func TestSetUpRecognisesASpringLogin(t *testing.T) {
	t.Parallel()
	app := harness.SharedApp(t, boot35)
	cookie := logIn(t, app, "admin")
	source := doctor(t, 0, app.Redis.Addr, "--cookie", cookie).Namespaces[0].GoSetUp
	// Only its port is changed, to a free one.
	contains(t, source, `"localhost:8081"`)
	source = strings.Replace(source, `"localhost:8081"`, "os.Args[1]", 1)
	program := filepath.Join(t.TempDir(), "service")
	goOn(t, []string{strings.Replace(source, `"log"`, `"log"; "os"`, 1)}, "build", "-o", program)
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
