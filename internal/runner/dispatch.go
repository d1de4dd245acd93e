package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

const (
	// pollInterval is how often the runner looks again at what no server tells it of, such as the end of a provider's pause.
	pollInterval = time.Second
	// peekSeconds is how long the server is asked to wait for work. It stays under the idle time-outs of common proxies.
	peekSeconds = 25
	// narrowWait is how long a runner waits while it leaves some project out. It then names the others, and hears of no new one.
	narrowWait = 5 * time.Second
)

// dispatch is the main loop. It claims stages, and runs up to Parallel jobs and as many batches of landings at once.
// It stops when ctx ends or, with UntilIdle, the queue is idle, and returns only after every job has ended.
func (r *runner) dispatch(ctx context.Context) {
	jobs := newJobSet()
	defer func() {
		if jobs.running() {
			r.machine.Say("Stopping the agents and saving their work.")
		}
		jobs.wait()
	}()
	watching, stopWatching := r.startWatcher(ctx)
	defer stopWatching()
	workers := make(slots, r.options.Parallel)
	landers := make(slots, r.options.Parallel)
	mayLand := slices.ContainsFunc(r.roles, func(role *roleClient) bool { return role.lands })
	// quietUntil keeps a server that answers peeks at once, with nothing to claim, from being asked more often than by polling.
	var quietUntil time.Time
	for ctx.Err() == nil {
		// Leases are checked both before and after the claim. Otherwise a stage that changes hands in between would look like an
		// idle queue.
		wasIdle := r.options.UntilIdle && !jobs.running() && r.noLeasesHeld(ctx)
		free := room{workers.tryAcquire(), landers.tryAcquire()}
		if !free.work.held && (!free.landing.held || !mayLand) {
			free.release()
			jobs.awaitEnd(ctx, pollInterval)
			continue
		}
		role, pack, skipReason := r.claimNext(ctx, free)
		if pack != nil {
			r.start(ctx, jobs, role, pack, free)
			quietUntil = time.Time{}
			continue
		}
		// A job that gives up its slot for a while wakes nobody.
		isFull := !free.work.held || !free.landing.held
		free.release()

		if skipReason == nil && wasIdle && r.noLeasesHeld(ctx) {
			if watching.hasMoved(ctx) {
				continue
			}
			r.finishIdle(ctx)
			return
		}
		// With UntilIdle the runner also has to notice that another's lease has ended and left nothing to take.
		mustPoll := isFull || skipReason != nil || r.options.UntilIdle && !jobs.running() || time.Now().Before(quietUntil)
		if mustPoll {
			jobs.awaitEnd(ctx, pollInterval)
			continue
		}
		quietUntil = time.Now().Add(pollInterval)
		r.awaitOffer(ctx, jobs.ended)
	}
}

// start starts the job for a claimed stage, and releases the slot that this does not need. For a landing it first claims the rest of its batch.
func (r *runner) start(ctx context.Context, jobs *jobSet, role *roleClient, pack *workflow.Package, free room) {
	startJob := func(pack *workflow.Package, place *slot) seat {
		job := r.newStageJob(role, pack, place)
		job.seat = make(seat, 1)
		jobs.start(func() {
			// The job has told the server and the screen of any failure.
			_ = job.run(ctx)
			close(job.seat)
			place.release()
		})
		return job.seat
	}
	if !role.isLanding(pack.Stage.Kind) {
		free.landing.release()
		startJob(pack, free.work)
		return
	}
	free.work.release()
	var seats []seat
	beside := workflow.ClaimArgs{NextArgs: workflow.NextArgs{Kinds: []workflow.StageKind{workflow.LandStage}}, Beside: pack.Task.Ref}
	for pack != nil {
		seats = append(seats, startJob(pack, &slot{all: free.work.all}))
		// After an error the batch goes on with what it has.
		pack, _ = r.claimWith(ctx, role, beside)
	}
	jobs.start(func() {
		var batch landingBatch
		batch.gather(seats, free.landing)
		batch.run()
		free.landing.release()
	})
}

// finishIdle says why the runner stops with UntilIdle. It aborts the runner if an agent had to be stopped on the way, or is paused for long.
func (r *runner) finishIdle(ctx context.Context) {
	r.sayWhatIsHeldBack(ctx)
	r.machine.Say("Nothing is left for agents to do.")
	if err := errors.Join(r.agentFaults(), r.limitFaults()); err != nil {
		r.abort(err)
	}
}

