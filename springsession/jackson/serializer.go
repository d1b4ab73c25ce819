package jackson

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/springsessiongo/spring-session-go/internal/mapping"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// Options adjust a [Serializer]. They may be nil.
type Options struct {
	// Allow names the classes that the Java application has taught its mapper to
	// read: those it added to Spring Security's allow-list and, with Jackson 2,
	// those of java.time. A name that ends in a dot stands for a whole package.
	// An edit keeps the stored classes without it.
	Allow []string
	// Limits bound a value's size and the nesting of its JSON: 16 MiB and 1,000 by
	// default. Going past one is an error that wraps [stream.ErrLimit].
	Limits stream.Limits
}

// A Serializer reads and writes the JSON of one Java serializer. It implements
// springsession.MapSerializer, is safe for concurrent use, and returns errors that
// never hold a value. Make one with a function of this package.
type Serializer struct {
	jackson3 bool
	typed    bool // values carry type ids
	secured  bool // Java reads only the type ids on Spring Security's allow-list
	allow    []string
	limits   stream.Limits
}

// Generic2 matches a GenericJackson2JsonRedisSerializer that makes its own mapper.
func Generic2(opts *Options) *Serializer { return Serializer{typed: true}.with(opts) }

// Security2 matches a GenericJackson2JsonRedisSerializer whose mapper has the
// SecurityJackson2Modules.
func Security2(opts *Options) *Serializer { return Serializer{typed: true, secured: true}.with(opts) }

// Plain2 matches a Jackson2JsonRedisSerializer<Object>, which writes no type ids.
func Plain2(opts *Options) *Serializer { return Serializer{}.with(opts) }

// UnsafeTyping3 matches a GenericJacksonJsonRedisSerializer (Jackson 3) that is
// built with enableUnsafeDefaultTyping().
func UnsafeTyping3(opts *Options) *Serializer {
	return Serializer{jackson3: true, typed: true}.with(opts)
}

// Security3 matches a GenericJacksonJsonRedisSerializer (Jackson 3) whose mapper
// has the SecurityJacksonModules.
func Security3(opts *Options) *Serializer {
	return Serializer{jackson3: true, typed: true, secured: true}.with(opts)
}

// Plain3 matches a JacksonJsonRedisSerializer<Object> (Jackson 3), and a
// GenericJacksonJsonRedisSerializer that is built without typing.
func Plain3(opts *Options) *Serializer { return Serializer{jackson3: true}.with(opts) }

func (s Serializer) with(opts *Options) *Serializer {
	s.limits = stream.Limits{MaxSize: stream.DefaultMaxSize, MaxDepth: stream.DefaultMaxDepth}
	if opts == nil {
		return &s
	}
	s.allow = slices.Clone(opts.Allow)
	if size := opts.Limits.MaxSize; size > 0 {
		s.limits.MaxSize = min(size, math.MaxInt32)
	}
	if depth := opts.Limits.MaxDepth; depth > 0 {
		s.limits.MaxDepth = min(depth, 100_000) // recursion must fit a goroutine's stack
	}
	return &s
}

// Marshal returns the JSON of v. A nil v gives no bytes, as in Spring.
func (s *Serializer) Marshal(v any) ([]byte, error) {
	if data, ok := s.marshalQuickly(v); ok {
		return data, nil
	}
	return s.Edit(nil, v)
}

// Unmarshal stores the value of data in what v points to. Empty data is null.
func (s *Serializer) Unmarshal(data []byte, v any) error {
	if len(data) <= s.limits.MaxSize && unmarshalQuickly(data, v) {
		return nil
	}
	return s.unmarshal(data, v)
}

func (s *Serializer) unmarshal(data []byte, v any) error {
	root, err := s.parse(data)
	if err != nil {
		return err
	}
	return mapping.Decode(format{s}, root.value(), v, mapping.Limits{MaxDepth: s.limits.MaxDepth, Size: len(data)})
}

// Edit returns stored with the changes that make it hold v. Whatever v leaves
// unchanged or does not name stays as it is, and a changed value keeps its type id
// or, if it has none, its kind and notation. It fails if v does not fit.
func (s *Serializer) Edit(stored []byte, v any) ([]byte, error) {
	old, err := s.parse(stored)
	if err != nil {
		return nil, err
	}
	root, err := mapping.Edit(format{s}, old.value(), v, mapping.Limits{MaxDepth: s.limits.MaxDepth, Size: s.limits.MaxSize})
	if err != nil {
		return nil, err
	}
	return s.print(nodeOf(root), len(stored)+64)
}

// MarshalMap returns the HashMap of the encoded values. Numbers stay bare: Java
// gives a Long a type id here, which Spring Security's allow-list then refuses.
func (s *Serializer) MarshalMap(values map[string][]byte) ([]byte, error) {
	items, size := make([]view.Value, 0, 2*len(values)), 64
	for _, name := range slices.Sorted(maps.Keys(values)) {
		key, err := s.string(name)
		if err != nil {
			return nil, err
		}
		value, err := s.parse(values[name])
		if err != nil {
			return nil, err
		}
		items, size = append(items, key.value(), value.value()), size+len(key.raw)+len(value.raw)+2
	}
	root, err := format{s}.NewMap(items, false, view.Slot{Root: true})
	if err != nil {
		return nil, fmt.Errorf("jackson: %w", err)
	}
	return s.print(nodeOf(root), size)
}

// UnmarshalMap is the inverse of [Serializer.MarshalMap]. It also reads Java's
// form, and returns its Longs bare, as a session's hash holds them.
func (s *Serializer) UnmarshalMap(data []byte) (map[string][]byte, error) {
	values := map[string][]byte{}
	err := s.unmarshal(data, view.Visitor(func(r view.Reader, root view.Value) error {
		if r.Kind(root) != view.Map {
			return errNoMap
		}
		for key, value := range nodeOf(root).members {
			if value.id() == view.LongClass {
				value = value.body()
			}
			var err error
			if values[key.text()], err = s.print(value, 0); err != nil {
				return err
			}
		}
		return nil
	}))
	if err != nil {
		return nil, err
	}
	return values, nil
}
