// Gin is a service that shares its sessions with a Spring Boot app. It counts
// visits in the session attribute "visits", which Java sees as a Long, and greets
// whoever has logged in with Spring Security.
//
//	go run ./examples/gin -layout plain -redis localhost:6379 -listen localhost:8081
//
// The layout must be the Java side's: plain is the default from Boot 3 on, and
// indexed is Boot 2's, or repository-type=indexed. A password for Redis comes
// from $REDIS_PASSWORD.
package main

import (
	"errors"
	"flag"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/ginadapter"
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

	router := gin.Default()
	router.Use(ginadapter.Middleware(sessions))
	router.GET("/visits", showVisits)
	router.POST("/visits", countVisit)
	loggedIn := router.Group("", ginadapter.Require(auth.Authenticated()))
	loggedIn.GET("/me", greet(auth))
	loggedIn.POST("/logout", logout(auth)) // being a POST, it also needs Spring's CSRF token

	server := &http.Server{Addr: *listen, Handler: router, ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}

// showVisits needs a session, and answers 401 without one.
func showVisits(c *gin.Context) {
	s, err := ginadapter.Session(c)
	if err != nil {
		fail(c, err)
		return
	}
	n, err := visits(s)
	if err != nil {
		fail(c, err)
		return
	}
	c.String(http.StatusOK, "%d", n)
}

// countVisit creates a session if there is none. The middleware saves it before the answer leaves.
func countVisit(c *gin.Context) {
	s, err := ginadapter.Start(c)
	if err != nil {
		fail(c, err)
		return
	}
	n, err := visits(s)
	if err == nil {
		err = s.Set("visits", n+1)
	}
	if err != nil {
		fail(c, err)
		return
	}
	c.String(http.StatusOK, "%d", n+1)
}

func greet(auth *security.Auth) gin.HandlerFunc {
	return func(c *gin.Context) {
		user, err := auth.User(c.Request.Context())
		if err != nil {
			fail(c, err)
			return
		}
		c.String(http.StatusOK, "Hello, %s %v", user.Name, user.Roles())
	}
}

// logout ends the session for the Spring app too.
func logout(auth *security.Auth) gin.HandlerFunc {
	return func(c *gin.Context) {
		if err := auth.Logout(c.Writer, c.Request); err != nil {
			fail(c, err)
			return
		}
		c.Status(http.StatusNoContent)
	}
}

func visits(s *springsession.Session) (int64, error) {
	n, err := springsession.Get[int64](s, "visits")
	if errors.Is(err, springsession.ErrNoAttribute) {
		return 0, nil
	}
	return n, err
}

// fail answers 401 for no session or login and 503 if Redis is down, and leaves err for gin's log.
func fail(c *gin.Context, err error) {
	_ = c.AbortWithError(security.StatusCode(err), err)
}
