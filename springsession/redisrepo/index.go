package redisrepo

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// An Index is a custom index of the layout [ReactiveIndexed]: the counterpart of one
// entry that the Java application's IndexResolver returns.
type Index struct {
	name, attribute string
	value           func(springsession.Serializer, []byte) (string, error)
}

// IndexOf returns the index that files a session under what value says of one of
// its attributes. A session that lacks the attribute, or gets "", is not in it.
func IndexOf[T any](name, attribute string, value func(T) string) Index {
	return Index{name, attribute, func(serializer springsession.Serializer, data []byte) (string, error) {
		var decoded T
		if err := serializer.Unmarshal(data, &decoded); err != nil {
			return "", fmt.Errorf("redisrepo: index %q: %w", name, err)
		}
		return value(decoded), nil
	}}
}

// NameRules implements [springsession.Repository].
func (r *Repository) NameRules() []springsession.NameRule { return slices.Clone(r.names) }

func (r *Repository) indexed() bool { return r.layout.nameAttribute != "" }

// indexedAttributes yields the attributes that decide where a session is indexed.
func (r *Repository) indexedAttributes(yield func(string) bool) {
	if r.indexed() && yield(r.layout.nameAttribute) && yield(login.ContextAttribute) {
		for _, index := range r.indexes {
			if !yield(index.attribute) {
				return
			}
		}
	}
}

// touchesIndex reports whether a change can alter where the session is indexed.
func (r *Repository) touchesIndex(change *springsession.Change) bool {
	for name := range r.indexedAttributes {
		if _, changed := change.Attributes[name]; changed || change.ID != "" {
			return true
		}
	}
	return false
}

// guardIndexed lets the step go on only if no other request has, for instance,
// logged the session in or out since it was seen.
func (s *step) guardIndexed(seen *snapshot) {
	for name := range s.repo.indexedAttributes {
		s.guardAttribute(name, seen.Attributes)
	}
}

// A filing is where a session with certain attributes belongs, as far as Go can tell.
type filing struct {
	user    login.Principal
	keys    []key
	decided []string // the indexes in which it belongs nowhere else
	err     error    // from a custom index
}

func (r *Repository) filingOf(attributes map[string][]byte) filing {
	f := filing{user: r.principalOf(attributes)}
	if f.user.Unknown == nil {
		f.decided = append(f.decided, r.layout.nameAttribute)
	}
	if f.user.Present {
		f.keys = append(f.keys, r.keys.index(r.layout.nameAttribute, f.user.Name))
	}
	for _, index := range r.indexes {
		var value string
		if data := attributes[index.attribute]; len(data) > 0 {
			var err error
			if value, err = index.value(r.serializer, data); err != nil {
				f.err = err
				continue
			}
		}
		if f.decided = append(f.decided, index.name); value != "" {
			f.keys = append(f.keys, r.keys.index(index.name, value))
		}
	}
	return f
}

// excludes reports whether the session certainly does not belong in the index key k.
func (f *filing) excludes(keys keyspace, k key) bool {
	return !slices.Contains(f.keys, k) && slices.ContainsFunc(f.decided, func(name string) bool {
		return strings.HasPrefix(string(k), string(keys.index(name, "")))
	})
}

// readCompanion notes in seen which indexes its companion set lists, if the layout
// has one. That includes those that only Java knows.
func (r *Repository) readCompanion(ctx context.Context, seen *snapshot) error {
	if !r.layout.companion {
		return nil
	}
	members, err := r.members(ctx, r.keys.companion(seen.ID))
	seen.filed = nil
	for _, member := range members {
		if strings.HasPrefix(member, r.keys.indexPrefix) {
			seen.filed = append(seen.filed, key(member))
		}
	}
	return err
}

// currentKeys returns the index keys that the session is in, going by its attributes and its companion.
func currentKeys(seen *snapshot, f *filing) []key {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.keys, seen.filed))))
}

// reindex appends the indexes' part in a save.
func (s *step) reindex(seen *snapshot, id string, changed map[string][]byte) {
	r, moves := s.repo, id != seen.ID
	attributes := make(map[string][]byte, len(seen.Attributes)+len(changed))
	maps.Copy(attributes, seen.Attributes)
	maps.Copy(attributes, changed)
	before, after := r.filingOf(seen.Attributes), r.filingOf(attributes)
	s.fail(login.CheckSuccession(before.user, after.user, moves))
	s.fail(after.err)
	// Adding also what is unchanged repairs what a false expiry has removed.
	keys := slices.Clone(after.keys)
	for _, k := range currentKeys(seen, &before) {
		leaves := after.excludes(r.keys, k)
		if leaves || moves {
			s.leaveIndex(k, seen.ID)
		}
		if !leaves && !slices.Contains(keys, k) {
			keys = append(keys, k)
		}
	}
	s.enterIndexes(keys, id)
}

// unindex takes an ended session out of every index. A name that only Java knows
// does not stop a logout; Java's listeners remove that entry.
func (s *step) unindex(seen *snapshot) {
	f := s.repo.filingOf(seen.Attributes)
	for _, k := range currentKeys(seen, &f) {
		s.leaveIndex(k, seen.ID)
	}
}

func (s *step) enterIndexes(keys []key, id string) {
	for _, k := range keys {
		s.ensure("SADD", k, s.encode(id))
		if s.repo.layout.companion {
			s.ensure("SADD", s.repo.keys.companion(id), s.encode(string(k)))
		}
	}
}

func (s *step) leaveIndex(k key, id string) {
	s.call("SREM", k, s.encode(id))
	if s.repo.layout.companion {
		s.call("SREM", s.repo.keys.companion(id), s.encode(string(k)))
	}
}

// retract takes back the index entries that went ahead of a step that has written
// nothing. If it fails, a sweep removes them.
func (s *step) retract(ctx context.Context) {
	for _, entry := range s.leading {
		entry.args[0] = "SREM"
	}
	_ = s.repo.sendHeld(ctx, s.leading, 0)
}

func (r *Repository) principalOf(attributes map[string][]byte) login.Principal {
	return login.PrincipalOf(r.serializer.Unmarshal, r.names, r.layout.nameAttribute, attributes)
}
