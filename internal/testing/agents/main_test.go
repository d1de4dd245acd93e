//go:build agents

package agents

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/cli"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/testing/modeltest"
	"github.com/batonqueue/baton/internal/testing/pgtest"
)

type withDatabase struct{ *testing.M }

func (m withDatabase) Run() int { return pgtest.Run(m.M) }

func TestMain(m *testing.M) {
	testscript.Main(withDatabase{m}, map[string]func(){"baton": func() { os.Exit(cli.Main()) }})
}

// user has an empty home, and an environment with nothing but the way to the programs and a dummy key.
type user struct {
	t    *testing.T
	home string
	env  []string
	// account is nil for whoever runs the tests.
	account *syscall.Credential
}

func newUser(t *testing.T) *user {
	programs, _ := filepath.Abs("node_modules/.bin")
	require.FileExists(t, filepath.Join(programs, "codex"), "run make test-agents")
	// Codex lets its sandbox write in the temporary directory, so the home has to be elsewhere.
	home, err := os.MkdirTemp("/var/tmp", "baton-agents-")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(home)) })
	WriteFiles(t, home, ".codex/config.toml", "check_for_update_on_startup = false\n[analytics]\nenabled = false\n")
	return &user{t: t, home: home, env: []string{
		"HOME=" + home, "PATH=" + programs + ":" + os.Getenv("PATH"), "BATON_PG_BIN=" + os.Getenv("BATON_PG_BIN"),
		"OPENAI_API_KEY=" + modeltest.Key, "ANTHROPIC_API_KEY=" + modeltest.Key,
	}}
}

// beOrdinary has root hand the home and a temporary directory to another account.
func (u *user) beOrdinary(dir string) {
	if os.Geteuid() == 0 {
		u.run("sh", "-c", `mkdir bin && cp "$(command -v baton)" bin && chmod 755 "$0/../.." && chown -R 65534:65534 . "$0"`, dir)
		u.env, u.account = append(u.env, strings.Replace(u.env[1], "=", "="+u.home+"/bin:", 1)), &syscall.Credential{Uid: 65534, Gid: 65534}
	}
}

// try returns stdout and stderr together.
func (u *user) try(words ...string) (string, error) {
	var output Log
	command := exec.CommandContext(u.t.Context(), "env", words...)
	command.Dir, command.Env, command.Stdout = u.home, u.env, io.MultiWriter(&output, u.t.Output())
	command.Stderr, command.SysProcAttr = command.Stdout, &syscall.SysProcAttr{Credential: u.account}
	err := command.Run()
	assert.Empty(u.t, Survivors(u.home))
	return output.String(), err
}

func (u *user) run(words ...string) string {
	u.t.Helper()
	output, err := u.try(words...)
	require.NoError(u.t, err)
	return output
}

// role is a line of the config for a real program behind a scripted model.
func role(t *testing.T, name, backend string, script modeltest.Script) string {
	address := modeltest.Start(t, script)
	if backend != "claude" {
		address += "/v1"
	}
	return fmt.Sprintf("%s: {backend: %s, base_url: %q}", name, backend, address)
}

func (u *user) configure(lines ...string) {
	WriteFiles(u.t, u.home, ".config/baton/runner.yaml", strings.Join(lines, "\n"))
}
