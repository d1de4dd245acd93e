//go:build unix && !linux

package localdb

import (
	"os"
	"syscall"
)

const locale = "en_US.UTF-8"

func pathInChild(dir *os.File) string { return dir.Name() }

func shortPath(dir *os.File) string { return dir.Name() }

// stopWithParent can do nothing without a parent-death signal; the next start calls stopOrphan.
func stopWithParent(*syscall.SysProcAttr) {}

func stopOrphan(pid int) {
	if pid > 0 {
		_ = syscall.Kill(pid, fastShutdown)
	}
}

func pidIsStale(int, string) bool { return false }
