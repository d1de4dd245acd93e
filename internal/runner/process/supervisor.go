//go:build unix

package process

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"
	"time"
)

const (
	supervisorName = "baton-supervisor"
	lifelineFD     = 3
	reportsFD      = 4
	// askToStop on the lifeline ends the program gracefully. A lifeline that closes means that the runner is dead.
	askToStop = 1

	// grace is the time between asking processes to end and killing them.
	grace          = 3 * time.Second
	sampleInterval = 250 * time.Millisecond
	signalExitBase = 128
)

type report struct {
	Result
	StartError string
}

// Taking over in init lets any program that imports this package, a test too, be its own supervisor.
func init() {
	if os.Args[0] != supervisorName {
		return
	}
	syscall.CloseOnExec(lifelineFD)
	syscall.CloseOnExec(reportsFD)
	timeout, _ := time.ParseDuration(os.Args[1])
	maxMemoryMB, _ := strconv.ParseUint(os.Args[2], 10, 64)
	var done report
	var err error
	if done.Result, err = supervise(os.Args[3:], timeout, maxMemoryMB<<20); err != nil {
		done.StartError = err.Error()
	}
	_ = json.NewEncoder(os.NewFile(reportsFD, "reports")).Encode(done)
	syscall.Exit(0)
}

func supervise(command []string, timeout time.Duration, maxMemory uint64) (Result, error) {
	stop, orphaned := listen()
	program := exec.Command(command[0], command[1:]...)
	program.Stdin, program.Stdout, program.Stderr = os.Stdin, os.Stdout, os.Stderr
	program.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := errors.Join(HideFromChildren(), adoptOrphans(program.SysProcAttr)); err != nil {
		return Result{}, err
	}
	if err := program.Start(); err != nil {
		return Result{}, err
	}
	family := watch(program.Process.Pid)

	var result Result
	deadline, samples := time.After(timeout), time.Tick(sampleInterval)
	for result.Ending == "" {
		select {
		case <-family.rootExited:
			result.Ending = Exited
		case <-deadline:
			result.Ending = TimedOut
		case <-stop:
			result.Ending = Stopped
		case <-orphaned:
			result.Ending = Stopped
		case <-samples:
			if result.PeakMemory = max(result.PeakMemory, family.memory()); maxMemory > 0 && result.PeakMemory > maxMemory {
				result.Ending = OutOfMemory
			}
		}
	}

	// A program past its cap would go on growing through the grace.
	if result.Ending != OutOfMemory {
		family.terminate(orphaned)
	}
	family.kill()
	select {
	case <-family.rootExited:
		result.ExitCode, result.PeakMemory = family.exitCode, max(result.PeakMemory, family.rootPeak)
	default:
		result.ExitCode = -1
	}
	return result, nil
}

func listen() (stop chan os.Signal, orphaned chan struct{}) {
	stop, orphaned = make(chan os.Signal, 1), make(chan struct{})
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	go func() {
		defer close(orphaned)
		for lifeline := os.NewFile(lifelineFD, "lifeline"); ; {
			if _, err := lifeline.Read(make([]byte, 1)); err != nil {
				return
			}
			select {
			case stop <- syscall.SIGTERM:
			default:
			}
		}
	}()
	return stop, orphaned
}
