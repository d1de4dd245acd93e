package runner

import (
	"context"
	"time"

	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

const maxHeartbeatInterval = 2 * time.Second

// sendHeartbeats keeps trying through an outage, and the agent keeps working.
func (j *stageJob) sendHeartbeats(ctx context.Context, stopJob context.CancelCauseFunc) {
	for retry.Sleep(ctx, min(time.Duration(j.Config.Lease)/4, maxHeartbeatInterval)) == nil {
		if err := j.heartbeat(ctx, ""); isClaimLost(err) {
			stopJob(err)
			return
		}
	}
}

func (j *stageJob) heartbeat(ctx context.Context, note string) error {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(j.Config.Lease)/2)
	defer cancel()
	args := workflow.HeartbeatArgs{UnderClaim: j.underClaim(), Note: j.journalText(note)}
	args.Agent = j.role.agentName
	_, err := j.role.client.Heartbeat(ctx, args)
	return err
}

// isClaimLost reports a refusal that means the stage is no longer ours.
func isClaimLost(err error) bool {
	switch workflow.ReasonOf(err) {
	case workflow.ClaimLost, workflow.StaleAttempt, workflow.WrongState, workflow.NotFound, workflow.Unauthenticated:
		return true
	default:
		return false
	}
}
