package redisrepo

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/springsessiongo/spring-session-go/internal/sessionid"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// Scan returns a page of the live sessions, without renewing them, and the cursor
// for the next page. Start with the cursor "", and stop when it is "" again; a page
// may be empty before that. As with Redis's SCAN, a session may come twice, and one
// that begins or changes its ID meanwhile may not come at all.
//
// If the page held a session of another serializer, the error is
// [springsession.ErrSerializer], and the other results are good.
func (r *Repository) Scan(ctx context.Context, cursor string) (page []springsession.Record, next string, err error) {
	prefix := string(r.keys.hash(""))
	ids, next, err := r.scanKeys(ctx, prefix, cursor)
	if err != nil {
		return nil, cursor, err
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return !sessionid.Valid(id) })
	var foreign error
	now := r.clock()
	if err := r.readAll(ctx, ids, func(s snapshot, err error) error {
		if err == nil && s.liveAt(now) {
			page = append(page, s.Record)
		} else if errors.Is(err, springsession.ErrSerializer) {
			foreign = err
		}
		return nil
	}); err != nil {
		return nil, cursor, err
	}
	return page, next, foreign
}

// scanKeys returns a page of the keys with a prefix, without it. A cursor is a
// master's own, a slash, and its address.
func (r *Repository) scanKeys(ctx context.Context, prefix, cursor string) (names []string, next string, err error) {
	masters, err := r.masters(ctx)
	if err != nil {
		return nil, "", err
	}
	addresses := slices.Sorted(maps.Keys(masters))
	if cursor == "" && len(addresses) > 0 {
		cursor = "0/" + addresses[0]
	}
	digits, address, _ := strings.Cut(cursor, "/")
	position, err := strconv.ParseUint(digits, 10, 64)
	at := slices.Index(addresses, address)
	if err != nil || at < 0 {
		return nil, "", errors.New("redisrepo: the cursor is not valid, or the Cluster's masters have changed: start again")
	}
	names, position, err = masters[address].Scan(ctx, position, startingWith(prefix), 1000).Result()
	if err != nil {
		return nil, "", unavailable(err)
	}
	for i := range names {
		names[i] = strings.TrimPrefix(names[i], prefix)
	}
	switch {
	case position != 0:
		next = strconv.FormatUint(position, 10) + "/" + address
	case at+1 < len(addresses):
		next = "0/" + addresses[at+1]
	}
	return names, next, nil
}
