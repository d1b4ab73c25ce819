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

var resolvers = map[string]func(webFlux bool) (springsession.IDResolver, error){
	"cookie": func(bool) (springsession.IDResolver, error) { return nil, nil }, // the layout's default
	"header": func(bool) (springsession.IDResolver, error) { return springsession.NewHeaderResolver("") },
	"raw-cookie": func(webFlux bool) (springsession.IDResolver, error) {
		return springsession.NewCookieResolver(&springsession.CookieOptions{Raw: true, WebFlux: webFlux})
	},
}

func newClient(c config) (redis.UniversalClient, error) {
	switch {
	case !c.cluster:
		return redis.NewClient(&redis.Options{Addr: c.redis, DB: c.database}), nil
	case c.database != 0:
		return nil, errors.New("-cluster: a Cluster has only database 0")
	}
	return redis.NewClusterClient(&redis.ClusterOptions{Addrs: []string{c.redis}}), nil
}

func newRepository(c config) (*redisrepo.Repository, *eventLog, error) {
	layout, err := redisrepo.ParseLayout(c.layout)
	if err != nil {
		return nil, nil, fmt.Errorf("-layout: %w", err)
	}
	opts := &redisrepo.Options{Namespace: c.namespace, Timeout: c.timeout}
	if opts.Serializer, err = choose("serializer", c.serializer, serializers); err != nil {
		return nil, nil, err
	}
	events := newEventLog(layout)
	if events != nil {
		opts.OnEvent = events.add
	}
	if c.index != "" {
		opts.Indexes = []redisrepo.Index{redisrepo.IndexOf(c.index, c.index, func(value string) string { return value })}
	}
	client, err := newClient(c)
	if err != nil {
		return nil, nil, err
	}
	repo, err := redisrepo.New(client, layout, opts)
	return repo, events, err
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
	resolver, err := newResolver(repo.WebFlux())
	if err != nil {
		return nil, err
	}
	return springsession.NewManager(repo, &springsession.Options{Resolver: resolver, FlushMode: flushMode, AlwaysLoad: c.alwaysLoad})
}
