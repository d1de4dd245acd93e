package runner

import (
	"context"
	"time"

	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

// maxHeartbeatInterval is the longest wait between heartbeats, and so about how long an agent can go on after its claim is lost.
// It is half of the grace that the server gives after an outage, so a runner that wakes a little later than the server is in time.
const maxHeartbeatInterval = 1500 * time.Millisecond

// sendHeartbeats renews the lease until ctx ends, and calls stopJob if the claim is lost. It ignores other errors, so that the
// agent keeps working through an outage of the server.
func (c *claim) sendHeartbeats(ctx context.Context, stopJob context.CancelCauseFunc) {
	interval := min(time.Duration(c.machine.Config.Lease)/4, maxHeartbeatInterval)
	for retry.Sleep(ctx, interval) == nil {
		if err := c.heartbeat(ctx, ""); mayMeanLostClaim(err) {
			stopJob(err)
			return
		}
	}
}

// heartbeat renews the lease once, with an optional progress note.
func (c *claim) heartbeat(ctx context.Context, note string) error {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(c.machine.Config.Lease)/2)
	defer cancel()
	args := workflow.HeartbeatArgs{UnderClaim: c.underClaim(), Note: c.journalText(note)}
	args.Agent = c.role.agentName
	_, err := c.role.key.Client.Heartbeat(ctx, args)
	return err
}

// tellOfStoppedAgent has the server tell people why an agent takes no work. It ignores a failure, which the claim's next move meets again.
func (c *claim) tellOfStoppedAgent(ctx context.Context, why string) {
	args := workflow.HeartbeatArgs{UnderClaim: c.underClaim(), AgentStopped: c.journalText(why)}
	args.Agent = c.agentName()
	_, _ = callServer(ctx, c, c.role.key.Client.Heartbeat, args)
}

// confirm fails unless the server says that the claim still holds.
func (c *claim) confirm() error {
	_, err := retryWhileUnavailable(c.graceCtx, c.server, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, c.heartbeat(ctx, "")
	})
	return err
}

// mayMeanLostClaim reports whether err is a refusal that the server gives to someone who no longer holds the stage. That is all that
// one can mean for a heartbeat. Any other move can get some of them under a live claim too.
func mayMeanLostClaim(err error) bool {
	switch refusal.ReasonOf(err) {
	case refusal.ClaimLost, refusal.StaleAttempt, refusal.WrongState, refusal.NotFound, refusal.Unauthenticated:
		return true
	default:
		return false
	}
}
