package main

import (
	"context"
	"encoding/base64"
	"errors"
	"net/url"
	"strings"

	"github.com/springsessiongo/spring-session-go/internal/sessionid"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// A reading is one way to take what the user pasted for a session ID.
type reading struct {
	id     string
	name   string // of the cookie, if it was given
	base64 bool
	route  string
}

// readings returns the ways to take an ID, a cookie's value, or a whole Cookie or Set-Cookie header.
func readings(text string) []reading {
	if name, rest, ok := strings.Cut(text, ":"); ok && strings.HasSuffix(strings.ToLower(name), "cookie") {
		text = rest
	}
	var all []reading
	for part := range strings.SplitSeq(text, ";") {
		name, value, _ := strings.Cut(strings.TrimSpace(part), "=")
		if strings.Trim(value, "=") == "" { // no more than Base64's padding
			name, value = "", strings.TrimSpace(part)
		}
		if unescaped, err := url.PathUnescape(value); err == nil {
			value = unescaped
		}
		forms := []reading{{id: strings.Trim(value, `"`), name: name}}
		if decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(forms[0].id, "=")); err == nil && sessionid.Plain(string(decoded)) {
			forms = []reading{{id: string(decoded), name: name, base64: true}, forms[0]}
		}
		for _, r := range forms {
			if sessionid.Valid(r.id) {
				all = append(all, r)
			}
			if r.id, r.route, _ = strings.Cut(r.id, "."); r.route != "" && sessionid.Valid(r.id) {
				all = append(all, r)
			}
		}
	}
	return all
}

// find returns the live session that text names, without renewing it.
func (s *store) find(ctx context.Context, text string) (springsession.Record, error) {
	for _, r := range readings(text) {
		if rec, err := s.Load(ctx, r.id, springsession.Access{Passive: true}); !errors.Is(err, springsession.ErrNoSession) {
			return rec, err
		}
	}
	return springsession.Record{}, exitError{exitNotFound, errors.New("no live session has that ID; 'doctor --cookie' says why")}
}
