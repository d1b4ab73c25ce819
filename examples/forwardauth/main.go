// Forwardauth lets a service in any language use a Spring Boot app's logins. A reverse
// proxy asks it about each request, and passes on who is logged in; see nginx.conf.
//
//	go run ./examples/forwardauth -layout plain -redis localhost:6379 -listen localhost:8081
//
// GET /user admits anyone who is logged in, and GET /role/ADMIN those with that role. The
// proxy sends the original request's headers, and its method in X-Original-Method. The
// answer is 204 with X-Auth-User and X-Auth-Authorities, 401 without a login, 403 without
// the role or the CSRF token, and 503 if Redis has failed.
//
// A password for Redis comes from $REDIS_PASSWORD.
package main

import (
	"flag"
	"log"
	"net/http"
	"net/url"
	"os"
	"strings"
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
	mux.HandleFunc("GET /user", func(w http.ResponseWriter, r *http.Request) {
		check(w, r, auth, auth.Authenticated())
	})
	mux.HandleFunc("GET /role/{role}", func(w http.ResponseWriter, r *http.Request) {
		check(w, r, auth, auth.Role(r.PathValue("role")))
	})
	return sessions.Handler(mux)
}

func check(w http.ResponseWriter, r *http.Request, auth *security.Auth, guard security.Guard) {
	// The proxy asks with a GET, which on its own would never get a CSRF check.
	method := r.Header.Values("X-Original-Method")
	if len(method) != 1 || method[0] == "" {
		http.Error(w, "the proxy must set X-Original-Method", http.StatusBadRequest)
		return
	}
	original := r.Clone(r.Context())
	original.Method = method[0]
	if !guard.Allow(w, original) {
		return
	}
	user, err := auth.User(r.Context())
	if err != nil {
		w.WriteHeader(security.StatusCode(err))
		return
	}
	w.Header().Set("X-Auth-User", list(user.Name))
	w.Header().Set("X-Auth-Authorities", list(user.Authorities...))
	w.WriteHeader(http.StatusNoContent)
}

// list percent-encodes each text, so that none can hold a comma or a line break, and joins
// them with commas. It leaves no plus sign, on which URL decoders disagree.
func list(texts ...string) string {
	encoded := make([]string, len(texts))
	for i, text := range texts {
		encoded[i] = strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
	}
	return strings.Join(encoded, ",")
}
