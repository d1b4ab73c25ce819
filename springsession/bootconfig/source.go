package bootconfig

import (
	"strings"
)

// An entry is one key's text as a source has it, placeholders and all.
type entry struct{ source, key, text string }

// A source is a set of keys: a document of a file, the environment, the caller's properties.
type source interface {
	find(key string) (entry, bool)
}

// exactly, before a key, asks a source for that spelling alone. No canonical key begins so.
const exactly = "-"

// A document holds each key in its canonical spelling and in its own.
type document map[string]entry

var (
	punctuation  = strings.NewReplacer("-", "", "_", "")
	variableName = strings.NewReplacer(".", "_", "[", "_", "]", "")
)

// canonical makes flush-mode, flushMode and flush_mode one key.
func canonical(key string) string { return strings.ToLower(punctuation.Replace(key)) }

// add keeps the first of two spellings of a key, as Boot does.
func (d document) add(e entry) {
	if first, ok := d[canonical(e.key)]; !ok || first.key == e.key {
		d[canonical(e.key)] = e
	}
	d[exactly+e.key] = e
}

func (d document) find(key string) (entry, bool) {
	if !strings.HasPrefix(key, exactly) {
		key = canonical(key)
	}
	e, ok := d[key]
	return e, ok
}

// An environment is searched by the names that Boot derives from a key, since a
// variable's name does not tell which key it is.
type environment map[string]string

func newEnvironment(environ []string) environment {
	env := make(environment, len(environ))
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		env[name] = value
	}
	return env
}

func (env environment) find(key string) (entry, bool) {
	key = strings.TrimPrefix(key, exactly)
	name := variableName.Replace(key)
	dropped, joined := strings.ReplaceAll(name, "-", ""), strings.ReplaceAll(name, "-", "_")
	for _, name := range []string{strings.ToUpper(dropped), strings.ToUpper(joined), key, dropped, joined} {
		if value, ok := env[name]; ok {
			return entry{"environment variable " + name, key, value}, true
		}
	}
	return entry{}, false
}
