package runner

import (
	"context"

	"github.com/batonqueue/baton/internal/flags"
)

// flagsOf returns the flags of merged, which is the approved work merged with onto. They come from git,
// whatever was reported. A clean revert has none, since a person has asked for exactly that change.
func (l *landingJob) flagsOf(ctx context.Context, onto, merged string) ([]flags.Flag, error) {
	list := []flags.Flag{}
	if l.progress.IsCleanRevert() {
		return list, nil
	}
	landing, err := l.claim.findFlags(l.repo, onto, merged)
	if err != nil {
		return nil, err
	}
	list = append(list, landing.Flags...)
	if len(landing.GrownTests) == 0 {
		return list, nil
	}

	// The base's tests are tried on the work as it was reported, so that a base which has moved costs no second run.
	head := l.progress.Approved.Head
	start, err := l.repo.MergeBase(l.base, head)
	if err != nil {
		return nil, blockingError{err}
	}
	reported, err := l.claim.findFlags(l.repo, start, head)
	if err != nil {
		return nil, err
	}
	broken, err := newStageChecks(l.claim, l.target, l.repo, l.data).tryBaseTests(ctx, head, reported.GrownTests)
	return append(list, broken...), err
}

// flagsIfEmpty returns the flag empty if the approved work changes no file, and none if the base has gained its changes in another way.
func (l *landingJob) flagsIfEmpty() ([]flags.Flag, error) {
	approved := l.progress.Approved
	start, err := l.repo.MergeBase(l.base, approved.Head)
	if err != nil {
		return nil, err
	}
	if start == approved.Head {
		// The base contains the commit itself, so only the report says where the work began.
		start, err = l.repo.Commit(approved.Base)
	}
	if err != nil || start == "" {
		return nil, err
	}
	changes, err := l.repo.Changes(start, approved.Head)
	if err != nil || !changes.IsEmpty() {
		return nil, err
	}
	return []flags.Flag{{Kind: flags.Empty}}, nil
}
