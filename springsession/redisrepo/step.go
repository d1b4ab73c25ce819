package redisrepo

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// A step is one atomic write to a session: a Lua script, put together from a guard
// and the commands that this write needs. Only constant text enters the source;
// keys and values travel as KEYS[n] and ARGV[n], spelled out because cloud proxies
// insist on it. So there are few distinct scripts, and Redis keeps them all.
//
// On a Cluster a script reaches only the hash. It still decides, and the commands
// on the session's other keys are held back to follow it.
type step struct {
	repo    *Repository
	id      string
	hash    key
	newHash key // after an ID change
	*draft
	fields []any // field and value pairs, which come last in ARGV
	once   bool  // it must not be sent twice
	err    error // the first reason not to send it

	// On a Cluster.
	leading, following []heldCommand
	before             int64 // the condition of ifAccessedBefore, while it builds
}

// A heldCommand is one that a script cannot send.
type heldCommand struct {
	args     []any
	before   int64 // it is due only if the script found an earlier access time
	optional bool
}

// What a script returns when it has written nothing. Otherwise it returns the
// access time that it found.
const (
	refused = -1 // the hash is not as the guard expects
	taken   = -2 // a session with the new ID exists
	fresh   = -3 // the session was renewed recently enough
	over    = -4 // it has expired by Redis's clock, if not yet by ours
)

// A draft is a script under construction. Its memory is reused once the step has run.
type draft struct {
	source []byte
	keys   []key
	args   []any
}

var drafts = sync.Pool{New: func() any { return new(draft) }}

func (d *draft) release() {
	clear(d.keys)
	clear(d.args)
	d.source, d.keys, d.args = d.source[:0], d.keys[:0], d.args[:0]
	drafts.Put(d)
}

func (r *Repository) newStep(id string) *step {
	return &step{repo: r, id: id, hash: r.keys.hash(id), before: math.MaxInt64, draft: drafts.Get().(*draft)}
}

func (s *step) encode(v any) []byte { return s.encodeWith(s.repo.serializer, v) }

func (s *step) encodeWith(serializer springsession.Serializer, v any) []byte {
	data, err := serializer.Marshal(v)
	if err != nil {
		s.fail(fmt.Errorf("redisrepo: %T cannot encode a %T: %w", serializer, v, err))
	}
	return data
}

// fail makes the step end with err, if any, instead of being sent.
func (s *step) fail(err error) { s.err = cmp.Or(s.err, err) }

// lua appends code in which each ? stands for the next of params.
func (s *step) lua(code string, params ...any) {
	for _, param := range params {
		var before string
		before, code, _ = strings.Cut(code, "?")
		s.source = append(s.source, before...)
		s.param(param)
	}
	s.source = append(s.source, code...)
}

// A literal is constant text that stands in the script itself, which spares Redis an argument.
type literal string

func (s *step) param(v any) {
	if text, ok := v.(literal); ok {
		s.source = append(append(append(s.source, '\''), text...), '\'')
		return
	}
	var n int
	if k, ok := v.(key); ok {
		if n = slices.Index(s.keys, k) + 1; n == 0 {
			s.keys = append(s.keys, k)
			n = len(s.keys)
		}
		s.source = append(s.source, "KEYS["...)
	} else {
		s.args = append(s.args, v)
		n = len(s.args)
		s.source = append(s.source, "ARGV["...)
	}
	s.source = append(strconv.AppendInt(s.source, int64(n), 10), ']')
}

// call appends a command. Lua has no roll-back, so callers check first and set
// each TTL next to its write.
func (s *step) call(command string, params ...any) { s.invoke(command, params, false) }

// try appends a command whose failure does not matter.
func (s *step) try(command string, params ...any) { s.invoke(command, params, true) }

// ensure is call for a command whose loss would do harm, and whose needless run
// would not. If it cannot be in the script it runs before it too.
func (s *step) ensure(command string, params ...any) {
	held := len(s.following)
	s.call(command, params...)
	s.leading = append(s.leading, s.following[held:]...)
}

func (s *step) invoke(command string, params []any, optional bool) {
	if k, ok := params[0].(key); ok && s.repo.split && k != s.hash && k != s.newHash {
		s.hold(optional, command, params...)
		return
	}
	function := "redis.call('"
	if optional {
		function = "redis.pcall('"
	}
	s.source = append(append(append(s.source, function...), command...), '\'')
	for _, param := range params {
		s.source = append(s.source, ',')
		s.param(param)
	}
	s.source = append(s.source, ")\n"...)
}

func (s *step) hold(optional bool, command string, params ...any) {
	args := append(make([]any, 0, 1+len(params)), command)
	for _, param := range params {
		switch text := param.(type) {
		case key:
			param = string(text)
		case literal:
			param = string(text)
		}
		args = append(args, param)
	}
	s.following = append(s.following, heldCommand{args, s.before, optional})
}

// ifAccessedBefore appends the commands of then, to run only if the access time
// that the guard found is before the given one.
func (s *step) ifAccessedBefore(millis int64, then func()) {
	s.lua("if accessed < tonumber(?) then\n", millis)
	s.before = millis
	then()
	s.before = math.MaxInt64
	s.lua("end\n")
}

// setFields appends the write of any number of fields, once per step. Lua's
// stack holds only some thousands of arguments at a time.
func (s *step) setFields(hash key, fields []any) {
	if len(fields) == 2 {
		s.call("HSET", hash, fields[0], fields[1])
	} else if s.fields = fields; len(fields) > 0 {
		s.lua("for i = #ARGV - ? + 1, #ARGV, 1000 do redis.call('HSET',?,unpack(ARGV, i, math.min(i + 999, #ARGV))) end\n",
			len(fields), hash)
	}
}
