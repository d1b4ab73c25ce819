package adaptertest

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/springsessiongo/spring-session-go/springsession"
)

func netHTTP(m *springsession.Manager, layers []layer, logged func(int), h handler) http.Handler {
	var chain http.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status := func(code int) func() error {
			return func() error { w.WriteHeader(code); return nil }
		}
		if err := h(call{
			w: w, r: r,
			session:   func() (*springsession.Session, error) { return springsession.FromContext(r.Context()) },
			start:     func() (*springsession.Session, error) { return springsession.Start(r.Context()) },
			json:      func(code int, v any) error { w.WriteHeader(code); return json.NewEncoder(w).Encode(v) },
			redirect:  func(url string) error { http.Redirect(w, r, url, http.StatusFound); return nil },
			noContent: status(http.StatusNoContent),
			refuse:    status(http.StatusForbidden),
		}); err != nil {
			http.Error(w, "failed", http.StatusInternalServerError)
		}
	})
	middleware := map[layer]func(http.Handler) http.Handler{sessions: m.Handler, recovery: recoverHTTP, compression: compressHTTP}
	for _, l := range slices.Backward(layers) {
		chain = middleware[l](chain)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent := &statusWriter{ResponseWriter: w}
		chain.ServeHTTP(sent, r)
		logged(cmp.Or(sent.status, http.StatusOK))
	})
}

type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(code int) {
	w.status = code
	w.ResponseWriter.WriteHeader(code)
}

func (w *statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// recoverHTTP answers a panic unless a status was sent, as it must in net/http,
// where nothing inside can reach an outer middleware's writer.
func recoverHTTP(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent := &statusWriter{ResponseWriter: w}
		defer func() {
			if recover() != nil && sent.status == 0 {
				http.Error(w, "recovered", http.StatusInternalServerError)
			}
		}()
		next.ServeHTTP(sent, r)
	})
}

// gzipWriter is of the simple kind that names the encoding before the handler runs.
type gzipWriter struct {
	http.ResponseWriter
	stream *gzip.Writer
}

func newGzipWriter(w http.ResponseWriter) gzipWriter {
	w.Header().Set("Content-Encoding", "gzip")
	return gzipWriter{w, gzip.NewWriter(w)}
}

func (w gzipWriter) Write(p []byte) (int, error) {
	w.Header().Del("Content-Length")
	return w.stream.Write(p)
}

func (w gzipWriter) WriteHeader(code int) {
	w.Header().Del("Content-Length")
	w.ResponseWriter.WriteHeader(code)
}

func (w gzipWriter) Flush() {
	_ = w.stream.Flush()
	_ = http.NewResponseController(w.ResponseWriter).Flush()
}

func compressHTTP(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		zipped := newGzipWriter(w)
		next.ServeHTTP(zipped, r)
		_ = zipped.stream.Close()
	})
}
