package runs

import (
	"cmp"
	"crypto/subtle"
	"time"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/validate"
	"github.com/batonqueue/baton/internal/workflow"
)

// StoredRun is a run with what the rules need to know of its claim and its chunks.
type StoredRun struct {
	Run
	Project string
	// Credential and Claim are those that the run was started with. ClaimIsLive is false once that claim has ended.
	Credential, Claim string
	ClaimIsLive       bool
	LastChunk         int64
	HeardAt           time.Time
}

// Shown returns the run as readers see it. A run never outlasts its claim, even if its runner has died.
func (r *StoredRun) Shown() Run {
	run := r.Run
	if run.Status == RunRunning && !r.ClaimIsLive {
		run.Status = RunStopped
		run.Outcome = "its claim ended"
		run.Usage.Seconds = r.HeardAt.Sub(r.StartedAt).Seconds()
	}
	if run.Status != RunRunning {
		run.FinishedAt = &r.HeardAt
	}
	return run
}

// Start returns a new run of the stage that the move's actor holds. It changes nothing about the task, so the move need not be saved.
func Start(move *workflow.Move, args *StartRunArgs) (*StoredRun, error) {
	stage, err := move.HeldStage(args.UnderClaim)
	if err != nil {
		return nil, err
	}
	run := Run{TaskID: move.Task.ID, StageID: stage.ID, Attempt: stage.Attempt, RunPlan: args.RunPlan, Prompt: args.Prompt, Bytes: len(args.Prompt)}
	return &StoredRun{Run: run, Credential: move.Actor.Credential, Claim: args.Claim}, nil
}

// CountAbandoned books each agent's run that is still under way, of a claim that the move has ended without a word from its holder.
func CountAbandoned(move *workflow.Move, ofClaim []Run) {
	for _, run := range ofClaim {
		if run.Status == RunRunning && run.Role.IsAgent() && run.Backend != DryRunBackend {
			move.CountAbandonedRun(run.StageID, run.Model)
		}
	}
}

// checkStarter refuses a caller other than the one who started the run under this claim.
func (r *StoredRun) checkStarter(actor access.Actor, claim string) error {
	if r.Credential != actor.Credential || subtle.ConstantTimeCompare([]byte(r.Claim), []byte(claim)) != 1 {
		return refusal.New(refusal.ClaimLost, "run %d was not started under this claim of yours", r.ID)
	}
	return nil
}

// Append counts a chunk as part of the run, and returns its events with their numbers. It returns none for a chunk whose number
// is not above the last one's, which makes a resend harmless.
func (r *StoredRun) Append(actor access.Actor, args *AppendEventsArgs, now time.Time) ([]RunEvent, error) {
	if err := r.checkStarter(actor, args.Claim); err != nil {
		return nil, err
	}
	switch {
	case args.Chunk <= r.LastChunk:
		return nil, nil
	case !r.ClaimIsLive:
		return nil, refusal.New(refusal.ClaimLost, "the claim that run %d was started under has ended", r.ID)
	case r.Status != RunRunning:
		return nil, refusal.New(refusal.WrongState, "run %d has finished, and takes no more events", r.ID)
	case r.Bytes+args.bytes() > MaxRunBytes:
		return nil, refusal.New(refusal.TooLarge, "run %d would pass the limit of %d MiB", r.ID, MaxRunBytes>>20)
	}
	events := make([]RunEvent, len(args.Events))
	for i, event := range args.Events {
		r.LastSeq++
		events[i] = RunEvent{Seq: r.LastSeq, Time: now, Kind: event.Kind, Text: event.Text}
		if given, err := time.Parse(time.RFC3339, event.Time); err == nil {
			events[i].Time = given
		}
	}
	r.LastChunk = args.Chunk
	r.Bytes += args.bytes()
	r.HeardAt = now
	return events, nil
}

// Finish records how the run ended. Only the first call counts. It works after the claim has ended too, so that an agent
// that was stopped still counts.
func (r *StoredRun) Finish(actor access.Actor, args *FinishRunArgs, now time.Time) error {
	if err := r.checkStarter(actor, args.Claim); err != nil {
		return err
	}
	if r.Status != RunRunning {
		return nil
	}
	r.Status = args.Status
	r.ExitCode = args.ExitCode
	r.Outcome = args.Outcome
	r.HeardAt = now
	validate.Assign(&r.Usage, args.Usage)
	if r.Usage.Seconds == 0 {
		r.Usage.Seconds = now.Sub(r.StartedAt).Seconds()
	}
	return nil
}

// FinishAndCount is [StoredRun.Finish] for a run that has used something. The first call books that on the move's task.
func (r *StoredRun) FinishAndCount(move *workflow.Move, args *FinishRunArgs, now time.Time) error {
	isFirst := r.Status == RunRunning
	if err := r.Finish(move.Actor, args, now); err != nil || !isFirst {
		return err
	}
	spent := workflow.Spending{WithUsage: args.WithUsage, Claim: r.Claim, Stage: workflow.StageRefOfID(r.StageID)}
	spent.Model = cmp.Or(args.Model, r.Model)
	spent.Usage = new(r.Usage)
	r.Usage = move.CountRun(spent)
	return nil
}
