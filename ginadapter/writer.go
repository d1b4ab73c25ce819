package ginadapter

import (
	"bufio"
	"net"
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// writer commits the exchange in each method with which gin sends something.
// WriteHeader is not one of them: it only records the status, and a handler may
// still create a session after it.
type writer struct {
	gin.ResponseWriter
	exchange *springsession.Exchange
	replaced bool // an error response has taken the place of the handler's
}

func (w *writer) commit() error {
	err := w.exchange.Commit()
	if err != nil {
		w.replaced = true
	}
	return err
}

// Header hides the error response's headers, which gin holds back for as long
// as that response has no body.
func (w *writer) Header() http.Header {
	if w.replaced {
		return http.Header{}
	}
	return w.ResponseWriter.Header()
}

func (w *writer) WriteHeader(code int) {
	if !w.replaced {
		w.ResponseWriter.WriteHeader(code)
	}
}

func (w *writer) WriteHeaderNow() {
	if w.commit() == nil {
		w.ResponseWriter.WriteHeaderNow()
	}
}

func (w *writer) Write(p []byte) (int, error) {
	if err := w.commit(); err != nil {
		return 0, err
	}
	return w.ResponseWriter.Write(p)
}

func (w *writer) WriteString(s string) (int, error) {
	if err := w.commit(); err != nil {
		return 0, err
	}
	return w.ResponseWriter.WriteString(s)
}

func (w *writer) Flush() { _ = w.FlushError() }

// FlushError also flushes an error response: a handler that streams may not
// return for a long time.
func (w *writer) FlushError() error {
	err := w.commit()
	w.ResponseWriter.Flush()
	return err
}

func (w *writer) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	if err := w.commit(); err != nil {
		return nil, nil, err
	}
	return w.ResponseWriter.Hijack()
}

func (w *writer) Unwrap() http.ResponseWriter { return w.ResponseWriter }
