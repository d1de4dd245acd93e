//go:build released

package released

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// host is the machine of one test: an empty home directory, in which any version of baton can run.
// Commands start in the home and use the default paths below it, so an upgrade is only a change of binary.
type host struct {
	t    *testing.T
	home string
	env  []string
	// url is the server's address. It stays the same across restarts: see [host.serve].
	url     string
	backend atomic.Pointer[url.URL]
	server  *process
}

func newHost(t *testing.T) *host {
	h := &host{t: t, home: t.TempDir()}
	h.url = h.startProxy()
	h.setenv("HOME="+h.home, "PATH="+os.Getenv("PATH"), "BATON_PG_BIN="+os.Getenv("BATON_PG_BIN"), "BATON_URL="+h.url)
	return h
}

// setenv sets variables, each given as NAME=value, for later commands.
func (h *host) setenv(entries ...string) { h.env = append(h.env, entries...) }

func (h *host) path(name string) string { return filepath.Join(h.home, name) }

func (h *host) write(name, content string) {
	h.t.Helper()
	require.NoError(h.t, os.MkdirAll(filepath.Dir(h.path(name)), 0o755))
	require.NoError(h.t, os.WriteFile(h.path(name), []byte(content), 0o644))
}

func (h *host) read(name string) string {
	h.t.Helper()
	content, err := os.ReadFile(h.path(name))
	require.NoError(h.t, err)
	return string(content)
}

// copyTestdata copies the files of a folder under testdata into a folder of the home.
func (h *host) copyTestdata(from, to string) {
	h.t.Helper()
	require.NoError(h.t, os.CopyFS(h.path(to), os.DirFS(filepath.Join("testdata", from))))
}

func (h *host) command(program binary, args ...string) *exec.Cmd {
	command := exec.Command(string(program), args...)
	command.Dir, command.Env = h.home, h.env
	return command
}

// outcome is how a command ended.
type outcome struct {
	stdout, stderr string
	exitCode       int
}

// try runs a command that may fail.
func (h *host) try(stdin string, program binary, args ...string) outcome {
	h.t.Helper()
	var stdout, stderr strings.Builder
	command := h.command(program, args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	require.NoError(h.t, command.Start())
	limit := time.AfterFunc(patience, func() { _ = command.Process.Kill() })
	defer limit.Stop()
	_ = command.Wait()
	return outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// pipe runs a command that must succeed, and returns its stdout without the space around it.
func (h *host) pipe(stdin string, program binary, args ...string) string {
	h.t.Helper()
	ended := h.try(stdin, program, args...)
	require.Zero(h.t, ended.exitCode, "%s %q\n%s%s", program, args, ended.stdout, ended.stderr)
	return strings.TrimSpace(ended.stdout)
}

// run is [host.pipe] with nothing on stdin.
func (h *host) run(program binary, args ...string) string {
	h.t.Helper()
	return h.pipe("", program, args...)
}

// git runs git in a folder of the home.
func (h *host) git(dir string, args ...string) string {
	h.t.Helper()
	return h.run("git", append([]string{"-C", dir, "-c", "user.name=Owner", "-c", "user.email=owner@example.com"}, args...)...)
}
