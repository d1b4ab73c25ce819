package bootconfig

import (
	"cmp"
	"strings"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

const defaultNamespace = "spring:session"

func (c *config) webFlux() bool {
	return c.opts.WebFlux || c.get("spring.main.web-application-type").enum("none", "servlet", "reactive") == "reactive"
}

func (c *config) bindSession(s *Settings) {
	var a Annotation
	if c.opts.Annotation != nil {
		a = *c.opts.Annotation
		a.Namespace = c.resolve(entry{"Options.Annotation", "Namespace", a.Namespace}, true).text
	} else {
		a = c.store()
		s.Repository.NoKeyspaceConfig = c.boot >= 2_02_00 &&
			c.under(storePrefix, "configure-action", "notify-keyspace-events").enum("notify-keyspace-events", "none") == "none"
	}
	switch webFlux := c.webFlux(); {
	case webFlux && c.boot.major() == 1:
		c.failf(entry{source: "Options.WebFlux"}, "Boot 1.5 has no WebFlux")
	case webFlux && a.Indexed:
		s.Layout = redisrepo.ReactiveIndexed
	case webFlux:
		s.Layout = redisrepo.Reactive
	case a.Indexed || c.boot.major() < 3:
		s.Layout, s.Manager.FlushMode = redisrepo.Indexed, a.FlushMode
	default:
		s.Layout, s.Manager.FlushMode = redisrepo.Plain, a.FlushMode
	}
	s.Repository.Namespace = cmp.Or(strings.TrimSpace(a.Namespace), defaultNamespace)
	if c.boot.major() == 1 && a.Namespace != "" {
		s.Repository.Namespace = defaultNamespace + ":" + a.Namespace
	}
	s.Repository.Timeout = cmp.Or(a.Timeout, 30*time.Minute)
	s.Repository.Serializer = c.opts.Serializer
	s.Security.Version = c.boot.security()
}

// store returns what Boot sets up in place of an annotation.
func (c *config) store() (a Annotation) {
	namespace := defaultNamespace
	if c.boot.major() < 3 {
		storeType := c.get("spring.session.store-type")
		if name := canonical(strings.TrimSpace(storeType.text)); name != "redis" && (name != "" || c.boot.major() == 1) {
			c.failf(storeType.entry, "it is not redis, so Boot keeps no sessions there; if an annotation does, set Options.Annotation")
		}
		if c.boot.major() == 1 {
			namespace = ""
		}
	} else if !c.webFlux() || c.boot >= 3_04_00 {
		a.Indexed = c.under(storePrefix, "repository-type", "default").enum("default", "indexed") == "indexed"
	}
	named := c.under(storePrefix, "namespace", namespace)
	if a.Namespace = named.text; strings.TrimSpace(named.text) == "" && c.boot.major() >= 3 && !a.Indexed && !c.webFlux() {
		c.failf(named.entry, "the value is empty")
	}
	if c.under(storePrefix, "flush-mode", "on-save").enum("on-save", "immediate") == "immediate" {
		a.FlushMode = springsession.FlushImmediate
	}

	if c.boot >= 2_02_00 { // Go stores what was set in any mode, but Boot must start
		c.get(storePrefix[c.boot.major()-1]+"save-mode").enum("on-set-attribute", "on-get-attribute", "always")
	}
	if cron := c.get(storePrefix[c.boot.major()-1] + "cleanup-cron"); cron.set && c.boot.major() >= 3 && !a.Indexed && !c.webFlux() {
		c.failf(cron.entry, "Boot refuses this key unless repository-type is indexed")
	}

	var timeout value
	if c.boot.major() > 1 {
		timeout = c.get("spring.session.timeout")
	}
	timeout = timeout.or(func() value {
		if c.webFlux() && c.boot >= 2_06_00 {
			return c.get("server.reactive.session.timeout")
		}
		return c.get(servletPrefix[c.boot.major()-1] + "session.timeout")
	})
	if a.Timeout = timeout.duration(time.Second, 30*time.Minute).Truncate(time.Second); a.Timeout == 0 {
		c.failf(timeout.entry, "with a timeout of under a second, every session ends as it begins")
	}
	if !timeout.set {
		c.checkStaleTimeout()
	}
	return a
}

// checkStaleTimeout is checkStale for a key whose default can be written in several ways.
func (c *config) checkStaleTimeout() {
	key := "server.session.timeout"
	if c.boot.major() == 1 {
		key = "server.servlet.session.timeout"
	}
	if text := strings.ToLower(c.get(key).text); text != "30m" && text != "1800s" && text != "pt30m" {
		c.checkStale(servletPrefix, "session.timeout", "1800")
	}
}
