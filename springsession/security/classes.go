package security

import (
	"strings"
	"sync"

	"github.com/springsessiongo/spring-session-go/internal/jdk"
	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// classes are the Spring Security classes that Go writes, as one version has them.
type classes struct {
	context, token, user, details, factor, savedRequest *view.Class
	// The servlet stack and WebFlux do not see each other's CSRF token.
	servletCSRF, reactiveCSRF *view.Class
	// The field of SimpleGrantedAuthority is "role", but its JSON property is "authority".
	authority, jsonAuthority *view.Class
}

var classesByVersion sync.Map

func classesOf(v version) *classes {
	if known, ok := classesByVersion.Load(v); ok {
		return known.(*classes)
	}
	const text = "java.lang.String"
	csrfFields := []string{"headerName " + text, "parameterName " + text, "token " + text}
	c := &classes{
		context: class(login.ContextClass, v.uid(), "authentication "+login.Package+"core.Authentication"),
		token:   class(login.PasswordClass, v.uid(), "principal java.lang.Object", "credentials java.lang.Object"),
		user: class(login.UserClass, v.uid(), "password "+text, "username "+text, "authorities java.util.Set",
			"accountNonExpired boolean", "accountNonLocked boolean", "credentialsNonExpired boolean", "enabled boolean"),
		details:       class(login.Package+"web.authentication.WebAuthenticationDetails", v.uid(), "remoteAddress "+text, "sessionId "+text),
		authority:     class(login.AuthorityClass, v.uid(), "role "+text),
		jsonAuthority: class(login.AuthorityClass, v.uid(), "authority "+text),
		factor:        class(login.Package+"core.authority.FactorGrantedAuthority", 1998010439847123984, "authority "+text, "issuedAt java.time.Instant"),
		servletCSRF:   class(login.Package+"web.csrf.DefaultCsrfToken", 6552658053267913685, csrfFields...),
		reactiveCSRF:  class(login.Package+"web.server.csrf.DefaultCsrfToken", 308340117851874929, csrfFields...),
		savedRequest: class(login.Package+"web.savedrequest.DefaultSavedRequest", v.savedRequestUID(),
			"cookies java.util.ArrayList", "locales java.util.ArrayList", "headers java.util.Map", "parameters java.util.Map",
			"method "+text, "scheme "+text, "serverName "+text, "serverPort int", "requestURI "+text, "queryString "+text, "requestURL "+text),
	}
	c.token.Super = class(tokenClass, -3194696462184782834, "authorities java.util.Collection", "details java.lang.Object", "authenticated boolean")
	known, _ := classesByVersion.LoadOrStore(v, c)
	return known.(*classes)
}

// class describes a class from its fields, each a name, a space and a type.
func class(name string, uid int64, fields ...string) *view.Class {
	c := &view.Class{Name: name, UID: uid, HasUID: true}
	for _, field := range fields {
		fieldName, declared, _ := strings.Cut(field, " ")
		c.Fields = append(c.Fields, view.Field{Name: fieldName, Owner: name, Declared: declared})
	}
	return c
}

// emptyAuthorities returns collections of the kinds in which a token and a User
// keep their authorities. Security's JSON modules accept no other kind in a User.
func emptyAuthorities(f view.Format, v version) (list, set view.Value, err error) {
	if !f.HasHierarchy() {
		if list, err = f.FromRaw([]byte(`["java.util.Collections$UnmodifiableRandomAccessList",[]]`), view.Slot{}); err == nil {
			set, err = f.FromRaw([]byte(`["java.util.Collections$UnmodifiableSet",[]]`), view.Slot{})
		}
		return list, set, err
	}
	if list, err = f.NewList(nil, false, view.Slot{}); err != nil {
		return list, set, err
	}
	arrayList := jdk.NodeOf(list)
	comparator := &stream.Object{Class: &stream.Class{Name: login.UserClass + "$AuthorityComparator", UID: v.uid(), Flags: stream.FlagSerializable}}
	sorted := &stream.Object{Class: treeSet, Levels: []stream.Level{
		{Class: treeSet, Annotation: []stream.Node{comparator, &stream.Block{Data: make([]byte, 4)}}},
	}}
	list = jdk.ValueOf(&stream.Object{Class: unmodifiableList, Levels: []stream.Level{
		{Class: unmodifiable, Values: []stream.Value{{Node: arrayList}}},
		{Class: unmodifiableList, Values: []stream.Value{{Node: arrayList}}},
	}})
	set = jdk.ValueOf(&stream.Object{Class: unmodifiableSet, Levels: []stream.Level{
		{Class: unmodifiable, Values: []stream.Value{{Node: sorted}}},
	}})
	// What comes in raw shares its field signatures with the rest of the stream, as in Java's.
	raw, err := f.Raw(list)
	if err == nil {
		list, err = f.FromRaw(raw, view.Slot{})
	}
	return list, set, err
}

var (
	treeSet          = &stream.Class{Name: "java.util.TreeSet", UID: -2479143000061671589, Flags: stream.FlagSerializable | stream.FlagWriteObject}
	unmodifiable     = wrapper("UnmodifiableCollection", 1820017752578914078, nil, "c", "Ljava/util/Collection;")
	unmodifiableList = wrapper("UnmodifiableList", -283967356065247728, unmodifiable, "list", "Ljava/util/List;")
	unmodifiableSet  = wrapper("UnmodifiableSet", -9215047833775013803, unmodifiable, "", "")
)

func wrapper(name string, uid int64, super *stream.Class, field, signature string) *stream.Class {
	c := &stream.Class{Name: "java.util.Collections$" + name, UID: uid, Super: super, Flags: stream.FlagSerializable}
	if field != "" {
		text, _ := stream.NewString(signature) // ASCII
		c.Fields = []stream.Field{{Name: field, Signature: text, Type: 'L'}}
	}
	return c
}
