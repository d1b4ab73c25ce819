package redisrepo

import (
	"bytes"
	"fmt"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/view"
)

// A principal is the name under which Java would index a session.
type principal struct {
	name    string
	present bool
	// unknown is set if only Java can tell the name. evidence is then what it follows from.
	unknown  error
	evidence []byte
}

// principalOf resolves the name as Spring's PrincipalNameIndexResolver does: from
// the attribute made for the purpose, else from any authentication in the context.
func (r *Repository) principalOf(attributes map[string][]byte) principal {
	var p principal
	visit := func(reader view.Reader, v view.Value) (err error) {
		lr := &login.Reader{Reader: reader, Rules: r.names}
		token, err := lr.Token(v)
		if err != nil || token == login.Null {
			return err
		}
		if p.name, err = lr.Name(token); err != nil {
			if user := lr.Field(token, "principal"); user != login.Null {
				p.evidence, _ = reader.Raw(user)
			}
		}
		p.present = err == nil
		return err
	}
	data := attributes[login.ContextAttribute]
	if override := attributes[r.layout.nameAttribute]; len(override) > 0 {
		data = override
		visit = func(reader view.Reader, v view.Value) error {
			if p.name, p.present = (&login.Reader{Reader: reader}).String(v); !p.present {
				return fmt.Errorf("the attribute %s is not a String", r.layout.nameAttribute)
			}
			return nil
		}
	}
	if len(data) > 0 {
		if err := r.serializer.Unmarshal(data, view.Visitor(visit)); err != nil {
			p.unknown = fmt.Errorf("redisrepo: the user index needs the name of the session's user: %w", err)
			if p.evidence == nil {
				p.evidence = data
			}
		}
	}
	return p
}

// checkSuccession fails if the index could not follow a session from one principal
// to another. It is never written from a guess, so a name that only Java knows must
// stay just as it is, under the same ID.
func checkSuccession(before, after principal, moves bool) error {
	if before.unknown != nil && after.unknown != nil && !moves && bytes.Equal(before.evidence, after.evidence) {
		return nil
	}
	if before.unknown != nil {
		return before.unknown
	}
	return after.unknown
}
