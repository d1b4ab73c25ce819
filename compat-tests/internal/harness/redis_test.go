package harness

import (
	"strings"
	"testing"
)

func TestEachBuildIsTheServerItNames(t *testing.T) {
	for _, build := range RedisBuilds() {
		t.Run(string(build), func(t *testing.T) {
			want := strings.Replace(string(build), "-server-", "_version:", 1) + "."
			if info, err := NewRedisBuild(t, build).do("info", "server").Text(); !strings.Contains(info, want) {
				t.Errorf("no %q in %s, %v", want, info, err)
			}
		})
	}
}
