package bootconfig

import (
	"crypto/tls"
	"math"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

func (c *config) redisKey(name string) string { return redisPrefix[c.boot.major()-1] + name }

// since returns a Redis key, or nothing if this release does not have it yet.
func (c *config) since(first version, name string) value {
	if c.boot < first {
		return value{c: c}
	}
	return c.under(redisPrefix, name, "")
}

func (c *config) bindRedis(o *redis.UniversalOptions) {
	sentinels, seeds := c.nodes("sentinel.nodes"), c.nodes("cluster.nodes")
	master := c.since(0, "sentinel.master")
	standalone := master.text == "" && len(sentinels)+len(seeds) == 0
	if password := c.since(2_03_00, "sentinel.password"); password.set && master.text == "" {
		c.failf(password.entry, "with this key Boot uses Sentinel, which needs sentinel.master and sentinel.nodes")
	}
	if replicas := c.list(c.redisKey("masterreplica.nodes")); len(replicas) > 0 && standalone && c.boot.major() >= 4 {
		c.failf(replicas[0].entry, "a static list of replicas is not supported: connect to the master, and set Options.Client")
	}

	address := c.since(0, "url")
	u := c.parseURL(address)
	if u != nil && (standalone || c.boot >= 3_01_00) {
		// Without a colon, what stands before the @ is the password.
		if password, ok := u.User.Password(); !ok {
			o.Password = u.User.Username()
		} else if o.Password = password; c.boot >= 2_04_00 {
			o.Username = u.User.Username()
		}
	} else {
		o.Username, o.Password = c.since(2_04_00, "username").text, c.since(0, "password").text
	}
	if u != nil && c.boot >= 3_05_00 {
		address.text = strings.TrimPrefix(u.Path, "/")
		o.DB = address.upTo(math.MaxInt32)
	} else {
		o.DB = c.under(redisPrefix, "database", "0").upTo(math.MaxInt32)
	}

	switch {
	case standalone && u != nil:
		if u.Port() == "" {
			c.failf(address.entry, "the URL has no port, and Boot has no default for it")
		}
		o.Addrs = []string{u.Host}
	case standalone:
		host, port := c.under(redisPrefix, "host", "localhost"), c.under(redisPrefix, "port", "6379")
		for _, v := range []value{host, port} {
			if strings.TrimSpace(v.text) == "" {
				c.failf(v.entry, "the value is empty")
			}
		}
		o.Addrs = []string{net.JoinHostPort(strings.Trim(host.text, "[]"), strconv.Itoa(port.upTo(math.MaxUint16)))}
	case master.text == "" && len(sentinels) == 0:
		o.Addrs, o.IsClusterMode, o.DB = seeds, true, 0
		o.MaxRedirects = c.get(c.redisKey("cluster.max-redirects")).int(0)
	case master.text == "" || len(sentinels) == 0:
		c.failf(append(c.list(c.redisKey("sentinel.nodes")), master)[0].entry, "Sentinel needs both sentinel.master and sentinel.nodes")
	default:
		o.Addrs, o.MasterName = sentinels, master.text
		o.SentinelUsername, o.SentinelPassword = c.since(2_07_00, "sentinel.username").text, c.since(2_03_00, "sentinel.password").text
	}

	o.ReadTimeout = max(c.get(c.redisKey("timeout")).duration(time.Millisecond, 0), 0)
	o.DialTimeout = max(c.get(c.redisKey("connect-timeout")).duration(time.Millisecond, 0), 0)
	if o.TLSConfig = c.bindTLS(); o.TLSConfig == nil && u != nil && u.Scheme == "rediss" {
		o.TLSConfig = &tls.Config{MinVersion: tls.VersionTLS12}
	}
}

func (c *config) nodes(name string) []string {
	items := c.list(c.redisKey(name))
	c.checkStale(redisPrefix, name, strings.Join(texts(items), ","))
	var addresses []string
	for _, item := range items {
		colon := strings.LastIndexByte(item.text, ':')
		if _, err := strconv.ParseUint(item.text[colon+1:], 10, 16); colon <= 0 || err != nil {
			c.failf(item.entry, "each node must be host:port")
			return nil
		}
		addresses = append(addresses, net.JoinHostPort(strings.Trim(item.text[:colon], "[]"), item.text[colon+1:]))
	}
	return addresses
}

func (c *config) parseURL(v value) *url.URL {
	if v.text == "" && (!v.set || c.boot < 3_01_00) {
		return nil
	}
	u, err := url.Parse(v.text) // its error would quote the password
	if err != nil || u.Scheme != "redis" && u.Scheme != "rediss" || u.Hostname() == "" || strings.Count(v.text, "@") > 1 {
		c.failf(v.entry, "the value is not redis://[[user]:password@]host:port[/database], with special characters percent-encoded")
		return nil
	}
	return u
}
