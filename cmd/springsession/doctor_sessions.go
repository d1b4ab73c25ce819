package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/jdk"
	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// describe reads a namespace's settings off its sample, and adds the problems that show there.
func describe(s *store, d *diagnosis) *fleet {
	n := s.found
	f := &fleet{store: s, Namespace: n.name, Sessions: n.hashes, Layout: s.layout.String(), Serializer: s.serializer.name}
	f.Doubts = slices.DeleteFunc([]string{s.layoutDoubt, s.serializerDoubt}, func(doubt string) bool { return doubt == "" })
	timeouts, shadowless := map[time.Duration]int{}, 0
	logins := loginSurvey{versions: map[string]int{}, classes: map[string]bool{}}
	for _, session := range n.sample {
		if accessed, timeout, ok := session.times(); ok && timeout != 0 {
			timeouts[timeout]++
			if s.indexed() && !session.shadow && session.ttl > 6*time.Minute && time.Since(accessed) < timeout {
				shadowless++
			}
			logins.add(s, session.fields[attributePrefix+login.ContextAttribute])
		}
	}
	f.TimeoutSeconds = int(cmp.Or(commonest(timeouts), 30*time.Minute) / time.Second)
	f.OwnClasses = slices.Sorted(maps.Keys(logins.classes))
	switch f.Security = commonest(logins.versions); {
	case logins.factors:
		f.Security = "7.0"
		f.Doubts = append(f.Doubts, "Spring Security is 7.0 or later, which all write the same")
	case f.Security == "6.2":
		f.Doubts = append(f.Doubts, "Spring Security is 6.2 or later, which all write the same")
	case f.Security == "" && logins.count > 0:
		f.Doubts = append(f.Doubts, "JSON does not show the Spring Security version: set it to log in or to issue CSRF tokens")
	}

	mixed := func(format string, args ...any) string { return n.name + ": " + fmt.Sprintf(format, args...) }
	if len(logins.versions) > 1 {
		d.add(&problem{"mixed-versions", mixed("logins were written by Spring Security %s, which cannot read each other's.",
			strings.Join(slices.Sorted(maps.Keys(logins.versions)), " and ")),
			"Finish the upgrade, or give each version its own namespace. Go reads them all."})
	}
	if formats := n.formats(); len(formats) > 1 {
		d.add(&problem{"mixed-serializers", mixed("sessions are stored in several formats: %s.", strings.Join(slices.Sorted(maps.Keys(formats)), " and ")),
			"Give every node the same springSessionDefaultRedisSerializer, or each its own namespace."})
	}
	if shadowless > 0 || n.servletIndex && n.reactiveIndex {
		d.add(&problem{"mixed-layouts", mixed("nodes with different layouts share it, so sessions can be reported as expired while in use."),
			"Give every node the same repository type. Boot 2 defaults to indexed, and Boot 3 to plain."})
	}
	return f
}

// commonest returns the key with the highest count, or the zero value.
func commonest[K cmp.Ordered](counts map[K]int) (best K) {
	for _, k := range slices.Sorted(maps.Keys(counts)) {
		if counts[k] > counts[best] {
			best = k
		}
	}
	return best
}

type loginSurvey struct {
	count    int
	versions map[string]int
	factors  bool
	classes  map[string]bool // that need a name rule
}

func (l *loginSurvey) add(s *store, context string) {
	if context == "" {
		return
	}
	// One that cannot be read says nothing of the fleet.
	_ = s.serializer.Unmarshal([]byte(context), view.Visitor(func(reader view.Reader, v view.Value) error {
		r := &login.Reader{Reader: reader}
		token, err := r.Token(v)
		if err != nil || token == login.Null {
			return err
		}
		l.count++
		if object, ok := jdk.NodeOf(v).(*stream.Object); ok && object.Level(login.ContextClass) != nil {
			uid := object.Level(login.ContextClass).Class.UID
			l.versions[fmt.Sprintf("%d.%d", uid/100, uid%100/10)]++
		}
		_, err = r.Name(token)
		l.note(err)
		if list := r.Field(token, "authorities"); r.Kind(list) == view.List {
			authorities, _ := r.Items(list, nil)
			for _, authority := range authorities {
				_, err := r.Authority(authority)
				l.note(err)
				l.factors = l.factors || r.Is(authority, login.FactorClass)
			}
		}
		return nil
	}))
}

func (l *loginSurvey) note(err error) {
	if missing, ok := errors.AsType[*login.NoRuleError](err); ok && missing.Class != "" {
		l.classes[missing.Class] = true
	}
}

func leakProblems(s *store, r redisrepo.SweepReport) (problems []*problem) {
	remedy := fmt.Sprintf("Run 'springsession sweep --layout %v' on this namespace", s.layout)
	for _, leak := range []struct {
		count            int
		code, what, more string
	}{
		{r.PartialHashes, "partial-hashes", "partial hashes, which a Java request leaves when it saves after a logout or an ID change", ". Until then Boot 3 and 4 answer 500 to their cookies."},
		{r.DeadMembers, "leaked-index-entries", "index entries of sessions that have ended", ", and regularly if keyspace events are off or Redis is a Cluster."},
		{r.MissingTTLs, "missing-ttls", "keys without a TTL, which would stay for ever", "."},
	} {
		if leak.count > 0 {
			problems = append(problems, &problem{leak.code, fmt.Sprintf("%s: %s: %d.", s.found.name, leak.what, leak.count), remedy + leak.more})
		}
	}
	return problems
}

// checkConfig compares --config with what is stored.
func (a *app) checkConfig(fleets []*fleet) []*problem {
	if a.settings == nil || len(fleets) == 0 {
		return nil
	}
	const remedy = "Check --boot and --profile. An @Enable…Session annotation makes Boot ignore these keys: state it in bootconfig.Options.Annotation."
	want := a.settings.Repository.Namespace
	i := slices.IndexFunc(fleets, func(f *fleet) bool { return f.Namespace == want })
	if i < 0 {
		return []*problem{{"config-differs", "The configuration's namespace " + want + " holds no session.", remedy}}
	}
	configured := &store{layout: a.settings.Layout}
	if s := fleets[i].store; s.layoutDoubt == "" && s.indexed() != configured.indexed() {
		return []*problem{{"config-differs", fmt.Sprintf("The configuration means the layout %v, but the keys are of %v.", configured.layout, s.layout), remedy}}
	}
	return nil
}
