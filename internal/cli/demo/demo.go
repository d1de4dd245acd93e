// Package demo implements baton demo. Scripted agents work on a sample repository, up to a stage that only the user can accept.
// Another task lands meanwhile, so the user's accept leads to a conflict, its repair and a landing.
package demo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/cli/connection"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/server"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

// pollInterval is how often the scripted person looks at a task.
const pollInterval = 100 * time.Millisecond

// Options say where the demo's server listens and where the demo's output goes.
type Options struct {
	Listen string
	// Log is the server's log.
	Log *slog.Logger
	// Screen shows what is happening.
	Screen machine.Screen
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
	conn, err := connection.Start(ctx, connection.Private(dir, options.Listen), options.Log)
	if err != nil {
		return err
	}
	playErr := conn.WithHost(ctx, func(host server.Host) error {
		d := demo{options: options, conn: conn, backend: host.Backend, dir: filepath.Join(dir, "sample")}
		return d.play(ctx)
	})
	closeErr := conn.Close(ctx)
	return errors.Join(playErr, closeErr)
}

// demo is a running demo, on a server that started empty.
type demo struct {
	options Options
	conn    *connection.Connection
	// backend is where the scripted person makes their moves.
	backend *server.Backend
	// dir holds the sample's files and the runner's state.
	dir string
}

// play sets up the sample, and runs the agents and the scripted person until ctx ends or one of them fails.
func (d demo) play(ctx context.Context) error {
	person, err := d.createPerson(ctx)
	if err != nil {
		return err
	}
	if err := d.createProject(ctx, person); err != nil {
		return err
	}
	d.say("The agents are shell scripts, and no model runs. They work on the repository %s.", d.repository())

	playing, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var scripts sync.WaitGroup
	scripts.Go(func() { stop(d.runAgents(playing)) })
	scripts.Go(func() { stop(d.runPerson(playing, person)) })
	scripts.Wait()
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(playing)
}

func (d demo) say(format string, args ...any) { d.options.Screen.Say(fmt.Sprintf(format, args...)) }

// createPerson creates the scripted person and signs them in. It takes a person to answer the worker's question: no key can.
func (d demo) createPerson(ctx context.Context) (access.Actor, error) {
	args := account.CreatePersonArgs{
		Name: "scripted person", Email: "script@localhost", Password: rand.Text(), Permissions: []account.Permission{account.MayManage},
	}
	_, err := d.backend.Auth.CreatePerson(ctx, access.Host(), &args)
	if err != nil {
		return access.Actor{}, err
	}
	signIn, err := d.backend.Auth.SignIn(ctx, args.Email, args.Password, "baton demo")
	if err != nil {
		return access.Actor{}, err
	}
	return d.backend.Auth.AuthenticateCookie(ctx, signIn)
}

// runPerson queues the two tasks, answers the worker's question, and hands over to the user. It then waits for ctx to end.
func (d demo) runPerson(ctx context.Context, person access.Actor) error {
	export, err := d.createTask(ctx, person, "export.yaml")
	if err != nil {
		return err
	}
	export, err = d.await(ctx, person, export, workflow.EventQuestion)
	if err != nil {
		return err
	}
	stage := export.Current()
	answer := workflow.UnblockArgs{OnStage: workflow.OnStageID(stage.ID), Answer: stage.OpenQuestion().Options[0]}
	d.say("A scripted person answers: %s", answer.Answer)
	if _, err := d.backend.Queue.Unblock(ctx, person, &answer); err != nil {
		return err
	}
	if _, err := d.await(ctx, person, export, workflow.EventReview); err != nil {
		return err
	}
	total, err := d.createTask(ctx, person, "total.yaml")
	if err != nil {
		return err
	}
	if _, err := d.await(ctx, person, total, workflow.EventDone); err != nil {
		return err
	}

	link, _, err := d.conn.Link(ctx, fmt.Sprint("/tasks/", export.ID), connection.UnwatchedLinkLifetime)
	if err != nil {
		return err
	}
	d.say("The last stage of %s waits for you: no key can accept it. Open this link, and accept it or send it back. "+
		"Then watch it conflict with %s, be repaired, and land.", export.Ref, total.Ref)
	d.options.ShowLink(link)
	if _, err := d.await(ctx, person, export, workflow.EventDone); err != nil {
		return err
	}
	d.say("The task is done, and both tasks are on main: see git -C %s log. Ctrl-C ends the demo and deletes its data.", d.repository())
	<-ctx.Done()
	return nil
}

// await returns the task once it calls for this notice.
func (d demo) await(ctx context.Context, person access.Actor, task *workflow.Task, event workflow.NoticeEvent) (*workflow.Task, error) {
	for {
		read, err := d.backend.Queue.Task(ctx, person, &workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: task.Ref}})
		if err != nil || read.Task.Notice().Event == event {
			return read.Task, err
		}
		if err := retry.Sleep(ctx, pollInterval); err != nil {
			return nil, err
		}
	}
}
