package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

// A verdict says why a cookie is or is not a live session.
type verdict struct {
	Live   bool   `json:"live"`
	Reason string `json:"reason"`
}

func (a *app) explainCookie(ctx context.Context, cookie string, fleets []*fleet) (*verdict, error) {
	v := &verdict{Reason: "no session has that ID. It has expired, was logged out, or got a new ID at a login; " +
		"or it belongs to another Redis or database, or is a container's own JSESSIONID."}
	all := readings(cookie)
	if len(all) == 0 {
		v.Reason = "it is no session ID, in Base64 or as it is."
	}
	for _, f := range fleets {
		for _, r := range all {
			fields, err := a.client.HGetAll(ctx, f.store.found.key(r.id)).Result()
			if err != nil && !redis.HasErrorPrefix(err, "WRONGTYPE") {
				return nil, err
			}
			if len(fields) == 0 {
				continue
			}
			if f.cookie, f.CookieForm = &r, "the ID as it is"; r.base64 {
				f.CookieForm = "the ID in Base64"
			}
			if r.route != "" {
				f.CookieForm += ", with the JVM route " + r.route
			}
			if v = f.judge(ctx, &sampled{id: r.id, fields: fields}); v.Live {
				return v, nil
			}
		}
	}
	return v, nil
}

func (f *fleet) judge(ctx context.Context, s *sampled) *verdict {
	accessed, timeout, whole := s.times()
	switch idle := time.Since(accessed); {
	case s.fields["creationTime"] == "" || s.fields["lastAccessedTime"] == "" || s.fields["maxInactiveInterval"] == "":
		return &verdict{Reason: "only a partial hash is left, which a Java request saved after the session had ended or changed its ID."}
	case !whole || (formatOf(s.fields["lastAccessedTime"]) == "jdk") != (f.Serializer == "jdk"):
		return &verdict{Reason: "its session was stored with another serializer than " + f.Serializer + "."}
	case timeout == 0:
		return &verdict{Reason: "its session was logged out. The hash stays for five minutes, for the listeners."}
	case timeout > 0 && idle >= timeout:
		return &verdict{Reason: fmt.Sprintf("its session expired %s ago, after %s without use.", span(idle-timeout), span(timeout))}
	default:
		return &verdict{true, fmt.Sprintf("a live session in %s, last used %s ago; %s.", f.Namespace, span(idle), f.loginOf(ctx, s.id))}
	}
}

// loginOf says what a Go service would make of the session's login.
func (f *fleet) loginOf(ctx context.Context, id string) string {
	user, err := func() (*security.User, error) {
		sessions, err := springsession.NewManager(f.store, nil)
		if err != nil {
			return nil, err
		}
		auth, err := security.New(sessions, security.Options{})
		if err != nil {
			return nil, err
		}
		s, err := sessions.Peek(ctx, id)
		if err != nil {
			return nil, err
		}
		return auth.UserOf(s)
	}()
	if errors.Is(err, security.ErrNotLoggedIn) {
		return "nobody is logged in"
	} else if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("logged in as %s with %v", user.Name, user.Authorities)
}
