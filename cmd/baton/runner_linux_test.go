package main

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
)

// hostileAgent is a worker's script. Its first run tries to read the runner's environment, starts a daemon that ignores SIGTERM,
// and hangs. Its second run reports.
const hostileAgent = `if [ -e half ]; then echo '{"status": "done", "report": "Went on."}'; exit; fi
cat /proc/$(cut -d ' ' -f 4 /proc/$PPID/stat)/environ > half 2>&1
(setsid sh -c 'trap "" TERM; touch ~/started; while :; do sleep 1; done' &)
sleep 600`

func TestNothingSurvivesAKilledRunnerButItsWork(t *testing.T) {
	t.Parallel()
	// In the sandbox, the runner's process is not even there.
	for sandbox, refusal := range map[string]string{"off": "Permission denied", "hide": "No such file"} {
		t.Run(sandbox, func(t *testing.T) { killRunner(t, sandbox, refusal) })
	}
}

func killRunner(t *testing.T, sandbox, refusal string) {
	t.Parallel()
	// Root can read any process.
	var account *syscall.Credential
	if os.Geteuid() == 0 {
		account = &syscall.Credential{Uid: 65534, Gid: 65534}
	}
	m := newMachine(t, account)
	WriteFiles(t, m.home, "spy.sh", hostileAgent, "runner.yaml", "{roots: [.], lease: 5s, sandbox: "+sandbox+", worker: {backend: command, command: [sh, spy.sh]}}",
		"task.yaml", "{project: shop, title: T, stages: [{title: S}]}")
	git := m.command()
	git.Path, git.Args = "/bin/sh", []string{"sh", "-c", "git init -qb main repo && git -C repo -c user.name=O -c user.email=o@example.com commit -q --allow-empty -m Start"}
	require.NoError(t, git.Run())
	m.serve()
	key := m.run("key create --name worker --scopes tasks:write,tasks:work")
	m.env = append(m.env, "BATON_TOKEN="+key, "BATON_WORKER_KEY="+key)
	m.run(fmt.Sprintf("project create shop --workdir %s/repo", m.home))
	m.run("task create -f task.yaml --ready")

	runner := m.command("work", "--config", "runner.yaml")
	runner.Stderr = t.Output()
	require.NoError(t, runner.Start())
	t.Cleanup(func() { _ = runner.Process.Kill() })
	Eventually(t, "the agent starts", func() bool { _, err := os.Stat(filepath.Join(m.home, "started")); return err == nil })
	state := filepath.Join(m.home, ".local/state")
	require.NotEmpty(t, Survivors(state))
	require.NoError(t, runner.Process.Kill())
	_ = runner.Wait()
	Eventually(t, "its programs end", func() bool { return len(Survivors(state)) == 0 })

	m.run("work --config runner.yaml --until-idle")
	assert.Contains(t, m.run("task show shop#1 --json"), "Went on.")
	assert.Contains(t, Repo{T: t, Dir: filepath.Join(m.home, "repo")}.Git("show", "baton/shop/1:half"), refusal)
}
