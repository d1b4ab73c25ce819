package main

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/jackson"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

var layoutNames = []string{"plain", "indexed", "indexed-zset", "reactive", "reactive-indexed"}

// A serializer is one of the library's, with its name and the Go code that makes it.
type serializer struct {
	springsession.Serializer
	name, code string
}

var serializers = []serializer{
	{springsession.JDK{}, "jdk", ""},
	{jackson.Generic2(nil), "jackson-generic", "jackson.Generic2(nil)"},
	{jackson.Security2(nil), "jackson2", "jackson.Security2(nil)"},
	{jackson.Security3(nil), "jackson3", "jackson.Security3(nil)"},
	{jackson.Plain2(nil), "jackson-plain", "jackson.Plain2(nil)"},
	{jackson.UnsafeTyping3(nil), "jackson3-unsafe", "jackson.UnsafeTyping3(nil)"},
	{jackson.Plain3(nil), "jackson3-plain", "jackson.Plain3(nil)"},
}

func serializerNames() (names []string) {
	for _, s := range serializers {
		names = append(names, s.name)
	}
	return names
}

// serializerNamed returns the zero serializer for an unknown name.
func serializerNamed(name string) serializer {
	if i := slices.IndexFunc(serializers, func(s serializer) bool { return strings.EqualFold(s.name, name) }); i >= 0 {
		return serializers[i]
	}
	return serializer{}
}

const attributePrefix = "sessionAttr:"

// formatOf names the encoding of a session's access time: "jdk", "json" or "unknown".
func formatOf(accessed string) string {
	switch {
	case strings.HasPrefix(accessed, "\xac\xed"):
		return "jdk"
	case json.Valid([]byte(accessed)):
		return "json"
	}
	return "unknown"
}

// formats counts the sampled sessions by formatOf.
func (n *namespace) formats() map[string]int {
	counts := map[string]int{}
	for _, s := range n.sample {
		counts[formatOf(s.fields["lastAccessedTime"])]++
	}
	return counts
}

// detectSerializer returns the serializer of most sessions, or the zero one. A doubt
// does not hinder reading them, but matters to a service that writes.
func (n *namespace) detectSerializer() (_ serializer, doubt string) {
	switch counts := n.formats(); {
	case counts["unknown"] > counts["jdk"]+counts["json"]:
		return serializer{}, ""
	case counts["jdk"] >= counts["json"]:
		return serializerNamed("jdk"), ""
	}
	name, doubt := "jackson-generic", "the sessions hold only JSON scalars, which all the Jackson serializers write alike"
	for _, s := range n.sample {
		for field, value := range s.fields {
			switch typed := strings.HasPrefix(value, `{"@class"`) || strings.HasPrefix(value, `["java.`); {
			case typed && field == attributePrefix+login.ContextAttribute:
				if likely, certain := serializerOfLogin(value); certain {
					return serializerNamed(likely), ""
				} else if likely != "" {
					name, doubt = likely, "these logins do not show whether Jackson 2 or 3 writes them"
				}
			case name != "jackson-generic": // a login has told more
			case typed:
				doubt = "the JSON has type ids, but no login shows which mapper writes them"
			case strings.HasPrefix(value, "{"):
				return serializerNamed("jackson-plain"), "JSON without type ids does not show whether Jackson 2 or 3 writes it"
			}
		}
	}
	return serializerNamed(name), doubt
}

// serializerOfLogin goes by two marks: only a mapper without Security's modules
// writes the token's name, and only Jackson 3 sorts properties.
func serializerOfLogin(context string) (name string, certain bool) {
	var parsed struct {
		Authentication *struct{ Name, Authenticated, Details json.RawMessage }
	}
	if json.Unmarshal([]byte(context), &parsed) != nil || parsed.Authentication == nil {
		return "", false
	}
	token := parsed.Authentication
	three := strings.Index(context, `"authenticated":`) < strings.Index(context, `"details":`)
	if certain = token.Authenticated != nil && token.Details != nil; !certain {
		// An OAuth2 token has a fixed order. Factors came with Security 7, as Jackson 3 did.
		three = strings.Contains(context, login.FactorClass)
	}
	names := map[[2]bool]string{
		{false, false}: "jackson2", {false, true}: "jackson3", {true, false}: "jackson-generic", {true, true}: "jackson3-unsafe",
	}
	return names[[2]bool{token.Name != nil, three}], certain
}

// times returns a sampled session's access time and timeout, if it is whole and readable.
func (s *sampled) times() (accessed time.Time, timeout time.Duration, ok bool) {
	reader := serializerNamed("jackson-generic")
	if formatOf(s.fields["lastAccessedTime"]) == "jdk" {
		reader = serializerNamed("jdk")
	}
	var numbers [3]int64
	for i, field := range []string{"creationTime", "lastAccessedTime", "maxInactiveInterval"} {
		if s.fields[field] == "" || reader.Unmarshal([]byte(s.fields[field]), &numbers[i]) != nil {
			return accessed, 0, false
		}
	}
	return time.UnixMilli(numbers[1]), time.Duration(numbers[2]) * time.Second, true
}

// detectLayout returns the layout. With a doubt, it is good for reading but not for writing.
func (n *namespace) detectLayout(webFlux bool) (_ redisrepo.Layout, doubt string) {
	// Only the indexed layouts keep a hash after its session has ended.
	live := slices.ContainsFunc(n.sample, func(s sampled) bool {
		accessed, timeout, ok := s.times()
		return ok && timeout > 0 && time.Since(accessed) < timeout
	})
	switch {
	case n.reactiveIndex, n.sortedSetMember != "" && webFlux:
		return redisrepo.ReactiveIndexed, ""
	case n.sortedSetMember != "" && n.servletIndex:
		return redisrepo.IndexedZSet, ""
	case n.sortedSetMember != "":
		return redisrepo.IndexedZSet, "until someone logs in, indexed-zset and reactive-indexed look alike"
	case n.shadows > 0:
		return redisrepo.Indexed, ""
	case !live:
		return redisrepo.Indexed, "no session is both alive and due to expire, so the keys do not show the layout"
	case webFlux:
		return redisrepo.Reactive, ""
	}
	return redisrepo.Plain, ""
}
