package security

import (
	"context"
	"errors"
	"slices"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// SetAuthorities at once replaces the authorities of the login in s, which may be any
// live session, such as one from [springsession.Manager.UserSessions]. Those that the user
// already has keep their Java objects, and the rest of the context stays as it is,
// including Security 7's factors, which record how the user logged in, and the
// principal's own list, which access rules do not read.
func (a *Auth) SetAuthorities(ctx context.Context, s *springsession.Session, authorities []string) error {
	switch {
	case a.opts.Identify != nil:
		return errors.New("security: with Options.Identify the authorities are the application's own")
	case slices.Contains(authorities, ""):
		return errors.New("security: an authority must not be empty")
	}
	user, err := a.UserOf(s)
	if err != nil {
		return err
	}
	// Atomically, so that a login or logout in between is not overwritten.
	return s.UpdateRaw(ctx, login.ContextAttribute, func(stored []byte) ([]byte, error) {
		return a.sessions.Repository().Serializer().Edit(stored, a.withAuthorities(user.Name, authorities))
	})
}

// withAuthorities edits a context, provided that it is still the named user's.
func (a *Auth) withAuthorities(user string, authorities []string) view.Builder {
	return func(f view.Format, slot view.Slot) (view.Value, error) {
		r := &login.Reader{Reader: f, Rules: a.names}
		token, _ := r.Token(slot.Like)
		if name, err := r.Name(token); err != nil || name != user {
			return login.Null, ErrNotLoggedIn
		}
		objects, names, err := authoritiesOf(r, token)
		if err != nil {
			return login.Null, err
		}
		w := &writer{f: f, classes: classesOf(versionOf(slot.Like))}
		items := make([]view.Value, len(authorities))
		for i, name := range authorities {
			if had := slices.Index(names, name); had >= 0 {
				items[i] = objects[had]
			} else {
				items[i] = w.simpleAuthority(name)
			}
		}
		for i, object := range objects {
			if r.Is(object, login.FactorClass) && !slices.Contains(authorities, names[i]) {
				items = append(items, object)
			}
		}
		list := w.collection(r.Field(token, "authorities"), items)
		token = w.edit(token, view.Field{Name: "authorities", Owner: tokenClass, Value: list})
		return w.edit(slot.Like, view.Field{Name: "authentication", Owner: login.ContextClass, Value: token}), w.err
	}
}

// versionOf returns a version with the serialVersionUID of a stored context. JSON has none to match.
func versionOf(context view.Value) version {
	if object, ok := context.Node.(*stream.Object); ok {
		if level := object.Level(login.ContextClass); level != nil {
			return version(level.Class.UID/100*100 + level.Class.UID%100/10)
		}
	}
	return 0
}

func (w *writer) edit(object view.Value, field view.Field) view.Value {
	if w.err != nil {
		return login.Null
	}
	if !w.f.HasHierarchy() {
		field.Owner = ""
	}
	return w.keep(w.f.EditObject(object, []view.Field{field}, nil))
}
