package faults

import (
	"cmp"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// In each of these races a Go request loads its session and is then overtaken by a
// Java request. With a Java request in its place, each ends in lost data, a partial
// hash or a revived login.

// lateWrites are the kinds of save that a slow request can make.
func lateWrites(n *node) map[string]action {
	return map[string]action{
		"attribute": set("late", "yes"),
		"timeout":   setTimeout(time.Hour),
		"ID change": steps(set("late", "yes"), changeID),
		"login":     n.login("mallory"),
		"update":    increment("visits"),
	}
}

// startAll starts one slow request of each kind. refused lets them go on, and checks that none succeeds.
func startAll(n *node, id string) (refused func()) {
	requests := make(map[string]func() answer)
	for name, write := range lateWrites(n) {
		requests[name] = n.slow(id, write)
	}
	return func() {
		n.t.Helper()
		for name, finish := range requests {
			a := finish()
			equal(n.t, "the status of the late "+name, a.status, http.StatusConflict)
			equal(n.t, "the cookie of the late "+name, a.id, "")
		}
	}
}

func TestSlowSaveKeepsJavasAttributesAccessTimeAndTimeout(t *testing.T) {
	besideSpring(t, func(t *testing.T, java *spring) {
		n := java.newNode(setup{})
		for user, write := range map[string]action{"ann": set("go", "late"), "bob": steps(set("go", "late"), changeID)} {
			id := java.login("", user)
			java.ask(id, "PUT /attr/java", "first")
			finish := n.slow(id, write)
			java.ask(id, "PUT /attr/java", "second")
			java.ask(id, "PUT /timeout", "7200")
			accessed := java.fields(id)["lastAccessedTime"]

			id = cmp.Or(finish().ok(t).id, id)
			equal(t, "the access time", java.fields(id)["lastAccessedTime"], accessed)
			if ttl := java.ttl(java.hash(id)); ttl < time.Hour {
				t.Errorf("the hash has a TTL of %v, which follows the old timeout", ttl)
			}
			if ttl := java.ttl(java.shadow(id)); java.indexed() && ttl < time.Hour {
				t.Errorf("the shadow key has a TTL of %v, which follows the old timeout", ttl)
			}
			equal(t, "Java's attribute", java.ask(id, "GET /attr/java", ""), "string:second")
			equal(t, "Go's attribute", java.ask(id, "GET /attr/go", ""), "string:late")
			java.wantIndex(user, id)
		}
		equal(t, "the number of sessions", len(java.audit()), 2)
	})
}

func TestSlowReadIsNotFailedByALogout(t *testing.T) {
	besideSpring(t, func(t *testing.T, java *spring) {
		id := java.login("", "ann")
		finish := java.newNode(setup{}).slow(id, read)
		java.ask(id, "POST /logout", "")
		equal(t, "the cookie", finish().ok(t).id, "")
		java.wantLive()
		java.wantNoSession(id)
	})
}

func TestSlowSaveDoesNotUndoALogout(t *testing.T) {
	besideSpring(t, func(t *testing.T, java *spring) {
		id := java.login("", "ann")
		refused := startAll(java.newNode(setup{}), id)
		java.ask(id, "POST /logout", "")
		left := java.fields(id)

		refused()
		equal(t, "the hash", java.fields(id), left)
		equal(t, "the shadow key's TTL", java.ttl(java.shadow(id)), -2)
		if ttl := java.ttl(java.hash(id)); ttl > 5*time.Minute {
			t.Errorf("the ended session's hash has a TTL of %v", ttl)
		}
		java.wantIndex("ann")
		java.wantIndex("mallory")
		equal(t, "the live sessions", java.audit(), nil)
		java.wantNoSession(id)
	})
}

func TestLogoutJustBeforeTheWriteLeavesNoPartialHash(t *testing.T) {
	besideSpring(t, func(t *testing.T, java *spring) {
		for _, mode := range []springsession.FlushMode{springsession.FlushOnSave, springsession.FlushImmediate} {
			with := requestsOnly()
			with.flushMode = mode
			n := java.newNode(with)
			for name, write := range lateWrites(n) {
				id := java.login("", "ann")
				finish := n.start(id, func(pause func()) action {
					return steps(read, do(func() { n.scripts.beforeNext(pause) }), write)
				})
				java.ask(id, "POST /logout", "")
				equal(t, "the status of the late "+name, finish().status, http.StatusConflict)
				java.wantLive()
				java.wantNoSession(id)
			}
		}
	})
}

func TestSlowSaveAfterJavaChangedTheIDLeavesOneSuccessor(t *testing.T) {
	besideSpring(t, func(t *testing.T, java *spring) {
		old := java.call("", "PUT /attr/cart", "book").newID(t)
		refused := startAll(java.newNode(setup{}), old)
		id := java.login(old, "ann")

		refused()
		equal(t, "the old hash's TTL", java.ttl(java.hash(old)), -2)
		equal(t, "the old shadow key's TTL", java.ttl(java.shadow(old)), -2)
		java.wantLive(id)
		java.wantIndex("ann", id)
		java.wantIndex("mallory")
		java.wantNoSession(old)
		java.wantUser(id, "ann")
		equal(t, "the attributes", java.ask(id, "GET /names", ""), "SPRING_SECURITY_CONTEXT\ncart")
	})
}

func TestSlowIDChangeFollowsTheUserThatJavaFiledMeanwhile(t *testing.T) {
	java := newSpring(t, redisrepo.Indexed)
	old := java.login("", "ann")
	finish := java.newNode(setup{}).slow(old, changeID)
	java.ask(old, "PUT /attr/org.springframework.session.FindByIndexNameSessionRepository.PRINCIPAL_NAME_INDEX_NAME", "bob")

	id := finish().newID(t)
	java.wantLive(id)
	java.wantIndex("ann")
	equal(t, "Java's list for bob", java.ask("", "GET /sessions/bob", ""), id)
}

func TestLogoutHoldsOnANodeWhoseClockIsBehind(t *testing.T) {
	besideSpring(t, func(t *testing.T, java *spring) {
		n := java.newNode(skewedBy(-time.Minute))
		id := java.login("", "ann")
		n.serve(id, read).ok(t)
		java.ask(id, "POST /logout", "")

		wantError(t, "loading", n.serve(id, read).err, springsession.ErrNoSession)
		java.wantLive()
		java.wantNoSession(id)
	})
}

func TestSlowSaveDoesNotReviveAnExpiredSession(t *testing.T) {
	besideSpring(t, func(t *testing.T, java *spring) {
		id := java.login("", "ann")
		refused := startAll(java.newNode(setup{}), id)
		java.ask(id, "PUT /timeout", "1")
		java.awaitExpiry(id)
		keys, left := java.keys(), java.fields(id)

		refused()
		equal(t, "the hash", java.fields(id), left)
		for _, key := range java.keys() {
			if !slices.Contains(keys, key) {
				t.Errorf("a late save made the key %s", key)
			}
		}
		java.wantIndex("ann")
		java.wantNoSession(id)
	})
}

func TestRenewalDelayedPastTheExpiryLeavesNoLoginOutsideTheIndex(t *testing.T) {
	besideSpring(t, func(t *testing.T, java *spring) {
		n := java.newNode(requestsOnly())
		id := java.login("", "ann")
		// The request has read its clock, and its renewal is on the way.
		finish := n.start(id, func(pause func()) action {
			n.scripts.beforeNext(pause)
			return read
		})
		java.ask(id, "PUT /timeout", "1")
		java.awaitExpiry(id)

		wantError(t, "loading", finish().err, springsession.ErrNoSession)
		equal(t, "the shadow key's TTL", java.ttl(java.shadow(id)), -2)
		java.wantIndex("ann")
		java.wantNoSession(id)
	})
}
