package javaser

import (
	"errors"
	"fmt"

	"github.com/springsessiongo/spring-session-go/internal/jdk"
	"github.com/springsessiongo/spring-session-go/internal/render"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// Dump returns everything in the stream data as indented text, with the Java classes.
// It is for people to read, and its form may change. It shows every value, secrets too.
//
// An object that is used twice is marked "#1" and then shown as "-> #1", and so is a
// long string or byte array. A value that cannot be interpreted shows the reason in its
// place. Control characters are escaped. Empty data is null.
//
// Besides the errors of parsing, a result of more than 1 MiB plus 128 times the size
// of data, or of more than 1 GiB, is an error that wraps [stream.ErrLimit].
func Dump(data []byte) (string, error) { return renderStream(data, render.Dump) }

// ToJSON returns what [Dump] shows as one JSON document, and fails when Dump does. It
// is a view for tools such as jq, not what Jackson would write, and cannot be read back.
//
// Collections are arrays, and maps with String keys are objects. Numbers keep all their
// digits. Enums, dates, NaN and the like are strings, and byte arrays are Base64.
// The view's own names begin with "@"; a name in the data that does gets a second one.
//
//	{"@class":"com.shop.Cart","id":5}  an object; "@data" lists what its writeObject added
//	{"@bytes":"AAE="}                  primitive data
//	{"@entries":[[1,"a"],[2,"b"]]}     a map with other keys
//	{"@id":1,...}, {"@ref":1}          first and later uses of a shared value; "@value"
//	                                   holds one that is not an object or a map
//	{"@class":"...","@error":"..."}    a value that cannot be interpreted
//	{"@contents":[...]}                a stream that is not just one value; it may list
//	                                   "@reset", "@aborted" then "@cause", and "@trailing"
func ToJSON(data []byte) ([]byte, error) { return renderStream(data, render.JSON) }

func renderStream[T any](data []byte, format func(view.Reader, []render.Part, render.Options) (T, error)) (T, error) {
	var out T
	use := func(s *stream.Stream) (err error) {
		out, err = format(cutReader{jdk.New(stream.Limits{})}, streamParts(s), render.Options{InputSize: len(data)})
		if err != nil {
			return fmt.Errorf("%w: %w", stream.ErrLimit, err)
		}
		return nil
	}
	var err error
	if len(data) == 0 {
		err = use(&stream.Stream{Contents: []stream.Node{nil}})
	} else {
		err = stream.View(data, use)
	}
	if err != nil {
		return out, fmt.Errorf("javaser: %w", err)
	}
	return out, nil
}

func streamParts(s *stream.Stream) []render.Part {
	var parts []render.Part
	add := func(label string, n stream.Node) {
		parts = append(parts, render.Part{Label: label, Value: jdk.ValueOf(n)})
	}
	for _, content := range s.Contents {
		switch content := content.(type) {
		case stream.Reset:
			add("reset", nil)
		case *stream.Abort:
			add("aborted", content.Partial)
			add("cause", content.Cause)
		default:
			add("", content)
		}
	}
	if len(s.Trailing) > 0 {
		add("trailing", &stream.Block{Data: s.Trailing})
	}
	return parts
}

// A cutReader shows the place where a write was aborted, which only a dump ever meets.
type cutReader struct{ view.Reader }

func isCut(v view.Value) bool { return jdk.NodeOf(v) == stream.Cut{} }

func (r cutReader) Kind(v view.Value) view.Kind {
	if isCut(v) {
		return view.Leaf
	}
	return r.Reader.Kind(v)
}

func (r cutReader) Class(v view.Value) string {
	if isCut(v) {
		return ""
	}
	return r.Reader.Class(v)
}

func (r cutReader) Scalar(v view.Value, want string) (view.Scalar, error) {
	if isCut(v) {
		return view.Scalar{}, errors.New("the write failed here, and what follows was never written")
	}
	return r.Reader.Scalar(v, want)
}
