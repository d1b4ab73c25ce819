package harness

import (
	"net"
	"path/filepath"
	"strings"
	"sync"
)

// BuildGo builds a main package, given by its directory from the top of the
// checkout, such as "compat-tests/cmd/twin", and returns the program's path.
// A process builds each package once.
func BuildGo(dir string) (string, error) {
	entry, _ := goBuilds.LoadOrStore(dir, sync.OnceValues(func() (string, error) { return buildGo(dir) }))
	build, _ := entry.(func() (string, error))
	return build()
}

var goBuilds sync.Map // a directory to its build, which runs once

func buildGo(dir string) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	out := filepath.Join(root, "compat-tests", ".build")
	unlock, err := lock(out)
	if err != nil {
		return "", err
	}
	defer unlock()
	program := filepath.Join(out, strings.ReplaceAll(dir, "/", "-"))
	_, err = run(command("go", "build", "-C", filepath.Join(root, dir), "-buildvcs=false", "-o", program, "."))
	return program, err
}

// StartGoTwin builds and starts the Go twin on the Redis at redisAddr, with further flags such as "-layout=plain".
func StartGoTwin(redisAddr string, flags ...string) (*Server, error) {
	program, err := BuildGo("compat-tests/cmd/twin")
	if err != nil {
		return nil, err
	}
	return StartServer(program, func(host, port string) []string {
		return append([]string{"-listen", net.JoinHostPort(host, port), "-redis", redisAddr}, flags...)
	})
}
