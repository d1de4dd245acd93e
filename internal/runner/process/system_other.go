//go:build !linux

package process

import (
	"os"
	"syscall"
)

const (
	keepsOrphans = false
	maxrssUnit   = 1
)

// Conceal works on Linux alone.
func Conceal() error { return nil }

func executable() (string, error) { return os.Executable() }

func adoptOrphans(*syscall.SysProcAttr) error { return nil }
