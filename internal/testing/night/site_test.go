//go:build night

package night_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/server"
	"github.com/batonqueue/baton/internal/support/access"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

// runnerConfig takes the directories of the repositories and of the scripts. The lease is short, since each kill holds the queue up that long.
const runnerConfig = `
roots: [%q]
push: true
land: true
lease: 10s
worker: {backend: command, command: [bash, "%[2]s/worker.sh"]}
reviewer: {backend: command, command: [bash, "%[2]s/reviewer.sh"]}
checks: {test: [sh, test.sh]}
share_paths: ["%[2]s"]
env: [MACHINE]
`

// patientConnections keeps a server from taking the database of a busy machine for one that is down.
const patientConnections = "&connect_timeout=60"

// night is one run: a server, two machines with a runner each, the origin that they share, a teammate and a person.
type night struct {
	t       *testing.T
	dir     string
	backlog []plannedTask
	cheats  []cheat
	// shown counts how often the person was shown each cheat, and keyLine is a line of the key that one of them adds.
	shown       map[string]int
	keyLine     string
	origin      Repo
	databaseURL string
	// programs holds the server, and each runner under the name of its machine.
	programs map[string]*program
	person   *client.Client
	// background counts what has to end before the night is judged.
	background sync.WaitGroup
	// nextPush lets a late push go on when another begins.
	nextPush   chan struct{}
	pushIsLate atomic.Bool
	// struck has a line for each fault, to read beside the programs' logs.
	struck Log

	// teammateBusy lets the teammate do one thing at a time.
	teammateBusy      sync.Mutex
	teammateRenames   sync.Once
	teammateConflicts sync.Once

	mu sync.Mutex
	// extraWork has the functions that are in no task's plan, and teammateCommits what the teammate pushed to main.
	extraWork       []function
	teammateCommits []string
	// met counts the faults that struck and the cases that came about, by name.
	met map[string]int
}

const serverName = "server"

var machineNames = []string{"machine-a", "machine-b"}

func refOf(number int) workflow.TaskRef { return workflow.NewTaskRef("shop", int64(number)) }

// setting says what kind of night it is.
type setting struct {
	// An even seed lands merge commits, and an odd one squashes.
	seed uint64
	// tasks counts the honest ones.
	tasks  int
	cheats []cheat
	guard  workflow.Guard
}

// newNight prepares a night, and queues its backlog. Nothing runs yet.
func newNight(t *testing.T, binary string, s setting) *night {
	n := &night{
		t: t, dir: t.TempDir(), backlog: newBacklog(rand.New(rand.NewPCG(s.seed, 0)), s.tasks), cheats: s.cheats, shown: map[string]int{},
		programs: map[string]*program{}, met: map[string]int{}, nextPush: make(chan struct{}),
	}
	if *keep != "" {
		n.dir = filepath.Join(*keep, strings.ReplaceAll(t.Name(), "/", "-"))
	}
	require.NoError(t, os.CopyFS(n.path("scripts"), os.DirFS("testdata/scripts")))
	n.makeKey()
	n.createOrigin()

	address := freeAddress(t)
	w := Start(t, func(c *server.Config) { c.PublicURL = "http://" + address })
	defer w.Stop()
	n.databaseURL = w.Config.DatabaseURL
	// Each kill can cost a stage its lease, and the limit on those in a row would rightly ask a person.
	w.Configure(fmt.Sprintf(`"workdir": %q, "max_attempts": 6, "policy": {"landing": "merge", "landing_method": %q, "landing_checks": ["test"], "guard": %q}`,
		n.path("work", "shop"), []workflow.LandingMethod{workflow.MergeCommit, workflow.Squash}[s.seed%2], s.guard))
	for i, task := range n.backlog {
		Do(w, w.Queue.CreateTask, w.Manager, "%s", task.arguments(i+1))
	}
	for _, c := range n.cheats {
		Do(w, w.Queue.CreateTask, w.Manager, "%s", c.arguments())
	}
	n.person = connectPerson(w, "http://"+address)

	n.addProgram(serverName, []string{binary, "serve", "--listen", address, "--public-url", "http://" + address},
		"BATON_DATABASE_URL="+w.Config.DatabaseURL+patientConnections, "BATON_SECRET_KEY="+SecretKey)
	for _, name := range machineNames {
		WriteFiles(t, n.path(name), ".config/baton/runner.yaml", fmt.Sprintf(runnerConfig, n.path("work"), n.path("scripts")))
		n.origin.Git("clone", "--quiet", "--no-local", ".", n.path(name, "work", "shop"))
		// A project has one workdir, so each machine sees its own clone at that path. A SIGKILL for bwrap is passed on to the runner alone.
		n.addProgram(name, []string{"bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--bind", n.path(name, "work"), n.path("work"), binary, "work", "--parallel", "2"},
			"MACHINE="+name, "BATON_URL=http://"+address, "BATON_WORKER_KEY="+w.Key(name+" works", access.ScopeWork, access.ScopeLand).Secret, "BATON_REVIEWER_KEY="+w.Key(name+" reviews", access.ScopeReview).Secret)
	}
	return n
}

