package process

import (
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	adoptsOrphans = true
	maxrssUnit    = 1024
)

// HideFromChildren keeps other processes of this user from reading this one's memory and environment.
func HideFromChildren() error { return unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0) }

// executable still works after an upgrade has replaced the file.
func executable() (string, error) { return "/proc/self/exe", nil }

// adoptOrphans makes this process the parent of each descendant that loses its own.
func adoptOrphans(program *syscall.SysProcAttr) error {
	program.Pdeathsig = syscall.SIGKILL
	return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
}
