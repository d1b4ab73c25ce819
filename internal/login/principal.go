package login

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/springsessiongo/spring-session-go/internal/view"
)

// A Principal is the name under which Java would index a session.
type Principal struct {
	Name    string
	Present bool
	// Unknown is set if only Java can tell the name. evidence is then what it follows from.
	Unknown  error
	evidence []byte
}

// PrincipalOf resolves the name as Spring's PrincipalNameIndexResolver does: from
// the attribute made for the purpose, else from any authentication in the context.
func PrincipalOf(unmarshal func([]byte, any) error, rules []Rule, nameAttribute string, attributes map[string][]byte) Principal {
	override := attributes[nameAttribute]
	data := override
	if len(data) == 0 {
		data = attributes[ContextAttribute]
	}
	if len(data) == 0 {
		return Principal{}
	}
	var p Principal
	if err := unmarshal(data, view.Visitor(func(reader view.Reader, v view.Value) error {
		r := &Reader{Reader: reader, Rules: rules}
		if len(override) == 0 {
			return p.readContext(r, v)
		}
		if p.Name, p.Present = r.String(v); !p.Present {
			return fmt.Errorf("the attribute %s is not a String", nameAttribute)
		}
		return nil
	})); err != nil {
		p.Unknown = fmt.Errorf("springsession: the user index needs the name of the session's user: %w", err)
		if p.evidence == nil {
			p.evidence = data
		}
	}
	return p
}

func (p *Principal) readContext(r *Reader, context view.Value) error {
	token, err := r.Token(context)
	if err != nil || token == Null {
		return err
	}
	if p.Name, err = r.Name(token); err != nil {
		p.evidence, _ = r.Raw(r.Field(token, "principal"))
	}
	p.Present = err == nil
	return err
}

// CheckSuccession fails if an index could not follow a session from one principal
// to another. It is never written from a guess, so a name that only Java knows must
// stay just as it is, under the same ID.
func CheckSuccession(before, after Principal, moves bool) error {
	if before.Unknown != nil && after.Unknown != nil && !moves && bytes.Equal(before.evidence, after.evidence) {
		return nil
	}
	return cmp.Or(before.Unknown, after.Unknown)
}
