package main

import (
	"fmt"
	"slices"
	"strings"
)

type row[T any] struct {
	name  string
	value T
}

// A table holds named choices. As a flag it narrows itself to a list of names, separated by commas.
type table[T any] []row[T]

func (t *table[T]) String() string {
	var names []string
	for _, r := range *t {
		names = append(names, r.name)
	}
	return strings.Join(names, ",")
}

func (t *table[T]) Set(names string) error {
	var chosen table[T]
	for name := range strings.SplitSeq(names, ",") {
		i := slices.IndexFunc(*t, func(r row[T]) bool { return r.name == name })
		if i < 0 {
			return fmt.Errorf("%q is not one of %s", name, t)
		}
		chosen = append(chosen, (*t)[i])
	}
	*t = chosen
	return nil
}
