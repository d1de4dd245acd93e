package runner

import (
	"context"
	"slices"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/flags/find"
	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/machine"
)

// findFlags returns what git shows of the change from one commit to another. All of the config's checks count, and not only the
// stage's, so that work, review and landing find the same flags.
func (c *claim) findFlags(repo *git.Repo, from, to string) (find.Result, error) {
	if from == "" {
		// Work that shares no history with its base changes nothing of it until a lander has merged the two.
		return find.Result{}, nil
	}
	config := c.machine.Config
	rules := find.Rules{Dir: repo.PathInRepository("."), ProtectedPaths: c.pack.Project.Policy.ProtectedPaths}
	if len(config.Setup) > 0 {
		rules.Commands = append(rules.Commands, config.Setup)
	}
	for _, name := range config.CheckNames() {
		rules.Commands = append(rules.Commands, config.Checks[name])
	}
	found, err := repo.Flags(from, to, rules)
	return found, blockOn(err)
}

// flagsOfWork returns the flags of all that a task has changed from base to head. The list is never nil, which would tell the server
// to keep the last one. passed says that head has passed the checks.
func (s stageChecks) flagsOfWork(ctx context.Context, base, head string, passed bool) ([]flags.Flag, error) {
	found, err := s.claim.findFlags(s.repo, base, head)
	if err != nil {
		return nil, err
	}
	list := append([]flags.Flag{}, found.Flags...)
	isLastStage := len(s.claim.pack.Later) == 0
	if !passed || !isLastStage {
		return list, nil
	}
	broken, err := s.tryBaseTests(ctx, head, found.GrownTests)
	return append(list, broken...), err
}

// tryBaseTests runs the checks on head with the base's tests in the place of those that only gained lines, and returns the flags
// that a failure raises. An added line can switch a test off, and only a run shows that.
//
// Any earlier result on this machine serves, so a task's report and its landing share one run.
func (s stageChecks) tryBaseTests(ctx context.Context, head string, grown []find.GrownTest) ([]flags.Flag, error) {
	mayChange := func(test find.GrownTest) bool { return flags.Matches(s.claim.pack.Task.MayChange, test.Path) }
	grown = slices.DeleteFunc(slices.Clone(grown), mayChange)
	if len(grown) == 0 || len(s.names) == 0 {
		return nil, nil
	}
	commit, err := s.repo.WithBaseTests(head, grown)
	if err != nil {
		return nil, blockingError{err}
	}
	for _, name := range s.names {
		checked, err := s.machine.CheckUnlessKnown(ctx, s.request(commit, "the base's tests"), name, machine.Trust{})
		if err != nil {
			return nil, err
		}
		if checked.Passed {
			continue
		}
		if broken := find.BrokenTests(grown, checked.Output); len(broken) > 0 {
			s.claim.say("fails the check %s with the base's tests", name)
			return broken, nil
		}
	}
	return nil, nil
}
