package runner

import (
	"context"
	"slices"

	"github.com/batonqueue/baton/internal/workflow"
)

// Each task of a batch has a claim and a job of its own. That job hands its landing to the batch, and waits until the task has left it.
// So a batch works on one goroutine, and a repair or a failure is then dealt with as for any stage.

// seat is a job's place in a batch. The job closes it when it ends, so that the batch does not wait for one that has failed before it came.
type seat chan *batchMember

// batchMember is a task in a batch.
type batchMember struct {
	*landingJob
	// ctx ends when the runner stops or the task's claim is lost.
	ctx  context.Context
	left chan error
	// ownSlot is the job's while the claim has the batch's.
	ownSlot *slot
	// candidate is the step that records the task's newest commit.
	candidate workflow.LandingArgs
	// isSuspect marks the tasks among which one has made a try fail.
	isSuspect bool
}

// take joins the batch, and returns the error with which the task has left it.
func (s seat) take(ctx context.Context, job *landingJob) error {
	member := &batchMember{landingJob: job, ctx: ctx, left: make(chan error, 1)}
	s <- member
	return <-member.left
}

// gather waits for the job of each seat, and lends it the batch's slot.
func (b *landingBatch) gather(seats []seat, shared *slot) {
	for _, place := range seats {
		if member := <-place; member != nil {
			member.ownSlot = member.claim.slot
			member.claim.slot = shared
			b.members = append(b.members, member)
		}
	}
}

// dismiss hands a task back to its job, with the error that ends its part in the batch. The batch must not touch it afterwards.
func (b *landingBatch) dismiss(member *batchMember, err error) {
	b.members = slices.DeleteFunc(slices.Clone(b.members), func(other *batchMember) bool { return other == member })
	member.claim.slot = member.ownSlot
	member.left <- err
}

// each takes a step for each of the tasks, and dismisses those for which it fails. It returns the others.
func (b *landingBatch) each(members []*batchMember, step func(*batchMember) error) (staying []*batchMember) {
	for _, member := range members {
		if err := step(member); err != nil {
			b.dismiss(member, err)
			continue
		}
		staying = append(staying, member)
	}
	return staying
}

// whileAllStay returns a context that ends with that of any of the tasks.
func whileAllStay(members []*batchMember) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(members[len(members)-1].ctx)
	var stops []func() bool
	for _, member := range members {
		stops = append(stops, context.AfterFunc(member.ctx, cancel))
	}
	return ctx, func() {
		cancel()
		for _, stop := range stops {
			stop()
		}
	}
}
