package runner

import (
	"cmp"
	"errors"
	"time"

	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/workflow"
)

// push moves the base to the last commit, and ends the claims. It waits for as long as origin is away.
func (b *landingBatch) push(chain []*batchMember, base string) {
	last := chain[len(chain)-1]
	// A task that drops out is dismissed only afterwards, since the wait goes on under the last one's claim.
	var dropped *batchMember
	forAll := func(step func(*batchMember) error) error {
		for _, member := range chain {
			if err := step(member); err != nil {
				dropped = member
				return err
			}
		}
		return nil
	}
	err := last.git.remotes.outlast(originRemote, func() error {
		dropped = nil
		return recordAndPush(last, base, forAll)
	})
	refusal, isRefused := errors.AsType[baseNotMovedError](err)
	switch {
	case err == nil:
		b.culprits = 0
		b.each(chain, func(m *batchMember) error {
			return claimEnded(m.step(m.stepOnBase(workflow.StepLanded, m.baseBranch, m.candidate.Commit)))
		})
	case isRefused:
		b.refused = &refusedPush{base, chain, refusal.error}
	default:
		b.dismiss(cmp.Or(dropped, last), err)
	}
}

// baseNotMovedError is the error for a push to the base that was refused.
type baseNotMovedError struct{ error }

// recordAndPush records each commit with the server, and moves the base to the last. When it is called again after an outage, it
// first settles the last push, which may have arrived. If that has not, a cancel that has waited meanwhile takes effect.
func recordAndPush(last *batchMember, base string, forAll func(func(*batchMember) error) error) error {
	if last.progress.Pushing {
		if err := last.repo.Fetch(last.ctx); err != nil {
			return blockingError{err}
		}
		if err := forAll((*batchMember).settlePush); err != nil {
			return err
		}
	}
	record := recording{send: func() error { return forAll(func(m *batchMember) error { return m.recordCandidate(m.candidate) }) }}
	if err := record.confirm(); err != nil {
		return err
	}
	// The push is not cut off by Ctrl-C, so that its outcome is usually known by the time the runner stops.
	err := last.repo.AdvanceBase(last.claim.graceCtx, git.BaseMove{
		Branch: last.baseBranch, From: base, To: last.candidate.Commit, Shared: last.machine.Config.Push, Confirm: record.confirm,
	})
	if err == nil || record.err != nil || git.IsOutage(err) {
		return err
	}
	return baseNotMovedError{err}
}

// recording is the server's word that a batch may be pushed. It holds only for a moment: while a runner is frozen or its machine sleeps,
// another can find that the push has not arrived, and so let a cancel take effect.
type recording struct {
	send func() error
	// sentAt is by the wall clock, which alone goes on while the machine sleeps.
	sentAt time.Time
	err    error
}

// confirm records the batch, unless that has just been done. The moment doubles with each try, so that a slow server is no obstacle.
func (r *recording) confirm() error {
	for moment := time.Second; r.err == nil && time.Since(r.sentAt) > moment; moment *= 2 {
		r.sentAt = time.Now().Round(0)
		r.err = r.send()
	}
	return r.err
}
