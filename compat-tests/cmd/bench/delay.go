package main

import (
	"io"
	"net"
	"time"
)

// delayed returns the address of a proxy that adds delay to each round trip to addr.
func delayed(addr string, delay time.Duration) (proxy string, stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go relay(client, addr, delay)
		}
	}()
	return listener.Addr().String(), func() { _ = listener.Close() }, nil
}

// relay holds back each piece of a request for delay from when it came. Pieces
// travel together, as on a long wire, rather than wait for each other.
func relay(client net.Conn, addr string, delay time.Duration) {
	defer client.Close()
	server, err := net.Dial("tcp", addr)
	if err != nil {
		return
	}
	defer server.Close()
	type piece struct {
		data []byte
		due  time.Time
	}
	wire := make(chan piece, 1024)
	go func() {
		defer close(wire)
		for buffer := make([]byte, 64<<10); ; {
			n, err := client.Read(buffer)
			if err != nil {
				return
			}
			wire <- piece{append([]byte(nil), buffer[:n]...), time.Now().Add(delay)}
		}
	}()
	go func() { _, _ = io.Copy(client, server) }()
	for p := range wire {
		time.Sleep(time.Until(p.due))
		_, _ = server.Write(p.data) // a dead connection shows as a wrong answer
	}
}
