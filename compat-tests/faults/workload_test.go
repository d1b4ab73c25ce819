package faults

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// A workload has workers share a few browsers, so that their requests collide. It
// notes what they were told, which the store must then bear out. The choice of
// operations is seeded; their interleaving is not.
type workload struct {
	t *testing.T

	mu       sync.Mutex
	cookies  [6]string
	ended    map[string]bool
	lines    map[string]*line
	statuses map[int]int
}

// A line is a session through all its IDs. Its name is in the attribute "line".
type line struct {
	written []string // the attributes whose save was confirmed
	// Increments that were confirmed, and that may have been applied.
	confirmed, unknown int32
}

const workers = 8

func runWorkload(t *testing.T, nodes []*node, operations int) *workload {
	w := &workload{t: t, ended: make(map[string]bool), lines: make(map[string]*line), statuses: make(map[int]int)}
	var running sync.WaitGroup
	for worker := range workers {
		running.Go(func() {
			random := rand.New(rand.NewPCG(uint64(worker), uint64(operations)))
			for i := worker; i < operations; i += workers {
				w.operate(nodes[worker%len(nodes)], fmt.Sprint("op", i), random.IntN(len(w.cookies)), random.IntN(100))
			}
		})
	}
	running.Wait()
	return w
}

func (w *workload) operate(n *node, name string, browser, roll int) {
	w.mu.Lock()
	id := w.cookies[browser]
	wasEnded := w.ended[id]
	w.mu.Unlock()

	var lineName string
	identify := onSession(func(_ context.Context, s *springsession.Session) error { return s.Get("line", &lineName) })
	var act action
	record := func(*line, answer) {}
	switch {
	case id == "":
		lineName, identify, act = name, steps(create, set("line", name)), steps()
		if roll < 50 {
			act = n.login(fmt.Sprint("user", roll%3))
		}
	case roll < 25:
		act = steps()
	case roll < 50:
		act, record = set(name, "yes"), func(l *line, a answer) {
			if a.status == http.StatusOK {
				l.written = append(l.written, name)
			}
		}
	case roll < 65:
		act, record = increment("visits"), func(l *line, a answer) {
			if a.status == http.StatusOK {
				l.confirmed++
			} else if errors.Is(a.err, springsession.ErrOutcomeUnknown) {
				l.unknown++
			}
		}
	case roll < 75:
		act = setTimeout(time.Duration(roll) * time.Minute)
	case roll < 85:
		act = changeID
	case roll < 96:
		act = n.login(fmt.Sprint("user", roll%3))
	default:
		act, record = n.auth.Logout, func(_ *line, a answer) { w.ended[id] = w.ended[id] || a.status == http.StatusOK }
	}
	a := n.serve(id, steps(identify, act))

	w.mu.Lock()
	defer w.mu.Unlock()
	w.statuses[a.status]++
	if a.status == http.StatusInternalServerError {
		w.t.Errorf("%s, roll %d: status 500, error %v", name, roll, a.err)
	}
	if wasEnded && lineName != "" {
		w.t.Errorf("%s loaded a session that had ended", name)
	}
	if w.lines[lineName] == nil {
		w.lines[lineName] = new(line)
	}
	record(w.lines[lineName], a)
	if a.id != "" && id != "" {
		w.ended[id] = true
	}
	// After a logout the cookie is kept until it is refused, so that ended sessions are asked for.
	if a.id != "" || a.status == http.StatusUnauthorized && w.cookies[browser] == id {
		w.cookies[browser] = a.id
	}
}

// verify compares the store with what the workers were told.
func (w *workload) verify(st *store) {
	t, n := w.t, st.newNode(requestsOnly())
	live, successors := st.audit(), make(map[string]int)
	if len(live) == 0 || len(w.ended) == 0 {
		t.Errorf("the workload left %d live sessions and ended %d", len(live), len(w.ended))
	}
	logins := n.loginsAmong(live)
	for _, id := range live {
		if w.ended[id] {
			t.Errorf("the ended session %s lives", id)
		}
		s, err := n.sessions.Peek(t.Context(), id)
		must(t, err)
		name := attribute[string](n, id, "line")
		if successors[name]++; successors[name] > 1 {
			t.Errorf("the session from %s lives under several IDs", name)
		}
		l := w.lines[name]
		if lost := slices.DeleteFunc(slices.Clone(l.written), s.Has); len(lost) > 0 {
			t.Errorf("the session from %s lacks the saved attributes %v", name, lost)
		}
		if visits := attribute[int32](n, id, "visits"); visits < l.confirmed || visits > l.confirmed+l.unknown {
			t.Errorf("the counter is %d after %d confirmed and %d unknown increments", visits, l.confirmed, l.unknown)
		}
	}
	if st.slots {
		// Between slots a lost command may leave dead index members, and nothing worse.
		_, err := n.repo.Sweep(t.Context(), nil)
		must(t, err)
	} else {
		st.wantLive(live...)
	}
	for i := range 3 {
		user := fmt.Sprint("user", i)
		st.wantIndex(user, logins[user]...)
	}
}
