package runner

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/workflow"
)

// check runs all the tasks' checks on the last commit, and reports whether they pass. Each candidate then has the results.
func (b *landingBatch) check(chain []*batchMember) bool {
	last := chain[len(chain)-1]
	tip := last.candidate.Commit
	var results []workflow.CheckResult
	var err error
	if len(chain) == 1 {
		results, err = last.requirePassingChecks(last.ctx, tip)
		if err != nil {
			b.blame(last, err)
			return false
		}
	} else {
		results, err = checkTogether(chain)
		stays := func(m *batchMember) error { return context.Cause(m.ctx) }
		switch {
		case len(b.each(chain, stays)) < len(chain):
			return false
		case errors.Is(err, errBatchFails):
			b.suspect(chain)
			return false
		case err != nil:
			b.dismiss(last, err)
			return false
		}
	}
	for _, member := range chain {
		member.candidate.Tip = tip
		member.candidate.Checks = resultsFor(member.claim.checkNames(), results)
	}
	return true
}

var errBatchFails = errors.New("a check fails on the batch")

// checkTogether runs each check that any of the tasks has, under the last one's claim. It stops at the first that fails, or when a task is lost.
func checkTogether(chain []*batchMember) (results []workflow.CheckResult, err error) {
	ctx, cancel := whileAllStay(chain)
	defer cancel()
	last := chain[len(chain)-1]
	checks := newStageChecks(last.claim, last.target, last.repo, last.data)
	for _, member := range chain {
		for _, name := range member.claim.checkNames() {
			if len(resultsFor([]string{name}, results)) > 0 {
				continue
			}
			checked, err := last.machine.Check(ctx, checks.request(last.candidate.Commit, "the batch"), name)
			if err != nil {
				return nil, err
			}
			if !checked.Passed {
				last.claim.say("and the %d before it fail the check %s together, so they are tried in halves", len(chain)-1, name)
				return nil, errBatchFails
			}
			results = append(results, checked.CheckResult)
		}
	}
	return results, nil
}

// resultsFor returns the results of the named checks.
func resultsFor(names []string, results []workflow.CheckResult) []workflow.CheckResult {
	return slices.DeleteFunc(slices.Clone(results), func(result workflow.CheckResult) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, result.Name) })
	})
}
