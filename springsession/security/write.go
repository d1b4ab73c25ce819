package security

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/mapping"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// A writer builds Spring Security's objects in either format, and keeps the first error.
type writer struct {
	f view.Format
	*classes
	err error
}

func (w *writer) keep(v view.Value, err error) view.Value {
	w.err = cmp.Or(w.err, err)
	return v
}

// value encodes a Go value, unless it already is a [view.Value], for a field of the given type.
func (w *writer) value(v any, declared string) view.Value {
	if made, ok := v.(view.Value); ok || v == nil {
		return made
	}
	slot := view.Slot{Class: declared, Typed: declared != "java.lang.Object"}
	return w.keep(mapping.EncodeFor(w.f, slot, v, mapping.Limits{MaxDepth: stream.DefaultMaxDepth, Size: stream.DefaultMaxSize}))
}

// object makes an object from the values of its fields, its superclass's first.
func (w *writer) object(class *view.Class, values ...any) view.Value {
	fields := class.Fields
	if class.Super != nil {
		fields = slices.Concat(class.Super.Fields, fields)
	}
	made := make([]view.Value, len(values))
	for i, v := range values {
		made[i] = w.value(v, fields[i].Declared)
	}
	object := w.keep(w.f.NewObject(class, view.Slot{}))
	if w.err == nil {
		w.err = w.f.SetFields(object, class, made, nil)
	}
	return object
}

func (w *writer) simpleAuthority(name string) view.Value {
	if w.f.HasHierarchy() {
		return w.object(w.authority, name)
	}
	return w.object(w.jsonAuthority, name)
}

func (w *writer) collection(like view.Value, items []view.Value) view.Value {
	if w.err != nil {
		return login.Null
	}
	return w.keep(w.f.NewList(items, false, view.Slot{Like: like}))
}

// orNull returns null for "", as Java has it.
func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func (a *Auth) marshal(v any) ([]byte, error) {
	data, err := a.sessions.Repository().Serializer().Marshal(v)
	if err != nil {
		return nil, fmt.Errorf("security: %w", err)
	}
	return data, nil
}

// builder returns a value that writes itself with build, for the named version.
func (a *Auth) builder(build func(w *writer) view.Value) view.Builder {
	return func(f view.Format, _ view.Slot) (view.Value, error) {
		if json, ok := f.(interface{ HasSecurityModules() bool }); ok && !json.HasSecurityModules() {
			return login.Null, errors.New("Java reads Spring Security's classes from JSON only with its Jackson modules") //nolint:staticcheck // a proper noun
		}
		w := &writer{f: f, classes: classesOf(a.version)}
		v := build(w)
		return v, w.err
	}
}

type details struct{ remoteAddress, sessionID string }

// encodeContext returns the context that Spring Security's form login would store.
func (a *Auth) encodeContext(l *Login, d details) ([]byte, error) {
	return a.marshal(a.builder(func(w *writer) view.Value {
		var authorities []view.Value
		for _, name := range slices.Compact(slices.Sorted(slices.Values(l.Authorities))) {
			authorities = append(authorities, w.simpleAuthority(name))
		}
		list, set, err := emptyAuthorities(w.f, a.version)
		w.err = cmp.Or(w.err, err)
		principal := l.Principal
		if principal == nil {
			principal = w.object(w.user, nil, l.Name, w.collection(set, slices.Clone(authorities)), true, true, true, true)
		}
		for _, name := range l.Factors {
			authorities = append(authorities, w.object(w.factor, name, time.Now()))
		}
		details := login.Null // the class needs the servlet API, which WebFlux lacks
		if !a.webFlux {
			details = w.object(w.details, d.remoteAddress, orNull(d.sessionID))
		}
		token := w.object(w.token, w.collection(list, authorities), details, true, principal, nil)
		if w.err != nil {
			return login.Null
		}
		// Whoever reads the login must find the name that it is indexed and counted under.
		name, err := (&login.Reader{Reader: w.f, Rules: a.names}).Name(token)
		if w.err = err; err == nil && name != l.Name {
			w.err = errors.New("the principal's name is not the login's Name")
		}
		return w.object(w.context, token)
	}))
}

func (a *Auth) tokenBuilder(t CSRFToken) view.Builder {
	return a.builder(func(w *writer) view.Value {
		class := w.servletCSRF
		if a.webFlux {
			class = w.reactiveCSRF
		}
		return w.object(class, t.Header, t.Parameter, t.Value)
	})
}

func (a *Auth) savedRequestBuilder(s savedRequest) view.Builder {
	return a.builder(func(w *writer) view.Value {
		// Java replays headers and parameters only to a request of its own, so they stay empty.
		noList, noMap := []string{}, map[string]string{}
		withoutQuery := s
		withoutQuery.QueryString = ""
		return w.object(w.savedRequest, noList, noList, noMap, noMap,
			"GET", s.Scheme, s.ServerName, s.ServerPort, s.RequestURI, orNull(s.QueryString), withoutQuery.url())
	})
}
