package localdb

import (
	"errors"
	"fmt"
	"os"
	"syscall"
)

const locale = "C.UTF-8"

// pathInChild goes through the inherited lock. It works however long the real path is, and when
// PostgreSQL's account may not enter the directories above it, as under /root.
func pathInChild(*os.File) string { return "/proc/self/fd/3" }

func shortPath(dir *os.File) string { return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), dir.Fd()) }

func stopWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = fastShutdown }

// stopOrphan has nothing to do: the parent-death signal is already stopping it.
func stopOrphan(int) {}

// pidIsStale is false for a PostgreSQL that someone started by hand, and when it cannot tell.
func pidIsStale(pid int, clusterDir string) bool {
	working, err := os.Stat(fmt.Sprintf("/proc/%d/cwd", pid))
	if err != nil {
		return errors.Is(err, os.ErrNotExist)
	}
	cluster, err := os.Stat(clusterDir)
	return err == nil && !os.SameFile(working, cluster)
}
