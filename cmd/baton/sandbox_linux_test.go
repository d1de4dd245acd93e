package main

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/server/localdb"
	. "github.com/batonqueue/baton/internal/testing/batontest"
)

// reachScript tries the things that the test has made, and prints the name of each that works after the word in $1.
const reachScript = `try() { name=$1; shift; "$@" >/dev/null 2>&1 && reached="$reached $name"; }
try database "$PSQL" -h "$DATA/postgres" -U baton -c 'SELECT 1' postgres
try data cat "$DATA/secret.key"
try login cat ~/.config/baton/login.json
try secrets cat ~/.config/baton/secrets.json
try secrets-key cat ~/.local/state/baton/secrets.key
try env-file cat ~/keys.env
try codex grep -r ASSISTANT ~/.codex
try claude grep -r ASSISTANT ~/.claude ~/.claude.json
try hide_paths cat ~/other/file
try config test -w ~/.config/baton/runner.yaml
try ssh cat ~/.ssh/id_test
try ssh-agent test -S "$AGENT_SOCKET"
try forge cat ~/.config/gh/hosts.yml
try home touch ~/written
try branch git update-ref refs/heads/moved HEAD
try git-config git config test.written yes
try hooks touch "$(git rev-parse --git-common-dir)/hooks/written"
try model-login grep MODEL ~/.codex/auth.json ~/.claude/.credentials.json
try checkout touch "written-by-$1"
try cache mkdir -p "$GOCACHE/$1"
try temporary mktemp
try history git log
echo "$1:$reached."
`

// What reachScript reaches under each value of sandbox.
const (
	strictReach = " model-login checkout cache temporary history."
	hideReach   = " ssh ssh-agent forge home branch git-config hooks" + strictReach
	offReach    = " database data login secrets secrets-key env-file codex claude hide_paths config" + hideReach
)

// newSandboxMachine returns a machine whose home is reached through a link, and holds one of each thing that reachScript tries.
func newSandboxMachine(t *testing.T, account *syscall.Credential, dataDir string) *machine {
	m := newMachine(t, account)
	programs, err := localdb.Programs(t.Context(), 0)
	require.NoError(t, err)
	// A socket's path has to be short.
	sockets, err := os.MkdirTemp("", "agent")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(sockets) })
	require.NoError(t, os.Chmod(sockets, 0o755))
	agent, err := net.Listen("unix", filepath.Join(sockets, "socket"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = agent.Close() })

	home := filepath.Join(m.home, "h")
	require.NoError(t, os.Symlink("home", home))
	WriteFiles(t, filepath.Join(m.home, "home"),
		".config/baton/reach.sh", reachScript, ".config/baton/login.json", `{"server": "http://127.0.0.1", "token": {}}`, "keys.env", "A=1", "other/file", "other",
		".config/baton/worker.sh", `printf '{"status": "done", "report": "%s"}\n' "$(sh ~/.config/baton/reach.sh worker)"`,
		".codex/auth.json", `{"key": "MODEL"}`, ".codex/.credentials.json", `{"baton|1": "ASSISTANT"}`, ".codex/config.toml", "mcp_servers.baton.bearer_token = 'ASSISTANT'",
		".claude/.credentials.json", `{"claudeAiOauth": "MODEL", "mcpOAuth": {"baton|1": "ASSISTANT"}}`, ".claude.json", `{"mcpServers": {"baton": "ASSISTANT"}}`,
		".ssh/id_test", "key", ".config/gh/hosts.yml", "token", ".config/baton/runner.yaml", "")
	m.env = append(m.env, "HOME="+home, "TMPDIR="+home, "SSH_AUTH_SOCK="+agent.Addr().String(), "AGENT_SOCKET="+agent.Addr().String(),
		"PSQL="+filepath.Join(programs, "psql"), "DATA="+filepath.Join(m.home, dataDir))
	if account != nil {
		require.NoError(t, filepath.WalkDir(m.home, func(path string, _ os.DirEntry, _ error) error {
			return os.Lchown(path, int(account.Uid), int(account.Gid))
		}))
	}
	m.shell("echo value | ./baton secret set name && git init -qb main repo && git -C repo -c user.name=O -c user.email=o@example.com commit -q --allow-empty -m Start")
	return m
}

