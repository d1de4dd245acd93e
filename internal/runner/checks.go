package runner

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/runner/workspace"
	"github.com/batonqueue/baton/internal/workflow"
)

func (h *hold) requireChecks() error {
	unknown := slices.DeleteFunc(slices.Clone(h.pack.Stage.Checks), func(name string) bool { return h.Config.Check(name) != nil })
	if len(unknown) > 0 {
		return obstaclef("the runner's config has no check named %s; add it and restart the runner, or take it off the stage", strings.Join(unknown, ", "))
	}
	return nil
}

// runChecks judges what is committed, and leaves the checkout as it found it.
func (h *hold) runChecks(ctx context.Context, checkout *workspace.Checkout) (all, failed []workflow.CheckResult, err error) {
	for _, name := range h.pack.Stage.Checks {
		result, err := h.Execute(ctx, h.site, "check "+name, h.Config.Check(name))
		if err != nil {
			return nil, nil, errors.Join(err, checkout.Restore())
		}
		result.Name = name
		if all = append(all, result); !result.Passed {
			failed = append(failed, result)
			h.say("fails the check %s", name)
		}
	}
	return all, failed, checkout.Restore()
}
