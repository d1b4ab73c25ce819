package login

import (
	"os"
	"testing"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser"
)

func TestTheQuickPathsAgreeWithTheGeneralReader(t *testing.T) {
	data, err := os.ReadFile("../../javaser/stream/testdata/login.ser")
	if err != nil {
		t.Fatal(err)
	}
	compared := 0
	var compare view.Visitor
	compare = func(general view.Reader, v view.Value) error {
		r := &Reader{Reader: general}
		for _, class := range []string{ContextClass, PasswordClass, UserClass, AuthorityClass, Package + "authentication.AbstractAuthenticationToken"} {
			if r.Is(v, class) != general.Is(v, class) {
				t.Errorf("they disagree on whether %s is %s", general.Class(v), class)
			}
		}
		var parts []view.Value
		if general.Kind(v) == view.Object {
			for _, field := range general.Fields(v, nil) {
				if got, found := r.member(v, field.Name); !found || got != field.Value {
					t.Errorf("they disagree on %s.%s", field.Owner, field.Name)
				}
				parts, compared = append(parts, field.Value), compared+1
			}
		} else if general.Kind(v) == view.List {
			parts, _ = general.Items(v, nil)
		}
		for _, part := range parts {
			_ = compare(general, part)
		}
		return nil
	}
	if err := javaser.Unmarshal(data, compare); err != nil || compared < 13 {
		t.Fatalf("compared %d fields: %v", compared, err)
	}
}
