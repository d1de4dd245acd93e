package machine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/machine/agent"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/machine/runlog"
	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/testing/dummies"
)

const token = "token-0123456789"

// events is a screen that keeps the events, and has no status lines.
type events []string

func (e *events) Say(text string) { *e = append(*e, text) }
func (*events) Show(_, _ string)  {}
func (*events) Hide(string)       {}

// newMachine returns a machine with this config, whose programs get token as API_TOKEN and whose state directory does not exist yet.
func newMachine(t *testing.T, settings string) (*machine.Machine, *events) {
	home := t.TempDir()
	c, err := config.Read(filepath.Join(home, "runner.yaml"), strings.NewReader("env: [API_TOKEN]\n"+settings))
	require.NoError(t, err)
	screen := new(events)
	env := config.Environment{"PATH": os.Getenv("PATH"), "HOME": home, "API_TOKEN": token}
	return machine.New(machine.Options{Config: c, Env: env, State: machine.StateDir(filepath.Join(home, "state")), Screen: screen}), screen
}

func TestANewMachineRedactsAtOnceAndWritesNothing(t *testing.T) {
	m, screen := newMachine(t, "")
	m.Say("It is %s.", token)
	assert.Equal(t, events{"It is [secret]."}, *screen)
	assert.NoDirExists(t, string(m.State))
}

func TestTheScreenShowsASignInLinkWhole(t *testing.T) {
	m, screen := newMachine(t, "")
	link := "http://localhost/enter?token=" + dummies.Value()
	m.Say("%s", link)
	assert.Equal(t, events{link}, *screen)
}

// uploads notes what a machine hands to its uploader.
type uploads []string

func (u *uploads) Begin(run runlog.Result, _ string)          { *u = append(*u, "begin "+run.Kind) }
func (u *uploads) Add(kind runs.RunEventKind, text string)    { *u = append(*u, string(kind)+" "+text) }
func (u *uploads) End(status runs.RunStatus, _ runlog.Result) { *u = append(*u, string(status)) }

func TestACommandIsRecordedAndUploadedWithNoSecret(t *testing.T) {
	m, _ := newMachine(t, "")
	uploaded := new(uploads)
	target := machine.Target{Subject: runlog.Subject{Project: "shop", Number: 1}, Uploader: uploaded}
	result, err := m.Execute(t.Context(), target, "check test", config.Command{"sh", "-c", `echo $AGENT_TASK $API_TOKEN; exit 3`})
	require.NoError(t, err)

	assert.False(t, result.Passed)
	assert.Equal(t, "shop#1 [secret]\n[sh: exited with code 3]\n", result.Output)
	assert.Equal(t, uploads{"begin check test", "tool $ sh -c echo $AGENT_TASK $API_TOKEN; exit 3", "output shop#1 [secret]", "failed"}, *uploaded)
	recorded, err := m.State.Runs().ListForTask("shop#1")
	require.NoError(t, err)
	require.Len(t, recorded, 1)
	assert.Equal(t, result.Output, recorded[0].Output)
}

func TestASecretIsFoundWhereverItLiesInAFile(t *testing.T) {
	m, _ := newMachine(t, "")
	const window = 1 << 20
	for _, offset := range []int{0, window - len(token), window - 1, window, 3 * window} {
		found, err := m.HoldsSecret("data", strings.NewReader(strings.Repeat("x", offset)+token+"x"), nil)
		require.NoError(t, err)
		assert.True(t, found, "at %d", offset)
	}
	found, err := m.HoldsSecret("data", strings.NewReader(strings.Repeat("x", 3*window)), nil)
	require.NoError(t, err)
	assert.False(t, found)
}

func TestACheckMustBeInTheConfigAndItsProgramFound(t *testing.T) {
	m, _ := newMachine(t, "checks: {test: [sh], own: [./not-written-yet.sh], lint: [no-such-linter]}")
	assert.NoError(t, m.RequireChecks(t.Context(), []string{"Test", "own"}))
	assert.ErrorContains(t, m.RequireChecks(t.Context(), []string{"lint"}), "needs no-such-linter")
	assert.ErrorContains(t, m.RequireChecks(t.Context(), []string{"other"}), "no check named other")
}

func TestAPlannerNeedsTheKeysOfItsFallbacksAndOfNoOtherProfile(t *testing.T) {
	const profiles = `profiles:
  a: {backend: codex, fallback: b}
  b: {backend: codex, fallback: a}
  c: {backend: codex, fallback: keyless}
  keyless: {backend: codex, api_key_secret: MISSING}
`
	m, _ := newMachine(t, profiles+"planner: {profile: a}")
	assert.NoError(t, m.PrepareRoles(&m.Config.Planner))
	m, _ = newMachine(t, profiles+"planner: {profile: c}")
	assert.ErrorContains(t, m.PrepareRoles(&m.Config.Planner), "profiles.keyless.api_key_secret")
}

func TestTheSecretsOfACopiedFileAreLearntHoweverItWasSaved(t *testing.T) {
	const secret, line = "dummy-Value-1", "DB_PASSWORD=dummy-Value-1\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(line)
	require.NoError(t, err)
	for name, c := range map[string]struct{ file, text, shown string }{
		"plain":                   {".env", line, "[secret]"},
		"with a byte-order mark":  {".env", "\uFEFF" + line, "[secret]"},
		"UTF-16":                  {"local.env", wide, "[secret]"},
		"after a name alone":      {".env.local", "DEBUG\n" + line, "[secret]"},
		"before a shell's line":   {".envrc", line + "source_up\n", "[secret]"},
		"code that has such line": {"db.py", "import os\n" + line, secret},
	} {
		m, _ := newMachine(t, "copy: ["+c.file+"]")
		workdir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(workdir, c.file), []byte(c.text), 0o600))
		require.NoError(t, m.LearnSecrets(workdir))
		assert.Equal(t, c.shown, m.Redact(secret), name)
	}
}

// codexHome returns a new home of Codex whose config names this model.
func codexHome(t *testing.T, model string) string {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "config.toml"), []byte(`model = "`+model+`"`), 0o600))
	return dir
}

func TestCodexNeedsThePriceOfTheModelInTheHomeThatItIsGiven(t *testing.T) {
	m, _ := newMachine(t, "worker: {backend: codex, env: [CODEX_HOME]}")
	m.Env["CODEX_HOME"] = codexHome(t, "the-users")
	model, needsPrice := m.UnpricedModel(m.Config.Worker)
	assert.True(t, needsPrice)
	assert.Equal(t, "the-users", model)
}

func TestCodexsRunIsRecordedWithTheModelThatItWasGiven(t *testing.T) {
	script := filepath.Join(t.TempDir(), "codex.sh")
	require.NoError(t, os.WriteFile(script, []byte(`echo '{"type": "turn.completed"}'`), 0o600))
	for given, want := range map[string]string{"": "the-users", "the-roles": "the-roles"} {
		m, _ := newMachine(t, "sandbox: off\nworker: {backend: codex, model: '"+given+"', command: [sh, "+script+"]}")
		m.Env["CODEX_HOME"] = codexHome(t, "the-users")
		target := machine.Target{Subject: runlog.Subject{Project: "shop", Number: 1}}
		_, cost, err := machine.Ask(t.Context(), m, target, m.Config.Worker, agent.Job{}, func() *agent.Work { return new(agent.Work) })
		require.ErrorIs(t, err, agent.ErrUnreadable)
		assert.Equal(t, want, cost.Model)
	}
}
