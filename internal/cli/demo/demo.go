// Package demo implements baton demo. Scripted agents work a sample task over MCP, up to a stage that only the user can accept.
package demo

import (
	"bytes"
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/client/taskfile"
	"github.com/batonqueue/baton/internal/server"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

//go:embed task.yaml
var taskFile []byte

// stepDelay is the pause between a script's steps, which keeps the demo slow enough to follow.
const stepDelay = 250 * time.Millisecond

// Options say where the demo's server listens and where the demo's output goes.
type Options struct {
	Listen string
	// Log is the server's log.
	Log *slog.Logger
	// Say prints a line about what is happening.
	Say func(format string, args ...any)
	// ShowLink prints the link that signs the user in to the panel.
	ShowLink func(link string)
}

// Run starts a server in a temporary directory and plays the demo on it until ctx ends. It then stops the server and
// deletes the directory.
func Run(ctx context.Context, options Options) error {
	dir, err := os.MkdirTemp("", "baton-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s, err := server.Embed(ctx, dir, options.Listen, options.Log)
	if err != nil {
		return err
	}
	return errors.Join(demo{s, options}.play(ctx), s.Stop())
}

// demo is a running demo, on a server that started empty.
type demo struct {
	*server.Embedded
	Options
}

// play creates the sample task and runs the scripted worker, reviewer and person until ctx ends or one of them fails.
func (d demo) play(ctx context.Context) error {
	person, err := d.createPerson(ctx)
	if err != nil {
		return err
	}
	var task workflow.CreateTaskArgs
	if _, err := taskfile.Read("task.yaml", bytes.NewReader(taskFile), &task); err != nil {
		return err
	}
	if _, err := d.Queue.CreateProject(ctx, person, &workflow.CreateProjectArgs{Slug: task.Project}); err != nil {
		return err
	}
	created, err := d.Queue.CreateTask(ctx, person, &task)
	if err != nil {
		return err
	}
	d.Say("The task %q has three stages. Its agents are scripts that speak MCP; no model runs.", task.Title)

	playing, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var scripts sync.WaitGroup
	scripts.Go(func() { stop(d.runAgent(playing, "scripted worker", workflow.ScopeWork, (*agent).work)) })
	scripts.Go(func() { stop(d.runAgent(playing, "scripted reviewer", workflow.ScopeReview, (*agent).review)) })
	scripts.Go(func() { stop(d.runPerson(playing, person, created.Task.Ref)) })
	if scripts.Wait(); ctx.Err() != nil {
		return nil
	}
	return context.Cause(playing)
}

// createPerson creates the scripted person and signs them in. It takes a person to answer the worker's question: no key can.
func (d demo) createPerson(ctx context.Context) (workflow.Actor, error) {
	args := account.CreatePersonArgs{
		Name: "scripted person", Email: "script@localhost", Password: rand.Text(), Permissions: []account.Permission{account.MayManage},
	}
	_, err := d.Auth.CreatePerson(ctx, workflow.Host(), &args)
	if err != nil {
		return workflow.Actor{}, err
	}
	signIn, err := d.Auth.SignIn(ctx, args.Email, args.Password, "baton demo")
	if err != nil {
		return workflow.Actor{}, err
	}
	return d.Auth.AuthenticateCookie(ctx, signIn)
}

// runPerson watches the task until ctx ends. It answers the worker's question as the scripted person, gives the user a
// sign-in link when a stage waits for their review, and says when the task is done.
func (d demo) runPerson(ctx context.Context, person workflow.Actor, ref workflow.TaskRef) error {
	var handled workflow.Notice
	for pause(ctx) {
		read, err := d.Queue.Task(ctx, person, &workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: ref}})
		if err != nil {
			return err
		}
		notice := read.Task.Notice()
		switch stage := read.Task.Current(); {
		case notice == handled:
		case notice.Event == workflow.EventDone:
			d.Say("The task is done, and its journal shows who did what. Ctrl-C ends the demo and deletes its data.")
		case notice.Event == workflow.EventQuestion && stage.OpenQuestion().Limit == "":
			answer := stage.OpenQuestion().Options[0]
			d.Say("scripted person answers: %s", answer)
			_, err = d.Queue.Unblock(ctx, person, &workflow.UnblockArgs{OnStage: workflow.OnStage{Stage: stage.ID}, Answer: answer})
		case notice.Event == workflow.EventReview:
			var link string
			link, err = d.SignInLink(ctx, fmt.Sprint("/tasks/", read.Task.ID))
			d.Say("Stage %d waits for you: no key can accept it. Open this link, then accept it or send it back.", stage.Position)
			d.ShowLink(link)
		}
		if handled = notice; err != nil {
			return err
		}
	}
	return nil
}

// pause waits for stepDelay, and reports false if ctx ended first.
func pause(ctx context.Context) bool { return retry.Sleep(ctx, stepDelay) == nil }
