// Package outcome decides what the middleware returns, for both versions of echo.
package outcome

import (
	"errors"
	"fmt"
)

// Replaced returns the error for a request whose response was replaced because
// of failure. Only the text of the handler's error is kept: echo's loggers would
// report the status of a wrapped HTTPError, which was never sent.
func Replaced(handlerErr, failure error) error {
	switch {
	case handlerErr == nil:
		return nil
	case errors.Is(handlerErr, failure):
		return failure
	default:
		return fmt.Errorf("%w (the handler returned: %s)", failure, handlerErr.Error())
	}
}
