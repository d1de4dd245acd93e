//go:build hosting

package hosting

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/testing/pgtest"
)

// smallDiskVariable names the directory at which the tests find a disk of smallDiskBytes.
const (
	smallDiskVariable = "BATON_TEST_SMALL_DISK"
	smallDiskBytes    = 128 << 20
)

// TestMain starts the tests again in a mount namespace that has the small disk, which takes no privilege.
func TestMain(m *testing.M) {
	if os.Getenv(smallDiskVariable) != "" {
		os.Exit(pgtest.Run(m))
	}
	dir, err := os.MkdirTemp("", "baton-disk-")
	if err == nil {
		command := exec.Command("bwrap", append([]string{
			"--dev-bind", "/", "/", "--die-with-parent", "--size", fmt.Sprint(smallDiskBytes), "--tmpfs", dir, "--setenv", smallDiskVariable, dir,
		}, os.Args...)...)
		command.Stdout, command.Stderr = os.Stdout, os.Stderr
		err = errors.Join(command.Run(), os.Remove(dir))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// onSmallDisk returns a new directory on the small disk. A test that uses one must not be parallel.
func onSmallDisk(t *testing.T) string {
	dir, err := os.MkdirTemp(os.Getenv(smallDiskVariable), "")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, errors.Join(os.RemoveAll(dir), os.RemoveAll(filler()))) })
	return dir
}

// filler returns the path of the file that fills the small disk.
func filler() string { return filepath.Join(os.Getenv(smallDiskVariable), "filler") }

// fillDisk fills the small disk, but for this many bytes.
func fillDisk(t *testing.T, left int64) {
	require.ErrorIs(t, os.WriteFile(filler(), make([]byte, smallDiskBytes+1), 0o600), syscall.ENOSPC)
	info, err := os.Stat(filler())
	require.NoError(t, err)
	require.NoError(t, os.Truncate(filler(), info.Size()-left))
}
