package main

import (
	"fmt"
	"io"
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	. "github.com/batonqueue/baton/internal/testing/batontest"
)

// terminal is a baton command that runs at a terminal of its own.
type terminal struct {
	background
	keyboard *os.File
}

func (m *machine) startAtTerminal(args ...string) terminal {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	require.NoError(m.t, err)
	require.NoError(m.t, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(int(keyboard.Fd()), unix.TIOCGPTN)
	require.NoError(m.t, err)
	device, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	require.NoError(m.t, err)
	defer device.Close()

	b := background{m.command(args...), m.t, new(Log)}
	b.Stdin, b.Stdout, b.Stderr = device, device, device
	b.SysProcAttr.Setsid, b.SysProcAttr.Setctty = true, true
	require.NoError(m.t, b.Start())
	copied := Background(func() (int64, error) { return io.Copy(io.MultiWriter(b.output, m.t.Output()), keyboard) })
	m.t.Cleanup(func() {
		_, _ = b.Process.Signal(os.Interrupt), b.Wait()
		_, _ = copied()
		_ = keyboard.Close()
	})
	return terminal{b, keyboard}
}

func (t terminal) press(keys string) {
	_, err := t.keyboard.WriteString(keys)
	require.NoError(t.t, err)
}

// interrupt presses Ctrl-C, and requires the command to end well.
func (t terminal) interrupt() {
	t.press("\x03")
	require.NoError(t.t, t.Wait())
}

// scriptedRoles returns a config's lines for agents that are the shell script agent.sh beside it.
func scriptedRoles(t *testing.T, dir, worker string) string {
	WriteFiles(t, dir, "agent.sh", `PROMPT=$(cat); case $AGENT_JOB in
	plan) echo '{"title": "Paint", "spec": "Paint it.", "acceptance": "Painted.", "stages": [{"title": "Paint", "brief": "Do it.", "acceptance": "Done."}]}';;
	review) echo '{"verdict": "accept", "criteria": [{"criterion": "Done", "met": true, "evidence": "Seen"}]}';;
	*) `+worker+`
		echo '{"status": "done", "report": "Done."}';;
	esac`)
	const role = "{backend: command, command: [sh, agent.sh]}"
	return fmt.Sprintf("planner: %s\nworker: %[1]s\nreviewer: %[1]s\n", role)
}
