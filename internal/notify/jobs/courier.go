package jobs

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/service"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

const (
	sendTimeout = 15 * time.Second
	// sendsAtOnce is for one destination, so that one that hangs cannot take every worker.
	sendsAtOnce = 4
	// lastAttempt is the attempt after which a notice is given up. With [deliveryBackoff] it comes after about two days.
	lastAttempt = 300
	// longestRetryAfter bounds what a destination can ask for.
	longestRetryAfter = time.Hour
)

var deliveryBackoff = retry.Backoff{First: time.Second, Longest: 10 * time.Minute}

// Channels has a notifier for each kind of destination.
type Channels map[workflow.Channel]notify.Notifier

// DeliveryWorker takes notices to their destinations, at least once each.
type DeliveryWorker struct {
	river.WorkerDefaults[service.Delivery]
	queue    *service.Service
	channels Channels
	log      *slog.Logger
	// lanes holds a semaphore for each destination's id.
	lanes sync.Map
}

// NewDeliveryWorker returns a courier for [Run].
func NewDeliveryWorker(queue *service.Service, channels Channels, log *slog.Logger) *DeliveryWorker {
	return &DeliveryWorker{queue: queue, channels: channels, log: log}
}

// Work makes one attempt. Waiting for its turn costs a job none.
func (c *DeliveryWorker) Work(ctx context.Context, job *river.Job[service.Delivery]) error {
	known, _ := c.lanes.LoadOrStore(job.Args.Destination, make(chan struct{}, sendsAtOnce))
	lane := known.(chan struct{})
	select {
	case lane <- struct{}{}:
		defer func() { <-lane }()
	default:
		return river.JobSnooze(time.Second + rand.N(time.Second))
	}

	letter, err := c.queue.Envelope(ctx, job.Args)
	if letter == nil {
		return err
	}
	if pause := time.Until(letter.To.NotBefore); pause > 0 {
		return river.JobSnooze(pause)
	}
	var ref string
	if err == nil {
		ref, err = c.send(ctx, *letter)
	}
	// The result has to be recorded even while the server is stopping.
	recording := context.WithoutCancel(ctx)
	switch {
	case err == nil:
		return c.queue.Delivered(recording, *letter, ref)
	case ctx.Err() != nil:
		return river.JobSnooze(0)
	default:
		return c.failed(recording, *letter, setbackOf(err, job.Attempt))
	}
}

func (c *DeliveryWorker) failed(ctx context.Context, letter notify.Envelope, setback service.DeliveryFailure) error {
	failure := errors.New(setback.Cause)
	if setback.Final {
		failure = river.JobCancel(failure)
	}
	if setback.Final && letter.Rewrites != "" {
		// The message was deleted, or says this already. Nobody misses anything.
		return failure
	}
	if setback.Final || letter.To.LastError != setback.Cause {
		c.log.Warn("a notice was not delivered", "to", letter.To.Name(), "error", setback.Cause, "final", setback.Final)
	}
	return cmp.Or(c.queue.Undelivered(ctx, letter, setback), failure)
}

func setbackOf(err error, attempt int) service.DeliveryFailure {
	setback := service.DeliveryFailure{Cause: workflow.Clean(err.Error()), Final: attempt >= lastAttempt}
	if failure, ok := errors.AsType[*notify.Failure](err); ok {
		setback.Final, setback.Pause = setback.Final || failure.Final, min(failure.RetryAfter, longestRetryAfter)
	}
	return setback
}

// NextRetry backs off after a failure, but not after a crash.
func (c *DeliveryWorker) NextRetry(job *river.Job[service.Delivery]) time.Time {
	if time.Since(*job.AttemptedAt) >= rescueAfter {
		return time.Now()
	}
	return time.Now().Add(deliveryBackoff.After(job.Attempt))
}

// send follows a destination that has moved, once.
func (c *DeliveryWorker) send(ctx context.Context, letter notify.Envelope) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	channel := c.channels[letter.To.Channel]
	ref, err := channel.Send(ctx, letter)
	failure, ok := errors.AsType[*notify.Failure](err)
	if !ok || failure.MovedTo == "" {
		return ref, err
	}
	if err := c.queue.MoveDestination(ctx, letter.To, failure.MovedTo); err != nil {
		return "", err
	}
	letter.To.Address = failure.MovedTo
	return channel.Send(ctx, letter)
}

// Test sends a message to every destination now, and returns what each answered.
func (c *DeliveryWorker) Test(ctx context.Context, actor workflow.Actor, args *notify.TestNoticesArgs) (notify.TestNoticesResult, error) {
	letters, err := c.queue.TestEnvelopes(ctx, actor, args)
	if err != nil {
		return notify.TestNoticesResult{}, err
	}
	tests, faults := make([]notify.NoticeTest, len(letters)), make([]error, len(letters))
	var sends sync.WaitGroup
	for i, letter := range letters {
		sends.Go(func() {
			_, err := c.send(ctx, letter)
			tests[i] = notify.NoticeTest{Destination: letter.To.Name(), Delivered: err == nil}
			if err == nil {
				faults[i] = c.queue.Delivered(ctx, letter, "")
			} else {
				tests[i].Error = err.Error()
			}
		})
	}
	sends.Wait()
	return notify.TestNoticesResult{Tests: tests}, cmp.Or(faults...)
}
