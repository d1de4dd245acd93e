package workflow

import (
	"cmp"
	"fmt"
	"strings"
)

// LandingSummary returns where the task's landing stands, or nil if it is not landing and has not landed.
func (t *Task) LandingSummary() *Landing {
	stage := t.find(func(s *Stage) bool { return s.Landing != nil && s.Status != Cancelled })
	if stage == nil {
		return nil
	}
	state := stage.Landing
	landing := &Landing{URL: state.CommitURL}
	if state.PullRequest != nil {
		landing.URL = state.PullRequest.URL
	}
	if landing.Status, landing.Detail = stage.describeLanding(); stage.Status == Done {
		landing.Commit = stage.Commit.Head
	}
	if state.Deferred != nil {
		landing.Detail += fmt.Sprintf(" A %s by %s waits for the outcome.", state.Deferred.Kind, state.Deferred.actor().Label())
	}
	return landing
}

func (s *Stage) describeLanding() (LandingStatus, string) {
	switch state := s.Landing; {
	case s.Status == Done:
		return LandingLanded, strings.TrimSpace(fmt.Sprintf("Landed on %s as %s. %s", s.Commit.Branch, shortID(s.Commit.Head), state.Remark))
	case s.Status == Blocked:
		return LandingWaiting, "A person has to answer a question first."
	case state.Pushing:
		return LandingChecking, fmt.Sprintf("Commit %s passed the checks, and a runner has yet to say whether its push arrived.", shortID(state.newestCandidate().Commit))
	case state.FailingBase != "":
		return LandingWaiting, fmt.Sprintf("The base fails by itself at %s. The task tries again when the base moves.", shortID(state.FailingBase))
	case state.Repair != nil:
		doing := map[StageStatus]string{InProgress: "A worker is repairing it.", Review: "An agent has to review the change."}[s.Status]
		if s.Status == Review && s.ReviewMode == Human {
			doing = "A person has to review the change."
		}
		return LandingRepairing, state.Repair.Cause.Sentence() + " " + cmp.Or(doing, "The repair waits for a worker.")
	case s.Status == InProgress:
		return LandingChecking, "A runner is merging the work with the base and running the checks."
	case state.PullRequest != nil:
		return LandingPullRequest, fmt.Sprintf("Pull request #%d is open. Merging it lands the task.", state.PullRequest.Number)
	default:
		return LandingWaiting, "The task waits for its turn on a runner that may land."
	}
}
