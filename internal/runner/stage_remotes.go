package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/batonqueue/baton/internal/forge"
	"github.com/batonqueue/baton/internal/support/retry"
)

// stageRemotes sees one claim through the outages of origin and the forge. Work, review, planning and landing all call those through it.
type stageRemotes struct {
	runner *runner
	claim  *claim
	// jobCtx ends when the runner stops or the claim is lost. That ends a wait, also for a call that is itself not cut off.
	jobCtx context.Context
}

func (s *stageRemotes) of(kind remoteKind) *remote {
	return s.runner.remotes.of(s.claim.pack.Project.Slug, kind)
}

// outlast repeats call for as long as it fails because the remote is away. The job keeps its claim meanwhile, so that the outage costs
// no attempt and no agent runs again. It gives up its slot, so that other jobs go on.
func (s *stageRemotes) outlast(kind remoteKind, call func() error) error {
	remote := s.of(kind)
	err := call()
	if faultOf(err) == remoteFault {
		s.whileAway(remote, err, func() { err = s.repeat(remote, err, call) })
	}
	if faultOf(err) != remoteFault && s.jobCtx.Err() == nil {
		remote.noteAnswer()
	}
	return err
}

func (s *stageRemotes) repeat(remote *remote, err error, call func() error) error {
	began := time.Now()
	for faultOf(err) == remoteFault {
		if waitErr := s.waitOnce(remote, err, began); waitErr != nil {
			return waitErr
		}
		// After a lost claim the task's branch may belong to another machine.
		if err := s.claim.confirm(); err != nil {
			return err
		}
		err = call()
	}
	_ = s.claim.heartbeat(s.jobCtx, fmt.Sprintf("Going on: %s answers again.", remote.outage.name))
	return err
}

// sitOut waits once after an outage has ended the job's work halfway, so that the stage is not claimed again at once. It returns err,
// or what takes its place if the outage has lasted too long.
func (s *stageRemotes) sitOut(kind remoteKind, err error) error {
	remote := s.of(kind)
	var waitErr error
	s.whileAway(remote, err, func() { waitErr = s.waitOnce(remote, err, remote.outage.began()) })
	if waitErr != nil {
		return waitErr
	}
	return err
}

// whileAway notes the outage on the stage, and calls wait with the job counted among those that wait for the remote, and without its slot.
func (s *stageRemotes) whileAway(remote *remote, cause error, wait func()) {
	// The next regular heartbeat notices a lost claim.
	_ = s.claim.heartbeat(s.jobCtx, fmt.Sprintf("Paused until %s is back: %v", remote.outage.name, cause))
	remote.waitingJobs.Add(1)
	wasHeld := s.claim.slot.release()
	resume := s.runner.notePause(s.claim)
	wait()
	resume()
	remote.waitingJobs.Add(-1)
	if wasHeld {
		// A job that is stopped starts no more programs, and so needs no slot.
		_ = s.claim.slot.acquire(s.jobCtx)
	}
}

// waitOnce says on the screen that the remote is away, and sleeps until the next try is due. It returns a
// [blockingError] once the outage has lasted so long that a person should look, as at a host's name that is misspelt.
func (s *stageRemotes) waitOnce(remote *remote, cause error, began time.Time) error {
	if s.jobCtx.Err() != nil {
		return errors.Join(context.Cause(s.jobCtx), cause)
	}
	if time.Since(began) > s.runner.longestOutage() {
		return blockingErrorf("%s has been away for %s: %s", remote.outage.name, time.Since(began).Round(time.Minute), cause.Error())
	}
	pause := time.Until(remote.outage.fail(cause))
	if limit, limited := errors.AsType[*forge.RateLimitError](cause); limited {
		pause = max(pause, min(limit.Wait, s.runner.longestOutage()))
	}
	return retry.Sleep(s.jobCtx, pause)
}
