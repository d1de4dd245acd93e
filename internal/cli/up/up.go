// Package up implements baton up. It sets a repository up the first time, and then runs a server and a runner for it, or only
// the runner if the server is running already. It writes nothing into the repository.
package up

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"time"

	"github.com/batonqueue/baton/internal/cli/connection"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/runner"
	"github.com/batonqueue/baton/internal/runner/doctor"
	"github.com/batonqueue/baton/internal/server"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/workflow"
)

const (
	// parallel is how many stages are worked or reviewed at once, unless the config says otherwise.
	parallel = 2
	// linkLifetime is short, since the link stays on the screen or in a log, and the command gives a new one at any time.
	linkLifetime = time.Hour
)

// Keyboard reads the user's answers. The error is [io.EOF] once they have closed the input.
type Keyboard interface {
	Line(ctx context.Context) (string, error)
}

// Options say what to start, and where the command's output goes.
type Options struct {
	// Dir is any directory of the repository.
	Dir string
	// Config names the runner's config, which is written if it is missing. If it is empty, the repository has one of its own.
	Config string
	// EnvFile is the file that the machine's variables were completed from, if any.
	EnvFile string
	// Yes takes the default for every question. A trial that fails then ends the command.
	Yes bool
	// Landing, unless it is empty, is the answer to the question about landing.
	Landing workflow.LandingMode
	// Server is the server to start unless one is running. Log is its log.
	Server server.Config
	Log    *slog.Logger
	// Machine runs the agents. Its config is replaced.
	Machine *machine.Machine
	// Keyboard is nil if there is no terminal. Out takes the questions and all else that is said before the runner starts.
	Keyboard Keyboard
	Out      io.Writer
	// ShowLink gives the user the link to the panel.
	ShowLink func(link string) error
}

// command is one invocation of baton up.
type command struct {
	Options
	repository
	conn    *connection.Connection
	project workflow.Project
	// file is the config as it was read, and text is that of the machine's config, which a set-up changes.
	file configFile
	text configText
	// asked is [Record.Asked].
	asked bool
	// intake is nil unless issues are imported.
	intake *intake
}

// Run sets the repository up as far as that is missing, and runs its agents until ctx ends.
func Run(ctx context.Context, options Options) error {
	repo, err := openRepository(options.Dir, options.Machine.Env)
	if err != nil {
		return err
	}
	lock, free, err := repo.lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	c := &command{Options: options, repository: repo}
	if !free {
		return c.reopenPanel(ctx)
	}
	err = c.run(ctx)
	switch {
	case ctx.Err() != nil && errors.Is(err, context.Cause(ctx)):
		c.say("\nStopped before the start.")
	case errors.Is(err, errDeclined):
		c.say("Nothing was set up.")
	case errors.Is(err, errEditByHand):
		c.say("Edit %s, and run baton up again.", c.file.path)
	default:
		return err
	}
	return nil
}

func (c *command) run(ctx context.Context) (err error) {
	if err := c.loadConfig(); err != nil {
		return err
	}
	// The server comes before the set-up, so that a missing PostgreSQL shows before the long trials.
	c.conn, err = connection.Open(ctx, c.Server, c.Log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.conn.Close(ctx)) }()
	if err := c.conn.WithHost(ctx, func(host server.Host) error { return c.lookUpProject(ctx, host) }); err != nil {
		return err
	}
	setup, err := c.setUp(ctx)
	if err != nil {
		return err
	}
	if err := offerInstalledAgents(c.Machine.Config); err != nil {
		return err
	}
	if err := c.prepareRoles(); err != nil {
		return err
	}
	if err := c.conn.WithHost(ctx, func(host server.Host) error { return c.prepareProject(ctx, host, setup) }); err != nil {
		return err
	}
	if err := c.saveRecord(); err != nil {
		return err
	}
	c.describeServer()
	if err := c.createKeys(ctx); err != nil {
		return err
	}
	if err := c.prepareIntake(ctx); err != nil {
		return err
	}
	c.warn(ctx, setup != nil)
	if err := c.openPanel(ctx); err != nil {
		return err
	}
	return c.conn.Follow(ctx, c.work, func() { c.Machine.Say("The server is back, at %s.", c.conn.Address().Public) })
}

