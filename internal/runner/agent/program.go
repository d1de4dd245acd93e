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

// exitGrace is how long a program may go on after its answer, as one does that waits for a server it started.
const exitGrace = 5 * time.Second

// outputParser reads one program's output.
type outputParser interface {
	// parseLine returns what a line shows the agent doing, if anything, and whether the agent has now said all.
	parseLine(line string) (activity string, finished bool)
	// stderrExtendsGrace reports that output on stderr can mean that the agent has not finished after all.
	stderrExtendsGrace() bool
	// reply returns errSilent if the output holds neither an answer nor a reason.
	reply(exit process.Result) (Reply, error)
}

// bwrapErrorPrefix starts what bubblewrap says when it cannot start a program.
const bwrapErrorPrefix = "bwrap: "

var errNoAnswer = errors.New("no answer")

func askProgram(ctx context.Context, job Job, program Program, parser outputParser) (Reply, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	graceTimer := time.AfterFunc(exitGrace, stop)
	graceTimer.Stop()
	defer graceTimer.Stop()

	var lastStderr string
	var mu sync.Mutex
	program.Stdin = job.Prompt
	program.Stderr = func(line string) {
		mu.Lock()
		defer mu.Unlock()
		if keepLastNonBlank(&lastStderr, line); parser.stderrExtendsGrace() && graceTimer.Stop() {
			graceTimer.Reset(exitGrace)
		}
	}
	program.Stdout = func(line string) {
		mu.Lock()
		defer mu.Unlock()
		activity, finished := parser.parseLine(line)
		if activity != "" {
			job.ShowActivity(activity)
		}
		if graceTimer.Stop(); finished {
			graceTimer.Reset(exitGrace)
		}
	}
	exit, err := runProgram(ctx, job, program)
	if err != nil {
		return Reply{}, err
	}
	reply, err := parser.reply(exit)
	if errors.Is(err, errNoAnswer) {
		err = noAnswerError(exit, lastStderr)
	}
	return reply, err
}

func noAnswerError(exit process.Result, lastStderr string) error {
	const shownChars = 300
	cause := fmt.Sprintf("it %s with no answer", exit)
	if lastStderr != "" {
		cause += ": " + workflow.Excerpt(lastStderr, shownChars)
	}
	if strings.HasPrefix(lastStderr, bwrapErrorPrefix) {
		return &SetupError{cause}
	}
	if exit.Ending == process.Exited && limitPattern.MatchString(lastStderr) {
		return &Outage{cause}
	}
	return errors.New(cause)
}

func keepLastNonBlank(last *string, line string) {
	if !isBlank(line) {
		*last = line
	}
}

func runProgram(ctx context.Context, job Job, program Program) (process.Result, error) {
	exit, err := job.Start(ctx, program)
	if _, unstartable := errors.AsType[*process.StartError](err); unstartable {
		err = &SetupError{err.Error()}
	}
	return exit, err
}

// version returns the first line that a program prints for --version.
func version(ctx context.Context, job Job, program Program) (string, error) {
	var first, lastStderr string
	program.Command = append(slices.Clone(program.Command), "--version")
	program.Stdout = func(line string) { first = cmp.Or(first, line) }
	program.Stderr = func(line string) { keepLastNonBlank(&lastStderr, line) }
	exit, err := runProgram(ctx, job, program)
	if err == nil && !exit.OK() {
		err = fmt.Errorf("%s --version %s: %s", program.Command[0], exit, lastStderr)
	}
	return first, err
}

// programOf starts a role's program with the role's variables, and its key in keyVariable.
func programOf(role config.Role, keyVariable string) Program {
	program := Program{Command: slices.Clone(role.Command), Env: role.LoginVariables()}
	if len(program.Command) == 0 {
		program.Command = []string{string(role.Backend)}
	}
	program.setEnv(keyVariable, role.APIKey)
	program.Env = append(program.Env, role.Env...)
	return program
}

func (p *Program) addArgs(words ...string) { p.Command = append(p.Command, words...) }

func (p *Program) addFlag(flag, value string) {
	if value != "" {
		p.addArgs(flag, value)
	}
}

func (p *Program) setEnv(variable, value string) {
	if value != "" {
		p.Env = append(p.Env, variable+"="+value)
	}
}
