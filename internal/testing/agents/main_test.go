//go:build agents

package agents

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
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

// withDatabase runs the tests, and then stops the PostgreSQL that they shared.
type withDatabase struct{ *testing.M }

func (m withDatabase) Run() int { return pgtest.Run(m.M) }

// TestMain puts the test binary on PATH as baton, so the tests and the agents can run the real command.
func TestMain(m *testing.M) {
	testscript.Main(withDatabase{m}, map[string]func(){"baton": func() { os.Exit(cli.Main()) }})
}

// user is someone who runs baton and the agents. They have an empty home, and an environment with only PATH and
// dummy keys, so no test can use the login or settings of whoever runs it.
type user struct {
	t    *testing.T
	home string
	env  []string
	// account is the OS account that commands run under, or nil for the one that runs the tests.
	account *syscall.Credential
}

// geminiSettings turns Gemini CLI's updates and analytics off. It lacks its closing brace, so that a test can add to it.
const geminiSettings = `{"general": {"enableAutoUpdate": false}, "privacy": {"usageStatisticsEnabled": false}, "security": {"auth": {"selectedType": "gemini-api-key"}}`

func newUser(t *testing.T) *user {
	programs, _ := filepath.Abs("node_modules/.bin")
	require.FileExists(t, filepath.Join(programs, "codex"), "run make test-agents")
	// The home is outside /tmp, because Codex's sandbox may write anywhere in there.
	home, err := os.MkdirTemp("/var/tmp", "baton-agents-")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(home)) })
	WriteFiles(t, home, ".codex/config.toml", "check_for_update_on_startup = false\n[analytics]\nenabled = false\n",
		".gemini/settings.json", geminiSettings+"}")
	return &user{t: t, home: home, env: []string{
		"HOME=" + home, "PATH=" + programs + ":" + os.Getenv("PATH"), "BATON_PG_BIN=" + os.Getenv("BATON_PG_BIN"),
		"OPENAI_API_KEY=" + modeltest.Key, "ANTHROPIC_API_KEY=" + modeltest.Key, "GEMINI_API_KEY=" + modeltest.Key,
	}}
}

// dropRoot makes later commands run as the account nobody if the tests run as root, and gives that account the home
// and the temporary directory dir.
func (u *user) dropRoot(dir string) {
	if os.Geteuid() != 0 {
		u.copyPrograms()
		return
	}
	const nobody = 65534
	u.run("sh", "-c", `chmod 755 "$0/../.." && chown -R "$1:$1" . "$0"`, dir, strconv.Itoa(nobody))
	u.copyPrograms()
	u.account = &syscall.Credential{Uid: nobody, Gid: nobody}
}

// copyPrograms puts the agents and baton in the home, and makes later commands run those copies.
func (u *user) copyPrograms() {
	programs := CopyPrograms(u.t, "node_modules", u.home)
	u.run("sh", "-c", `cp "$(command -v baton)" "$0"`, programs)
	u.env = append(u.env, "PATH="+programs+":"+os.Getenv("PATH"))
}

// command returns a command that runs as the user, in their home.
func (u *user) command(words ...string) *exec.Cmd {
	command := exec.CommandContext(u.t.Context(), "env", words...)
	command.Dir, command.Env, command.SysProcAttr = u.home, u.env, &syscall.SysProcAttr{Credential: u.account}
	return command
}

// try runs a command that may fail, and returns its stdout and stderr together. NAME=value words may come first.
// It also checks that the command leaves no process behind.
func (u *user) try(words ...string) (string, error) {
	var output Log
	command := u.command(words...)
	command.Stdout = io.MultiWriter(&output, u.t.Output())
	command.Stderr = command.Stdout
	err := command.Run()
	assert.Empty(u.t, Survivors(u.home))
	return output.String(), err
}

// run is [user.try] for a command that must succeed.
func (u *user) run(words ...string) string {
	u.t.Helper()
	output, err := u.try(words...)
	require.NoError(u.t, err)
	return output
}

// roleConfig starts a scripted model, and returns the line of the runner's config that has a real program use it in a role.
func roleConfig(t *testing.T, name, backend string, script modeltest.Script) string {
	address := modeltest.Start(t, script)
	switch backend {
	case "opencode":
		return fmt.Sprintf("%s: {backend: acp, command: [opencode, acp], base_url: %q, model: %s, api_key_secret: OPENAI_API_KEY}", name, address+"/v1", modeltest.Name)
	case "gemini":
		return fmt.Sprintf("%s: {backend: acp, command: [gemini, --acp], base_url: %q, model: gemini-2.5-pro}", name, address)
	case "codex":
		address += "/v1"
	}
	return fmt.Sprintf("%s: {backend: %s, base_url: %q}", name, backend, address)
}

// writeConfig writes the runner's config at its default path.
func (u *user) writeConfig(lines ...string) {
	WriteFiles(u.t, u.home, ".config/baton/runner.yaml", strings.Join(lines, "\n"))
}
