package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/runner/process"
	"github.com/batonqueue/baton/internal/workflow"
)

// exitTryLater is EX_TEMPFAIL.
const exitTryLater = 75

var scriptName = regexp.MustCompile(`^[^\s=]+\.(sh|py|m?js|ts|rb|pl)$`)

// command is any program that reads a prompt and prints its answer last.
type command struct{ config.Role }

func (c command) program() Program {
	program := programOf(c.Role, cmp.Or(config.VariableFor(c.APIKeySecret), "AGENT_API_KEY"))
	program.set("AGENT_ROLE", string(c.Name))
	program.set("AGENT_MODEL", c.Model)
	program.set("AGENT_BASE_URL", c.BaseURL)
	return program
}

func (c command) Ask(ctx context.Context, job Job) (Reply, error) {
	return converse(ctx, job, c.program(), &lastLine{readable: job.Readable, judges: c.Name == config.Reviewer})
}

func (c command) Probe(ctx context.Context, job Job) (string, error) {
	for _, word := range c.Command[1:] {
		if !scriptName.MatchString(word) {
			continue
		}
		if exit, err := job.Start(ctx, Program{Command: []string{"test", "-r", word}}); err == nil && !exit.OK() {
			return "", fmt.Errorf("%s is missing, or the wrap hides it", word)
		}
	}
	return Starts(ctx, job, Program{Command: c.Command[:1], Env: c.program().Env})
}

// Starts proves that a program can be started, whatever it makes of --version.
func Starts(ctx context.Context, job Job, program Program) (string, error) {
	const notExecutable, notFound = 126, 127
	var complaint string
	name := program.Command[0]
	program.Command, program.Stderr = []string{name, "--version"}, func(line string) { keepLast(&complaint, line) }
	exit, err := start(ctx, job, program)
	if err == nil && (exit.ExitCode == notExecutable || exit.ExitCode == notFound || strings.HasPrefix(complaint, wrapFailure)) {
		err = fmt.Errorf("%s does not start: %s", name, complaint)
	}
	return name + " starts", err
}

type lastLine struct {
	readable func(string) bool
	// judges is true for a reviewer, whose answer nobody checks after it.
	judges   bool
	line     string
	answered bool
}

func (l *lastLine) hear(line string) (string, bool) {
	if !blank(line) {
		l.line, l.answered = line, l.readable(line)
	}
	if l.answered {
		return "", true
	}
	return line, false
}

func (l *lastLine) wary() bool { return l.judges }

func (l *lastLine) reply(exit process.Result) (Reply, error) {
	var spent struct{ Usage workflow.Usage }
	_ = json.Unmarshal([]byte(l.line), &spent)
	reply := Reply{Answer: l.line, Usage: spent.Usage}
	switch exited := exit.Ending == process.Exited; {
	case l.answered && (exit.OK() || exit.Ending == process.Stopped || exit.Ending == process.TimedOut && !l.judges):
		return reply, nil
	case exited && (exit.ExitCode == exitTryLater || !json.Valid([]byte(l.line)) && limitWords.MatchString(l.line)):
		return reply, &Outage{cmp.Or(workflow.Excerpt(l.line, workflow.MaxTitleChars), "it "+exit.String())}
	case l.answered:
		return reply, fmt.Errorf("it answered, but then %s", exit)
	case !exit.OK() || l.line == "":
		return reply, errSilent
	default:
		return reply, nil
	}
}
