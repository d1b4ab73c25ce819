package bootconfig

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// activeProfiles returns the profiles, lowest first, and never nil.
func (c *config) activeProfiles(implied []string, locations []location) []string {
	named := slices.Concat(c.includedProfiles(), texts(c.list("spring.profiles.active")), implied)
	if len(named) == 0 && c.boot >= 2_04_00 {
		named = texts(c.list("spring.profiles.default"))
	} else if len(named) == 0 { // this key then had no effect in a file
		named = texts((&config{boot: c.boot, process: c.process}).list("spring.profiles.default"))
	}
	if len(named) == 0 {
		named = []string{"default"}
	}
	var profiles []string
	var add func(names []string)
	add = func(names []string) {
		for _, name := range names {
			if len(profiles) == 200 {
				c.failf(entry{source: "the configuration", key: "spring.profiles"}, "200 or more profiles are active")
			} else if !slices.Contains(profiles, name) {
				profiles = append(profiles, name)
				add(c.followers(name, locations))
			}
		}
	}
	add(named)
	return profiles
}

func (c *config) includedProfiles() (names []string) {
	for s := range c.sources {
		included, _ := c.listIn(s, "spring.profiles.include")
		names = append(names, texts(included)...)
	}
	return names
}

// followers returns the profiles that come right after one: its group or, up to 2.3, those that its own documents include.
func (c *config) followers(profile string, locations []location) []string {
	if c.boot >= 2_04_00 {
		return texts(c.list("spring.profiles.group." + profile))
	}
	alone := *c // its errors come again when the files are read under all the profiles
	(&loader{config: &alone, profiles: []string{profile}}).loadAll(locations)
	return alone.includedProfiles()
}

// rank is 0 for a document that always applies, and otherwise grows with the last profile that it names.
func (l *loader) rank(profile string, conditions []value) int {
	names := append(texts(conditions), profile)
	for i, active := range slices.Backward(l.profiles) {
		if slices.Contains(names, active) {
			return 2 + i
		}
	}
	return min(len(conditions), 1)
}

// applies reports whether a document counts, and returns its conditions on profiles.
func (l *loader) applies(d document) (bool, []value) {
	conditions, legacy := l.listIn(d, "spring.profiles")
	if legacy && len(conditions) > 0 && l.boot.major() >= 3 {
		l.failf(conditions[0].entry, "Boot 3 refuses this key: it is now spring.config.activate.on-profile")
	}
	if l.boot >= 2_04_00 {
		if current, ok := l.listIn(d, "spring.config.activate.on-profile"); ok {
			conditions = current
		}
		if platform, ok := d.find("spring.config.activate.on-cloud-platform"); ok && canonical(platform.text) != l.cloudPlatform() {
			return false, nil
		}
	}
	if len(conditions) == 0 {
		return true, nil
	}
	return l.profiles != nil && slices.ContainsFunc(conditions, func(condition value) bool {
		matches, err := matchProfiles(condition.text, l.profiles)
		l.fail(condition.entry, err)
		return matches
	}), conditions
}

func (c *config) cloudPlatform() string {
	switch named := canonical(c.get("spring.main.cloud-platform").text); {
	case named != "":
		return named
	case c.env["KUBERNETES_SERVICE_HOST"] != "" && c.env["KUBERNETES_SERVICE_PORT"] != "":
		return "kubernetes"
	case c.env["VCAP_APPLICATION"] != "" || c.env["VCAP_SERVICES"] != "":
		return "cloudfoundry"
	case c.env["DYNO"] != "":
		return "heroku"
	}
	return "none"
}

func (l *loader) checkSetsNoProfiles(d document) {
	for _, key := range []string{"spring.profiles.active", "spring.profiles.default", "spring.profiles.include"} {
		if items, _ := l.listIn(d, key); len(items) > 0 && l.boot >= 2_04_00 {
			l.failf(items[0].entry, "from 2.4 Boot refuses this key in a profile's own file or document")
		}
	}
}

var (
	profileToken  = regexp.MustCompile(`[()&|!]|[^()&|!]+`)
	errExpression = errors.New("the profile expression is malformed; mixing & and | needs parentheses")
)

// matchProfiles evaluates an expression such as "prod & (eu | !us)".
func matchProfiles(expression string, active []string) (bool, error) {
	p := &profileParser{active: active}
	if len(expression) > 4096 {
		return false, errors.New("the profile expression has over 4096 bytes")
	}
	for _, token := range profileToken.FindAllString(expression, -1) {
		if token = strings.TrimSpace(token); token != "" {
			p.tokens = append(p.tokens, token)
		}
	}
	matches := p.expression()
	if p.bad || len(p.tokens) > 0 {
		return false, errExpression
	}
	return matches, nil
}

type profileParser struct {
	tokens, active []string
	bad            bool
}

func (p *profileParser) accept(token string) bool {
	if len(p.tokens) == 0 || p.tokens[0] != token {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *profileParser) expression() bool {
	result := p.operand()
	if len(p.tokens) > 0 && p.tokens[0] == "&" {
		for p.accept("&") {
			result = p.operand() && result
		}
		return result
	}
	for p.accept("|") {
		result = p.operand() || result
	}
	return result
}

func (p *profileParser) operand() bool {
	switch {
	case p.accept("!"):
		return !p.operand()
	case p.accept("("):
		result := p.expression()
		p.bad = !p.accept(")") || p.bad
		return result
	case len(p.tokens) == 0 || strings.ContainsAny(p.tokens[0], "&|)"):
		p.bad = true
		return false
	}
	name := p.tokens[0]
	p.tokens = p.tokens[1:]
	return slices.Contains(p.active, name)
}
