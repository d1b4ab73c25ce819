package main

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/springsessiongo/spring-session-go/internal/render"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// rendered returns one attribute through format. With mask, secrets are hidden.
func rendered[T any](s springsession.Serializer, data []byte, mask bool, format func(view.Reader, []render.Part, render.Options) (T, error)) (out T, err error) {
	options := render.Options{InputSize: len(data)}
	err = s.Unmarshal(data, view.Visitor(func(r view.Reader, v view.Value) (err error) {
		if mask {
			r, options.Mask = maskingReader{r}, isSecret
		}
		out, err = format(r, []render.Part{{Value: v}}, options)
		return err
	}))
	return out, err
}

func (a *app) showCommand() *cobra.Command {
	var reveal bool
	command := &cobra.Command{
		Use:   "show ID|COOKIE",
		Short: "Print a session's attributes",
		Long:  "Print a session's attributes. Whatever looks like a password or a token is masked, and so are bytes and custom writeObject data.",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			s, err := a.open(command.Context())
			if err != nil {
				return err
			}
			rec, err := s.find(command.Context(), args[0])
			if err != nil {
				return err
			}
			maps.DeleteFunc(rec.Attributes, func(_ string, value []byte) bool { return len(value) == 0 })
			if a.json {
				a.showJSON(s, &rec, !reveal)
			} else {
				a.showText(s, &rec, !reveal)
			}
			return nil
		},
	}
	command.Flags().BoolVar(&reveal, "reveal", false, "do not mask passwords and tokens")
	return command
}

func (a *app) showJSON(s *store, rec *springsession.Record, mask bool) {
	attributes := map[string]json.RawMessage{}
	for name, data := range rec.Attributes {
		value, err := rendered(s.serializer, data, mask, render.JSON)
		if mask && isSecret(name) {
			value = []byte(`{"@masked":true}`)
		} else if err != nil {
			value, _ = json.Marshal(map[string]string{"@error": err.Error()})
		}
		attributes[name] = value
	}
	a.printJSON(struct {
		summary
		Attributes map[string]json.RawMessage `json:"attributes"`
	}{s.summarize(rec), attributes})
}

func (a *app) showText(s *store, rec *springsession.Record, mask bool) {
	head := s.summarize(rec)
	moment := func(t time.Time) string { return t.Format(time.RFC3339) + " (" + span(time.Since(t)) + " ago)" }
	a.table([]string{"ID", head.ID}, []string{"User", head.userText()}, []string{"Created", moment(head.Created)},
		[]string{"Last used", moment(head.LastAccessed)}, []string{"Timeout", timeoutText(head.timeout())})
	for _, name := range slices.Sorted(maps.Keys(rec.Attributes)) {
		text, err := rendered(s.serializer, rec.Attributes[name], mask, render.Dump)
		if mask && isSecret(name) {
			text = masked
		} else if err != nil {
			text = "<unreadable: " + printable(err.Error()) + ">"
		}
		a.print("\n" + printable(name) + " = " + strings.TrimSuffix(text, "\n") + "\n")
	}
}
