package main

import (
	"errors"
	"io"
	"log"
	"net/http"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

// A route is written once and mounted on whichever framework was chosen.
type route struct {
	method string
	path   string // may end in the parameter {name}
	handle func(call) (string, error)
	guard  *security.Guard // nil for an open route
}

// A call is one request, as the framework presents it.
type call interface {
	request() *http.Request
	writer() http.ResponseWriter
	name() string // the path's {name}
	session() (*springsession.Session, error)
	start() (*springsession.Session, error)
}

// A status is an error that is answered with that code and no body.
type status int

func (s status) Error() string { return http.StatusText(int(s)) }

const (
	badRequest   status = http.StatusBadRequest
	unauthorized status = http.StatusUnauthorized
	notFound     status = http.StatusNotFound

	// plainText is spelled as Tomcat sends it.
	plainText = "text/plain;charset=UTF-8"
)

// answer runs the route. Only the code 200 comes with a body.
func (r route) answer(c call) (code int, body []byte) {
	text, err := r.handle(c)
	if err == nil {
		return http.StatusOK, []byte(text)
	}
	if s, ok := errors.AsType[status](err); ok {
		return int(s), nil
	}
	code = security.StatusCode(err)
	if code == http.StatusInternalServerError {
		log.Printf("%s %s: %v", r.method, r.path, err)
	}
	return code, nil
}

// guards returns the route's guard, if it has one, as a framework's middleware.
func guards[M any](r route, require func(security.Guard) M) []M {
	if r.guard == nil {
		return nil
	}
	return []M{require(*r.guard)}
}

// colonPath is the path in the notation of gin and echo.
func (r route) colonPath() string { return strings.Replace(r.path, "{name}", ":name", 1) }

// readText reads the body as Java does, with U+FFFD for what is not UTF-8.
func readText(c call) (string, error) {
	body, err := io.ReadAll(c.request().Body)
	if err != nil {
		return "", badRequest
	}
	return strings.ToValidUTF8(string(body), "\uFFFD"), nil
}

// sortedLines sorts as Java does, by UTF-16 units.
func sortedLines(lines []string) string {
	slices.SortFunc(lines, func(a, b string) int {
		return slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b)))
	})
	return strings.Join(lines, "\n")
}