// describeServer says where the server is, and whether it is the command's own.
func (c *command) describeServer() {
	address := c.conn.Address()
	if c.conn.IsJoined() {
		c.say("Joined the server that is running at %s. If it stops, the agents here wait until it is started again.", address.Public)
		if c.Server.Listen != "" {
			c.say("--listen has no effect, since no server is started.")
		}
		return
	}
	if c.Server.Listen == "" && address.Local != "http://"+server.DefaultListen {
		c.say("%s is taken, so baton commands outside the repository need BATON_URL=%s.", server.DefaultListen, address.Public)
	}
	c.say("The server is at %s. Ctrl-C stops it and the agents.", address.Public)
}

// createKeys gives the runner its name and its keys. With that name in theirs, two machines on one database keep each other's keys.
func (c *command) createKeys(ctx context.Context) error {
	const hostChars = 30
	chosen := c.Machine.Config
	// Each runner on a machine needs a name of its own.
	if chosen.Name == "" {
		chosen.Name = texts.Prefix(chosen.RunnerName(), hostChars) + "/" + c.project.Slug
	}
	return c.conn.CreateRunnerKeys(ctx, c.Machine.Env, c.project.Slug, func(key connection.RunnerKey) string {
		return fmt.Sprintf("baton up %s %s@%s", c.project.Slug, key.Role, chosen.RunnerName())
	})
}

// work runs the agents, and the import of issues, until ctx ends.
func (c *command) work(ctx context.Context) error {
	stopIntake, err := c.startIntake(ctx)
	if err != nil {
		return err
	}
	defer stopIntake()
	options := runner.Options{Server: c.conn.Address().Local, Project: c.project.Slug, Parallel: cmp.Or(c.Machine.Config.Parallel, parallel), Examine: true}
	return runner.Work(ctx, c.Machine, options)
}

func (c *command) say(format string, args ...any) { fmt.Fprintf(c.Out, format+"\n", args...) }

// warn says what will go wrong when agents start. After a set-up it tries all that baton doctor does for a project, which takes longer.
func (c *command) warn(ctx context.Context, afterSetup bool) {
	m := c.Machine
	m.WarnOfExposure(ctx)
	if afterSetup {
		doctor.WarnOfProject(ctx, m, c.project)
	} else {
		doctor.WarnOfLanding(ctx, m, c.project)
	}
	if m.Config.Planner.Backend == "" {
		m.Say("Warning: %s names no planner, so the panel cannot plan tasks. You can still write them in its full form.", m.Config.Path)
	}
	if m.Config.Worker.Backend == config.DryRun {
		m.Say("This is a dry run: no model runs, and no real work is done.")
	}
	if c.project.Paused {
		m.Say("Warning: the project %s is paused, so agents get no work until you resume it in its settings.", c.project.Slug)
	}
}

// openPanel shows the link to the page on which a task for the project begins.
func (c *command) openPanel(ctx context.Context) error {
	query := url.Values{"project": {c.project.Slug}}
	link, signsIn, err := c.conn.Link(ctx, "/plans/new?"+query.Encode(), linkLifetime)
	if err != nil {
		return err
	}
	if signsIn {
		c.say("\nSay what you want done in %s at this link. It signs you in, once and within an hour; baton up gives you another.", c.project.Slug)
	} else {
		c.say("\nSay what you want done in %s at this link. Several people have an account, so sign in with yours.", c.project.Slug)
	}
	defer c.say("")
	return c.ShowLink(link)
}

// reopenPanel shows a new link for a repository that another baton up is running for.
func (c *command) reopenPanel(ctx context.Context) (err error) {
	errRunning := refusal.New(refusal.Conflict, "another baton up is running for %s; use that one, or stop it", c.top)
	storage := c.Server.Storage
	record, err := c.readRecord()
	if err != nil {
		return err
	}
	if record != nil && storage.DataDir == "" {
		storage.DataDir = record.DataDir
	}
	c.conn, err = connection.Join(storage, c.Log)
	if errors.Is(err, connection.ErrNotRunning) || errors.Is(err, connection.ErrFinishing) {
		return errRunning
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.conn.Close(ctx)) }()
	if err := c.conn.WithHost(ctx, func(host server.Host) error { return c.lookUpProject(ctx, host) }); err != nil {
		return err
	}
	if !c.hasProject() || c.Landing != "" && c.Landing != c.project.Policy.Landing {
		return errRunning
	}
	c.say("Another baton up is running for %s, so this one starts nothing. To change its config or flags, stop it first.", c.top)
	return c.openPanel(ctx)
}
