package javaser_test

import (
	"testing"

	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/javaser/java"
)

type bean struct {
	_        java.Class `java:"Grammar$Bean,uid=1"`
	ID       int64
	Quantity int32
	Price    float64
	Active   bool
	Name     string
}

type (
	grant struct {
		_    java.Class `java:"org.springframework.security.core.authority.SimpleGrantedAuthority,uid=620"`
		Role string
	}
	account struct {
		_           java.Class `java:"org.springframework.security.core.userdetails.User,uid=620"`
		Username    string
		Enabled     bool
		Authorities java.Set[grant]
	}
	token struct {
		_             java.Class `java:"org.springframework.security.authentication.UsernamePasswordAuthenticationToken,uid=620"`
		Authenticated bool
		Authorities   []grant
		Principal     account
	}
	login struct {
		_              java.Class `java:"org.springframework.security.core.context.SecurityContextImpl,uid=620"`
		Authentication token
	}
)

func benchmark[T any](b *testing.B, name, file string) {
	b.Helper()
	data := sample(b, file)
	var v T
	if err := javaser.Unmarshal(data, &v); err != nil {
		b.Fatal(err)
	}
	b.Run("Unmarshal/"+name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if err := javaser.Unmarshal(data, &v); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("Marshal/"+name, func(b *testing.B) {
		b.ReportAllocs()
		var source any = v
		for b.Loop() {
			if _, err := javaser.Marshal(source); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkValues(b *testing.B) {
	benchmark[int64](b, "Long", "long")
	benchmark[string](b, "String", "string")
	benchmark[login](b, "login", "../stream/testdata/login")
	benchmark[map[string]string](b, "map", "../stream/testdata/map")
	benchmark[[]bean](b, "beans", "../stream/testdata/beans")
}
