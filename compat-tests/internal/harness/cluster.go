package harness

import (
	"slices"

	"github.com/redis/go-redis/v9"
)

const clusterSlots = 16384

// Cluster is a Redis Cluster of three masters, each with a third of the slots, in order.
type Cluster struct {
	Masters  []*Redis
	Replicas []*Redis // none until [Cluster.AddReplicas]

	args []string
}

// StartCluster starts a Cluster and waits until every node serves it, which takes
// about two seconds. The arguments are added to each node's command line.
func StartCluster(args ...string) (*Cluster, error) {
	// CLUSTER SLOTS leaves a replica out until its master has sent it something, if only a ping.
	c := &Cluster{args: slices.Concat([]string{"--cluster-enabled", "yes", "--repl-ping-replica-period", "1"}, args)}
	if err := c.form(); err != nil {
		c.Stop()
		return nil, err
	}
	return c, nil
}

func (c *Cluster) form() error {
	const masters = 3
	for i := range masters {
		node, err := startLocalRedis("", c.args...)
		if err != nil {
			return err
		}
		c.Masters = append(c.Masters, node)
		addSlots := []any{"cluster", "addslots"}
		for slot := i * clusterSlots / masters; slot < (i+1)*clusterSlots/masters; slot++ {
			addSlots = append(addSlots, slot)
		}
		for _, command := range [][]any{addSlots, {"cluster", "set-config-epoch", i + 1}} {
			if err := node.do(command...).Err(); err != nil {
				return err
			}
		}
		if err := c.introduce(node); err != nil {
			return err
		}
	}
	return c.awaitEverywhere("cluster_state:ok", 1, "cluster", "info")
}

// introduce is quicker than gossip.
func (c *Cluster) introduce(node *Redis) error {
	for _, other := range c.nodes() {
		if other == node {
			continue
		}
		if err := node.do("cluster", "meet", loopback, other.port()).Err(); err != nil {
			return err
		}
	}
	return nil
}

// AddReplicas gives each master a replica, and waits until they have caught up.
func (c *Cluster) AddReplicas() error {
	for _, master := range c.Masters {
		node, err := startLocalRedis("", c.args...)
		if err != nil {
			return err
		}
		c.Replicas = append(c.Replicas, node)
		id, err := master.do("cluster", "myid").Text()
		if err != nil {
			return err
		}
		if err := c.introduce(node); err != nil {
			return err
		}
		if err := node.awaitReply("OK", 1, "cluster", "replicate", id); err != nil {
			return err
		}
	}
	for _, replica := range c.Replicas {
		if err := replica.awaitReply("master_link_status:up", 1, "info", "replication"); err != nil {
			return err
		}
	}
	return c.awaitEverywhere(loopback, len(c.nodes()), "cluster", "slots")
}

func (c *Cluster) awaitEverywhere(want string, times int, args ...any) error {
	for _, node := range c.nodes() {
		if err := node.awaitReply(want, times, args...); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cluster) nodes() []*Redis { return slices.Concat(c.Masters, c.Replicas) }

// Addrs returns each master's host:port.
func (c *Cluster) Addrs() []string { return addrs(c.Masters) }

// Client returns a new client with default settings. The caller closes it.
func (c *Cluster) Client() *redis.ClusterClient {
	return redis.NewClusterClient(&redis.ClusterOptions{Addrs: c.Addrs()})
}

// Stop ends every node. It may be called again.
func (c *Cluster) Stop() {
	for _, node := range c.nodes() {
		node.Stop()
	}
}
