//go:build unix

package localdb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/batonqueue/baton/internal/support/retry"
)

const retryPause = 15 * time.Millisecond

var errLockHeld = errors.New("the lock is held")

// tryLock locks a directory, or a file that it creates if need be, and returns [errLockHeld] instead of waiting.
// The kernel drops the lock when the last process that has the returned file open ends, however it ends.
func tryLock(path string) (*os.File, error) {
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		file, err = os.OpenFile(path, os.O_CREATE|os.O_RDONLY, 0o644)
	}
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		_ = file.Close()
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return nil, errLockHeld
		}
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return file, nil
}

// waitForLock retries [tryLock] until it succeeds, ctx ends or two minutes have passed.
func waitForLock(ctx context.Context, path string) (*os.File, error) {
	const timeout = 2 * time.Minute
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("another process has held %s for %v", path, timeout))
	defer cancel()
	for {
		if file, err := tryLock(path); !errors.Is(err, errLockHeld) {
			return file, err
		}
		if err := retry.Sleep(ctx, retryPause); err != nil {
			return nil, err
		}
	}
}
