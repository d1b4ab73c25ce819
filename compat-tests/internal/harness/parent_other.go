//go:build !linux

package harness

import "os/exec"

// Only Linux has a parent-death signal. Elsewhere children end on Stop, or with the terminal's process group.
func dieWithParent(*exec.Cmd) {}
