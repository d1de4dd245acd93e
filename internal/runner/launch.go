package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/runner/agent"
	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/runner/process"
	"github.com/batonqueue/baton/internal/runner/runlog"
	"github.com/batonqueue/baton/internal/workflow"
)

// RunTarget is where a program runs, and what for.
type RunTarget struct {
	runlog.Subject
	// Label names the site on the screen.
	Label string
	// Dir is a checkout. With none, each program gets an empty directory.
	Dir string
	// OnStart, if set, is told the directory of each run.
	OnStart func(dir string)
}

// launch is one run under way.
type launch struct {
	*Machine
	*runlog.Run
	site RunTarget
}

// record keeps all that do logs as a run of this kind. do returns the run's outcome.
func (m *Machine) record(site RunTarget, kind, prompt string, do func(*launch) string) (dir string, err error) {
	run, err := m.State.Runs().Start(runlog.Result{Subject: site.Subject, Kind: kind}, m.Redact(prompt))
	if err != nil {
		return "", err
	}
	if site.OnStart != nil {
		site.OnStart(run.Dir)
	}
	if site.Dir == "" {
		site.Dir = filepath.Join(run.Dir, "empty")
		defer os.RemoveAll(site.Dir)
	}
	site.Label += " " + kind
	if err := errors.Join(os.MkdirAll(site.Dir, 0o700), m.makeCaches(site.Project)); err != nil {
		return "", errors.Join(err, run.Finish(err.Error()))
	}
	m.Screen.Show(site.Label, "starts")
	defer m.Screen.Hide(site.Label)
	return run.Dir, run.Finish(m.Redact(do(&launch{m, run, site})))
}

func (l *launch) doing(activity string) { l.Screen.Show(l.site.Label, activity) }

func (l *launch) job(job agent.Job) agent.Job {
	job.Dir, job.Cache, job.RunDir = l.site.Dir, l.cache(l.site.Project), l.Dir
	job.Start, job.ShowActivity, job.Log = l.start, l.doing, func(line string) { l.Log(l.Redact(line)) }
	return job
}

// start removes secrets from each line before anything else sees it.
func (l *launch) start(ctx context.Context, program agent.Program) (process.Result, error) {
	lines := func(hear func(string)) *process.Lines {
		return &process.Lines{Each: func(line string) {
			line = l.Redact(line)
			if l.Log(line); hear != nil {
				hear(line)
			}
		}}
	}
	stdout, stderr := lines(program.Stdout), lines(program.Stderr)
	exit, err := process.Run(ctx, process.Spec{
		Command: append(l.wrap(l.site), program.Command...), Dir: l.site.Dir,
		Env:   l.Env.Allowed(l.cacheVariables(l.site.Project), l.Config.Env, program.Env),
		Stdin: strings.NewReader(program.Stdin), Stdout: stdout, Stderr: stderr,
		Timeout: time.Duration(l.Config.Timeout), MaxMemoryMB: l.Config.MaxMemoryMB,
	})
	stdout.Flush()
	stderr.Flush()
	if err == nil {
		l.ExitCode, l.PeakMemory = &exit.ExitCode, exit.PeakMemory
	}
	return exit, err
}

func (m *Machine) wrap(site RunTarget) []string {
	places := strings.NewReplacer("{checkout}", site.Dir, "{cache}", m.cache(site.Project))
	words := slices.Clone(m.Config.Wrap)
	for i, word := range words {
		words[i] = places.Replace(word)
	}
	return words
}

// Execute runs a command of the config. One that fails or cannot start is a result, and no error.
func (m *Machine) Execute(ctx context.Context, site RunTarget, kind string, command config.Command) (result workflow.CheckResult, err error) {
	dir, err := m.record(site, kind, "", func(l *launch) string {
		exit, err := l.start(ctx, agent.Program{Command: command, Stdout: l.doing})
		outcome := exit.String()
		if result.Passed = err == nil && exit.OK(); err != nil {
			outcome = err.Error()
		}
		if !result.Passed {
			l.Log(fmt.Sprintf("[%s: %s]", command[0], outcome))
		}
		return outcome
	})
	if err != nil {
		return result, err
	}
	record, err := runlog.Read(dir)
	result.Output = workflow.CutMiddle(workflow.Clean(record.Output), workflow.MaxCheckOutputBytes)
	return result, errors.Join(err, context.Cause(ctx))
}

// Ask puts a job's prompt to a fresh agent, and validates its answer. blank returns an answer to fill.
func Ask[A agent.Answer](ctx context.Context, m *Machine, site RunTarget, role config.Role, job agent.Job, blank func() A) (answer A, usage workflow.Usage, err error) {
	answer = blank()
	job.Schema, job.Readable = agent.SchemaOf(answer), func(text string) bool { return agent.Read(text, blank()) == nil }
	var failure error
	_, err = m.record(site, string(role.Name), job.Prompt, func(l *launch) string {
		// A program is held to the time-out by its supervisor. This one is for an agent that is no program.
		limited := ctx
		if !role.SeesFiles() {
			var cancel context.CancelFunc
			limited, cancel = context.WithTimeout(ctx, time.Duration(m.Config.Timeout))
			defer cancel()
		}
		var reply agent.Reply
		if reply, failure = agent.New(role).Ask(limited, l.job(job)); failure == nil {
			failure = agent.Read(m.Redact(reply.Answer), answer)
		}
		// An agent that was stopped may not have said its last word.
		failure, usage = cmp.Or(context.Cause(ctx), failure), reply.Usage.Bounded()
		if l.Backend, l.Usage = string(role.Backend), usage; failure != nil {
			return failure.Error()
		}
		return "answered"
	})
	if failure != nil {
		err = redacted{fmt.Errorf("the %s (%s): %w", role.Name, role.Backend, failure), m}
	}
	return answer, usage, err
}