// awaitOffer waits until the server has a stage for any role, a job ends, or peekSeconds have passed. It peeks and does not claim,
// since several roles could be granted a stage at once with only one slot free.
func (r *runner) awaitOffer(ctx context.Context, jobEnded <-chan struct{}) {
	var peeks sync.WaitGroup
	defer peeks.Wait()
	longest := 2 * peekSeconds * time.Second
	if slices.ContainsFunc(r.roles, func(role *roleClient) bool { return role.demand.isNarrowed }) {
		longest = narrowWait
	}
	ctx, answered := context.WithTimeout(ctx, longest)
	defer answered()
	for _, role := range r.roles {
		for _, request := range r.peeksOf(role) {
			peeks.Go(func() {
				// The claim that follows meets any fault again, and handles it.
				_, _ = role.next(ctx, workflow.ClaimArgs{NextArgs: request})
				answered()
			})
		}
	}
	select {
	case <-ctx.Done():
	case <-jobEnded:
	}
}

// peeksOf returns the requests with which a role waits for what it has just found nothing of.
func (r *runner) peeksOf(role *roleClient) []workflow.NextArgs {
	requests := slices.Clone(role.demand.requests)
	if !role.demand.isNarrowed {
		// This one also hears of a project that is yet to be created.
		usual, _ := r.wantedBy(role, role.profiles[0], filesAtHand)
		usual.Project = r.options.Project
		requests = []workflow.NextArgs{usual}
	}
	for i := range requests {
		requests[i].Peek = true
		requests[i].WaitSeconds = peekSeconds
	}
	return slices.DeleteFunc(requests, func(request workflow.NextArgs) bool { return len(request.Kinds) == 0 })
}

// claimNext claims one stage for the first role that has any, and returns its package. With none, a nil error means that every role
// was asked and had nothing; otherwise the error says why one was skipped. A refused key or an unknown project aborts the runner.
func (r *runner) claimNext(ctx context.Context, free room) (claimant *roleClient, pack *workflow.Package, skipReason error) {
	for _, role := range r.roles {
		if !free.work.held && !role.lands {
			continue
		}
		wanted, err := r.demandOf(ctx, role)
		if err != nil {
			return nil, nil, r.handleClaimError(ctx, err)
		}
		role.demand = wanted
		skipReason = cmp.Or(skipReason, wanted.skipReason)
		for _, request := range free.narrow(role, wanted.requests) {
			pack, err := r.claimWith(ctx, role, workflow.ClaimArgs{NextArgs: request})
			if pack != nil || err != nil {
				return role, pack, err
			}
		}
	}
	return nil, nil, skipReason
}

// claimWith claims one stage for the role, or returns nil if there is none.
func (r *runner) claimWith(ctx context.Context, role *roleClient, request workflow.ClaimArgs) (*workflow.Package, error) {
	claim := role.newClaimCall(r.options.Project, time.Duration(r.machine.Config.Lease), request)
	// The request uses graceCtx: if Ctrl-C cut it off, the server could grant a claim that this runner never learns of.
	pack, err := retryWhileUnavailable(ctx, r.server, func(context.Context) (*workflow.Package, error) { return claim(r.graceCtx) })
	if err != nil {
		return nil, r.handleClaimError(ctx, err)
	}
	return pack, nil
}

// handleClaimError aborts the runner after a refusal that would come again, and otherwise waits a little. It returns the error.
func (r *runner) handleClaimError(ctx context.Context, err error) error {
	reason := refusal.ReasonOf(err)
	if reason == refusal.Unauthenticated || reason == refusal.Forbidden || reason == refusal.NotFound {
		r.abort(err)
		return err
	}
	if ctx.Err() != nil {
		return err
	}
	waitErr := r.server.outage.wait(ctx, err)
	return errors.Join(err, waitErr)
}

// noLeasesHeld reports whether no stage in the queue is under a lease. It is false if the queue cannot be read.
// A claim without a lease is ignored, because it might never end.
func (r *runner) noLeasesHeld(ctx context.Context) bool {
	for _, role := range r.roles {
		args := workflow.QueueArgs{Project: r.options.Project, Paging: workflow.Paging{Limit: workflow.MaxPageRows}}
		for {
			page, err := role.key.Client.Queue(ctx, args)
			if err != nil || slices.ContainsFunc(page.Stages, func(stage workflow.QueuedStage) bool { return stage.LeaseExpiresAt != nil }) {
				return false
			}
			if page.NextCursor == nil {
				break
			}
			args.Cursor = *page.NextCursor
		}
	}
	return true
}

// sayWhatIsHeldBack names the first queued tasks that a daily budget or a missing profile keeps from agents, so that an idle runner
// is not taken for an empty queue.
func (r *runner) sayWhatIsHeldBack(ctx context.Context) {
	const named = 10
	c := r.roles[0].key.Client
	page, _ := c.Queue(ctx, workflow.QueueArgs{Project: r.options.Project, Paging: workflow.Paging{Limit: named}})
	for _, stage := range page.Stages {
		read, err := c.Task(ctx, workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: stage.TaskRef}})
		if err != nil {
			return
		}
		for _, hold := range read.Task.Holds {
			if hold.Reason == workflow.HoldDailyBudget || hold.Reason == workflow.HoldProfile {
				r.machine.Say("%s waits. %s", stage.TaskRef, hold.Detail)
			}
		}
	}
}
