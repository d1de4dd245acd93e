//go:build unix && !linux

package localdb

import (
	"os"
	"syscall"
)

const locale = "en_US.UTF-8"

func pathInChild(dir *os.File) string { return dir.Name() }

func shortPath(dir *os.File) string { return dir.Name() }

// stopWithParent does nothing, because these systems have no parent-death signal. The next start calls [stopOrphan] instead.
func stopWithParent(*syscall.SysProcAttr) {}

// stopOrphan shuts down the PostgreSQL that an earlier run left behind.
func stopOrphan(pid int) {
	if pid > 0 {
		_ = syscall.Kill(pid, fastShutdown)
	}
}

func pidIsStale(int, string) bool { return false }
