package service

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

// Claim hands out the next stage to work on, waiting for one if asked to.
func (s *Service) Claim(ctx context.Context, actor access.Actor, args *workflow.ClaimArgs) (result workflow.ClaimResult, err error) {
	if actor, err = access.Admit(actor, args); err != nil {
		return result, err
	}
	grant := func(tx *moveTx, m *workflow.Move) error {
		if err := m.MayClaimAsAuthor(); err != nil {
			return err
		}
		if m.Task.IsNewWork() {
			// With a spent budget nothing is granted. The transaction commits that fact, which takes the project's work off the queue.
			spent, err := tx.RefreshBudget(m.Project, m.Now)
			if err != nil || spent {
				return err
			}
		}
		if err := tx.checkRoom(m, args.Beside == ""); err != nil {
			return err
		}
		return s.asContended(m.Claim(args, rand.Text()))
	}
	request := newClaimRequest(actor, workflow.OfferWork, args.NextArgs, grant)
	request.beside = args.Beside
	result.Claimed, result.Offered, err = s.takeOrPeek(ctx, request)
	return result, err
}

// checkRoom returns [store.ErrContended] if another claim has taken the project's last slot, or the turn to land, since the task was picked.
// needsTurn is false for a task that joins a batch.
func (tx *moveTx) checkRoom(m *workflow.Move, needsTurn bool) error {
	if m.Project.MaxActive > 0 {
		project, inProgress, err := tx.LockAndCountInProgress(m.Project)
		if err != nil {
			return err
		}
		if !project.HasRoom(inProgress) {
			return store.ErrContended
		}
	}
	if needsTurn && m.Task.Eligibility().TurnUntil != nil {
		free, err := tx.LockAndCheckTurn(m.Task)
		if err != nil {
			return err
		}
		if !free {
			return store.ErrContended
		}
	}
	return nil
}

// NextReview reserves the next stage that the actor may judge, waiting for one if asked to.
func (s *Service) NextReview(ctx context.Context, actor access.Actor, args *workflow.ReviewArgs) (result workflow.ReviewResult, err error) {
	if actor, err = access.Admit(actor, args); err != nil {
		return result, err
	}
	grant := func(tx *moveTx, m *workflow.Move) (err error) {
		if err := m.Reserve(args, rand.Text()); err != nil {
			return s.asContended(err)
		}
		stage := m.Task.Current()
		stage.Diffs, err = tx.Diffs(stage.ID)
		return err
	}
	result.Review, result.Offered, err = s.takeOrPeek(ctx, newClaimRequest(actor, workflow.OfferReview, args.NextArgs, grant))
	return result, err
}

// asContended turns the rules' refusal of a task that the query offered into [store.ErrContended], and logs it. That is harmless
// once, when a project is paused in between. If it repeats, the query and the rules disagree, and the queue only looks empty.
func (s *Service) asContended(refused error) error {
	if refused == nil {
		return nil
	}
	s.log.Warn("the rules refused a stage that the queue offered", "refusal", refused)
	return store.ErrContended
}

// claimRequest is one caller's request for work or for a review. It is passed by pointer, which keeps a waiting caller's stack small enough to be shrunk.
type claimRequest struct {
	actor access.Actor
	taker workflow.Taker
	args  workflow.NextArgs
	grant func(*moveTx, *workflow.Move) error
	// beside is the task whose batch the next one is to join, if any.
	beside workflow.TaskRef
	// contended counts the tries that have found all candidates locked.
	contended int
}

func newClaimRequest(actor access.Actor, offer workflow.Offer, args workflow.NextArgs, grant func(*moveTx, *workflow.Move) error) *claimRequest {
	return &claimRequest{actor: actor, taker: workflow.NewTaker(actor, offer, &args), args: args, grant: grant}
}

// projects returns the slugs that the request covers, or nil for all.
func (request *claimRequest) projects() []string {
	if len(request.args.Projects) == 0 {
		return projectFilter(request.actor, request.args.Project)
	}
	slugs := []string{}
	for _, slug := range request.args.Projects {
		if request.actor.Sees(slug) && (request.args.Project == "" || request.args.Project == slug) {
			slugs = append(slugs, slug)
		}
	}
	return slugs
}

