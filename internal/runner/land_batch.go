package runner

import (
	"errors"
	"slices"

	"github.com/batonqueue/baton/internal/workflow"
)

// landingBatch lands tasks that wait for the same base: one commit each, one run of all their checks on the last, and one push.
// If that fails, it finds the task at fault by halving. A lone task is a batch of one.
//
// Whatever is done for all is done under one task's claim, and an error there dismisses only that task.
type landingBatch struct {
	// members are the tasks that are still in the batch, in the order in which they are to land.
	members []*batchMember
	// refused is the last try's push, if that was refused.
	refused *refusedPush
	// culprits counts the tasks that have failed alone since the last push.
	culprits int
}

// refusedPush is a push that did not move the base from a commit, because that has moved or for any other reason.
type refusedPush struct {
	base    string
	members []*batchMember
	cause   error
}

// run returns once each task has left the batch.
func (b *landingBatch) run() {
	for len(b.members) > 0 {
		first := b.members[0]
		if first.progress.Mode == workflow.LandByPullRequest {
			b.dismiss(first, first.propose(first.ctx))
			continue
		}
		if err := first.fetchBase(first.ctx); err != nil {
			b.dismiss(first, err)
			continue
		}
		b.try(first)
	}
}

// try makes one try at landing some of the tasks on the commit of the base that first has just fetched.
func (b *landingBatch) try(first *batchMember) {
	base := first.base
	b.explainRefusal(base)
	chain := b.each(b.next(), func(m *batchMember) error {
		if m != first {
			if err := m.open(m.ctx); err != nil {
				return err
			}
		}
		return m.prepare(m.ctx, base)
	})
	chain = b.makeCandidates(chain, base)
	if len(chain) > 0 && b.check(chain) {
		b.push(chain, base)
	}
}

// explainRefusal takes the last push's refusal for the fault of its tasks, if the base has not moved. A push can arrive and still
// report an error, so only the base itself can say what happened.
func (b *landingBatch) explainRefusal(base string) {
	refused := b.refused
	b.refused = nil
	if refused == nil {
		return
	}
	pushed := slices.DeleteFunc(slices.Clone(b.members), func(m *batchMember) bool { return !slices.Contains(refused.members, m) })
	pushed = b.each(pushed, (*batchMember).settlePush)
	switch {
	case refused.base != base || len(pushed) == 0:
	case len(refused.members) > 1:
		b.suspect(pushed)
	default:
		b.blame(pushed[0], blockingErrorf("the checks passed, but %s could not be moved: %w", pushed[0].baseBranch, refused.cause))
	}
}

// next returns the tasks to try: all of them, or half of those among which one is at fault. After two culprits in a row it goes
// one by one until a task lands, since the fault is then likely the base's.
func (b *landingBatch) next() []*batchMember {
	suspects := slices.DeleteFunc(slices.Clone(b.members), func(m *batchMember) bool { return !m.isSuspect })
	switch {
	case len(suspects) > 0:
		return suspects[:max(1, len(suspects)/2)]
	case b.culprits >= 2:
		return b.members[:min(1, len(b.members))]
	default:
		return b.members
	}
}

// suspect notes that one of these tasks is at fault, and no other is known to be.
func (b *landingBatch) suspect(members []*batchMember) {
	for _, member := range b.members {
		member.isSuspect = slices.Contains(members, member)
	}
}

// blame dismisses a task that has failed alone.
func (b *landingBatch) blame(culprit *batchMember, err error) {
	b.dismiss(culprit, err)
	b.suspect(nil)
	b.culprits++
}

// makeCandidates makes a commit for each task, on top of the one before, and returns the tasks that have one.
func (b *landingBatch) makeCandidates(members []*batchMember, base string) (chain []*batchMember) {
	parent := base
	b.each(members, func(m *batchMember) (err error) {
		m.candidate, err = m.makeCandidate(m.ctx, parent)
		if errors.Is(err, errNotInThisBatch) {
			return nil
		}
		if err == nil {
			chain = append(chain, m)
			parent = m.candidate.Commit
		}
		return err
	})
	return chain
}
