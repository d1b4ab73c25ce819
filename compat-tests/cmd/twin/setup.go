package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/jackson"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

var serializers = map[string]springsession.Serializer{
	"jdk":             springsession.JDK{},
	"jackson-generic": jackson.Generic2(nil),
	"jackson2":        jackson.Security2(nil),
	"jackson-plain":   jackson.Plain2(nil),
	"jackson3":        jackson.Security3(nil),
	"jackson3-unsafe": jackson.UnsafeTyping3(nil),
	"jackson3-plain":  jackson.Plain3(nil),
}

var flushModes = map[string]springsession.FlushMode{
	"on-save":   springsession.FlushOnSave,
	"immediate": springsession.FlushImmediate,
}

var resolvers = map[string]func() (springsession.IDResolver, error){
	"cookie": func() (springsession.IDResolver, error) { return springsession.NewCookieResolver(nil) },
	"header": func() (springsession.IDResolver, error) { return springsession.NewHeaderResolver("") },
	"raw-cookie": func() (springsession.IDResolver, error) {
		return springsession.NewCookieResolver(&springsession.CookieOptions{Raw: true})
	},
}

func newClient(c config) (redis.UniversalClient, error) {
	if c.cluster {
		return nil, errors.New("-cluster: Redis Cluster is not supported")
	}
	return redis.NewClient(&redis.Options{Addr: c.redis, DB: c.database}), nil
}

func newRepository(c config) (*redisrepo.Repository, error) {
	layout, err := redisrepo.ParseLayout(c.layout)
	if err != nil {
		return nil, fmt.Errorf("-layout: %w", err)
	}
	serializer, err := choose("serializer", c.serializer, serializers)
	if err != nil {
		return nil, err
	}
	client, err := newClient(c)
	if err != nil {
		return nil, err
	}
	return redisrepo.New(client, layout, &redisrepo.Options{Namespace: c.namespace, Timeout: c.timeout, Serializer: serializer})
}

func newManager(c config, repo springsession.Repository) (*springsession.Manager, error) {
	// Spring's spellings, on_save and ON_SAVE, work too, so that both twins can be given one value.
	flushMode, err := choose("flush-mode", strings.ReplaceAll(strings.ToLower(c.flushMode), "_", "-"), flushModes)
	if err != nil {
		return nil, err
	}
	newResolver, err := choose("id", c.id, resolvers)
	if err != nil {
		return nil, err
	}
	resolver, err := newResolver()
	if err != nil {
		return nil, err
	}
	return springsession.NewManager(repo, &springsession.Options{Resolver: resolver, FlushMode: flushMode, AlwaysLoad: c.alwaysLoad})
}
