package redistest

import (
	"bytes"
	"net"
	"sync"
	"sync/atomic"
	"testing"
)

// A Proxy stands between a client and Redis on loopback.
type Proxy struct {
	Addr string
	// Trips counts round trips: the times that a connection went from hearing to sending.
	Trips atomic.Int64
	// Stalled swallows everything that clients send.
	Stalled atomic.Bool
	// LoseReply, when set, lets the next script run and then cuts the connection
	// instead of passing on the reply. It resets itself.
	LoseReply atomic.Bool
}

// StartProxy returns a proxy to addr that lasts until the test ends.
func StartProxy(t testing.TB, addr string) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	p := &Proxy{Addr: listener.Addr().String()}
	var running sync.WaitGroup
	running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", addr)
			if err != nil {
				_ = client.Close()
				continue
			}
			var awaiting, losing atomic.Bool
			running.Go(func() {
				relay(client, server, func(data []byte) (pass, keep bool) {
					if !awaiting.Swap(true) {
						p.Trips.Add(1)
					}
					if bytes.Contains(data, []byte("\r\neval")) && p.LoseReply.Swap(false) {
						losing.Store(true)
					}
					return !p.Stalled.Load(), true
				})
			})
			running.Go(func() {
				relay(server, client, func([]byte) (pass, keep bool) {
					awaiting.Store(false)
					return true, !losing.Load()
				})
			})
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		running.Wait()
	})
	return p
}

func relay(from, to net.Conn, inspect func([]byte) (pass, keep bool)) {
	defer func() { _, _ = from.Close(), to.Close() }()
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		pass, keep := inspect(buffer[:n])
		if !keep {
			return
		}
		if pass {
			if _, err := to.Write(buffer[:n]); err != nil {
				return
			}
		}
	}
}
