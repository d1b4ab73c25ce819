package main

import (
	"bytes"
	"fmt"
	"go/format"
	"strings"
	"text/template"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// Stored text enters the code only through quote.
var setUpTemplate = template.Must(template.New("").Funcs(template.FuncMap{"quote": func(v any) string { return fmt.Sprintf("%+q", v) }}).Parse(
	`package main

import (
	{{if .Redis.TLSConfig}}"crypto/tls"
	{{end}}"fmt"
	"log"
	"net/http"
	{{if or .Redis.Password .Redis.SentinelPassword}}"os"
	{{end}}"time"

	"github.com/redis/go-redis/v9"

	"{{.Module}}/springsession"
	{{if .SerializerCode}}"{{.Module}}/springsession/jackson"
	{{end}}"{{.Module}}/springsession/redisrepo"
	"{{.Module}}/springsession/security"
)

func main() {
	rdb := redis.NewUniversalClient(&redis.UniversalOptions{ {{- with .Redis}}
		Addrs: []string{ {{- range .Addrs}}{{quote .}},{{end -}} },
		{{- if .IsClusterMode}}
		IsClusterMode: true,{{end}}{{if .MasterName}}
		MasterName: {{quote .MasterName}},{{end}}{{if .SentinelUsername}}
		SentinelUsername: {{quote .SentinelUsername}},{{end}}{{if .SentinelPassword}}
		SentinelPassword: os.Getenv("SENTINEL_PASSWORD"),{{end}}{{if .DB}}
		DB: {{.DB}},{{end}}{{if .Username}}
		Username: {{quote .Username}},{{end}}{{if .Password}}
		Password: os.Getenv("REDIS_PASSWORD"),{{end}}{{if .TLSConfig}}
		TLSConfig: &tls.Config{},{{end}}{{end}}
	})
	repo, err := redisrepo.New(rdb, redisrepo.{{.LayoutCode}}, &redisrepo.Options{
		Namespace: {{quote .Namespace}},
		Timeout: {{.TimeoutSeconds}} * time.Second,
		{{- if .SerializerCode}}
		Serializer: {{.SerializerCode}},{{end}}{{if .JSONSortedSet}}
		SortedSetSerializer: {{.SerializerCode}},{{end}}{{if .OwnClasses}}
		Names: []springsession.NameRule{ {{- range .OwnClasses}}
			// springsession.NameOf({{quote .}}, func(v YourType) string { return v.YourField }),{{end}}
		},{{end}}
	})
	check(err)
	cookie, err := springsession.NewCookieResolver(&springsession.CookieOptions{ {{- .CookieCode -}} })
	check(err)
	sessions, err := springsession.NewManager(repo, &springsession.Options{Resolver: cookie})
	check(err)
	auth, err := security.New(sessions, security.Options{ {{- if .Security}}Version: {{quote .Security}}{{end -}} })
	check(err)

	http.HandleFunc("GET /me", func(w http.ResponseWriter, r *http.Request) {
		user, err := auth.User(r.Context())
		if err != nil {
			http.Error(w, err.Error(), security.StatusCode(err))
			return
		}
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		fmt.Fprintln(w, user.Name, user.Roles())
	})
	check(http.ListenAndServe("localhost:8081", sessions.Handler(http.DefaultServeMux)))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
`))

var layoutCode = map[redisrepo.Layout]string{
	redisrepo.Plain: "Plain", redisrepo.Indexed: "Indexed", redisrepo.IndexedZSet: "IndexedZSet",
	redisrepo.Reactive: "Reactive", redisrepo.ReactiveIndexed: "ReactiveIndexed",
}

// goSetUp returns a whole program that shares the fleet's sessions.
func (a *app) goSetUp(f *fleet) (string, error) {
	var source bytes.Buffer
	if err := setUpTemplate.Execute(&source, map[string]any{
		"Module": "github.com/springsessiongo/spring-session-go", "Redis": &a.options,
		"Namespace": f.Namespace, "TimeoutSeconds": f.TimeoutSeconds, "Security": f.Security, "OwnClasses": f.OwnClasses,
		"LayoutCode": layoutCode[f.store.layout], "SerializerCode": f.store.serializer.code,
		"JSONSortedSet": f.store.options.SortedSetSerializer != nil && f.store.serializer.code != "",
		"CookieCode":    cookieCode(a.cookieOptions(f)),
	}); err != nil {
		return "", err
	}
	formatted, err := format.Source(source.Bytes())
	return string(formatted), err
}

// cookieOptions joins what --config says of the cookie with what --cookie shows.
func (a *app) cookieOptions(f *fleet) springsession.CookieOptions {
	var o springsession.CookieOptions
	if a.settings != nil && a.settings.Repository.Namespace == f.Namespace {
		o = a.settings.Cookie
	}
	o.WebFlux = f.store.WebFlux()
	if r := f.cookie; r != nil {
		if o.Raw, o.JVMRoute = !r.base64 && !o.WebFlux, r.route; r.name != "" {
			o.Name = r.name
		}
	}
	return o
}

func cookieCode(o springsession.CookieOptions) string {
	var fields []string
	add := func(present bool, format string, args ...any) {
		if present {
			fields = append(fields, fmt.Sprintf(format, args...))
		}
	}
	add(o.Name != "" && o.Name != "SESSION", "Name: %+q", o.Name)
	add(o.Path != "" && o.Path != "/", "Path: %+q", o.Path)
	add(o.Domain != "", "Domain: %+q", o.Domain)
	add(o.MaxAge > 0, "MaxAge: %.0f * time.Second", o.MaxAge.Seconds())
	add(o.Secure != springsession.SecureIfTLS, "Secure: springsession.Secure%s", []string{"IfTLS", "IfForwarded", "Always", "Never"}[o.Secure])
	add(o.InsecureNoHTTPOnly, "InsecureNoHTTPOnly: true")
	add(o.SameSite == springsession.Omit, "SameSite: springsession.Omit")
	add(o.SameSite != "" && o.SameSite != springsession.Omit, "SameSite: %+q", o.SameSite)
	add(o.Partitioned, "Partitioned: true")
	add(o.Raw, "Raw: true")
	add(o.JVMRoute != "", "JVMRoute: %+q", o.JVMRoute)
	add(o.WebFlux, "WebFlux: true")
	return strings.Join(fields, ", ")
}
