package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/runner/process"
	"github.com/batonqueue/baton/internal/workflow"
)

// linger is how long a program may go on after its answer, as one does that waits for a server it started.
const linger = 5 * time.Second

// listener reads one program's output.
type listener interface {
	// hear returns what a line shows the agent doing, if anything, and whether the agent has now said all.
	hear(line string) (activity string, finished bool)
	// wary reports that output on stderr can mean that the agent has not finished after all.
	wary() bool
	// reply returns errSilent if the output holds neither an answer nor a reason.
	reply(exit process.Result) (Reply, error)
}

// wrapFailure starts what bubblewrap says when it cannot start a program.
const wrapFailure = "bwrap: "

var errSilent = errors.New("no answer")

func converse(ctx context.Context, job Job, program Program, l listener) (Reply, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	overstay := time.AfterFunc(linger, stop)
	overstay.Stop()
	defer overstay.Stop()

	var complaint string
	var hearing sync.Mutex
	program.Stdin = job.Prompt
	program.Stderr = func(line string) {
		hearing.Lock()
		defer hearing.Unlock()
		if keepLast(&complaint, line); l.wary() && overstay.Stop() {
			overstay.Reset(linger)
		}
	}
	program.Stdout = func(line string) {
		hearing.Lock()
		defer hearing.Unlock()
		activity, finished := l.hear(line)
		if activity != "" {
			job.ShowActivity(activity)
		}
		if overstay.Stop(); finished {
			overstay.Reset(linger)
		}
	}
	exit, err := start(ctx, job, program)
	if err != nil {
		return Reply{}, err
	}
	reply, err := l.reply(exit)
	if errors.Is(err, errSilent) {
		err = silence(exit, complaint)
	}
	return reply, err
}

func silence(exit process.Result, complaint string) error {
	const shownChars = 300
	cause := fmt.Sprintf("it %s with no answer", exit)
	if complaint != "" {
		cause += ": " + workflow.Excerpt(complaint, shownChars)
	}
	if strings.HasPrefix(complaint, wrapFailure) {
		return &SetupError{cause}
	}
	if exit.Ending == process.Exited && limitWords.MatchString(complaint) {
		return &Outage{cause}
	}
	return errors.New(cause)
}

func keepLast(last *string, line string) {
	if !blank(line) {
		*last = line
	}
}

func start(ctx context.Context, job Job, program Program) (process.Result, error) {
	exit, err := job.Start(ctx, program)
	if _, unstartable := errors.AsType[*process.StartError](err); unstartable {
		err = &SetupError{err.Error()}
	}
	return exit, err
}

// version returns the first line that a program prints for --version.
func version(ctx context.Context, job Job, program Program) (string, error) {
	var first, complaint string
	program.Command = append(slices.Clone(program.Command), "--version")
	program.Stdout = func(line string) { first = cmp.Or(first, line) }
	program.Stderr = func(line string) { keepLast(&complaint, line) }
	exit, err := start(ctx, job, program)
	if err == nil && !exit.OK() {
		err = fmt.Errorf("%s --version %s: %s", program.Command[0], exit, complaint)
	}
	return first, err
}

// programOf starts a role's program with the role's variables, and its key in keyVariable.
func programOf(role config.Role, keyVariable string) Program {
	program := Program{Command: slices.Clone(role.Command), Env: role.Logins()}
	if len(program.Command) == 0 {
		program.Command = []string{string(role.Backend)}
	}
	program.set(keyVariable, role.APIKey)
	program.Env = append(program.Env, role.Env...)
	return program
}

func (p *Program) add(words ...string) { p.Command = append(p.Command, words...) }

func (p *Program) option(flag, value string) {
	if value != "" {
		p.add(flag, value)
	}
}

func (p *Program) set(variable, value string) {
	if value != "" {
		p.Env = append(p.Env, variable+"="+value)
	}
}
