// Peer serves the benchmark's two routes on gin without this library: with
// alexedwards/scs or, as the limit of what any library could reach, with no session.
package main

import (
	"flag"
	"io"
	"log"
	"net/http"
	"time"

	"github.com/alexedwards/scs/goredisstore"
	"github.com/alexedwards/scs/v2"
	"github.com/gin-gonic/gin"
	"github.com/redis/go-redis/v9"
)

func main() {
	listen := flag.String("listen", "127.0.0.1:8080", "`host:port` to serve on")
	addr := flag.String("redis", "", "`host:port` of Redis; without it there are no sessions")
	flag.Parse()

	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	me := func(*gin.Context) string { return "ok" }
	put := func(*gin.Context, string) string { return "ok" }
	var handler http.Handler = router
	if *addr != "" {
		sessions := scs.New()
		sessions.Store = goredisstore.New(redis.NewClient(&redis.Options{Addr: *addr}))
		sessions.IdleTimeout, sessions.Cookie.Name = 30*time.Minute, "SESSION" // so that it renews too
		handler = sessions.LoadAndSave(router)
		me = func(c *gin.Context) string {
			return sessions.GetString(c.Request.Context(), "user") + " " + sessions.GetString(c.Request.Context(), "roles")
		}
		put = func(c *gin.Context, value string) string {
			sessions.Put(c.Request.Context(), c.Param("name"), value)
			return sessions.GetString(c.Request.Context(), "id")
		}
	}
	router.GET("/me", func(c *gin.Context) { c.Data(http.StatusOK, "text/plain", []byte(me(c))) })
	router.PUT("/attr/:name", func(c *gin.Context) {
		if body, err := io.ReadAll(c.Request.Body); err == nil {
			c.Data(http.StatusOK, "text/plain", []byte(put(c, string(body))))
		}
	})
	log.Fatal(http.ListenAndServe(*listen, handler))
}
