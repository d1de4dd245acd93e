//go:build !linux

package process

import (
	"os"
	"syscall"
)

const (
	adoptsOrphans = false
	maxrssUnit    = 1
)

// HideFromChildren does nothing here: only Linux can keep a process from being read by others of its user.
func HideFromChildren() error { return nil }

func executable() (string, error) { return os.Executable() }

func adoptOrphans(*syscall.SysProcAttr) error { return nil }
