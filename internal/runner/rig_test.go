package runner_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/runner"
	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/runner/runlog"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/testing/pgtest"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Run(m)) }

// rig is a server, a repository, and a runner whose agents are shell scripts.
type rig struct {
	*World
	repo Repo
	// dir has the config and the scripts, and is $RIG in them.
	dir     string
	env     config.Environment
	options runner.Options
	screen  *screen
}

// Each script finds its prompt in $PROMPT, and the number of its call in $CALL.
const preamble = `PROMPT=$(cat); echo >> "$RIG/$AGENT_ROLE.calls"; CALL=$(wc -l < "$RIG/$AGENT_ROLE.calls")
done_() { echo "{\"status\": \"done\", \"report\": \"${1:-Done.}\"}"; }
accept() { echo '{"verdict": "accept", "criteria": [{"criterion": "It works", "met": true, "evidence": "I looked"}]}'; }
sees() { case "$PROMPT" in *"$1"*) ;; *) return 1;; esac; }
`

const branch = "baton/shop/1"

func newRig(t *testing.T, worker, reviewer string, settings ...string) *rig {
	t.Parallel()
	w := Start(t)
	r := &rig{World: w, repo: NewRepo(t), options: runner.Options{Server: w.URL, Parallel: 1, UntilIdle: true}}
	w.Configure(fmt.Sprintf(`"workdir": %q`, r.repo.Dir))
	return r.machine(worker, reviewer, settings...)
}

// machine returns a runner with a state of its own. An empty script leaves out that role's key.
func (r rig) machine(worker, reviewer string, settings ...string) *rig {
	r.dir, r.screen = r.T.TempDir(), new(screen)
	r.env = config.Environment{"PATH": os.Getenv("PATH"), "HOME": r.dir, "RIG": r.dir, "GIT_CONFIG_NOSYSTEM": "1"}
	if worker != "" {
		r.env[config.WorkerKey] = r.Worker.Secret
	}
	if reviewer != "" {
		r.env[config.ReviewerKey] = r.Reviewer.Secret
	}
	WriteFiles(r.T, r.dir, "worker.sh", preamble+worker, "reviewer.sh", preamble+reviewer)
	r.configure(settings...)
	return &r
}

// configure takes lines of the config, which replace the default for their key.
func (r *rig) configure(settings ...string) {
	text := strings.Join(settings, "\n")
	for _, line := range []string{
		fmt.Sprintf("roots: [%q]", filepath.Dir(filepath.Dir(r.repo.Dir))), "env: [RIG]",
		"worker: {backend: command, command: [sh, worker.sh]}", "reviewer: {backend: command, command: [sh, reviewer.sh]}",
	} {
		if key, _, _ := strings.Cut(line, " "); !strings.Contains("\n"+text, "\n"+key) {
			text += "\n" + line
		}
	}
	WriteFiles(r.T, r.dir, "runner.yaml", text)
}

func (r *rig) state() runner.StateDir { return runner.StateDir(filepath.Join(r.dir, "state")) }

func (r *rig) try(ctx context.Context) error {
	c, err := config.Read(filepath.Join(r.dir, "runner.yaml"), strings.NewReader(r.read("runner.yaml")))
	if err != nil {
		return err
	}
	defer func() { r.T.Log(r.screen.String()) }()
	return (&runner.Machine{Config: c, Env: r.env, State: r.state(), Screen: r.screen}).Work(ctx, r.options)
}

// run works until idle, and fails the test if a process is left.
func (r *rig) run() {
	r.T.Helper()
	require.NoError(r.T, r.try(r.T.Context()))
	require.Empty(r.T, Survivors(r.dir))
}

// start runs in the background, and returns once a script has touched $RIG/started.
func (r *rig) start() (interrupt func(), wait func()) {
	ctx, interrupt := context.WithCancel(r.T.Context())
	result := Background(func() (struct{}, error) { return struct{}{}, r.try(ctx) })
	wait = func() {
		_, err := result()
		require.NoError(r.T, err)
		require.Empty(r.T, Survivors(r.dir))
	}
	r.T.Cleanup(func() { _, _ = result() })
	Eventually(r.T, "the agent starts", func() bool { _, err := os.Stat(filepath.Join(r.dir, "started")); return err == nil })
	return interrupt, wait
}

func (r *rig) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(r.dir, name))
	return string(content)
}

func (r *rig) calls(role string) int { return len(r.read(role + ".calls")) }

func (r *rig) runs(task *workflow.Task) []runlog.Record {
	runs, err := r.state().Runs().Of(task.Ref)
	require.NoError(r.T, err)
	return runs
}

func (r *rig) stage(task *workflow.Task, position int) *workflow.Stage {
	return r.Get(task).Stages[position-1]
}

func (r *rig) question(task *workflow.Task) string {
	r.T.Helper()
	stage := r.Get(task).Current()
	require.NotNil(r.T, stage, "the task is closed")
	require.Equal(r.T, workflow.Blocked, stage.Status)
	return stage.OpenQuestion().Question
}

func (r *rig) answer(task *workflow.Task, text string) {
	Do(r.World, r.Queue.Unblock, r.Person, `{"stage": %d, "answer": %q}`, r.Get(task).Current().ID, text)
}

func (r *rig) requireDone(task *workflow.Task) {
	r.T.Helper()
	require.Equal(r.T, workflow.TaskDone, r.Get(task).Status)
}

func (r *rig) journal() string {
	return Scalar[string](r.World, "SELECT string_agg(j::text, E'\n' ORDER BY id) FROM journal j")
}

type screen struct{ Log }

func (s *screen) Say(text string) { fmt.Fprintln(s, text) }
func (*screen) Show(_, _ string)  {}
func (*screen) Hide(string)       {}