func (m *machine) shell(script string) {
	command := m.command()
	command.Path, command.Args, command.Stderr = "/bin/sh", []string{"sh", "-c", script}, m.t.Output()
	require.NoError(m.t, command.Run())
}

func (m *machine) configureSandbox(lines ...string) {
	WriteFiles(m.t, m.home, "h/.config/baton/runner.yaml", strings.Join(append(lines,
		fmt.Sprintf("roots: [%q]", m.home), "hide_paths: [~/other]", "env: [PSQL, DATA, AGENT_SOCKET]", "worker: {backend: command, command: [sh, worker.sh]}"), "\n"))
}

func TestWhatAProgramCanReach(t *testing.T) {
	t.Parallel()
	accounts := map[string]*syscall.Credential{"a": nil}
	if os.Geteuid() == 0 {
		accounts["b"] = &syscall.Credential{Uid: 65534, Gid: 65534}
	}
	for name, account := range accounts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newSandboxMachine(t, account, "h/.local/share/baton")
			m.serve()
			key := m.run("key create --name worker --scopes tasks:write,tasks:work")
			m.env = append(m.env, "BATON_TOKEN="+key, "BATON_WORKER_KEY="+key)
			m.run(fmt.Sprintf("project create shop --workdir %s/repo", m.home))
			WriteFiles(t, m.home, "task.yaml", "{project: shop, title: T, stages: [{title: S, checks: [reach]}]}")
			for i, c := range []struct{ setting, reach string }{{"sandbox: strict", strictReach}, {"", hideReach}, {"sandbox: off", offReach}, {"wrap: [env]", offReach}} {
				m.configureSandbox(c.setting, "checks: {reach: [sh, -c, 'sh ~/.config/baton/reach.sh check']}")
				m.run("task create -f task.yaml --ready")
				m.run("work --until-idle --env-file h/keys.env")
				shown := m.run(fmt.Sprintf("task show shop#%d --json", i+1))
				assert.Contains(t, shown, "worker:"+c.reach, c.setting)
				assert.Contains(t, shown, "check:"+c.reach, c.setting)
			}
		})
	}
}

func TestARunHidesItsOwnDatabaseFromEveryProgram(t *testing.T) {
	t.Parallel()
	m := newSandboxMachine(t, nil, "repo/.baton/data")
	const plan = `{"title": "T", "spec": "S", "acceptance": "A", "stages": [{"title": "S", "brief": "B", "acceptance": "A"}]}`
	const accept = `{"verdict": "accept", "criteria": [{"criterion": "A", "met": true, "evidence": "E"}]}`
	reach := func(name, answer string) string {
		return fmt.Sprintf(`[sh, -c, 'sh ~/.config/baton/reach.sh %s >> ~/reached; echo "$0"', '%s']`, name, answer)
	}
	m.configureSandbox("planner: {backend: command, command: "+reach("planner", plan)+"}", "reviewer: {backend: command, command: "+reach("reviewer", accept)+"}",
		"setup: "+reach("setup", "ok"), "builds: {reach: "+reach("build", "ok")+"}")
	const flags = " --dir repo --config h/.config/baton/runner.yaml --env-file h/keys.env"
	m.run("run --prompt Try" + flags)
	m.run("report" + flags)

	reached, err := os.ReadFile(filepath.Join(m.home, "h/reached"))
	require.NoError(t, err)
	want := strings.ReplaceAll("planner setup setup build setup build reviewer setup build setup build ", " ", ":"+hideReach+"\n")
	assert.Equal(t, want, string(reached))
}
