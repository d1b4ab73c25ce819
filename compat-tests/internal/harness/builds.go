package harness

import (
	"fmt"
	"os/exec"
	"path/filepath"
)

// A RedisBuild is a server program other than the system's, by its name in scripts/get.
type RedisBuild string

// RedisBuilds returns the oldest Redis that is supported, the newest, and Valkey.
func RedisBuilds() []RedisBuild {
	return []RedisBuild{"redis-server-6.2", "redis-server-8", "valkey-server-9"}
}

// StartRedisBuild is [StartRedis] with that program, from the checkout's .tools or from PATH.
func StartRedisBuild(build RedisBuild, args ...string) (*Redis, error) {
	root, err := Root()
	if err != nil {
		return nil, err
	}
	program := filepath.Join(root, ".tools", "bin", string(build))
	if !exists(program) {
		if program, err = exec.LookPath(string(build)); err != nil {
			return nil, fmt.Errorf("harness: run \"scripts/get %s\", which needs micromamba: %w", build, err)
		}
	}
	return startRedisProgram(program, "", args)
}
