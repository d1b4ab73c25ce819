package security_test

import (
	"fmt"
	"net/http"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// An event stream closes when its user logs out or is evicted, in Java or in Go.
func ExampleAuth_Watch() {
	unread := make(chan int)
	stream := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := auth.Watch(r.Context(), &springsession.WatchOptions{KeepAlive: true})
		defer cancel()
		w.Header().Set("Content-Type", "text/event-stream")
		for http.NewResponseController(w).Flush() == nil {
			select {
			case <-ctx.Done():
				return
			case n := <-unread:
				_, _ = fmt.Fprintf(w, "event: unread\ndata: %d\n\n", n)
			}
		}
	})
	http.Handle("GET /inbox", sessions.Handler(auth.Authenticated().Handler(stream)))
}
