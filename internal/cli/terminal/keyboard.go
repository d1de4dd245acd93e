//go:build unix

package terminal

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// keyboardPoll is how soon a read notices that its context has ended, and how long a pasted text may pause.
const keyboardPoll = 50 * time.Millisecond

// Keyboard reads what a person types at a terminal. A read ends with its context, and leaves nothing behind that would take the next line.
type Keyboard struct{ In *os.File }

// Line returns the next line, without the space around it. The error is [io.EOF] once the person has closed the input.
func (k Keyboard) Line(ctx context.Context) (string, error) {
	for ctx.Err() == nil {
		// Reading from the background would stop the whole process.
		if !k.inForeground() {
			time.Sleep(keyboardPoll)
			continue
		}
		line, err := k.read(keyboardPoll)
		if line != "" || err != nil {
			return strings.TrimSpace(line), err
		}
	}
	return "", context.Cause(ctx)
}

// Answer calls ask, and returns the next line with any that were pasted along with it. Whatever was typed before ask, or is
// unfinished when ctx ends, is dropped: it was not meant for this question, and must not reach the next one or the shell.
func (k Keyboard) Answer(ctx context.Context, ask func()) (string, error) {
	k.takePending()
	ask()
	line, err := k.Line(ctx)
	rest := k.takePending()
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(line + "\n" + rest), nil
}

// takePending returns all that has been typed and not read, also an unfinished line.
func (k Keyboard) takePending() string {
	if !k.inForeground() {
		return ""
	}
	state, err := term.MakeRaw(k.fd())
	if err != nil {
		return ""
	}
	defer term.Restore(k.fd(), state) //nolint:errcheck // Nothing more could be done.
	var pending strings.Builder
	for {
		text, _ := k.read(keyboardPoll)
		if text == "" {
			return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(pending.String())
		}
		pending.WriteString(text)
	}
}

// read returns the input that arrives within wait, which may be none. It uses select, since macOS cannot poll a terminal.
func (k Keyboard) read(wait time.Duration) (string, error) {
	var readable unix.FdSet
	readable.Set(k.fd())
	timeout := unix.NsecToTimeval(wait.Nanoseconds())
	count, err := unix.Select(k.fd()+1, &readable, nil, nil, &timeout)
	if errors.Is(err, unix.EINTR) || err == nil && count == 0 {
		return "", nil
	}
	buffer := make([]byte, 16<<10)
	count, err = k.In.Read(buffer)
	if err != nil {
		return "", io.EOF
	}
	return string(buffer[:count]), nil
}

func (k Keyboard) fd() int { return int(k.In.Fd()) }

// inForeground reports whether the process may read from the terminal. One that does not control the process has no background.
func (k Keyboard) inForeground() bool {
	foreground, err := unix.IoctlGetInt(k.fd(), unix.TIOCGPGRP)
	own, _ := unix.Getpgid(0)
	return err != nil || foreground == own
}
