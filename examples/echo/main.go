// Echo is an echo v5 service that shares its sessions with a Spring Boot app. It keeps
// a theme in the session, and greets whoever has logged in with Spring Security.
//
//	go run ./examples/echo -layout plain -redis localhost:6379 -listen localhost:8081
//
// A password for Redis comes from $REDIS_PASSWORD.
package main

import (
	"flag"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/labstack/echo/v5"
	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/echoadapter"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

var layouts = map[string]redisrepo.Layout{"plain": redisrepo.Plain, "indexed": redisrepo.Indexed}

func main() {
	listen := flag.String("listen", "localhost:8081", "address to serve on")
	redisAddr := flag.String("redis", "localhost:6379", "address of the Spring app's Redis")
	layoutName := flag.String("layout", "", "the Spring app's repository: plain or indexed")
	flag.Parse()
	layout, ok := layouts[*layoutName]
	if !ok {
		log.Fatal("-layout must be plain (the default from Boot 3 on) or indexed (Boot 2's)")
	}

	rdb := redis.NewClient(&redis.Options{Addr: *redisAddr, Password: os.Getenv("REDIS_PASSWORD")})
	repo, err := redisrepo.New(rdb, layout, nil) // nil options: Spring's defaults
	if err != nil {
		log.Fatal(err)
	}
	sessions, err := springsession.NewManager(repo, nil)
	if err != nil {
		log.Fatal(err)
	}
	auth, err := security.New(sessions, security.Options{}) // reading logins needs no options
	if err != nil {
		log.Fatal(err)
	}

	server := &http.Server{Addr: *listen, Handler: routes(sessions, auth), ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}

func routes(sessions *springsession.Manager, auth *security.Auth) http.Handler {
	e := echo.New()
	e.Use(echoadapter.Middleware(sessions), echoadapter.Require(auth.Authenticated()))
	e.GET("/me", func(c *echo.Context) error {
		user, err := auth.User(c.Request().Context())
		if err != nil {
			return withStatus(err)
		}
		return c.JSON(http.StatusOK, map[string]any{"name": user.Name, "roles": user.Roles()})
	})
	// The guard makes these two need Spring's CSRF token.
	e.PUT("/theme/:name", setTheme)
	e.POST("/logout", func(c *echo.Context) error {
		if err := auth.Logout(c.Response(), c.Request()); err != nil {
			return withStatus(err)
		}
		return c.NoContent(http.StatusNoContent)
	})
	return e
}

// setTheme changes the session. The middleware saves it before the answer leaves.
func setTheme(c *echo.Context) error {
	s, err := echoadapter.Session(c)
	if err == nil {
		err = s.Set("theme", c.Param("name"))
	}
	if err != nil {
		return withStatus(err)
	}
	return c.NoContent(http.StatusNoContent)
}

// withStatus keeps echo from answering 500 where 401 or 503 is right.
func withStatus(err error) error {
	code := security.StatusCode(err)
	return echo.NewHTTPError(code, http.StatusText(code)).Wrap(err)
}
