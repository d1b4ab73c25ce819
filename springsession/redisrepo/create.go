package redisrepo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/springsessiongo/spring-session-go/internal/sessionid"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// Create implements [springsession.Repository], on one server in one round trip.
// Where the layout has events, it announces the session, once.
func (r *Repository) Create(ctx context.Context, rec springsession.Record) error {
	if !sessionid.Valid(rec.ID) || seconds(rec.Timeout) == 0 {
		return errors.New("redisrepo: a new session needs a valid ID and a timeout")
	}
	ctx = context.WithoutCancel(ctx)
	s := r.newStep(rec.ID)
	fixed := map[string][]byte{
		createdField:  s.encode(rec.Created.UnixMilli()),
		accessedField: s.encode(rec.LastAccessed.UnixMilli()),
		timeoutField:  s.encode(seconds(rec.Timeout)),
	}
	fields := attributeFields(rec.Attributes)
	for field, value := range fixed {
		fields = append(fields, field, value)
	}
	s.lua("local accessed\n")
	s.guardFree(s.hash)
	s.setFields(s.hash, fields)
	s.setTTLs(s.hash, &rec)
	s.schedule(&rec)
	if r.indexed() {
		f := r.filingOf(rec.Attributes)
		s.fail(cmp.Or(f.user.Unknown, f.err))
		s.enterIndexes(f.keys, rec.ID)
	}
	if r.layout.events {
		message, err := r.createdMessage(&rec, fixed)
		if err != nil {
			return fmt.Errorf("redisrepo: encoding the created event: %w", err)
		}
		s.try("PUBLISH", r.keys.createdChannel(rec.ID), message)
	}

	result, _, err := s.run(ctx, false)
	if err == nil && result == taken {
		err = r.checkOwn(ctx, &rec)
	}
	if err == nil {
		s.follow(ctx, 0)
	}
	return err
}

// checkOwn fails unless the session stored under rec's ID is rec.
func (r *Repository) checkOwn(ctx context.Context, rec *springsession.Record) error {
	// go-redis sends a command again if its reply is lost, so the hash may be ours.
	found, err := r.read(ctx, rec.ID)
	if errors.Is(err, springsession.ErrUnavailable) {
		return err
	}
	if err != nil || found.Created.UnixMilli() != rec.Created.UnixMilli() || !maps.EqualFunc(found.Attributes, rec.Attributes, bytes.Equal) {
		return errIDTaken
	}
	return nil
}

// createdMessage is the hash as one java.util.HashMap. Listeners from Spring
// Session 3.0 build the session from it, and need at least the fixed fields.
func (r *Repository) createdMessage(rec *springsession.Record, fixed map[string][]byte) ([]byte, error) {
	serializer, ok := r.serializer.(springsession.MapSerializer)
	if !ok {
		return r.serializer.Marshal(map[string]any{
			createdField:  rec.Created.UnixMilli(),
			accessedField: rec.LastAccessed.UnixMilli(),
			timeoutField:  seconds(rec.Timeout),
		})
	}
	fields := maps.Clone(fixed)
	for name, value := range rec.Attributes {
		fields[attributePrefix+name] = value
	}
	return serializer.MarshalMap(fields)
}

// attributeFields returns field and value pairs, with room for the fixed fields.
// Like Spring it writes a removed attribute as an empty value.
func attributeFields(attributes map[string][]byte) []any {
	fields := make([]any, 0, 2*len(attributes)+6)
	for name, value := range attributes {
		fields = append(fields, attributePrefix+name, value)
	}
	return fields
}
