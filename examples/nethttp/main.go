// Nethttp is a net/http service that shares its sessions with a Spring Boot app. Whoever
// has logged in with Spring Security can fill a cart, which Java sees as a List<String>.
//
//	go run ./examples/nethttp -layout plain -redis localhost:6379 -listen localhost:8081
//
// A password for Redis comes from $REDIS_PASSWORD.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/redis/go-redis/v9"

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
	mux := http.NewServeMux()
	mux.HandleFunc("GET /cart", showCart)
	mux.HandleFunc("POST /cart/{item}", addToCart) // being a POST, it also needs Spring's CSRF token
	return sessions.Handler(auth.Authenticated().Handler(mux))
}

func showCart(w http.ResponseWriter, r *http.Request) {
	cart := []string{}
	s, err := springsession.FromContext(r.Context())
	if err == nil {
		err = s.Get("cart", &cart)
	}
	if err != nil && !errors.Is(err, springsession.ErrNoAttribute) {
		fail(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(cart) // fails only if the client has gone
}

// addToCart uses Update, so that two requests at once lose neither item.
func addToCart(w http.ResponseWriter, r *http.Request) {
	s, err := springsession.FromContext(r.Context())
	if err == nil {
		_, err = springsession.Update(r.Context(), s, "cart", func(cart *[]string) error {
			*cart = append(*cart, r.PathValue("item"))
			return nil
		})
	}
	if err != nil {
		fail(w, err)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

func fail(w http.ResponseWriter, err error) {
	log.Print(err)
	code := springsession.StatusCode(err)
	http.Error(w, http.StatusText(code), code)
}
