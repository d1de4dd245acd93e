package localdb

import (
	"errors"
	"fmt"
	"os"
	"syscall"
)

const locale = "C.UTF-8"

// pathInChild returns the path by which a PostgreSQL process reaches the home directory: through the lock that it inherits.
// This works however long the real path is, and when PostgreSQL's user may not enter the directories above it, as under /root.
func pathInChild(*os.File) string { return "/proc/self/fd/3" }

// shortPath returns a short path to an open directory, which is valid while this process keeps it open.
func shortPath(dir *os.File) string { return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), dir.Fd()) }

// stopWithParent makes the kernel shut PostgreSQL down when this process dies.
func stopWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = fastShutdown }

// stopOrphan does nothing on Linux, where the parent-death signal is already stopping an earlier run's PostgreSQL.
func stopOrphan(int) {}

// pidIsStale reports whether pid is gone, or belongs to a process that does not work in clusterDir.
// It is false for a PostgreSQL that someone started by hand, and when it cannot tell.
func pidIsStale(pid int, clusterDir string) bool {
	working, err := os.Stat(fmt.Sprintf("/proc/%d/cwd", pid))
	if err != nil {
		return errors.Is(err, os.ErrNotExist)
	}
	cluster, err := os.Stat(clusterDir)
	return err == nil && !os.SameFile(working, cluster)
}
