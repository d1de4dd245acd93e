package process

import (
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// adoptsOrphans says whether adoptOrphans has any effect on this system.
	adoptsOrphans = true
	// maxrssUnit is the number of bytes in one unit of Rusage.Maxrss.
	maxrssUnit = 1024
)

// HideFromChildren keeps other processes of this user from reading this one's memory and environment.
func HideFromChildren() error { return unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0) }

// executable returns a path that starts this program again. It still works after an upgrade has replaced the file.
func executable() (string, error) { return "/proc/self/exe", nil }

// adoptOrphans makes this process the parent of each descendant that loses its own, and has the program killed if
// this process dies.
func adoptOrphans(program *syscall.SysProcAttr) error {
	program.Pdeathsig = syscall.SIGKILL
	return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
}
