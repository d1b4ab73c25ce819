package harness

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const (
	loopback = "127.0.0.1"
	// startTimeout leaves room for a cold JVM on a busy machine.
	startTimeout = 3 * time.Minute
)

// Server is a child process that listens on a loopback port.
type Server struct {
	Addr string // host:port
	PID  int

	program string
	process *os.Process
	logPath string
	exited  chan struct{}
}

// URL returns the address as an HTTP URL with no trailing slash.
func (s *Server) URL() string { return "http://" + s.Addr }

// Log returns what the process has printed, until it is stopped.
func (s *Server) Log() string {
	text, err := os.ReadFile(s.logPath)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

// Stop kills the process and waits for it to end. It may be called again.
func (s *Server) Stop() {
	_ = s.process.Kill() // fails only if the process has ended
	<-s.exited
	_ = os.Remove(s.logPath)
}

// FreePort returns a loopback port that nothing listens on. It lies below the
// range from which outgoing connections take theirs, so it stays free while a
// JVM starts. The port 10000 above it, Redis Cluster's bus, is below that range too.
func FreePort() (string, error) {
	var lastErr error
	for range 100 {
		port := strconv.Itoa(10000 + rand.IntN(10000))
		listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", net.JoinHostPort(loopback, port))
		if err == nil {
			return port, listener.Close()
		}
		lastErr = err
	}
	return "", fmt.Errorf("harness: no free port: %w", lastErr)
}

// StartServer runs a program with the arguments that args returns for a free
// loopback port, and waits until that port accepts connections.
func StartServer(program string, args func(host, port string) []string) (*Server, error) {
	port, err := FreePort()
	if err != nil {
		return nil, err
	}
	return startOn(port, program, args)
}

func startOn(port, program string, args func(host, port string) []string) (*Server, error) {
	log, err := os.CreateTemp("", "harness-*.log")
	if err != nil {
		return nil, fmt.Errorf("harness: %w", err)
	}
	defer func() { _ = log.Close() }()

	cmd := command(program, args(loopback, port)...)
	cmd.Stdout, cmd.Stderr = log, log
	s := &Server{Addr: net.JoinHostPort(loopback, port), program: program, logPath: log.Name(), exited: make(chan struct{})}
	started := make(chan error)
	go func() {
		// The parent-death signal follows the thread that forked, so keep that thread alive.
		runtime.LockOSThread()
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // a server ends by being killed
		}
		close(s.exited)
	}()
	if err := <-started; err != nil {
		_ = os.Remove(log.Name())
		return nil, fmt.Errorf("harness: %w", err)
	}
	s.process, s.PID = cmd.Process, cmd.Process.Pid
	return s.await(s.listens)
}

func (s *Server) listens() bool {
	conn, err := net.Dial("tcp", s.Addr)
	return err == nil && conn.Close() == nil
}

// await returns the server once it is ready, or stops it and returns its log in an error.
func (s *Server) await(ready func() bool) (*Server, error) {
	timeout := time.After(startTimeout)
	for !ready() {
		var problem string
		select {
		case <-time.After(10 * time.Millisecond):
			continue
		case <-s.exited:
			problem = "ended before it was ready"
		case <-timeout:
			problem = "was not ready within " + startTimeout.String()
		}
		log := s.Log()
		s.Stop()
		return nil, fmt.Errorf("harness: %s %s:\n%s", s.program, problem, log)
	}
	return s, nil
}

func command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), program, args...)
	dieWithParent(cmd)
	return cmd
}

// run runs a command to its end and returns its standard output.
func run(cmd *exec.Cmd) (string, error) {
	runtime.LockOSThread() // as in StartServer
	defer runtime.UnlockOSThread()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("harness: %s: %w\n%s%s", cmd.Args[0], err, &stdout, &stderr)
	}
	return stdout.String(), nil
}
