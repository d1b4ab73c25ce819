package echov4_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/alicebob/miniredis/v2"
	"github.com/labstack/echo/v4"
	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/echoadapter/echov4"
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

	router := echo.New()
	router.Use(echov4.Middleware(sessions))
	router.PUT("/theme/:name", func(c echo.Context) error {
		s, err := echov4.Start(c)
		if err != nil {
			return err
		}
		if err := s.Set("theme", c.Param("name")); err != nil {
			return err
		}
		return c.NoContent(http.StatusNoContent)
	})
	router.GET("/theme", func(c echo.Context) error {
		s, err := echov4.Session(c)
		if err != nil {
			return c.NoContent(springsession.StatusCode(err)) // 401 without a session
		}
		theme, err := springsession.Get[string](s, "theme")
		if err != nil {
			return echo.ErrNotFound
		}
		return c.String(http.StatusOK, theme)
	})

	put, get := httptest.NewRecorder(), httptest.NewRecorder()
	router.ServeHTTP(put, httptest.NewRequest(http.MethodPut, "/theme/dark", nil))
	request := httptest.NewRequest(http.MethodGet, "/theme", nil)
	request.Header.Set("Cookie", put.Header().Get("Set-Cookie"))
	router.ServeHTTP(get, request)
	fmt.Println(get.Body)
	// Output: dark
}
