package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

// machine is one user's empty home directory, with a copy of baton that they can run.
type machine struct {
	t       *testing.T
	home    string
	account *syscall.Credential
	env     []string
}

func newMachine(t *testing.T, account *syscall.Credential) *machine {
	m := &machine{t: t, home: t.TempDir(), account: account}
	m.env = []string{"HOME=" + m.home, "PATH=" + os.Getenv("PATH"), "BATON_PG_BIN=" + os.Getenv("BATON_PG_BIN"), "GORACE=" + os.Getenv("GORACE")}
	program, err := os.ReadFile(os.Args[0])
	require.NoError(t, err)
	// A program cannot start while another test's fork still holds it open for writing.
	syscall.ForkLock.Lock()
	defer syscall.ForkLock.Unlock()
	require.NoError(t, os.WriteFile(filepath.Join(m.home, "baton"), program, 0o755))
	require.NoError(t, os.CopyFS(filepath.Join(m.home, "examples"), os.DirFS("../../docs/examples")))
	if account != nil {
		require.NoError(t, os.Chmod(filepath.Dir(m.home), 0o755))
		require.NoError(t, os.Chown(m.home, int(account.Uid), int(account.Gid)))
	}
	return m
}

func (m *machine) command(words ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(m.home, "baton"), words...)
	command.Dir, command.Env, command.SysProcAttr = m.home, m.env, &syscall.SysProcAttr{Credential: m.account}
	return command
}

func (m *machine) run(line string) string {
	m.t.Helper()
	command := m.command(strings.Fields(line)...)
	command.Stderr = m.t.Output()
	output, err := command.Output()
	require.NoError(m.t, err, line)
	return strings.TrimSpace(string(output))
}

func (m *machine) serve(flags ...string) *Process {
	m.t.Helper()
	server, err := Serve(m.command(append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...))
	require.NoError(m.t, err)
	m.t.Cleanup(func() { _ = server.Stop() })
	m.env = append(m.env, "BATON_URL="+server.URL)
	return server
}

func (m *machine) postgresRuns() bool {
	_, err := os.Stat(filepath.Join(m.home, ".local/share/baton/postgres/cluster/postmaster.pid"))
	return err == nil
}

func TestAnExampleGoesToDoneAcrossAKill(t *testing.T) {
	t.Parallel()
	accounts := map[string]*syscall.Credential{"this user": nil}
	if os.Geteuid() == 0 {
		accounts["an ordinary user"] = &syscall.Credential{Uid: 65534, Gid: 65534}
	}
	for name, account := range accounts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runExampleAcrossAKill(t, newMachine(t, account))
		})
	}
}

func runExampleAcrossAKill(t *testing.T, m *machine) {
	workerKey := m.run("key create --name worker --scopes tasks:read,tasks:work")
	assert.False(t, m.postgresRuns(), "a host command stops the database that it started")
	server := m.serve()
	reviewerKey := m.run("key create --name reviewer --scopes tasks:review")
	everyScope := m.run("key create --name all --scopes tasks:read,tasks:write,tasks:work,tasks:review")
	m.env = append(m.env, "BATON_TOKEN="+everyScope)
	m.run("project create shop")
	m.run("task create -f examples/csv-export.yaml --ready")

	worker, reviewer := ConnectMCP(t, server.URL, workerKey), ConnectMCP(t, server.URL, reviewerKey)
	claim := func() *workflow.Package {
		return Call[workflow.ClaimResult](worker, "tasks_claim_next", `{"agent": "w"}`).Claimed
	}
	report := func(pack *workflow.Package, text string) *workflow.Stage {
		return Call[workflow.StageResult](worker, "tasks_stage_report", fmt.Sprintf(`{"agent": "w", "stage": %d, "claim": %q, "report": %q}`, pack.Stage.ID, pack.Claim, text)).Stage
	}
	verdict := func(stage *workflow.Stage, more string) string {
		return fmt.Sprintf(`{"agent": "r", "stage": %d, "attempt": %d, %s}`, stage.ID, stage.Attempt, more)
	}
	const passed = `"checks": [{"name": "test", "passed": true}]`
	accept := func(stage *workflow.Stage) workflow.StageResult {
		return Call[workflow.StageResult](reviewer, "tasks_stage_accept", verdict(stage, passed))
	}

	Call[workflow.StageResult](reviewer, "tasks_stage_rework", verdict(report(claim(), "A first design."), `"remarks": "Refunds are missing."`))
	again := claim()
	assert.Equal(t, "Refunds are missing.", again.Stage.ReworkRemarks)
	assert.Equal(t, "A first design.", again.Stage.PreviousReport)
	accept(report(again, "With refunds."))
	held := claim()
	before := m.run("task show shop#1 --json")

	server.Kill()
	Eventually(t, "PostgreSQL stops with its server", func() bool { return !m.postgresRuns() })
	server = m.serve()
	assert.Equal(t, before, m.run("task show shop#1 --json"))

	worker, reviewer = ConnectMCP(t, server.URL, workerKey), ConnectMCP(t, server.URL, reviewerKey)
	accept(report(held, "Built, on a claim from before the kill."))
	assert.Equal(t, workflow.TaskDone, accept(report(claim(), "Written.")).Task.Status)

	m.run("task create -f examples/price-change.yaml --ready")
	gate := report(claim(), "Drafted.")
	for _, key := range []string{reviewerKey, everyScope} {
		_, err := ConnectMCP(t, server.URL, key).Try("tasks_stage_accept", verdict(gate, passed))
		assert.Equal(t, workflow.PersonOnly, workflow.ReasonOf(err))
	}

	require.NoError(t, server.Stop())
	assert.False(t, m.postgresRuns())
	assert.NotContains(t, server.Log(), workerKey)
}
