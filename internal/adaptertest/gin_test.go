package adaptertest

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/springsessiongo/spring-session-go/ginadapter"
	"github.com/springsessiongo/spring-session-go/springsession"
)

func ginEngine(m *springsession.Manager, layers []layer, logged func(int), h handler) http.Handler {
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	router.Use(gin.LoggerWithFormatter(func(p gin.LogFormatterParams) string {
		logged(p.StatusCode)
		return ""
	}))
	middleware := map[layer]gin.HandlerFunc{
		sessions:    ginadapter.Middleware(m),
		compression: compressGin,
		recovery: gin.CustomRecoveryWithWriter(nil, func(c *gin.Context, _ any) {
			c.AbortWithStatusJSON(http.StatusInternalServerError, "recovered")
		}),
	}
	for _, l := range layers {
		router.Use(middleware[l])
	}
	router.Any("/", func(c *gin.Context) {
		if err := h(call{
			w: c.Writer, r: c.Request,
			session:   func() (*springsession.Session, error) { return ginadapter.Session(c) },
			start:     func() (*springsession.Session, error) { return ginadapter.Start(c) },
			json:      func(code int, v any) error { c.JSON(code, v); return nil },
			redirect:  func(url string) error { c.Redirect(http.StatusFound, url); return nil },
			noContent: func() error { c.Status(http.StatusNoContent); return nil },
			refuse:    func() error { _ = c.AbortWithError(http.StatusForbidden, errors.New("refused")); return nil },
		}); err != nil {
			c.String(http.StatusInternalServerError, "failed")
		}
	})
	return router
}

// ginGzipWriter, like that of gin-contrib/gzip, keeps its own idea of the status.
type ginGzipWriter struct {
	gin.ResponseWriter
	zipped gzipWriter
	status int
}

func (w *ginGzipWriter) WriteHeader(code int) {
	w.zipped.WriteHeader(code)
	if code > 0 {
		w.status = code
	}
}

func (w *ginGzipWriter) Status() int { return cmp.Or(w.status, w.ResponseWriter.Status()) }

func (w *ginGzipWriter) Write(p []byte) (int, error)       { return w.zipped.Write(p) }
func (w *ginGzipWriter) WriteString(s string) (int, error) { return w.zipped.Write([]byte(s)) }
func (w *ginGzipWriter) Flush()                            { w.zipped.Flush() }

func compressGin(c *gin.Context) {
	zipped := newGzipWriter(c.Writer)
	c.Writer = &ginGzipWriter{ResponseWriter: c.Writer, zipped: zipped}
	c.Next()
	_ = zipped.stream.Close()
}
