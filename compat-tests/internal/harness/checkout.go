package harness

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// Root returns the top directory of the checkout.
func Root() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", fmt.Errorf("harness: %w", err)
	}
	for !exists(filepath.Join(dir, "java-fixture", "pom.xml")) {
		if dir == filepath.Dir(dir) {
			return "", errors.New("harness: the working directory is not inside the checkout")
		}
		dir = filepath.Dir(dir)
	}
	return dir, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// lock creates a build directory and keeps other goroutines and processes out of it until unlock.
func lock(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, fmt.Errorf("harness: %w", err)
	}
	file, err := os.Open(filepath.Clean(dir))
	if err != nil {
		return nil, fmt.Errorf("harness: %w", err)
	}
	unlock = func() { _ = file.Close() }
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		unlock()
		return nil, fmt.Errorf("harness: locking %s: %w", dir, err)
	}
	return unlock, nil
}
