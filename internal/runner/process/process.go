// Package process runs a program so that it ends on time, stays within its memory, and leaves nothing behind.
package process

import (
	"fmt"
	"io"
	"time"
)

// Spec is a program to run.
type Spec struct {
	Command []string
	Dir     string
	// Env is the whole environment.
	Env            []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Timeout        time.Duration
	// MaxMemoryMB caps the resident memory of the program and all its descendants together. 0 is no cap.
	MaxMemoryMB int
}

// ExitReason says what ended a program.
type ExitReason string

// The endings.
const (
	Exited      ExitReason = "exited"
	TimedOut    ExitReason = "timed out"
	OutOfMemory ExitReason = "passed its memory cap"
	Stopped     ExitReason = "was stopped"
)

// Result is how a program ran.
type Result struct {
	Ending ExitReason
	// ExitCode is 128 plus the signal's number for a program that a signal ended.
	ExitCode   int
	Duration   time.Duration
	PeakMemory uint64
}

// OK reports a program that exited by itself with 0.
func (r Result) OK() bool { return r.Ending == Exited && r.ExitCode == 0 }

// String goes on from the program's name.
func (r Result) String() string {
	if r.Ending == Exited {
		return fmt.Sprint("exited with code ", r.ExitCode)
	}
	return fmt.Sprintf("%s after %s", r.Ending, r.Duration.Round(time.Second))
}

// StartError is for a program that is missing or cannot be executed.
type StartError struct{ Cause string }

func (e *StartError) Error() string { return "cannot start the program: " + e.Cause }
