package main

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/structgen"
	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// genSampleSize is how many sessions gen learns from.
const genSampleSize = 1000

func (a *app) genCommand() *cobra.Command {
	var pkg string
	var attributes []string
	command := &cobra.Command{
		Use:   "gen [FILE...]",
		Short: "Print Go structs for the Java classes in files or in live sessions",
		Long: fmt.Sprintf(`Print Go structs, with class names and serialVersionUIDs, for the Java classes in
files of JDK streams ("-" is standard input) or, with no file, in up to %d sessions.

Of Spring's own attributes, only the application's classes within them are printed,
unless --attribute names them. No value is printed but the constants of enums.`, genSampleSize),
		Example: "  springsession gen --package shop --attribute cart > shop/cart.go\n  springsession gen cart.ser",
		RunE: func(command *cobra.Command, files []string) (err error) {
			var g structgen.Generator
			switch {
			case !token.IsIdentifier(pkg) || pkg == "_":
				return usageErrorf("--package is the name of a Go package, such as model")
			case a.json:
				return usageErrorf("gen prints Go, and has no --json")
			case len(files) > 0 && len(attributes) > 0:
				return usageErrorf("--attribute is for live sessions, not for files")
			case len(files) > 0:
				err = a.sampleFiles(&g, files)
			default:
				err = a.sampleSessions(command.Context(), &g, attributes)
			}
			if err != nil {
				return err
			}
			source, warnings, err := g.Source(pkg)
			for _, warning := range warnings {
				a.notef("%s.", warning)
			}
			a.print(string(source))
			return err
		},
	}
	command.Flags().StringVar(&pkg, "package", "model", "the `name` of the Go package")
	command.Flags().StringArrayVar(&attributes, "attribute", nil, "only the attribute with this `name`; may be repeated")
	return command
}

func (a *app) sampleFiles(g *structgen.Generator, files []string) error {
	for _, name := range files {
		data, err := a.readStream(name)
		if err != nil {
			return err
		}
		if err := g.Add(name, data, javaser.Unmarshal); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// sampleSessions reads the named attributes or, if none is named, all of them.
func (a *app) sampleSessions(ctx context.Context, g *structgen.Generator, only []string) error {
	s, err := a.open(ctx)
	if err != nil {
		return err
	}
	sampled, read, failed := 0, map[string]bool{}, map[string]error{}
	err = a.each(ctx, s, func(rec *springsession.Record) bool {
		useful := false
		for name, data := range rec.Attributes {
			var err error
			switch {
			case len(data) == 0 || len(only) > 0 && !slices.Contains(only, name):
				continue
			case len(only) == 0 && isSpringAttribute(name):
				err = g.AddWithin(data, s.serializer.Unmarshal)
			default:
				err = g.Add(name, data, s.serializer.Unmarshal)
			}
			if useful = true; err != nil {
				failed[name] = err
			} else {
				read[name] = true
			}
		}
		if useful {
			sampled++
		}
		return sampled < genSampleSize
	})
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(failed)) {
		a.notef("Some values of %q cannot be read, and are left out: %v", name, failed[name])
	}
	for _, name := range only {
		if !read[name] {
			return exitError{exitNotFound, fmt.Errorf("no sampled session has a readable attribute %q", name)}
		}
	}
	if len(read) == 0 {
		return exitError{exitNotFound, errors.New("no live session has a readable attribute")}
	}
	return nil
}

// isSpringAttribute reports whether Spring itself keeps the attribute. Session-scoped
// beans, whose names start with "scopedTarget.", are the application's.
func isSpringAttribute(name string) bool {
	return name == login.ShortNameAttribute || strings.HasPrefix(name, "SPRING_") || strings.HasPrefix(name, "org.springframework.")
}
