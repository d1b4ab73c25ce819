package springsession_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// Parallel requests cannot get more than three guesses at a code between them.
func ExampleUpdate() {
	errLocked := errors.New("too many attempts")
	http.Handle("POST /verify", sessions.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s, err := springsession.FromContext(r.Context())
		if err != nil {
			w.WriteHeader(springsession.StatusCode(err))
			return
		}
		attempt, err := springsession.Update(r.Context(), s, "attempts", func(n *int) error {
			if *n++; *n > 3 {
				return errLocked
			}
			return nil
		})
		switch {
		case errors.Is(err, errLocked):
			w.WriteHeader(http.StatusTooManyRequests)
		case err != nil:
			w.WriteHeader(springsession.StatusCode(err))
		default:
			_, _ = fmt.Fprintln(w, "attempt", attempt)
		}
	})))
}

// An event stream keeps its session alive, and closes when any node ends that session.
func ExampleSession_Watch() {
	prices := make(chan int)
	http.Handle("GET /prices", sessions.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s, err := springsession.FromContext(r.Context())
		if err != nil {
			w.WriteHeader(springsession.StatusCode(err))
			return
		}
		ctx, cancel := s.Watch(r.Context(), &springsession.WatchOptions{KeepAlive: true})
		defer cancel()
		w.Header().Set("Content-Type", "text/event-stream")
		for http.NewResponseController(w).Flush() == nil {
			select {
			case price := <-prices:
				_, _ = fmt.Fprintf(w, "data: %d\n\n", price)
			case <-ctx.Done():
				return
			}
		}
	})))
}

// The Java service sees the same session, and so the same user.
func ExampleManager_Transport() {
	transport, err := sessions.Transport(nil, "orders.internal:8080")
	if err != nil {
		log.Fatal(err)
	}
	client := &http.Client{Transport: transport}
	http.Handle("GET /orders", sessions.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The request's context is what carries the session.
		req, err := http.NewRequestWithContext(r.Context(), http.MethodGet, "http://orders.internal:8080/mine", nil)
		if err != nil {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		orders, err := client.Do(req)
		if err != nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		defer orders.Body.Close()
		w.WriteHeader(orders.StatusCode)
		_, _ = io.Copy(w, orders.Body)
	})))
}

// After a change of password, log the user out everywhere but here.
func ExampleManager_EndUserSessions() {
	ctx, currentID := context.Background(), "0f8fad5b-d9cb-469f-a165-70867728950e"
	ended, err := sessions.EndUserSessions(ctx, "alice", currentID)
	if err != nil {
		log.Print(err) // some sessions may live on
		return
	}
	log.Printf("ended %d other sessions", ended)
}
