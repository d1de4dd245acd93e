package oneshot

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/runner"
	"github.com/batonqueue/baton/internal/workflow"
)

const watchInterval = 250 * time.Millisecond

// work puts the task in the queue if it is a draft, runs the agents until it closes, and returns its final status.
func (r *Run) work(ctx context.Context, task *workflow.Task) (status workflow.Status, err error) {
	c, on := r.conn.client, workflow.OnTask{Task: task.Ref}
	if task.Status == workflow.TaskDraft {
		if _, err := c.ReadyTask(ctx, workflow.ReadyTaskArgs{OnTask: on}); err != nil {
			return status, err
		}
	}
	if !task.Status.Closed() {
		r.Say("The panel is at %s", r.conn.taskURL(ctx, task.ID))
		working, stop := context.WithCancel(ctx)
		go func() {
			defer stop()
			r.watch(working, on)
		}()
		err = r.Work(working, runner.Options{Server: r.conn.url, Project: r.project.Slug, Parallel: 1})
		stop()
	}
	if ctx.Err() != nil {
		return status, errors.New("interrupted; the work is saved, and the same command carries on")
	}
	if err != nil {
		return status, err
	}
	return c.Status(ctx, workflow.StatusArgs{OnTask: on})
}

// watch polls the task until it closes or ctx ends, and prints a link each time that it starts to wait for a person.
// It ignores errors, since the runner already reports a server that is down.
func (r *Run) watch(ctx context.Context, on workflow.OnTask) {
	announced := ""
	for ticks := time.Tick(watchInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		read, err := r.conn.client.Task(ctx, workflow.GetTaskArgs{OnTask: on})
		task := read.Task
		if err != nil {
			continue
		}
		if task.Status.Closed() {
			return
		}
		stage := task.Current()
		if wait := fmt.Sprint(stage.ID, stage.Attempt, len(stage.Questions), task.WaitingReason); task.WaitingForPerson && wait != announced {
			announced = wait
			message := notify.NewMessage(task, task.Notice(), "")
			r.Say("%s, for stage %d, %q: %s", message.Headline, stage.Position, stage.Title, message.Excerpt)
			r.Say("Waiting for you at %s", r.conn.taskURL(ctx, task.ID))
		}
	}
}
