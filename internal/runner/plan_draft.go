package runner

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/runner/keys"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

// PlanDraft asks for a draft's plan, claims that stage with the caller's own credential, and has the machine's planner write it as a
// runner would. It is for a command that a person waits at, so it returns a failure and asks no question on the task.
// maxTasks limits how far the request is split.
func PlanDraft(ctx context.Context, m *machine.Machine, c *client.Client, draft workflow.TaskRef, maxTasks int) error {
	// The secret only signs the answer that is kept during the claim, and nobody goes on from that.
	role, err := newRoleClient(m, keys.Key{Role: config.Planner, Client: c, Secret: rand.Text()}, m.Config.Planner.Candidates(), map[string]*agentState{})
	if err != nil {
		return err
	}
	r, ctx, end := newRunner(ctx, m, Options{Parallel: 1}, []*roleClient{role})
	defer end()
	r.attended = true
	r.maxPlannedTasks = maxTasks
	r.server.patience = maxAttendedOutage

	pack, err := r.claimDraft(ctx, role, draft)
	if err != nil {
		return err
	}
	place := make(slots, 1).tryAcquire()
	err = r.newStageJob(role, pack, place).run(ctx)
	if faultOf(err) == providerFault && ctx.Err() == nil {
		return refusal.New(refusal.Unavailable, "%v", err)
	}
	return err
}

// claimDraft asks for the draft's plan and claims that stage. It waits while the project is full.
func (r *runner) claimDraft(ctx context.Context, role *roleClient, draft workflow.TaskRef) (*workflow.Package, error) {
	on := workflow.OnTask{Task: draft}
	// A profile that nobody else knows keeps runners from the stage, now and if this command is killed.
	own := "command-" + strings.ToLower(rand.Text())
	if _, err := role.key.Client.PlanTask(ctx, workflow.PlanTaskArgs{OnTask: on, Profile: own}); err != nil {
		return nil, err
	}
	wanted := workflow.NextArgs{Task: draft, Kinds: []workflow.StageKind{workflow.PlanStage}, Profiles: []string{own}}
	sayOnce := sync.OnceFunc(func() { r.machine.Say("%s plan waits until its project has room for another stage", draft) })
	for {
		claimStage := role.newClaimCall("", time.Duration(r.machine.Config.Lease), workflow.ClaimArgs{NextArgs: wanted})
		pack, err := retryWhileUnavailable(ctx, r.server, claimStage)
		if err != nil || pack != nil {
			return pack, err
		}
		read, err := role.key.Client.Task(ctx, workflow.GetTaskArgs{OnTask: on})
		if err != nil {
			return nil, err
		}
		if err := checkStillWaits(read.Task, own); err != nil {
			return nil, err
		}
		sayOnce()
		if err := retry.Sleep(ctx, pollInterval); err != nil {
			return nil, err
		}
	}
}

// checkStillWaits fails if the draft's plan stage for this profile has gone, or only a person could let it be claimed.
func checkStillWaits(draft *workflow.Task, profile string) error {
	stage := draft.Planning()
	if stage == nil || stage.Profile != profile {
		return fmt.Errorf("the planning of %s was stopped", draft.Ref)
	}
	if question := stage.OpenQuestion(); question != nil {
		return fmt.Errorf("%s cannot be planned: %s", draft.Ref, question.Question)
	}
	for _, hold := range draft.Holds {
		if slices.Contains([]workflow.HoldReason{workflow.HoldPaused, workflow.HoldArchived, workflow.HoldDailyBudget, workflow.HoldPrice}, hold.Reason) {
			return refusal.New(refusal.WrongState, "%s cannot be planned now. %s", draft.Ref, hold.Detail)
		}
	}
	return nil
}
