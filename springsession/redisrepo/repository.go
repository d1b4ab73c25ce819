package redisrepo

import (
	"fmt"
	"log/slog"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// A Repository is a [springsession.Repository] in Redis. It is safe for concurrent use.
type Repository struct {
	client redis.UniversalClient
	layout traits
	keys   keyspace
	// split is set if a session's keys may lie on different servers.
	split bool

	serializer, sortedSetSerializer springsession.Serializer

	names   []springsession.NameRule
	indexes []Index
	now     func() time.Time
	logger  *slog.Logger

	background *background // nil if there is none
	batcher    *batcher
	scripts    scriptCache
	updates    updateLocks
	readTime   timeReader
	assumed    snapshot // what a session is taken to be before it has been read
	endedMark  []byte   // the encoded timeout 0
}

// New returns a repository that keeps sessions in the database that client is set
// to. client is for one server, for Sentinel or for a Cluster, and the repository
// never closes it. opts may be nil.
//
// In the indexed layouts it also starts what a Java node runs: the listener for
// sessions that end, and the clean-up job. They last until [Repository.Close] or
// until the client is closed. New does not wait for Redis.
func New(client redis.UniversalClient, layout Layout, opts *Options) (*Repository, error) {
	o, err := complete(opts, layout)
	if err != nil {
		return nil, fmt.Errorf("redisrepo: %w", err)
	}
	database, split := 0, o.ClusterProxy
	switch client := client.(type) {
	case interface{ Options() *redis.Options }:
		database = client.Options().DB
	case clusterClient:
		split = true
	default:
		return nil, fmt.Errorf("redisrepo: client is a %T; use a *redis.Client or a *redis.ClusterClient", client)
	}
	r := &Repository{
		client:              client,
		layout:              layouts[layout],
		keys:                newKeyspace(layouts[layout], &o, database),
		serializer:          o.Serializer,
		sortedSetSerializer: o.SortedSetSerializer,
		names:               o.Names,
		indexes:             o.Indexes,
		now:                 o.Now,
		logger:              o.Logger,
		batcher:             newBatcher(client, o.CommandTimeout),
		readTime:            timeReaderFor(o.Serializer),
	}
	r.split = split && !r.keys.shareSlot()
	probe := r.newStep("")
	r.assumed.Timeout = o.Timeout
	r.assumed.rawTimeout = probe.encode(seconds(o.Timeout))
	r.endedMark = probe.encode(seconds(0))
	if probe.err != nil {
		return nil, probe.err
	}
	if r.layout.events && (!o.NoBackground || o.OnEvent != nil) {
		r.background = r.startBackground(&o)
	}
	return r, nil
}

// Serializer implements [springsession.Repository].
func (r *Repository) Serializer() springsession.Serializer { return r.serializer }

// WebFlux implements [springsession.Repository]: it is true for the reactive layouts.
func (r *Repository) WebFlux() bool { return r.layout.reactive }

// New implements [springsession.Repository].
func (r *Repository) New() springsession.Record {
	now := r.clock()
	return springsession.Record{Created: now, LastAccessed: now, Timeout: r.assumed.Timeout}
}

// NextID implements [springsession.Repository]. It fails for a login whose name is
// unknown, which the new ID would take out of the user index.
//
// On a Cluster the new ID lies in the old one's slot, so that the move is atomic.
// Someone who knows the old ID then has 106 bits to guess instead of 122. A custom
// generator is called until it hits that slot: 16,384 times on average.
func (r *Repository) NextID(stored springsession.Record, generate func() string) (string, error) {
	if r.indexed() {
		if err := r.principalOf(stored.Attributes).Unknown; err != nil {
			return "", err
		}
	}
	return r.drawID(stored.ID, generate)
}

// clock returns the time as precisely as it is stored.
func (r *Repository) clock() time.Time { return time.UnixMilli(r.now().UnixMilli()) }
