package compare

import (
	"context"
	"sync"

	"github.com/redis/go-redis/v9"
)

// entry is one key of any type. A string is its one field, named "". Members are
// fields too: a set's have no value, and a sorted set's have their score.
type entry struct {
	kind     string
	deadline int64 // epoch milliseconds, or negative for none
	fields   map[string]string
}

type keyspace map[string]entry

// Masters returns a client for each server that holds keys.
func Masters(ctx context.Context, rdb redis.UniversalClient) ([]redis.UniversalClient, error) {
	cluster, ok := rdb.(*redis.ClusterClient)
	if !ok {
		return []redis.UniversalClient{rdb}, nil
	}
	var mu sync.Mutex
	var masters []redis.UniversalClient
	err := cluster.ForEachMaster(ctx, func(_ context.Context, master *redis.Client) error {
		mu.Lock()
		defer mu.Unlock()
		masters = append(masters, master)
		return nil
	})
	return masters, err
}

// readKey returns a key's deadline and type, and then its fields and values in turn. Redis 6
// has no PEXPIRETIME, so it adds the TTL to a clock reading of the same millisecond.
var readKey = redis.NewScript(`
local function now()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end
local key, at, ttl = KEYS[1]
repeat
  at, ttl = now(), redis.call('PTTL', key)
until at == now()
local kind, fields = redis.call('TYPE', key).ok, {}
if kind == 'string' then
  fields = {'', redis.call('GET', key)}
elseif kind == 'hash' then
  fields = redis.call('HGETALL', key)
elseif kind == 'zset' then
  fields = redis.call('ZRANGE', key, 0, -1, 'WITHSCORES')
elseif kind ~= 'none' then
  for i, member in ipairs(redis.call('SMEMBERS', key)) do
    fields[2 * i - 1], fields[2 * i] = member, ''
  end
end
return {ttl < 0 and ttl or at + ttl, kind, unpack(fields)}
`)

func (r *run) readKeyspace(ctx context.Context) (keyspace, error) {
	space := keyspace{}
	for _, master := range r.masters {
		keys, err := master.Keys(ctx, "*").Result()
		if err != nil {
			return nil, err
		}
		for _, key := range keys {
			reply, err := readKey.Run(ctx, master, []string{key}).Slice()
			if err != nil {
				return nil, err
			}
			e := entry{fields: map[string]string{}}
			e.deadline, _ = reply[0].(int64)
			e.kind, _ = reply[1].(string)
			for i := 2; i < len(reply); i += 2 {
				field, _ := reply[i].(string)
				e.fields[field], _ = reply[i+1].(string)
			}
			if len(e.fields) > 0 { // else it has gone since it was listed
				space[key] = e
			}
		}
	}
	return space, nil
}
