package redisrepo_test

import (
	"context"
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/springsessiongo/spring-session-go/internal/redistest"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// BenchmarkRequest is the library's share of a request, without a web server.
func BenchmarkRequest(b *testing.B) {
	server := redistest.Start(b)
	if !server.Real {
		b.Skip("miniredis would be all that is measured; set " + redistest.AddrVariable)
	}
	repo := must(redisrepo.New(server.Client, redisrepo.Indexed, &redisrepo.Options{Namespace: server.Namespace, NoBackground: true}))
	manager := must(springsession.NewManager(repo, nil))
	requests := make([]*http.Request, 2000)
	for i := range requests {
		s := must(manager.Create(context.Background()))
		must(0, s.Set("user", "ann"))
		must(0, s.Set("filler", strings.Repeat("x", 1700)))
		must(0, s.Save(context.Background()))
		requests[i] = httptest.NewRequest(http.MethodGet, "/", nil)
		requests[i].AddCookie(&http.Cookie{Name: "SESSION", Value: base64.StdEncoding.EncodeToString([]byte(s.ID()))})
	}
	for name, use := range map[string]func(*springsession.Session){
		"read":  func(s *springsession.Session) { must(springsession.Get[string](s, "user")) },
		"write": func(s *springsession.Session) { must(0, s.Replace("note", "text")) },
	} {
		handler := manager.Handler(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			use(must(springsession.FromContext(r.Context())))
		}))
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetParallelism(32)
			var next atomic.Int64
			b.RunParallel(func(pb *testing.PB) {
				for w := httptest.NewRecorder(); pb.Next(); {
					handler.ServeHTTP(w, requests[int(next.Add(1))%len(requests)])
				}
			})
		})
	}
}