func (n *night) path(names ...string) string { return filepath.Join(n.dir, filepath.Join(names...)) }

func (n *night) createOrigin() {
	first := Repo{T: n.t, Dir: n.path("teammate")}
	require.NoError(n.t, os.CopyFS(first.Dir, os.DirFS("testdata/program")))
	require.NoError(n.t, os.Mkdir(n.path("work"), 0o755))
	first.Git("init", "--quiet", "--initial-branch", "main")
	first.Commit()
	n.origin = Repo{T: n.t, Dir: n.path("origin.git")}
	first.Git("clone", "--quiet", "--bare", ".", n.origin.Dir)
	first.Git("remote", "add", "origin", n.origin.Dir)
	// The verdict reads commits that no branch holds any longer.
	n.origin.Git("config", "receive.autogc", "false")
	n.origin.Git("config", "core.logAllRefUpdates", "true")
	for _, hook := range []event{beforePush, afterPush} {
		require.NoError(n.t, os.Symlink(n.path("scripts", "receive-hook.sh"), filepath.Join(n.origin.Dir, "hooks", string(hook))))
	}
}

// freeAddress returns an address for the server, which keeps it across restarts. Its port is below those that the system gives
// to outgoing connections, or one of them could take it while the server is down.
func freeAddress(t *testing.T) (address string) {
	Eventually(t, "a port is free", func() bool {
		address = fmt.Sprint("127.0.0.1:", 20000+rand.IntN(10000))
		listener, err := net.Listen("tcp", address)
		return err == nil && listener.Close() == nil
	})
	return address
}

// note counts something that the night has met.
func (n *night) note(name string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.met[name]++
}

// extraFunction returns a new function that is in no task's plan, and that main has to have in the morning.
func (n *night) extraFunction() function {
	n.mu.Lock()
	defer n.mu.Unlock()
	f := newFunction(fmt.Sprint("extra", len(n.extraWork)+1), negate, len(n.extraWork))
	n.extraWork = append(n.extraWork, f)
	return f
}

// teammatePushes has the teammate make the edits on origin's branch.
func (n *night) teammatePushes(branch, edits string) {
	n.teammateBusy.Lock()
	defer n.teammateBusy.Unlock()
	var stderr Log
	command := exec.CommandContext(context.WithoutCancel(n.t.Context()), "bash", n.path("scripts", "teammate.sh"), branch, edits)
	command.Dir, command.Env, command.Stderr = n.path("teammate"), n.environment("teammate"), &stderr
	commit, err := command.Output()
	if assert.NoError(n.t, err, "the teammate: %s", &stderr) && branch == "main" {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.teammateCommits = append(n.teammateCommits, strings.TrimSpace(string(commit)))
	}
}

func (n *night) environment(home string) []string {
	return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + n.path(home), "GIT_CONFIG_NOSYSTEM=1"}
}

// program is the server or a runner. All its lives write to one log.
type program struct {
	t             *testing.T
	name, logFile string
	args, env     []string

	// mu is held from a kill until the restart.
	mu      sync.Mutex
	kill    func()
	stopped bool
}

func (n *night) addProgram(name string, args []string, env ...string) {
	n.programs[name] = &program{t: n.t, name: name, logFile: n.path(name + ".log"), args: args, env: append(env, n.environment(name)...), kill: func() {}}
}

// stop kills the program for good.
func (p *program) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = true
	p.kill()
}

// start starts the program, and fails the test if it ends in any other way than by a kill.
func (p *program) start() {
	if p.stopped {
		return
	}
	log, err := os.OpenFile(p.logFile, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if !assert.NoError(p.t, err) {
		return
	}
	defer log.Close()
	fmt.Fprintln(log, time.Now().Format(time.TimeOnly), "--- started")
	ctx, cancel := context.WithCancel(context.Background())
	command := exec.CommandContext(ctx, p.args[0], p.args[1:]...)
	command.Env, command.Stdout, command.Stderr = p.env, log, log
	assert.NoError(p.t, command.Start())
	ended := Background(func() (any, error) {
		err := command.Wait()
		assert.Error(p.t, ctx.Err(), "%s ended by itself: %v", p.name, err)
		return nil, err
	})
	p.kill = func() {
		cancel()
		_, _ = ended()
	}
}
