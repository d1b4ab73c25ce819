package redisrepo

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/internal/login"
)

// An entry is a member of an index, of a companion set or of the sorted set.
type entry struct {
	set    key
	member string
	score  string // in the sorted set
	id     string // the session that it is about
}

// companionID returns the session whose companion set k is, or "".
func (r *Repository) companionID(k key) string {
	if !r.layout.companion {
		return ""
	}
	return idIn(k, r.keys.hash(""), ":idx")
}

// isIndex tells this namespace's indexes from the keys of a namespace inside it,
// such as "app:index" or "app:sessions" in "app".
func (r *Repository) isIndex(k key) bool {
	servlet := strings.HasPrefix(string(k), string(r.keys.index(login.NameAttribute, "")))
	if !r.layout.companion {
		return servlet
	}
	return !servlet && strings.HasPrefix(string(k), r.keys.indexPrefix)
}

// sets sweeps many sets together, since most hold a member or two.
func (w *sweep) sets(ctx context.Context, sets []key) error {
	for page := range slices.Chunk(sets, pageSize) {
		if err := w.pace(ctx, len(page)); err != nil {
			return err
		}
		cursors := make([]uint64, len(page))
		for len(page) > 0 {
			commands := make([]redis.Cmder, len(page))
			for i, set := range page {
				command := "sscan"
				if set == w.keys.sortedSet {
					command = "zscan"
				}
				commands[i] = redis.NewScanCmd(ctx, nil, command, string(set), cursors[i], "count", pageSize)
			}
			if err := w.query(ctx, page[0], commands...); err != nil {
				return err
			}
			var entries []entry
			var unfinished []key
			cursors = cursors[:0]
			for i, command := range commands {
				members, cursor := command.(*redis.ScanCmd).Val()
				if entries = w.appendEntries(entries, page[i], members); cursor != 0 {
					unfinished, cursors = append(unfinished, page[i]), append(cursors, cursor)
				}
			}
			for entries := range slices.Chunk(entries, pageSize) {
				if err := cmp.Or(w.removeDead(ctx, entries), w.pace(ctx, len(entries))); err != nil {
					return err
				}
			}
			page = unfinished
		}
	}
	return nil
}

func (w *sweep) appendEntries(entries []entry, set key, members []string) []entry {
	serializer, width := w.serializer, 1
	if set == w.keys.sortedSet {
		serializer, width = w.sortedSetSerializer, 2
	}
	for member := range slices.Chunk(members, width) {
		e := entry{set: set, member: member[0]}
		if serializer.Unmarshal([]byte(e.member), &e.id) != nil {
			w.Unreadable++
			continue
		}
		if width == 2 {
			e.score = member[len(member)-1]
		} else if !w.isIndex(set) {
			e.id = w.companionID(set)
		}
		entries = append(entries, e)
	}
	return entries
}

// removeDead removes the entries of dead sessions. Those of a live one stay even under
// another name than Go would give it, since Java may have an IndexResolver of its own.
//
// A login may come between the look and the removal, and on a Cluster no script can
// prevent that. So it looks once more afterwards, and puts back what has become true.
func (w *sweep) removeDead(ctx context.Context, entries []entry) error {
	_, dead, err := w.judge(ctx, entries)
	if err != nil || w.DryRun || len(dead) == 0 {
		w.DeadMembers += len(dead)
		return err
	}
	ctx = context.WithoutCancel(ctx)
	removeErr := w.write(ctx, dead, false)
	revived, stillDead, err := w.judge(ctx, dead)
	if err != nil {
		revived = dead
	}
	w.DeadMembers += len(stillDead)
	return cmp.Or(removeErr, err, w.write(ctx, revived, true))
}

func (w *sweep) judge(ctx context.Context, entries []entry) (live, dead []entry, err error) {
	ids := make([]string, len(entries))
	for i, e := range entries {
		ids[i] = e.id
	}
	inspected, err := w.inspect(ctx, ids)
	for i := range inspected {
		in, e := &inspected[i], entries[i]
		if state := w.stateOf(in); state != living && state != foreign && !w.mayBeAnothers(e, in) {
			dead = append(dead, e)
		} else {
			live = append(live, e)
		}
	}
	return live, dead, err
}

// mayBeAnothers reports whether e could be a live session of another namespace that shares the sorted set.
func (w *sweep) mayBeAnothers(e entry, in *inspection) bool {
	due, _ := strconv.ParseFloat(e.score, 64)
	return in.absent() && e.set != w.keys.hash("expirations") && due > float64(w.serverStart.UnixMilli())
}

func (w *sweep) write(ctx context.Context, entries []entry, add bool) error {
	commands := make([]redis.Cmder, len(entries))
	for i, e := range entries {
		switch set := string(e.set); {
		case add && e.score != "":
			commands[i] = redis.NewCmd(ctx, "zadd", set, "nx", e.score, e.member)
		case add:
			commands[i] = redis.NewCmd(ctx, "sadd", set, e.member)
		case e.score != "":
			commands[i] = redis.NewCmd(ctx, "zrem", set, e.member)
		default:
			commands[i] = redis.NewCmd(ctx, "srem", set, e.member)
		}
	}
	return w.send(ctx, "", commands...)
}
