// Package demo has scripted agents work a sample task over MCP, up to the stage that only its visitor can accept.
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

// beat keeps the story slow enough to follow.
const beat = 250 * time.Millisecond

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
	person, err := d.scriptedPerson(ctx)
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
	var cast sync.WaitGroup
	cast.Go(func() { stop(d.act(playing, "scripted worker", workflow.ScopeWork, (*agent).work)) })
	cast.Go(func() { stop(d.act(playing, "scripted reviewer", workflow.ScopeReview, (*agent).review)) })
	cast.Go(func() { stop(d.follow(playing, person, created.Task.Ref)) })
	if cast.Wait(); ctx.Err() != nil {
		return nil
	}
	return context.Cause(playing)
}

// scriptedPerson answers the question, which no key can.
func (d demo) scriptedPerson(ctx context.Context) (workflow.Actor, error) {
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
	return d.Auth.SignedIn(ctx, signIn)
}

func (d demo) follow(ctx context.Context, person workflow.Actor, ref workflow.TaskRef) error {
	var told workflow.Notice
	for pause(ctx) {
		read, err := d.Queue.Task(ctx, person, &workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: ref}})
		if err != nil {
			return err
		}
		notice := read.Task.Notice()
		switch stage := read.Task.Current(); {
		case notice == told:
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
		if told = notice; err != nil {
			return err
		}
	}
	return nil
}

func pause(ctx context.Context) bool { return retry.Sleep(ctx, beat) == nil }
