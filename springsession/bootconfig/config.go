package bootconfig

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A config answers for keys as Boot's Environment does. It keeps the first error,
// so that binding can read on without a check at each key.
type config struct {
	boot    version
	opts    *Options
	env     environment
	process []source // the properties and the environment, highest first
	files   []source // lowest first
	// classpath is where classpath: locations are looked for.
	classpath []string
	err       error
}

func (c *config) fail(at entry, err error) {
	if c.err == nil && err != nil {
		c.err = &Error{Source: at.source, Key: at.key, Err: err}
	}
}

func (c *config) failf(at entry, format string, args ...any) { c.fail(at, fmt.Errorf(format, args...)) }

// sources yields them all, highest first.
func (c *config) sources(yield func(source) bool) {
	for _, s := range c.process {
		if !yield(s) {
			return
		}
	}
	for _, s := range slices.Backward(c.files) {
		if !yield(s) {
			return
		}
	}
}

func (c *config) find(key string) (entry, bool) {
	for s := range c.sources {
		if e, ok := s.find(key); ok {
			return e, true
		}
	}
	return entry{source: "the configuration", key: key}, false
}

// A value is a key's text with its placeholders resolved. It is empty if the key is not set.
type value struct {
	entry
	c   *config
	set bool
}

var (
	encrypted  = regexp.MustCompile(`^ENC\(.*\)$|^\{cipher\}`)
	buildToken = regexp.MustCompile(`^@[\w.-]+@$`)
)

func (c *config) get(key string) value {
	e, ok := c.find(key)
	return c.resolve(e, ok)
}

func (c *config) resolve(e entry, set bool) value {
	text, err := c.expand(e.text, nil, new(int))
	switch c.fail(e, err); {
	case encrypted.MatchString(text):
		c.failf(e, "the value is encrypted: give it in Options.Properties")
	case buildToken.MatchString(text):
		c.failf(e, "the value is a token that the build replaces: read the built file, or give it in Options.Properties")
	}
	e.text = text
	return value{e, c, set}
}

// expand resolves ${name} and ${name:default}. within are the names being resolved.
func (c *config) expand(text string, within []string, steps *int) (string, error) {
	var out strings.Builder
	for {
		start := strings.Index(text, "${")
		end := closingBrace(text, start)
		if end < 0 {
			return out.String() + text, nil
		}
		if *steps++; *steps > 1000 || out.Len() > 1<<20 {
			return "", errors.New("its placeholders expand too far")
		}
		if c.boot >= 3_04_00 && start > 0 && text[start-1] == '\\' {
			out.WriteString(text[:start-1] + text[start:end+1])
		} else {
			resolved, err := c.placeholder(text[start+2:end], within, steps)
			if err != nil {
				return "", err
			}
			out.WriteString(text[:start] + resolved)
		}
		text = text[end+1:]
	}
}

// closingBrace returns where the placeholder at start ends, or -1.
func closingBrace(text string, start int) int {
	if start < 0 {
		return -1
	}
	if i := outsideBraces(text[start+2:], '}'); i >= 0 {
		return start + 2 + i
	}
	return -1
}

func outsideBraces(text string, want byte) int {
	depth := 0
	for i := range len(text) {
		switch {
		case text[i] == want && depth == 0:
			return i
		case text[i] == '{':
			depth++
		case text[i] == '}':
			depth--
		}
	}
	return -1
}

func (c *config) placeholder(body string, within []string, steps *int) (string, error) {
	name, colon := body, outsideBraces(body, ':')
	if colon >= 0 {
		name = body[:colon]
	}
	name, err := c.expand(name, within, steps)
	key := name
	if strings.Contains(name, "_") || strings.ToLower(name) != name { // only a name in kebab case finds other spellings
		key = exactly + name
	}
	switch e, found := c.find(key); {
	case err != nil:
		return "", err
	case slices.Contains(within, name):
		return "", fmt.Errorf("the placeholder %q refers to itself", name)
	case found:
		return c.expand(e.text, append(within, name), steps)
	case colon >= 0:
		return c.expand(body[colon+1:], within, steps)
	}
	return "", fmt.Errorf("the placeholder %q has no value: set it in the environment or in Options.Properties", name)
}

// list returns a list from the highest source that has it; lists are never merged.
func (c *config) list(key string) []value {
	for s := range c.sources {
		if items, ok := c.listIn(s, key); ok {
			return items
		}
	}
	return nil
}

func (c *config) listIn(s source, key string) (items []value, found bool) {
	if e, ok := s.find(key); ok {
		whole := c.resolve(e, true)
		for text := range strings.SplitSeq(whole.text, ",") {
			if whole.text = strings.TrimSpace(text); whole.text != "" {
				items = append(items, whole)
			}
		}
		return items, true
	}
	for i := 0; ; i++ {
		e, ok := s.find(key + "[" + strconv.Itoa(i) + "]")
		if !ok {
			if next, gap := s.find(key + "[" + strconv.Itoa(i+1) + "]"); gap {
				c.failf(next, "the list has no item %d", i)
			}
			return items, i > 0
		}
		items = append(items, c.resolve(e, true))
	}
}

func texts(values []value) []string {
	var out []string
	for _, v := range values {
		out = append(out, v.text)
	}
	return out
}

// under returns a key from under this version's prefix. Boot ignores it under
// another version's, so that is an error unless it makes no difference there.
func (c *config) under(p prefix, name, otherwise string) value {
	v := c.get(p[c.boot.major()-1] + name)
	if !v.set {
		v.text = otherwise
	}
	c.checkStale(p, name, v.text)
	return v
}

func (c *config) checkStale(p prefix, name, effective string) {
	own := p[c.boot.major()-1]
	for _, other := range p {
		stale, set := c.find(other + name)
		if !set {
			stale, set = c.find(other + name + "[0]")
			stale.text = strings.Join(texts(c.list(other+name)), ",")
		}
		text, err := c.expand(stale.text, nil, new(int))
		if set && other != own && (err != nil || text != "" && canonical(strings.ReplaceAll(text, " ", "")) != canonical(effective)) {
			c.failf(stale, "Boot %v ignores this key and reads %s%s, which says otherwise: check Options.Boot, or remove the key", c.boot, own, name)
		}
	}
}
