// Package process runs a program so that it ends on time, stays within its memory, and leaves nothing behind.
package process

import (
	"fmt"
	"io"
	"time"
)

// Spec describes a program to run, and its limits.
type Spec struct {
	Command []string
	Dir     string
	// Env is the program's whole environment. Nothing is inherited.
	Env            []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Timeout        time.Duration
	// MaxMemoryMB caps the resident memory of the program and all its descendants together. 0 is no cap.
	MaxMemoryMB int
}

// ExitReason says what ended a program.
type ExitReason string

// The reasons for which a program ends. Each is worded to follow the program's name in a message.
const (
	Exited      ExitReason = "exited"
	TimedOut    ExitReason = "timed out"
	OutOfMemory ExitReason = "passed its memory cap"
	Stopped     ExitReason = "was stopped"
)

// Result says how a program ended and what it used.
type Result struct {
	Ending ExitReason
	// ExitCode is 128 plus the signal's number for a program that a signal ended.
	ExitCode int
	Duration time.Duration
	// PeakMemory is the most resident memory that was seen in use by the program and its descendants together, in bytes.
	PeakMemory uint64
}

// OK reports whether the program exited by itself with code 0.
func (r Result) OK() bool { return r.Ending == Exited && r.ExitCode == 0 }

// String describes how the program ended, in words that follow its name, such as "exited with code 1".
func (r Result) String() string {
	if r.Ending == Exited {
		return fmt.Sprint("exited with code ", r.ExitCode)
	}
	return fmt.Sprintf("%s after %s", r.Ending, r.Duration.Round(time.Second))
}

// StartError is the error for a program that is missing or cannot be executed.
type StartError struct{ Cause string }

func (e *StartError) Error() string { return "cannot start the program: " + e.Cause }
