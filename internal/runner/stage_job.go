package runner

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/machine/runlog"
	"github.com/batonqueue/baton/internal/workflow"
)

// stageJob sees one claim through, from its start to the move that ends it. What is done in between is a planJob's, a workJob's,
// a reviewJob's or a landingJob's.
type stageJob struct {
	runner  *runner
	machine *machine.Machine
	claim   *claim
	// target says where the job's programs run. The parts of the job share it, and point it at the checkout that they open.
	target *machine.Target
	agent  *stageAgent
	// unoffered is set if the project has chosen an agent that this runner lacks.
	unoffered error
	// seat is a landing's place in its batch.
	seat seat
}

func (r *runner) newStageJob(role *roleClient, pack *workflow.Package, place *slot) *stageJob {
	target := targetOf(role.key.Role, pack)
	// A project that has no workdir on this machine has no disk of its own to watch.
	target.Workdir, _ = r.machine.Workdir(pack.Project)
	wanted, unoffered := role.profileFor(pack)
	m := r.machine.ForProject(pack.Project)
	c := &claim{
		machine: m, server: r.server, role: role, pack: pack, label: target.Label, startedAt: time.Now(), graceCtx: r.graceCtx, slot: place,
		profile: cmp.Or(role.standIn(wanted, math.MaxInt), wanted), allowance: machine.AllowanceOf(pack.Task, pack.AllowedSecrets),
	}
	c.uploader = newRunUploader(c)
	target.Uploader = c.uploader
	asker := &stageAgent{runner: r, machine: m, claim: c, target: target, wanted: wanted}
	return &stageJob{runner: r, machine: m, claim: c, target: target, agent: asker, unoffered: unoffered}
}

// targetOf returns what the programs of a claim are run for.
func targetOf(role config.RoleName, pack *workflow.Package) *machine.Target {
	task, stage := pack.Task, pack.Stage
	target := &machine.Target{
		Subject: runlog.Subject{Project: task.Project, Number: task.Number, TaskID: task.ID, Stage: stage.Position, Attempt: stage.Attempt},
		Label:   fmt.Sprintf("%s %d/%d", task.Ref, stage.Position, stage.Of),
		Job:     machine.JobWork,
	}
	switch role {
	case config.Reviewer:
		target.Job = machine.JobReview
	case config.Planner:
		target.Job = machine.JobPlan
		target.Label = fmt.Sprint(task.Ref, " plan")
	}
	return target
}

// run does the stage, and ends the claim with a move whatever the outcome. If even that move fails, the stage returns to the queue
// when its lease expires. It returns what kept the stage from being done, which it has already dealt with.
func (j *stageJob) run(runnerCtx context.Context) error {
	ctx, stopJob := context.WithCancelCause(runnerCtx)
	defer stopJob(nil)
	stopWatching := j.startWatching(stopJob)
	defer stopWatching()

	remotes := &stageRemotes{runner: j.runner, claim: j.claim, jobCtx: ctx}
	err := j.doStage(ctx, remotes)
	if faultOf(err) == remoteFault {
		err = remotes.sitOut(fileRemote, err)
	}
	if err == nil {
		remotes.of(fileRemote).noteAnswer()
		j.agent.forgetAnswer()
		return nil
	}
	err = j.rootCause(ctx, err)
	if moveErr := j.handleFailure(err, runnerCtx.Err() != nil); moveErr != nil {
		j.claim.say("is left to its lease: %v", moveErr)
	}
	return err
}

// startWatching sends heartbeats and runs, and watches the disks, until stop is called.
func (j *stageJob) startWatching(stopJob context.CancelCauseFunc) (stop func()) {
	ctx, cancel := context.WithCancel(j.claim.graceCtx)
	target := *j.target
	var watchers sync.WaitGroup
	watchers.Go(func() { j.claim.sendHeartbeats(ctx, stopJob) })
	watchers.Go(func() { j.claim.uploader.keepSending(ctx) })
	watchers.Go(func() {
		if err := j.machine.WatchDisks(ctx, target); err != nil {
			j.runner.abort(err)
		}
	})
	return func() {
		cancel()
		watchers.Wait()
	}
}

// doStage plans, reviews, lands or works the stage. After an error the claim is still to be ended.
func (j *stageJob) doStage(ctx context.Context, remotes *stageRemotes) error {
	if err := j.machine.CheckDisks(*j.target); err != nil {
		return err
	}
	if j.unoffered != nil {
		return blockingError{j.unoffered}
	}
	m, c, stage := j.machine, j.claim, j.claim.pack.Stage
	repository := &stageGit{machine: m, claim: c, remotes: remotes}
	builder := &stageBuilds{machine: m, claim: c, target: j.target}
	worker := &workJob{machine: m, claim: c, target: j.target, agent: j.agent, git: repository, builds: builder}
	switch {
	case c.role.key.Role == config.Planner:
		c.say("begins%s", j.withProfile())
		planner := &planJob{machine: m, claim: c, target: j.target, agent: j.agent, git: repository, maxTasks: j.runner.maxPlannedTasks}
		return planner.run(ctx)
	case c.role.key.Role == config.Reviewer:
		c.say("review begins%s", j.withProfile())
		reviewer := &reviewJob{machine: m, claim: c, target: j.target, agent: j.agent, git: repository, builds: builder}
		return reviewer.run(ctx)
	case stage.Kind == workflow.LandStage:
		c.say("landing begins")
		lander := &landingJob{machine: m, claim: c, target: j.target, git: repository, worker: worker, progress: c.pack.Landing}
		return lander.run(ctx, j.seat)
	default:
		c.say("work begins on %q, attempt %d%s", stage.Title, stage.Attempt, j.withProfile())
		return worker.run(ctx)
	}
}

// withProfile returns the words that name the job's profile in a message, or "" if its agent is no profile.
func (j *stageJob) withProfile() string {
	if j.claim.profile.config.Profile == "" {
		return ""
	}
	return ", with " + j.claim.profile.state.title
}
