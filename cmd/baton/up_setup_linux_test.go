package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
)

// fails runs baton in dir with more variables, requires it to fail, and returns all that it printed.
func (m *machine) fails(dir string, env []string, args ...string) string {
	m.t.Helper()
	command := m.command(args...)
	command.Dir = dir
	command.Env = append(command.Environ(), env...)
	output, err := command.CombinedOutput()
	require.Error(m.t, err, string(output))
	return string(output)
}

// runIn is [machine.run] in another directory.
func (m *machine) runIn(dir, line string) string {
	m.t.Helper()
	command := m.command(strings.Fields(line)...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	require.NoError(m.t, err, string(output))
	return string(output)
}

// upWithOwnAgents writes a config that has only scripted agents and a comment, and returns the command that starts baton up with it.
func (m *machine) upWithOwnAgents(repo Repo, more string) []string {
	WriteFiles(m.t, m.home, "mine/runner.yaml", "# My agents.\n"+scriptedRoles(m.t, filepath.Join(m.home, "mine"), "echo red > paint")+more)
	return []string{"up", repo.Dir, "--listen", "127.0.0.1:0", "--config", "mine/runner.yaml"}
}

func TestUpShowsAFailureAndLetsThePersonCorrectIt(t *testing.T) {
	m := newBareMachine(t)
	repo := NewRepo(t, "Makefile", "test:\n\tcat generated\nprepare:\n\techo x > generated\n")
	// Only the working copy has the file, so the check passes there and nowhere else.
	WriteFiles(t, repo.Dir, "generated", "x")
	command := m.upWithOwnAgents(repo, "")
	written := m.read("mine/runner.yaml")

	refused := m.fails(m.home, nil, append(command, "--yes", "--landing", "merge")...)
	assert.Regexp(t, `(?s)FAILED +check test: make test.*generated: No such file.*nothing was set up`, refused)
	assert.Equal(t, written, m.read("mine/runner.yaml"))
	assert.Contains(t, m.fails(m.home, nil, "up", repo.Dir, "--yes", "--listen", "127.0.0.1:0"), "nothing was set up")
	assert.NoDirExists(t, filepath.Join(m.home, ".config/baton/projects"))

	up := m.startAtTerminal(command...)
	up.waitFor(`Do that now\? \[Y/n\]`)
	up.press("\n")
	up.waitFor(`(?s)No such file.*3  Type a setup command.*Choose`)
	up.press("3\nmake prepear\n")
	up.waitFor(`(?s)FAILED +setup: make prepear.*No rule.*2  Type another command.*Choose`)
	up.press("2\nmake prepare && ls\n")
	up.waitFor(`(?s)ok +check test: passes on main.*once these checks pass on the result: test`)
	up.press("2\n")
	up.waitFor(`The worker is command`)
	assert.Equal(t, written+"checks:\n  test: [make, test]\nsetup: [sh, -c, \"make prepare && ls\"]\nland: true\n", m.read("mine/runner.yaml"))
	assert.Regexp(t, `(?s)"landing": ?"merge".*"landing_checks": ?\[\s*"test"`, m.runIn(repo.Dir, "project show shop --json"))
	assert.Regexp(t, `ok +check test on shop +passes on main`, m.runIn(repo.Dir, "doctor --checks"))
	up.interrupt()

	again := m.startAtTerminal(command...)
	again.waitFor(`The worker is command`)
	assert.NotContains(t, again.output.String(), "Trying", "a later start asks nothing")
	again.interrupt()

	repo.Commit("Makefile", "test:\n\tcat absent\nprepare:\n")
	assert.Contains(t, m.runIn(repo.Dir, "doctor"), "its landing were not tried")
	assert.Regexp(t, `FAILED +project blog`, m.fails(repo.Dir, nil, "doctor", "--project", "blog"))
	assert.Regexp(t, `(?s)FAILED +check test on shop.*absent: No such file`, m.fails(repo.Dir, nil, "doctor", "--checks"))
}

func TestUpMergesWithNoCheckOnlyIfThePersonSaysSo(t *testing.T) {
	m, repo := newBareMachine(t), NewRepo(t)
	command := m.upWithOwnAgents(repo, "")
	assert.Contains(t, m.fails(m.home, nil, append(command, "--yes", "--landing", "merge")...), "Merging needs a check")

	up := m.startAtTerminal(command...)
	up.press("y\n")
	up.waitFor(`Which command tests this repository`)
	up.press("\n2\n\n")
	up.waitFor(`(?s)Merge it all the same\? \[y/N\].*Merging needs a check.*Choose`)
	up.press("2\ny\n")
	up.waitFor(`(?s)merges its tasks with no landing check.*The worker is`)
	up.interrupt()

	// As after an upgrade: the project merges already, and gets the check that the person now names.
	require.NoError(t, os.RemoveAll(filepath.Join(m.home, ".config/baton/projects")))
	up = m.startAtTerminal(m.upWithOwnAgents(repo, "land: true\n")...)
	up.press("y\nls\n")
	up.waitFor(`(?s)ok +check test.*The worker is`)
	assert.Regexp(t, `"landing_checks": ?\[\s*"test"`, m.runIn(repo.Dir, "project show shop --json"))
}

func TestUpAndDoctorRefuseWhereNothingConfinesPrograms(t *testing.T) {
	m, repo := newBareMachine(t), NewRepo(t, "Makefile", "test:\n\tls\n")
	require.NoError(t, os.Remove(filepath.Join(m.home, "bin/bwrap")))
	m.env = append(m.env, "BATON_LANDLOCK_VERSION=0")
	command := []string{"up", repo.Dir, "--listen", "127.0.0.1:0", "--yes", "--config", "mine/runner.yaml"}
	assert.Contains(t, m.fails(m.home, nil, command...), "mine/runner.yaml: sandbox: off")
	assert.NoDirExists(t, filepath.Join(m.home, "mine"))

	WriteFiles(t, m.home, "mine/runner.yaml", "sandbox: off")
	m.start(command...).waitFor(`(?s)ok +sandbox: off.*ok +check test.*The worker is dry-run`)
	written := m.read("mine/runner.yaml")
	assert.Contains(t, written, "baton up fills these in")
	m.runIn(repo.Dir, "doctor")
	WriteFiles(t, m.home, "mine/runner.yaml", strings.Replace(written, "sandbox: off", "", 1))
	assert.Regexp(t, `FAILED +sandbox .*sandbox: off`, m.fails(repo.Dir, nil, "doctor"))
}

func TestUpWritesAFailingConfigOnlyToBeEditedByHand(t *testing.T) {
	m, repo := newBareMachine(t), NewRepo(t, "Makefile", "test:\n\tcat .env\n")
	WriteFiles(t, repo.Dir, ".env", "A=1")
	command := m.upWithOwnAgents(repo, "")
	first := m.startAtTerminal(command...)
	first.press("y\n6\n")
	first.waitFor(`Edit \S+runner.yaml, and run baton up again`)
	require.NoError(t, first.Wait())

	WriteFiles(t, m.home, "mine/runner.yaml", m.read("mine/runner.yaml")+"copy: [.env]\n")
	second := m.startAtTerminal(command...)
	second.press("y\n1\n")
	second.waitFor(`(?s)ok +check test.*landing is off.*The worker is`)
}

func TestUpOffersStrictToAConfigThatFellBackOnHide(t *testing.T) {
	m, repo := newBareMachine(t), NewRepo(t, "Makefile", "test:\n\tls\n")
	command := m.upWithOwnAgents(repo, "checks:\n  test: [ls]\n\n"+
		"# strict lets programs write only in their checkout and the caches. hide lets them write wherever you can.\nsandbox: hide\n")
	released := m.read("mine/runner.yaml")
	service := m.start(command...)
	service.waitFor(`(?s)has sandbox: hide.*The worker is`)
	require.NoError(t, service.Process.Signal(os.Interrupt))
	require.NoError(t, service.Wait())
	assert.Equal(t, released, m.read("mine/runner.yaml"))

	up := m.startAtTerminal(command...)
	up.press("\n\n\n")
	up.waitFor(`(?s)Try strict in its place.*check test is kept.*\[make, test\].*ok +sandbox: strict.*The worker is`)
	assert.Contains(t, m.read("mine/runner.yaml"), "\nsandbox: strict\n")
}

func TestCommandsInARepositoryUseItsConfigAndItsServer(t *testing.T) {
	m := newBareMachine(t)
	repo := NewRepo(t, "Makefile", "test:\n\tls docs\n", "docs/guide.md", "")
	docs := filepath.Join(repo.Dir, "docs")
	command := append(m.upWithOwnAgents(repo, ""), "--data-dir", "data", "--state-dir", "state")
	up := m.start(append(command, "--yes", "--landing", "merge")...)
	address := up.waitFor(`(?s)(http://\S+)/enter.*The worker is`)

	WriteFiles(t, m.home, "task.yaml", "project: shop\ntitle: Paint\nstages: [{title: Paint, review_mode: human}]")
	m.runIn(docs, "task create --ready -f "+filepath.Join(m.home, "task.yaml"))
	up.waitFor(`waits for a person`)
	assert.Contains(t, m.runIn(docs, "task list"), "Paint")
	assert.Contains(t, m.runIn(docs, "logs shop#1"), filepath.Join(m.home, "state"))
	assert.Regexp(t, `(?s)ok +config +\S+mine/runner.yaml.*ok +server.*ok +landing shop`, m.runIn(docs, "doctor"))
	assert.Contains(t, m.runIn(docs, "key list"), "baton up shop worker")
	assert.Contains(t, m.runIn(docs, "connect codex"), address)
	assert.Contains(t, m.runIn(docs, "up"), address+"/enter")

	// Each of these is set apart from the person, also if it names the same server.
	accept := []string{"stage", "accept", "shop#1/1", "--attempt", "1"}
	url := "BATON_URL=" + address
	key := strings.Fields(m.run("key create --data-dir data --name bot --scopes tasks:write,tasks:review"))[0]
	assert.Contains(t, m.fails(docs, []string{url, "BATON_TOKEN=" + key}, accept...), "person")
	assert.Contains(t, m.fails(docs, []string{url, "BATON_WORKER_KEY=" + key}, accept...), "baton login")
	assert.Contains(t, m.fails(docs, []string{url, "AGENT_JOB=work"}, accept...), "baton login")
	assert.Contains(t, m.fails(m.home, []string{url}, accept...), "baton login")
	other := strings.Replace(address, "127.0.0.1", "localhost", 1)
	assert.Contains(t, m.fails(docs, []string{"BATON_URL=" + other}, accept...), "baton login")
	repo.Git("init", "--quiet", "docs/cloned")
	assert.Contains(t, m.fails(filepath.Join(docs, "cloned"), []string{url}, accept...), "baton login")
	WriteFiles(t, m.home, ".config/baton/login.json", `{"server": "`+other+`", "token": {"access_token": "dummy"}}`)
	m.fails(docs, nil, accept...)
	require.NoError(t, os.Remove(filepath.Join(m.home, ".config/baton/login.json")))

	m.runIn(docs, strings.Join(accept, " "))
	up.waitFor(`Landed on main`)
	assert.Contains(t, m.runIn(docs, "task journal shop#1"), "Owner")
	require.NoError(t, up.Process.Signal(os.Interrupt))
	require.NoError(t, up.Wait())
	assert.Contains(t, m.fails(docs, nil, "task", "list"), "start it with baton up")
	assert.NoDirExists(t, filepath.Join(m.home, ".local/share/baton/postgres/cluster"))

	// A config among the repository's files is used only when it is named.
	WriteFiles(t, repo.Dir, "runner.yaml", scriptedRoles(t, repo.Dir, ""))
	inside := m.start("up", repo.Dir, "--listen", "127.0.0.1:0", "--data-dir", "data", "--config", filepath.Join(repo.Dir, "runner.yaml"))
	inside.waitFor(`The worker is`)
	assert.Contains(t, m.fails(docs, nil, "doctor"), "pass --config")
}
