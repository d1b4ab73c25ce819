package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
	"github.com/spf13/cobra"

	"github.com/springsessiongo/spring-session-go/springsession/bootconfig"
)

// A target is the Redis that the flags name, and what they say of the sessions in it.
type target struct {
	url        string
	configs    []string
	boot       bootconfig.Options
	namespace  string
	layout     string
	serializer string
	nameFields []string

	client   redis.UniversalClient
	options  redis.UniversalOptions
	settings *bootconfig.Settings // from --config
}

const urlVariable = "SPRINGSESSION_REDIS"

func (t *target) addFlags(root *cobra.Command) {
	f := root.PersistentFlags()
	f.StringVar(&t.url, "redis", "", "`URL` such as redis://user:password@host:6379/0 (default $"+urlVariable+", else localhost)")
	f.StringArrayVar(&t.configs, "config", nil, "the Java app's application.yml or .properties `FILE`; needs --boot")
	f.StringVar(&t.boot.Boot, "boot", "", "the Java app's Spring Boot `VERSION`")
	f.StringSliceVar(&t.boot.Profiles, "profile", nil, "the active `PROFILES`, for --config")
	f.BoolVar(&t.boot.WebFlux, "webflux", false, "the Java app is reactive")
	f.BoolVar(&t.boot.IgnoreRemote, "ignore-remote", false, "read --config although it names a configuration server")
	f.StringVar(&t.namespace, "namespace", "", "the sessions' `NAMESPACE`")
	f.StringVar(&t.layout, "layout", "", "`LAYOUT`: "+strings.Join(layoutNames, ", "))
	f.StringVar(&t.serializer, "serializer", "", "`SERIALIZER`: "+strings.Join(serializerNames(), ", "))
	f.StringArrayVar(&t.nameFields, "name-field", nil, "where a principal of the app's own class keeps its name, as `CLASS=field.path`")
	// These fail only for a flag that does not exist.
	_ = root.RegisterFlagCompletionFunc("layout", cobra.FixedCompletions(layoutNames, cobra.ShellCompDirectiveNoFileComp))
	_ = root.RegisterFlagCompletionFunc("serializer", cobra.FixedCompletions(serializerNames(), cobra.ShellCompDirectiveNoFileComp))
	_ = root.MarkPersistentFlagFilename("config", "yml", "yaml", "properties")
}

// connect makes the client. --redis beats the address in --config, which beats the environment's.
func (t *target) connect(ctx context.Context) error {
	if t.url != "" || len(t.configs) == 0 {
		if err := t.parseURL(cmp.Or(t.url, os.Getenv(urlVariable), "localhost")); err != nil {
			return err
		}
		t.client = redis.NewUniversalClient(&t.options)
	}
	if len(t.configs) > 0 {
		if t.boot.Boot == "" {
			return usageErrorf("--config needs --boot, such as --boot 3.5: the files do not say which Spring Boot reads them")
		}
		var err error
		t.boot.Client = t.client
		if t.settings, err = bootconfig.Load(t.boot, t.configs...); err != nil {
			return err
		}
		if t.client == nil {
			t.options = t.settings.Redis
			t.client = redis.NewUniversalClient(&t.options)
		}
	}
	if err := t.client.Ping(ctx).Err(); redis.IsAuthError(err) {
		return fmt.Errorf("the Redis at %s needs the right user and password in the URL: %w", strings.Join(t.options.Addrs, ", "), err)
	} else if err != nil && !refused(err) {
		return fmt.Errorf("cannot reach Redis at %s: %w", strings.Join(t.options.Addrs, ", "), err)
	}
	if !t.options.IsClusterMode && strings.Contains(t.client.Info(ctx, "cluster").Val(), "cluster_enabled:1") {
		t.disconnect()
		t.options.IsClusterMode = true
		t.client = redis.NewUniversalClient(&t.options)
	}
	return nil
}

func (t *target) parseURL(address string) error {
	if !strings.Contains(address, "://") {
		address = "redis://" + address
	}
	// A / ? or # in a password would end the host early, and parts of the password be taken for an address.
	_, rest, _ := strings.Cut(address, "://")
	cutShort := strings.ContainsAny(rest[:max(strings.LastIndex(rest, "@"), 0)], "/?#")
	o, err := redis.ParseURL(address)
	if _, quotesPassword := errors.AsType[*url.Error](err); quotesPassword || cutShort {
		return usageErrorf("the Redis URL is not valid; special characters in a password must be percent-encoded")
	} else if err != nil {
		return usageErrorf("the Redis URL: %v", err)
	}
	t.options = redis.UniversalOptions{Addrs: []string{o.Addr}, DB: o.DB, Username: o.Username, Password: o.Password, TLSConfig: o.TLSConfig}
	if o.TLSConfig != nil {
		o.TLSConfig.ServerName = "" // each node's own, on a Cluster
	}
	return nil
}

func (t *target) disconnect() {
	if t.client != nil {
		_ = t.client.Close()
	}
}

// refused reports whether Redis does not let this user run a command, or lacks it.
func refused(err error) bool {
	return redis.HasErrorPrefix(err, "NOPERM") || redis.HasErrorPrefix(err, "unknown command")
}

// masters returns the servers that hold keys.
func (t *target) masters(ctx context.Context) ([]*redis.Client, error) {
	cluster, ok := t.client.(*redis.ClusterClient)
	if !ok {
		return []*redis.Client{t.client.(*redis.Client)}, nil
	}
	var mu sync.Mutex
	var masters []*redis.Client
	err := cluster.ForEachMaster(ctx, func(_ context.Context, master *redis.Client) error {
		mu.Lock()
		defer mu.Unlock()
		masters = append(masters, master)
		return nil
	})
	slices.SortFunc(masters, func(a, b *redis.Client) int { return cmp.Compare(a.Options().Addr, b.Options().Addr) })
	return masters, err
}
