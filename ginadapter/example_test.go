package ginadapter_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/alicebob/miniredis/v2"
	"github.com/gin-gonic/gin"
	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/ginadapter"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func Example() {
	store, err := miniredis.Run() // stands in for the Redis that Spring uses
	if err != nil {
		log.Fatal(err)
	}
	repo, err := redisrepo.New(redis.NewClient(&redis.Options{Addr: store.Addr()}), redisrepo.Plain, nil)
	if err != nil {
		log.Fatal(err)
	}
	sessions, err := springsession.NewManager(repo, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer store.Close()

	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	router.Use(gin.Recovery(), ginadapter.Middleware(sessions))
	router.PUT("/theme/:name", func(c *gin.Context) {
		s, err := ginadapter.Start(c)
		if err == nil {
			err = s.Set("theme", c.Param("name"))
		}
		if err != nil {
			_ = c.AbortWithError(springsession.StatusCode(err), err)
			return
		}
		c.Status(http.StatusNoContent)
	})
	router.GET("/theme", func(c *gin.Context) {
		s, err := ginadapter.Session(c)
		if err != nil {
			c.AbortWithStatus(springsession.StatusCode(err)) // 401 without a session
			return
		}
		theme, err := springsession.Get[string](s, "theme")
		if err != nil {
			_ = c.AbortWithError(http.StatusNotFound, err)
			return
		}
		c.String(http.StatusOK, "%s", theme)
	})

	put, get := httptest.NewRecorder(), httptest.NewRecorder()
	router.ServeHTTP(put, httptest.NewRequest(http.MethodPut, "/theme/dark", nil))
	request := httptest.NewRequest(http.MethodGet, "/theme", nil)
	request.Header.Set("Cookie", put.Header().Get("Set-Cookie"))
	router.ServeHTTP(get, request)
	fmt.Println(get.Body)
	// Output: dark
}
