package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// A diagnosis is all that doctor has found.
type diagnosis struct {
	Namespaces []*fleet  `json:"namespaces"`
	Cookie     *verdict  `json:"cookie,omitempty"`
	Problems   []problem `json:"problems"`
}

// A fleet is the settings of the applications that share one namespace.
type fleet struct {
	Namespace      string   `json:"namespace"`
	Sessions       int      `json:"sessions"` // hashes, ended ones included
	Layout         string   `json:"layout"`
	Serializer     string   `json:"serializer"`
	TimeoutSeconds int      `json:"timeoutSeconds"`
	Security       string   `json:"security,omitempty"`
	CookieForm     string   `json:"cookieForm,omitempty"`
	OwnClasses     []string `json:"ownClasses,omitempty"`
	Doubts         []string `json:"doubts,omitempty"`
	GoSetUp        string   `json:"goSetUp"`

	store  *store
	cookie *reading
}

type problem struct {
	Code    string `json:"code"`
	Problem string `json:"problem"`
	Remedy  string `json:"remedy"`
}

func (d *diagnosis) add(problems ...*problem) {
	for _, p := range problems {
		if p != nil {
			d.Problems = append(d.Problems, *p)
		}
	}
}

func (a *app) doctorCommand() *cobra.Command {
	var cookie string
	var rate int
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Find the fleet's settings and faults, and print the Go set-up that matches",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			d, err := a.diagnose(command.Context(), cookie, rate)
			if err != nil {
				return err
			}
			if a.json {
				a.printJSON(d)
			} else {
				a.printDiagnosis(d)
			}
			switch {
			case d.Cookie != nil && !d.Cookie.Live:
				return exitError{exitNotFound, errors.New("the cookie names no live session")}
			case len(d.Problems) > 0:
				return exitError{exitProblems, fmt.Errorf("problems found: %d", len(d.Problems))}
			}
			return nil
		},
	}
	command.Flags().StringVar(&cookie, "cookie", "", "a session cookie's `VALUE` from a browser, to explain")
	command.Flags().IntVar(&rate, "rate", 50_000, "look at `N` keys and members a second")
	return command
}

func (a *app) diagnose(ctx context.Context, cookie string, rate int) (*diagnosis, error) {
	if err := a.connect(ctx); err != nil {
		return nil, err
	}
	namespaces, err := a.survey(ctx, "")
	if err != nil {
		return nil, err
	}
	d := &diagnosis{Namespaces: []*fleet{}, Problems: []problem{}}
	indexed, others := false, []string(nil)
	for _, n := range namespaces {
		if a.namespace != "" && n.name != a.namespace {
			others = append(others, n.name)
			continue
		}
		s, err := a.storeIn(n)
		if _, usage := errors.AsType[exitError](err); usage {
			return nil, err
		} else if err != nil {
			d.add(&problem{"serializer", n.name + ": its sessions are neither JDK-serialized nor JSON.", "Write a springsession.Serializer that matches the Java bean springSessionDefaultRedisSerializer."})
			continue
		}
		f := describe(s, d)
		d.Namespaces, indexed = append(d.Namespaces, f), indexed || s.indexed()
		leaks, err := a.sweep(ctx, s, redisrepo.SweepOptions{DryRun: true, Rate: rate})
		if _, usage := errors.AsType[exitError](err); usage || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		} else if err != nil {
			d.add(&problem{"unchecked", fmt.Sprintf("%s: the search for leaks failed: %v.", n.name, err), "Run doctor as a user who may scan and read."})
		}
		d.add(leakProblems(s, leaks)...)
	}
	if len(others) == len(namespaces) {
		d.add(a.noSessionsProblem(ctx, others))
	}
	d.add(a.checkConfig(d.Namespaces)...)
	d.add(a.checkServer(ctx, d.Namespaces, indexed)...)
	if cookie != "" {
		if d.Cookie, err = a.explainCookie(ctx, cookie, d.Namespaces); err != nil {
			return nil, err
		}
	}
	for _, f := range d.Namespaces {
		// Only a cookie in Base64 rules WebFlux out.
		if f.store.layout == redisrepo.Plain && a.layout == "" && a.settings == nil && (f.cookie == nil || !f.cookie.base64) {
			f.Doubts = append(f.Doubts, "plain and reactive store the same keys: give --webflux if the Java app is reactive")
		}
		if f.GoSetUp, err = a.goSetUp(f); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (a *app) printDiagnosis(d *diagnosis) {
	for _, f := range d.Namespaces {
		rows := [][]string{
			{"Namespace", f.Namespace}, {"Session hashes", strconv.Itoa(f.Sessions)}, {"Layout", f.Layout}, {"Serializer", f.Serializer},
			{"Timeout", timeoutText(time.Duration(f.TimeoutSeconds) * time.Second)},
			{"Spring Security", cmp.Or(f.Security, "no login shows it")},
			{"Cookie", cmp.Or(f.CookieForm, "unknown: give --cookie")},
		}
		if len(f.OwnClasses) > 0 {
			rows = append(rows, []string{"Classes that need a name rule", strings.Join(f.OwnClasses, ", ")})
		}
		for _, doubt := range f.Doubts {
			rows = append(rows, []string{"Check", doubt})
		}
		a.table(rows...)
		a.print("\nThe Go set-up that matches:\n\n" + f.GoSetUp + "\n")
	}
	if d.Cookie != nil {
		a.linef("The cookie: %s", d.Cookie.Reason)
		a.print("\n")
	}
	for _, p := range d.Problems {
		a.linef("Problem: %s", p.Problem)
		a.linef(" Remedy: %s", p.Remedy)
	}
	if len(d.Problems) == 0 {
		a.linef("No problems found.")
	}
}
