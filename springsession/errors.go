package springsession

import (
	"errors"
	"fmt"
	"net/http"
)

var (
	// ErrNoSession means that the ID is missing, malformed or unknown, or that its
	// session has expired or was invalidated.
	ErrNoSession = errors.New("springsession: no session")

	// ErrNoAttribute means that the session has no attribute of that name.
	ErrNoAttribute = errors.New("springsession: no such attribute")

	// ErrUnavailable means that the store failed or did not answer in time. It says
	// nothing about the session, and a write may or may not have taken effect.
	ErrUnavailable = errors.New("springsession: session store unavailable")

	// ErrOutcomeUnknown is an [ErrUnavailable] for an [Update] whose answer was lost.
	// It was applied once or not at all.
	ErrOutcomeUnknown = fmt.Errorf("%w, and the update may or may not have been applied", ErrUnavailable)

	// ErrEnded means that the session was invalidated, expired or was given another
	// ID after it was loaded. The changes were not stored.
	ErrEnded = errors.New("springsession: session has ended")

	// ErrSerializer means that the session exists but was stored with another
	// [Serializer] than the repository's. Nothing is written to such a session.
	ErrSerializer = errors.New("springsession: session was stored with another serializer")

	// ErrCommitted means that the response has begun, so that the client could not
	// be told a new ID.
	ErrCommitted = errors.New("springsession: response has already begun")

	// ErrNoMiddleware means that the context does not come from a request that
	// passed through a [Manager]'s middleware.
	ErrNoMiddleware = errors.New("springsession: no session middleware ran for this request")
)

// StatusCode returns the HTTP status that suits an error from this package: 401
// for [ErrNoSession], 409 for [ErrEnded], 503 for [ErrUnavailable], otherwise 500.
func StatusCode(err error) int {
	switch {
	case errors.Is(err, ErrUnavailable):
		return http.StatusServiceUnavailable
	case errors.Is(err, ErrEnded):
		return http.StatusConflict
	case errors.Is(err, ErrNoSession):
		return http.StatusUnauthorized
	default:
		return http.StatusInternalServerError
	}
}

func writeStatus(w http.ResponseWriter, _ *http.Request, err error) {
	code := StatusCode(err)
	http.Error(w, http.StatusText(code), code)
}
