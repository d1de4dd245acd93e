package runner

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/support/markdown"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// landingJob takes a claimed land stage as far as it can go now: onto the base, into a pull request, or into the review of a repair.
type landingJob struct {
	machine *machine.Machine
	claim   *claim
	target  *machine.Target
	git     *stageGit
	// worker makes the repairs.
	worker     *workJob
	progress   *workflow.LandingProgress
	repo       *git.Repo
	data       *promptData
	baseBranch string
	// base is the commit of baseBranch when it was last read.
	base string
}

// errClaimEnded stops a landing after a move that ended its claim. It is no failure.
var errClaimEnded = errors.New("the claim has ended")

// run runs a stage of the kind land. After an error the claim is still to be ended.
func (l *landingJob) run(ctx context.Context, place seat) error {
	err := place.take(ctx, l)
	if needed, isNeeded := errors.AsType[repairNeededError](err); isNeeded {
		err = l.repair(ctx, needed)
	}
	if errors.Is(err, errClaimEnded) {
		return nil
	}
	return err
}

// open opens the repository as it is, and finds the base branch in it.
func (l *landingJob) open(ctx context.Context) (err error) {
	l.repo, err = l.git.openAsItIs(ctx)
	if err != nil {
		return err
	}
	return l.findBaseBranch()
}

// fetchBase opens the repository with what other machines have pushed, and reads the base's commit.
func (l *landingJob) fetchBase(ctx context.Context) (err error) {
	l.repo, err = l.git.openRepository(ctx)
	if err != nil {
		return err
	}
	if err := l.findBaseBranch(); err != nil {
		return err
	}
	return l.readBase()
}

func (l *landingJob) findBaseBranch() (err error) {
	l.baseBranch, err = l.git.baseBranch(l.repo)
	l.target.Base = l.baseBranch
	return err
}

// step tells the server of a step. It returns errClaimEnded if the job no longer holds the stage afterwards.
func (l *landingJob) step(args workflow.LandingArgs) error {
	c := l.claim
	args.Stage = workflow.StageRefOfID(c.pack.Stage.ID)
	args.Claim = c.pack.Claim
	args.Agent = c.agentName()
	args.Detail = c.journalText(args.Detail)
	args.Flags = c.redactFlags(args.Flags)
	if !slices.Contains(stepsWithinClaim, args.Step) {
		args.WithUsage = c.withUsage()
	}
	result, err := callServer(c.graceCtx, c, c.role.key.Client.Land, args)
	if refusal.ReasonOf(err) == refusal.Flagged {
		c.say("waits for a person. %s", flags.Summary(flags.Kinds(args.Flags)))
		return errClaimEnded
	}
	if err != nil {
		return err
	}
	if result.Stage.Status == workflow.InProgress && result.Stage.ClaimedAt.Equal(*c.pack.Stage.ClaimedAt) {
		return nil
	}
	question := result.Stage.OpenQuestion()
	landing := result.Task.Landing
	switch {
	case question != nil:
		c.say("asks a person: %s", question.Question)
	case landing != nil:
		c.say("%s %s", landing.Detail, landing.URL)
	default:
		c.say("does not land, because it was cancelled or rolled back")
	}
	return errClaimEnded
}

// stepsWithinClaim are the steps after which the claim usually goes on, so that a later move carries the usage.
var stepsWithinClaim = []workflow.LandingStep{workflow.StepRevert, workflow.StepFlags, workflow.StepCandidate, workflow.StepNotPushed, workflow.StepRepair}

// stepOnBase returns a step that names a commit of the base.
func (l *landingJob) stepOnBase(step workflow.LandingStep, branch, commit string) workflow.LandingArgs {
	return workflow.LandingArgs{Step: step, Commit: commit, Branch: branch, URL: l.machine.CommitURL(l.repo, commit)}
}

// readBase reads the base branch's commit.
func (l *landingJob) readBase() (err error) {
	l.base, err = l.repo.Base(l.baseBranch, l.machine.Config.Push)
	return blockOn(err)
}

// mergeWithBase returns the tree of head merged with the base. It ends the claim if that is the base's own tree, so that nothing
// is left to land, and it returns a [repairNeededError] if the two conflict.
func (l *landingJob) mergeWithBase(head string) (tree string, err error) {
	tree, conflicts, err := l.mergeOnto(l.base, head)
	switch {
	case err != nil:
		return "", err
	case len(conflicts) > 0:
		return "", needsRepair(workflow.CauseConflict, markdown.Fence(strings.Join(conflicts, "\n")))
	case tree == "":
		return "", l.endWithNothingToPush()
	default:
		return tree, nil
	}
}

// mergeOnto returns the tree of head merged with parent. That is "" if files conflict, or if head adds nothing to parent.
func (l *landingJob) mergeOnto(parent, head string) (tree string, conflicts []string, err error) {
	merged, err := l.repo.MergeTree(parent, head)
	if err != nil || len(merged.Conflicts) > 0 {
		return "", merged.Conflicts, blockOn(err)
	}
	parentTree, err := l.repo.Tree(parent)
	if err != nil || merged.Tree == parentTree {
		return "", nil, blockOn(err)
	}
	return merged.Tree, nil, nil
}

// endWithNothingToPush ends the claim for work that would change nothing on the base.
func (l *landingJob) endWithNothingToPush() (err error) {
	step := l.stepOnBase(workflow.StepInBase, l.baseBranch, l.base)
	step.Detail = "The base already had all of the work, so nothing was pushed."
	step.Flags, err = l.flagsIfEmpty()
	if err != nil {
		return blockingError{err}
	}
	return l.step(step)
}

func (l *landingJob) taskBranch() string { return l.repo.TaskBranch(l.claim.pack.Task.Ref) }
