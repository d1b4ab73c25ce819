package main

import (
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/springsession"
)

func sessionRoutes() []route {
	return []route{
		{http.MethodGet, "/ping", ok, nil},
		{http.MethodGet, "/session", withSession(sessionID), nil},
		{http.MethodPut, "/attr/{name}", putAttribute, nil},
		{http.MethodGet, "/attr/{name}", withSession(getAttribute), nil},
		{http.MethodDelete, "/attr/{name}", withSession(removeAttribute), nil},
		{http.MethodPost, "/increment/{name}", withSession(increment), nil},
		{http.MethodGet, "/names", withSession(attributeNames), nil},
		{http.MethodPut, "/timeout", putTimeout, nil},
		{http.MethodPost, "/rotate", withSession(rotate), nil},
		{http.MethodPost, "/invalidate", withSession(invalidate), nil},
	}
}

func withSession(action func(call, *springsession.Session) (string, error)) func(call) (string, error) {
	return func(c call) (string, error) {
		s, err := load(c, call.session)
		if err != nil {
			return "", err
		}
		return action(c, s)
	}
}

// load opens the session, then waits for ?sleep= milliseconds so that a test can stage a race.
func load(c call, open func(call) (*springsession.Session, error)) (*springsession.Session, error) {
	s, err := open(c)
	if errors.Is(err, springsession.ErrNoSession) {
		return nil, notFound
	}
	if err != nil {
		return nil, err
	}
	if url := c.request().URL; url.RawQuery != "" && url.Query().Has("sleep") {
		ms, err := strconv.ParseUint(url.Query().Get("sleep"), 10, 32)
		if err != nil {
			return nil, badRequest
		}
		time.Sleep(time.Duration(ms) * time.Millisecond)
	}
	return s, nil
}

func ok(call) (string, error) { return "ok", nil }

func sessionID(_ call, s *springsession.Session) (string, error) { return s.ID(), nil }

func putAttribute(c call) (string, error) {
	text, err := readText(c)
	if err != nil {
		return "", err
	}
	value, err := parseValue(c.request().URL.Query().Get("type"), text)
	if err != nil {
		return "", badRequest
	}
	s, err := load(c, call.start)
	if err != nil {
		return "", err
	}
	return s.ID(), s.Replace(c.name(), value)
}

func getAttribute(c call, s *springsession.Session) (string, error) {
	value, err := springsession.Get[any](s, c.name())
	if _, ok := errors.AsType[*javaser.TypeError](err); ok {
		return otherClass, nil
	}
	if errors.Is(err, springsession.ErrNoAttribute) || err == nil && value == nil {
		return "", notFound
	}
	return describeValue(value), err
}

func removeAttribute(c call, s *springsession.Session) (string, error) {
	return s.ID(), s.Remove(c.name())
}

// increment adds one to a long, which starts at zero. The Java twin has no such route, since Spring has no atomic update.
func increment(c call, s *springsession.Session) (string, error) {
	n, err := springsession.Update(c.request().Context(), s, c.name(), func(n *int64) error { *n++; return nil })
	return strconv.FormatInt(n, 10), err
}

func attributeNames(_ call, s *springsession.Session) (string, error) {
	return sortedLines(s.Names()), nil
}

func putTimeout(c call) (string, error) {
	text, err := readText(c)
	if err != nil {
		return "", err
	}
	seconds, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return "", badRequest
	}
	s, err := load(c, call.session)
	if err != nil {
		return "", err
	}
	return s.ID(), s.SetTimeout(time.Duration(seconds) * time.Second)
}

func rotate(_ call, s *springsession.Session) (string, error) {
	err := s.ChangeID()
	return s.ID(), err
}

func invalidate(c call, s *springsession.Session) (string, error) {
	return "ok", s.Invalidate(c.request().Context())
}
