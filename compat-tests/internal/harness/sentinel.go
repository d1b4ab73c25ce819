package harness

import (
	"fmt"

	"github.com/redis/go-redis/v9"
)

// SentinelMasterName is the name under which a [Sentinel]'s master is monitored.
const SentinelMasterName = "sessions"

// Sentinel is a master, its replica and three sentinels. They promote the replica
// once the master has been silent for three seconds, as after [Redis.Kill].
type Sentinel struct {
	Master, Replica *Redis // as they were at the start
	Sentinels       []*Redis
}

// StartSentinel starts the servers, and waits until they are ready for a failover.
func StartSentinel() (*Sentinel, error) {
	s := new(Sentinel)
	if err := s.form(); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

func (s *Sentinel) form() (err error) {
	const sentinels = 3
	if s.Master, err = startLocalRedis(""); err != nil {
		return err
	}
	if s.Replica, err = startLocalRedis("", "--replicaof", loopback, s.Master.port()); err != nil {
		return err
	}
	if err := s.Master.awaitReply("state=online", 1, "info", "replication"); err != nil {
		return err
	}
	config := fmt.Sprintf(`sentinel monitor %[1]s %[2]s %[3]s 2
sentinel down-after-milliseconds %[1]s 3000
sentinel failover-timeout %[1]s 5000
`, SentinelMasterName, loopback, s.Master.port())
	for range sentinels {
		sentinel, err := startLocalRedis(config, "--sentinel")
		if err != nil {
			return err
		}
		s.Sentinels = append(s.Sentinels, sentinel)
	}
	for _, sentinel := range s.Sentinels {
		if err := sentinel.awaitReply(fmt.Sprintf("slaves=1,sentinels=%d", sentinels), 1, "info", "sentinel"); err != nil {
			return err
		}
	}
	return nil
}

// Addrs returns each sentinel's host:port.
func (s *Sentinel) Addrs() []string { return addrs(s.Sentinels) }

// Client returns a new client that follows the master. The caller closes it.
func (s *Sentinel) Client() *redis.Client {
	return redis.NewFailoverClient(&redis.FailoverOptions{MasterName: SentinelMasterName, SentinelAddrs: s.Addrs()})
}

// Stop ends every server. It may be called again.
func (s *Sentinel) Stop() {
	for _, r := range append([]*Redis{s.Master, s.Replica}, s.Sentinels...) {
		if r != nil {
			r.Stop()
		}
	}
}
