package run

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/batonqueue/baton/internal/cli/connection"
	"github.com/batonqueue/baton/internal/cli/plan"
	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/deliverable"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/server"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// Run is one invocation of baton run. Set its exported fields and call [Run.Finish].
type Run struct {
	Machine *machine.Machine
	Dir     Dir
	// Request is the assignment, or nil to carry on with the one that the directory has.
	Request *plan.Request
	// FollowUp makes the request a change to the directory's last result. Otherwise a new request starts afresh.
	FollowUp bool
	DryRun   bool
	// Keyboard lets the user answer questions at the terminal. It is nil if there is none.
	Keyboard Keyboard
	// Remote is a client of a server that runs elsewhere. If it is nil, the run starts the directory's own server
	// on Listen, which logs to Log.
	Remote *client.Client
	Listen string
	Log    *slog.Logger

	conn *connection.Connection
	// client makes the run's own moves. What the user gives in person goes through [connection.Connection.AsUser].
	client  *client.Client
	record  Record
	project workflow.Project
}

// Outcome is the final status of a run's task, and the files that were written for it.
type Outcome struct {
	Status   workflow.Status
	Delivery deliverable.Result
}

// Cancellation returns an error if the task closed without being done, and otherwise nil.
func (o Outcome) Cancellation() error {
	if o.Status.Status != workflow.TaskDone {
		return errors.New("the task was cancelled")
	}
	return nil
}

// Finish plans a task unless the directory has one for this assignment, works until the task closes, and writes its report.
func (r *Run) Finish(ctx context.Context) (outcome Outcome, err error) {
	r.record, err = r.Dir.Record()
	if err != nil {
		return outcome, err
	}
	if err := r.checkStart(); err != nil {
		return outcome, err
	}
	lock, err := r.Dir.lock()
	if err != nil {
		return outcome, err
	}
	defer lock.Close()
	if err := r.Machine.PrepareRoles(r.Machine.Config.Roles()...); err != nil {
		return outcome, err
	}
	r.conn, err = r.connect(ctx)
	if err != nil {
		return outcome, err
	}
	defer func() {
		r.awaitGuests(ctx)
		err = errors.Join(err, r.conn.Close(ctx))
	}()
	if err := r.setUp(ctx); err != nil {
		return outcome, err
	}
	task, err := r.resumeOrPlan(ctx)
	if err != nil {
		return outcome, err
	}
	outcome.Status, err = r.work(ctx, task)
	if err != nil {
		return outcome, err
	}
	r.awaitGuests(ctx)
	outcome.Delivery, err = deliverable.Report(ctx, r.Machine, r.client, task.Ref, r.Dir.Artifacts())
	return outcome, err
}

// connect returns a connection to the remote server, or else starts the directory's own. It joins none, since the command that
// runs that would have to wait for the whole run.
func (r *Run) connect(ctx context.Context) (*connection.Connection, error) {
	if r.Remote != nil {
		return connection.Remote(r.Remote), nil
	}
	conn, err := connection.Start(ctx, connection.Private(r.Dir.Data(), r.Listen), r.Log)
	if errors.As(err, new(server.InUseError)) {
		return nil, busyError{r.Dir}
	}
	return conn, err
}

func (r *Run) awaitGuests(ctx context.Context) {
	if ctx.Err() == nil {
		r.conn.AwaitGuests(ctx, func() { r.Machine.Say("Waiting for another command that uses this run's server to finish.") })
	}
}

// checkStart refuses a run that does not fit the directory's record, before anything is created.
// Otherwise it notes this run's server and builds in the record, which is saved once the run has a task.
func (r *Run) checkStart() error {
	serverURL := ""
	if r.Remote != nil {
		serverURL = r.Remote.URL()
	}
	hasTask := r.record.Task != ""
	otherServer := r.record.Server != serverURL
	switch {
	case otherServer && (hasTask || r.record.Incomplete != ""):
		return refusal.New(refusal.Invalid, "%s was started with BATON_URL=%q; set it so again, or choose another --dir", r.Dir, r.record.Server)
	case hasTask && r.DryRun && !r.record.DryRun:
		return refusal.New(refusal.Invalid, "%s holds real work, which a dry run must not touch; pass its --config again", r.Dir)
	case r.FollowUp && r.Request == nil:
		return refusal.New(refusal.Invalid, "--follow-up needs the change to make; give --prompt, --input or both")
	case r.FollowUp && !hasTask:
		return refusal.New(refusal.Invalid, "%s has no result to follow up; leave out --follow-up", r.Dir)
	case r.FollowUp && r.record.DryRun && !r.DryRun:
		return refusal.New(refusal.Invalid, "%s holds only a dry run, which real work cannot build on; leave out --follow-up", r.Dir)
	case r.Request == nil && (!hasTask || r.record.DryRun != r.DryRun):
		return refusal.New(refusal.Invalid, "there is no assignment to carry on with; give --prompt, --input or both")
	}
	if otherServer {
		// There, the slug may be that of somebody else's project.
		r.record.Project = ""
	}
	r.record.Server = serverURL
	r.record.Builds = len(r.Machine.Config.Builds) > 0
	return nil
}

// setUp creates the repository, the project and the keys, as far as they are missing.
// It then warns of what agents can read, which can be tested only once the server's data exists.
func (r *Run) setUp(ctx context.Context) error {
	base, err := r.Dir.ensureRepository(r.Machine.Env.ForGit())
	if err != nil {
		return err
	}
	r.client, err = r.conn.Client(ctx, "baton run", access.ScopeWrite)
	if err != nil {
		return err
	}
	r.project, err = r.ensureProject(ctx, base)
	if err != nil {
		return err
	}
	err = r.conn.CreateRunnerKeys(ctx, r.Machine.Env, r.project.Slug, func(key connection.RunnerKey) string {
		return fmt.Sprintf("baton run %s %s", r.project.Slug, key.Scope)
	})
	if err != nil {
		return err
	}
	r.Machine.WarnOfExposure(ctx)
	return nil
}

// ensureProject returns the directory's project, and creates it if it is missing. It sets the workdir each time, so that the
// directory can be moved.
func (r *Run) ensureProject(ctx context.Context, base string) (workflow.Project, error) {
	if r.record.Project == "" {
		r.record.Project = r.Dir.projectSlug(r.conn.IsRemote())
	}
	slug := r.record.Project
	fields := workflow.ProjectFields{Workdir: new(string(r.Dir))}
	updated, err := r.client.UpdateProject(ctx, workflow.UpdateProjectArgs{InProject: workflow.InProject{Project: slug}, ProjectFields: fields})
	if refusal.ReasonOf(err) != refusal.NotFound {
		return updated.Project, err
	}
	fields.DefaultBranch = &base
	created, err := r.client.CreateProject(ctx, workflow.CreateProjectArgs{Slug: slug, ProjectFields: fields})
	return created.Project, err
}