func (request *claimRequest) requestKey() store.Request {
	return requestOf(request.actor, string(request.taker.Offer), request.args.Retryable)
}

// errOffered ends the transaction of a peek that has found a stage, so that it stores nothing.
var errOffered = errors.New("a stage is on offer")

// takeOrPeek is [Service.takeOrWait]. For a peek it reports that there is a stage in place of taking it.
func (s *Service) takeOrPeek(ctx context.Context, request *claimRequest) (pack *workflow.Package, offered bool, err error) {
	if request.args.Peek {
		request.args.RequestID = ""
		request.grant = request.peek
	}
	pack, err = s.takeOrWait(ctx, request)
	if errors.Is(err, errOffered) {
		return nil, true, nil
	}
	return pack, false, err
}

// peek takes the place of a grant, and returns [errOffered] if one would be made.
func (request *claimRequest) peek(tx *moveTx, m *workflow.Move) error {
	// The queue's query has looked for room, but a task that is named bypasses that.
	if request.taker.Task != "" && request.taker.Offer == workflow.OfferWork {
		if err := tx.checkRoom(m, true); err != nil {
			return err
		}
	}
	return errOffered
}

// takeOrWait takes the next stage, and waits for one if the caller asked to. It holds no connection while it waits.
func (s *Service) takeOrWait(ctx context.Context, request *claimRequest) (pack *workflow.Package, err error) {
	if !request.args.Waits() {
		return s.takeNext(ctx, request)
	}
	release, err := s.AcquireWaitSlot(request.actor)
	if err != nil {
		return nil, err
	}
	defer release()
	// Joining before the first try leaves no moment in which new work could be missed.
	waiter := s.waiters.join(request.taker, request.projects())
	outdated := false
	defer func() { s.waiters.leave(waiter, pack != nil || err != nil || outdated) }()
	deadline := time.After(time.Duration(request.args.WaitSeconds) * time.Second)
	for {
		pack, err = s.takeNext(ctx, request)
		if pack != nil || err != nil {
			return pack, err
		}
		select {
		case <-waiter.woken:
		case <-deadline:
			return nil, nil
		case <-s.draining:
			return nil, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		// The caller's next request has the new limit.
		outdated, err = s.limitHasChanged(ctx, request.actor)
		if outdated || err != nil {
			return nil, err
		}
	}
}

// A claim tries again this often, with growing pauses, while all candidates are locked. A task that a comment
// or an edit holds for a moment should not make the queue look empty.
const (
	contendedTries = 8
	contendedPause = 2 * time.Millisecond
)

// takeNext takes the first stage on offer without waiting, and returns nil when there is none.
func (s *Service) takeNext(ctx context.Context, request *claimRequest) (*workflow.Package, error) {
	request.contended = 0
	for request.contended < contendedTries {
		pack, granted, err := s.tryTake(ctx, request)
		switch {
		case errors.Is(err, store.ErrNothingOffered):
			return nil, nil
		case errors.Is(err, store.ErrContended):
			_ = retry.Sleep(ctx, time.Duration(request.contended)*contendedPause)
			request.contended++
		case err != nil:
			return nil, err
		case granted && ctx.Err() != nil:
			undoErr := s.undoClaim(context.WithoutCancel(ctx), request, pack)
			return nil, errors.Join(ctx.Err(), undoErr)
		case pack != nil:
			return pack, nil
		}
		// Otherwise the head of the queue was blocked, as at its budget, and the next one is due.
	}
	return nil, nil
}

// tryTake makes one try at the head of the queue, in one transaction. granted is false when it made no new claim:
// for the repeat of a request, and for a task that was blocked instead.
func (s *Service) tryTake(ctx context.Context, request *claimRequest) (pack *workflow.Package, granted bool, err error) {
	err = s.write(ctx, func(tx *moveTx) (err error) {
		pack, err = oncePerRequest(tx, request.requestKey(), func() (*workflow.Package, error) {
			loaded, err := request.lockNext(tx)
			if err != nil {
				return nil, err
			}
			move := loaded.Move(request.actor)
			if err := request.grant(tx, move); err != nil {
				return nil, err
			}
			// A caller that has gone by now need leave no trace.
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			granted = move.Task.Claim != nil
			pack, err := s.packageOf(tx, loaded, move)
			if err != nil {
				return nil, err
			}
			if err := request.mentionFiles(tx, pack); err != nil {
				return nil, err
			}
			return pack, tx.save(move)
		})
		return err
	})
	return pack, granted, err
}

// lockNext locks the task that the request is offered: the next of a batch, the one that it names, or else the first in the queue.
func (request *claimRequest) lockNext(tx *moveTx) (loaded *store.Loaded, err error) {
	actor := request.actor
	switch {
	case request.beside != "":
		loaded, err = request.lockBeside(tx)
	case request.taker.Task != "":
		loaded, err = request.lockNamed(tx, request.taker.Task)
	default:
		loaded, err = tx.LockNext(request.taker, actor.Credential, request.projects(), request.contended)
	}
	if errors.Is(err, store.ErrNothingOffered) {
		if err := checkFilter(tx.Tx, actor, request.args.Project); err != nil {
			return nil, err
		}
	}
	return loaded, err
}

// lockBeside locks the next task of the batch that the caller leads.
func (request *claimRequest) lockBeside(tx *moveTx) (*store.Loaded, error) {
	leader, err := visible(request.actor, store.Target{Task: request.beside}, tx.Task)
	if err != nil {
		return nil, err
	}
	if !leader.Move(request.actor).LeadsBatch() {
		return nil, store.ErrNothingOffered
	}
	next, err := tx.NextInBatch(leader.Task)
	if err != nil {
		return nil, err
	}
	return request.lockNamed(tx, next)
}

// lockNamed locks a task, and returns [store.ErrNothingOffered] if that has nothing for the request.
func (request *claimRequest) lockNamed(tx *moveTx, task workflow.TaskRef) (*store.Loaded, error) {
	lock := func(target store.Target) (*store.Loaded, error) {
		return tx.LockWanted(target, request.actor.Credential)
	}
	loaded, err := visible(request.actor, store.Target{Task: task}, lock)
	if err != nil {
		return nil, err
	}
	if !request.args.WantsProject(loaded.Project.Slug) || !loaded.Move(request.actor).Offers(request.taker) {
		return nil, store.ErrNothingOffered
	}
	return loaded, nil
}

// packageOf returns [workflow.Move.Package], with what the move cannot know: the comments, the dependencies' results and the task's address.
func (s *Service) packageOf(tx *moveTx, loaded *store.Loaded, move *workflow.Move) (pack *workflow.Package, err error) {
	// The package names the revision that the claim gives the task.
	move.Revise()
	pack = move.Package()
	if pack == nil {
		return nil, nil
	}
	if err := tx.ReadComments(loaded, pack); err != nil {
		return nil, err
	}
	if pack.Landing != nil {
		pack.TaskURL = notify.TaskURL(s.PublicURL, pack.Task.ID)
	}
	dependencies := move.Task.DependenciesSeenBy(move.Actor)
	if len(dependencies) == 0 {
		return pack, nil
	}
	pack.Dependencies, err = tx.DependencyResults(dependencies)
	if err != nil || !pack.BuildsOnOtherProjects() {
		return pack, err
	}
	limits, err := tx.LimitsThatName(pack.Project.Slug)
	pack.KeepWithin(limits)
	return pack, err
}

// undoClaim ends a claim whose caller went away while it was committing, unless their retry has been given it.
func (s *Service) undoClaim(ctx context.Context, request *claimRequest, pack *workflow.Package) error {
	return s.write(ctx, func(tx *moveTx) error {
		if request.args.RequestID != "" {
			forgotten, err := tx.DeleteResult(request.requestKey())
			if err != nil || !forgotten {
				return err
			}
		}
		_, err := tx.apply(access.System(), store.Target{Task: pack.Task.Ref}, func(m *workflow.Move) error {
			m.RevokeClaim(pack.Claim, "The caller went away before it got the claim.")
			return nil
		})
		return err
	})
}
