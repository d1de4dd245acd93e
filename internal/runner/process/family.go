//go:build unix

package process

import (
	"errors"
	"os"
	"slices"
	"syscall"
	"time"

	ps "github.com/shirou/gopsutil/v4/process"
)

// family is all that descends from the supervisor. exitCode and rootPeak are set when rootExited closes.
type family struct {
	rootExited, childless chan struct{}
	exitCode              int
	rootPeak              uint64
	// known is for a system on which orphans leave the tree.
	known []int32
}

func watch(root int) *family {
	ps.EnableBootTimeCache(true)
	f := &family{rootExited: make(chan struct{}), childless: make(chan struct{})}
	go func() {
		defer close(f.childless)
		for {
			var status syscall.WaitStatus
			var usage syscall.Rusage
			pid, err := syscall.Wait4(-1, &status, 0, &usage)
			if errors.Is(err, syscall.ECHILD) {
				return
			}
			if pid == root {
				if f.exitCode, f.rootPeak = status.ExitStatus(), uint64(usage.Maxrss)*maxrssUnit; status.Signaled() {
					f.exitCode = signalExitBase + int(status.Signal())
				}
				close(f.rootExited)
			}
		}
	}()
	return f
}

func (f *family) members() []int32 {
	pids, _ := ps.Pids()
	children, self := map[int32][]int32{}, int32(os.Getpid())
	for _, pid := range pids {
		if parent, err := (&ps.Process{Pid: pid}).Ppid(); err == nil {
			if !keepsOrphans && slices.Contains(f.known, pid) {
				parent = self
			}
			children[parent] = append(children[parent], pid)
		}
	}
	f.known = children[self]
	for i := 0; i < len(f.known); i++ {
		f.known = append(f.known, children[f.known[i]]...)
	}
	return f.known
}

func (f *family) memory() (total uint64) {
	for _, pid := range f.members() {
		if info, err := (&ps.Process{Pid: pid}).MemoryInfo(); err == nil {
			total += info.RSS
		}
	}
	return total
}

func (f *family) signal(signal syscall.Signal) {
	for _, pid := range f.members() {
		_ = syscall.Kill(int(pid), signal)
	}
}

// gone waits a moment for the last member to end.
func (f *family) gone() bool {
	const moment = 20 * time.Millisecond
	select {
	case <-f.childless:
		if keepsOrphans || len(f.members()) == 0 {
			return true
		}
		time.Sleep(moment)
	case <-time.After(moment):
	}
	return false
}

// terminate asks all to end, and waits out the grace unless hurry closes.
func (f *family) terminate(hurry <-chan struct{}) {
	if f.gone() {
		return
	}
	f.signal(syscall.SIGTERM)
	for limit := time.Now().Add(grace); !f.gone() && time.Now().Before(limit); {
		select {
		case <-hurry:
			return
		default:
		}
	}
}

// kill repeats, since a process can fork between the listing and the signal. It gives up on those of another user.
func (f *family) kill() {
	for limit := time.Now().Add(2 * grace); !f.gone() && time.Now().Before(limit); {
		f.signal(syscall.SIGKILL)
	}
}
