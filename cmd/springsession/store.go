package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// A store is the sessions that a command works on.
type store struct {
	*redisrepo.Repository
	found      *namespace // empty if it holds no session yet
	layout     redisrepo.Layout
	serializer serializer
	options    redisrepo.Options

	layoutDoubt, serializerDoubt string
}

var errNoSessions = exitError{exitNotFound, errors.New("this database holds no Spring sessions: check the address and the database number, or give --namespace")}

// open connects, and settles what the flags leave open by looking at the data.
func (a *app) open(ctx context.Context) (*store, error) {
	if err := a.connect(ctx); err != nil {
		return nil, err
	}
	name := a.namedNamespace()
	namespaces, err := a.survey(ctx, name)
	switch {
	case err != nil:
		return nil, err
	case len(namespaces) > 1:
		var names []string
		for _, n := range namespaces {
			names = append(names, n.name)
		}
		return nil, usageErrorf("several namespaces hold sessions; choose one with --namespace: %s", strings.Join(names, ", "))
	case len(namespaces) == 1:
		return a.storeIn(namespaces[0])
	case name == "":
		return nil, errNoSessions
	}
	a.notef("The namespace %s holds no session; 'doctor' lists those that do.", name)
	return a.storeIn(&namespace{name: name})
}

// openToWrite is open for a command that must not rest on a guess.
func (a *app) openToWrite(ctx context.Context) (*store, error) {
	s, err := a.open(ctx)
	if err == nil && s.layoutDoubt != "" {
		err = usageErrorf("give --layout: %s", s.layoutDoubt)
	}
	return s, err
}

func (a *app) namedNamespace() string {
	if a.namespace == "" && a.settings != nil {
		return a.settings.Repository.Namespace
	}
	return a.namespace
}

func (a *app) storeIn(n *namespace) (_ *store, err error) {
	s := &store{found: n}
	s.layout, s.layoutDoubt = n.detectLayout(a.boot.WebFlux)
	switch {
	case a.layout != "":
		if s.layout, err = redisrepo.ParseLayout(a.layout); err != nil {
			return nil, usageErrorf("--layout is one of %s", strings.Join(layoutNames, ", "))
		}
		s.layoutDoubt = ""
	case a.settings != nil && s.layoutDoubt != "" && n.sortedSetMember == "":
		// Where the data do tell, they win: an annotation makes Boot ignore its files.
		s.layout, s.layoutDoubt = a.settings.Layout, ""
	}
	if s.serializer, s.serializerDoubt = n.detectSerializer(); a.serializer != "" {
		if s.serializer, s.serializerDoubt = serializerNamed(a.serializer), ""; s.serializer.name == "" {
			return nil, usageErrorf("--serializer is one of %s", strings.Join(serializerNames(), ", "))
		}
	} else if s.serializer.name == "" {
		return nil, fmt.Errorf("the sessions in %s are neither JDK-serialized nor JSON; a Go service needs a springsession.Serializer of its own for them", n.name)
	}
	s.options = redisrepo.Options{
		Namespace: n.name, Serializer: s.serializer.Serializer, NoBackground: true, CommandTimeout: 30 * time.Second,
		Logger: slog.New(slog.NewTextHandler(a.stderr, nil)),
	}
	if s.layout == redisrepo.IndexedZSet && formatOf(n.sortedSetMember) == "json" {
		s.options.SortedSetSerializer = s.serializer.Serializer
	}
	for _, flag := range a.nameFields {
		class, path, ok := strings.Cut(flag, "=")
		if !ok {
			return nil, usageErrorf("--name-field is a class, = and a path of fields, such as com.shop.LoginUser=user.name")
		}
		s.options.Names = append(s.options.Names, springsession.NameOf(class, func(v any) string { return textAt(v, path) }))
	}
	s.Repository, err = redisrepo.New(a.client, s.layout, &s.options)
	return s, err
}

// textAt follows a path of fields to a string or a whole number.
func textAt(v any, path string) string {
	for name := range strings.SplitSeq(path, ".") {
		if object, ok := v.(*java.Object); ok {
			v = object.Fields
		}
		fields, _ := v.(map[string]any)
		v = fields[name]
	}
	switch v.(type) {
	case string, int32, int64:
		return fmt.Sprint(v)
	}
	return ""
}

func (s *store) indexed() bool { return s.layout != redisrepo.Plain && s.layout != redisrepo.Reactive }

// userOf returns the name that Java would index the session under.
func (s *store) userOf(rec *springsession.Record) login.Principal {
	attribute := login.NameAttribute
	if s.WebFlux() {
		attribute = login.ShortNameAttribute
	}
	return login.PrincipalOf(s.serializer.Unmarshal, s.options.Names, attribute, rec.Attributes)
}

// each visits the live sessions once each, until visit returns false.
func (a *app) each(ctx context.Context, s *store, visit func(*springsession.Record) bool) error {
	seen, foreign := map[string]struct{}{}, error(nil)
	for cursor, first := "", true; first || cursor != ""; first = false {
		page, next, err := s.Scan(ctx, cursor)
		if errors.Is(err, springsession.ErrSerializer) {
			foreign = cmp.Or(foreign, err)
		} else if err != nil {
			return err
		}
		for i := range page {
			if _, again := seen[page[i].ID]; !again {
				if seen[page[i].ID] = struct{}{}; !visit(&page[i]) {
					return a.writeErr
				}
			}
		}
		a.progress(len(seen), "sessions read")
		cursor = next
	}
	if foreign != nil {
		a.notef("Some sessions were stored with another serializer than %s, and are left out.", s.serializer.name)
	}
	return nil
}

// sessionsOf returns a user's live sessions and, without an index, how many others might be theirs.
func (a *app) sessionsOf(ctx context.Context, s *store, user string) (found []springsession.Record, unnamed int, err error) {
	if s.indexed() && s.layoutDoubt == "" {
		found, err = s.FindByUser(ctx, user)
		return found, 0, err
	}
	err = a.each(ctx, s, func(rec *springsession.Record) bool {
		if p := s.userOf(rec); p.Present && p.Name == user {
			found = append(found, *rec)
		} else if p.Unknown != nil {
			unnamed++
		}
		return true
	})
	return found, unnamed, err
}

func unnamedError(count int) error {
	if count == 0 {
		return nil
	}
	return fmt.Errorf("%d other sessions have a principal of the app's own class, and may be this user's: give --name-field", count)
}
