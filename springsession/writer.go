package springsession

import (
	"bufio"
	"cmp"
	"io"
	"net"
	"net/http"
)

// responseWriter commits the exchange before anything can reach the client, and
// drops the handler's response if the commit has sent an error in its place.
type responseWriter struct {
	http.ResponseWriter
	exchange *Exchange
}

func (w *responseWriter) WriteHeader(code int) {
	// An interim response, such as 103 Early Hints, leaves the real one open.
	interim := code >= 100 && code < 200 && code != http.StatusSwitchingProtocols
	if interim && !w.exchange.committed.Load() || w.exchange.Commit() == nil {
		w.ResponseWriter.WriteHeader(code)
	}
}

func (w *responseWriter) Write(p []byte) (int, error) {
	if err := w.exchange.Commit(); err != nil {
		return 0, err
	}
	return w.ResponseWriter.Write(p)
}

func (w *responseWriter) WriteString(s string) (int, error) {
	if err := w.exchange.Commit(); err != nil {
		return 0, err
	}
	return io.WriteString(w.ResponseWriter, s)
}

// ReadFrom keeps the server's sendfile path open to io.Copy.
func (w *responseWriter) ReadFrom(r io.Reader) (int64, error) {
	if err := w.exchange.Commit(); err != nil {
		return 0, err
	}
	return io.Copy(w.ResponseWriter, r)
}

func (w *responseWriter) Flush() { _ = w.FlushError() }

func (w *responseWriter) FlushError() error {
	// A streaming handler may now wait for a long time, so an error response must leave too.
	failure := w.exchange.Commit()
	return cmp.Or(failure, http.NewResponseController(w.ResponseWriter).Flush())
}

func (w *responseWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	if err := w.exchange.Commit(); err != nil {
		return nil, nil, err
	}
	return http.NewResponseController(w.ResponseWriter).Hijack()
}

func (w *responseWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
