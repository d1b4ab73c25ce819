package security_test

import (
	"errors"
	"fmt"
	"log"
	"net/http"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

// The first example shows how to make these.
var (
	rdb      *redis.Client
	sessions *springsession.Manager
	auth     *security.Auth
)

func Example() {
	rdb := redis.NewClient(&redis.Options{Addr: "localhost:6379"})
	repo, err := redisrepo.New(rdb, redisrepo.Indexed, nil)
	if err != nil {
		log.Fatal(err)
	}
	sessions, err := springsession.NewManager(repo, nil)
	if err != nil {
		log.Fatal(err)
	}
	auth, err := security.New(sessions, security.Options{Version: "6.5", LoginURL: "/login"})
	if err != nil {
		log.Fatal(err)
	}
	admin := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if user, err := auth.User(r.Context()); err == nil {
			log.Printf("%q has the roles %q", user.Name, user.Roles())
		}
	})
	http.Handle("/admin/", sessions.Handler(auth.Role("ADMIN").Handler(admin)))
}

func Example_ownClasses() {
	type LoginUser struct{ User struct{ UserName string } }
	repo, err := redisrepo.New(rdb, redisrepo.Indexed, &redisrepo.Options{Names: []springsession.NameRule{
		springsession.NameOf("com.shop.LoginUser", func(u LoginUser) string { return u.User.UserName }),
		springsession.NameOf("com.shop.Role", func(constant string) string { return "ROLE_" + constant }),
	}})
	if err != nil {
		log.Fatal(err)
	}
	if sessions, err = springsession.NewManager(repo, nil); err != nil {
		log.Fatal(err)
	}
}

func ExampleFromAttribute() {
	type Member struct{ Email, Role string }
	auth, err := security.New(sessions, security.Options{
		Identify: security.FromAttribute("user", func(m Member) security.User {
			return security.User{Name: m.Email, Authorities: []string{"ROLE_" + m.Role}}
		}),
	})
	if err != nil {
		log.Fatal(err)
	}
	http.Handle("/files/", sessions.Handler(auth.Authenticated().Handler(http.FileServer(http.Dir("public")))))
}

func ExampleUser_Claims() {
	http.Handle("/profile", sessions.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var claims struct{ Email string }
		user, err := auth.User(r.Context())
		if err == nil {
			err = user.Claims(&claims)
		}
		if err != nil {
			w.WriteHeader(security.StatusCode(err))
			return
		}
		w.Header().Set("Content-Type", "text/plain")
		_, _ = fmt.Fprintln(w, claims.Email)
	})))
}

func ExampleAuth_CSRFToken() {
	http.Handle("GET /csrf", sessions.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token, err := auth.CSRFToken(w, r)
		if err != nil {
			w.WriteHeader(security.StatusCode(err))
			return
		}
		w.Header().Set(token.Header, token.Value) // a form sends it as the field token.Parameter
	})))
}

func ExampleAuth_Login() {
	var passwordMatches func(name, password string) bool // your own check
	http.Handle("POST /login", sessions.Handler(auth.CSRF().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := r.PostFormValue("username")
		if !passwordMatches(name, r.PostFormValue("password")) {
			w.WriteHeader(http.StatusUnauthorized)
		} else if err := auth.Login(w, r, security.Login{Name: name, Authorities: []string{"ROLE_USER"}}); err != nil {
			w.WriteHeader(security.StatusCode(err))
		}
	}))))
}

func ExampleAuth_Logout() {
	http.Handle("POST /logout", sessions.Handler(auth.CSRF().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := auth.Logout(w, r); err != nil {
			w.WriteHeader(security.StatusCode(err))
		}
	}))))
}

func ExampleAuth_SetAuthorities() {
	demote := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		live, err := sessions.UserSessions(r.Context(), r.PathValue("name"))
		for _, s := range live {
			if failed := auth.SetAuthorities(r.Context(), s, []string{"ROLE_USER"}); !errors.Is(failed, security.ErrNotLoggedIn) {
				err = errors.Join(err, failed) // an evicted session has no authorities to lose
			}
		}
		if err != nil {
			w.WriteHeader(security.StatusCode(err))
		}
	})
	http.Handle("POST /users/{name}/demote", sessions.Handler(auth.Role("ADMIN").Handler(demote)))
}

func ExampleUser_HasRole() {
	user := security.User{Name: "ann", Authorities: []string{"ROLE_ADMIN", "SCOPE_read"}}
	fmt.Println(user.Roles(), user.HasRole("ADMIN"), user.HasAuthority("SCOPE_write"))
	// Output: [ADMIN] true false
}
