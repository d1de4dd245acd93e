package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/support/process"
)

// Client runs git commands in one directory. It turns off hooks and the file system monitor, since an agent that can write in a
// checkout could otherwise have git run its code.
type Client struct {
	Dir string
	Env []string
	// options come before the subcommand.
	options []string
	// patience is how long a command that talks to a remote may be silent, or 0 for [usualPatience].
	patience time.Duration
}

// safeOptions are given to every git command, and override the user's and the repository's config.
var safeOptions = []string{
	"-c", "core.hooksPath=/dev/null",
	"-c", "core.fsmonitor=false",
	"-c", "gc.auto=0",
	"-c", "maintenance.auto=false",
	// Tasks delete refs at the same time, for which git takes one lock and by itself waits a second.
	"-c", "core.packedRefsTimeout=30000",
	"-c", "core.quotePath=false",
	"-c", "submodule.recurse=false",
	"--literal-pathspecs",
}

// Error says that a git command ran and did not succeed.
type Error struct {
	// Command is the subcommand, such as fetch.
	Command string
	// ExitCode is -1 if the command did not exit by itself.
	ExitCode int
	Stderr   string
	// ending says in words how the command ended.
	ending string
}

func (e *Error) Error() string { return fmt.Sprintf("git %s %s: %s", e.Command, e.ending, e.Stderr) }

// progress matches what a fetch or a push prints while all is well.
var progress = regexp.MustCompile(`(?m)^((remote: )?([A-Za-z ]+: +\d+(%|,| *\r)|Total \d|Delta compression)| [*+ -] .* -> ).*\n?`)

// printable returns what git has printed, fit for an [Error]. Git quotes some addresses with their logins.
func printable(stderr string) string {
	return withoutLogins(strings.TrimSpace(progress.ReplaceAllString(stderr, "")))
}

// reportsError reports whether git has printed an error that it went on after. A fault that stops it gives the exit code 128.
func reportsError(stderr string) bool { return strings.Contains("\n"+stderr, "\nerror: ") }

// isNo reports whether err is git's way to answer a question with no, which is the exit code 1.
// Some commands also exit so when they cannot read an object, and then they print an error.
func isNo(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.ExitCode == 1 && !reportsError(failure.Stderr)
}

// IsNoRepository reports whether git has failed because its directory is in no repository. Git tells that only in words.
func IsNoRepository(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && strings.Contains(failure.Stderr, "not a git repository")
}

// with returns a copy of g that puts more options before the subcommand.
func (g Client) with(options ...string) Client {
	g.options = slices.Concat(g.options, options)
	return g
}

// withEnv returns a copy of g that has more variables, each given as NAME=value.
func (g Client) withEnv(variables ...string) Client {
	g.Env = slices.Concat(g.Env, variables)
	return g
}

func (g Client) environment() []string {
	return slices.Concat(g.Env, []string{"GIT_TERMINAL_PROMPT=0", "LC_ALL=C"})
}

// Run runs a local git command, and returns its stdout without the last line end. A command that fails gives an [Error].
// It cannot be cancelled, since a local command is short, and one that is cut off can lose work.
func (g Client) Run(args ...string) (string, error) { return g.runWithInput("", args...) }

// do is [Client.Run] for a command whose output is of no use.
func (g Client) do(args ...string) error {
	_, err := g.Run(args...)
	return err
}

func (g Client) runWithInput(input string, args ...string) (string, error) {
	var stdin io.Reader
	if input != "" {
		stdin = strings.NewReader(input)
	}
	var stdout strings.Builder
	_, err := g.stream(context.Background(), stdin, &stdout, args...)
	return strings.TrimSuffix(stdout.String(), "\n"), err
}

// output is [Client.Run] for a command whose output is wanted to its last byte.
func (g Client) output(args ...string) (string, error) {
	var content strings.Builder
	_, err := g.stream(context.Background(), nil, &content, args...)
	return content.String(), err
}

// pipe starts a local git command, and returns its output, which ends with the command's error. Closing that ends the command.
func (g Client) pipe(stdin io.Reader, args ...string) io.ReadCloser {
	reader, writer := io.Pipe()
	go func() {
		_, err := g.stream(context.Background(), stdin, writer, args...)
		writer.CloseWithError(err)
	}()
	return reader
}

// stream runs a local git command on these streams, either of which may be nil, and kills it when ctx ends.
func (g Client) stream(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) (stderr string, err error) {
	var printed strings.Builder
	command := exec.CommandContext(ctx, "git", slices.Concat(safeOptions, g.options, args)...)
	command.Dir = g.Dir
	command.Env = g.environment()
	command.Stdin = stdin
	command.Stdout = stdout
	command.Stderr = &printed
	if ctx.Done() != nil {
		// A filter that git has started may hold its output open after git is killed.
		command.WaitDelay = time.Second
	}
	process.Detach(command)

	err = command.Run()
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return printed.String(), nil
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	default:
		return "", commandError(args[0], printed.String(), err)
	}
}

// commandError returns an [Error] if git ran, and otherwise says why it did not.
func commandError(name, stderr string, err error) error {
	exit, ran := errors.AsType[*exec.ExitError](err)
	if !ran {
		return fmt.Errorf("git %s: %w", name, err)
	}
	ending := fmt.Sprint("exited with code ", exit.ExitCode())
	if !exit.Exited() {
		ending = fmt.Sprintf("was ended (%v)", exit)
	}
	// A local command can need a server too, for a file in Git LFS or an object that a partial clone lacks.
	return markOutage(&Error{Command: name, ExitCode: exit.ExitCode(), Stderr: printable(stderr), ending: ending}, unreachable)
}

// ask runs a command that answers with its exit code.
func (g Client) ask(args ...string) (yes bool, err error) {
	err = g.do(args...)
	if isNo(err) {
		return false, nil
	}
	return err == nil, err
}

// lookUp runs a command that prints a value, and returns "" if the command answers that there is none.
func (g Client) lookUp(args ...string) (string, error) {
	value, err := g.Run(args...)
	if isNo(err) {
		return "", nil
	}
	return value, err
}

// list runs a command that was given -z, and splits its output at the NUL bytes.
func (g Client) list(args ...string) ([]string, error) {
	output, err := g.Run(args...)
	return splitAtNUL(output), err
}

func splitAtNUL(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

// feed runs a command that was given -z, with these entries as its input. It runs nothing if there are none.
func (g Client) feed(entries []string, args ...string) error {
	if len(entries) == 0 {
		return nil
	}
	_, err := g.runWithInput(strings.Join(entries, "\x00")+"\x00", args...)
	return err
}

// runSupervised runs a git command that can hang. It ends the command, with all that it has started, after timeout or when ctx ends.
func (g Client) runSupervised(ctx context.Context, timeout time.Duration, input string, args ...string) (string, error) {
	return g.runWatched(ctx, timeout, input, io.Discard, args...)
}

// runWatched is [Client.runSupervised], and writes to watcher all that the command prints.
func (g Client) runWatched(ctx context.Context, timeout time.Duration, input string, watcher io.Writer, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	exit, err := process.Run(ctx, process.Spec{
		Command: slices.Concat([]string{"git"}, safeOptions, g.options, args),
		Dir:     g.Dir,
		Env:     g.environment(),
		Stdin:   strings.NewReader(input),
		Stdout:  io.MultiWriter(&stdout, watcher),
		Stderr:  io.MultiWriter(&stderr, watcher),
		Timeout: timeout,
	})
	if err != nil {
		return "", err
	}
	if exit.OK() {
		return strings.TrimSpace(stdout.String()), nil
	}
	failure := &Error{Command: args[0], ExitCode: -1, Stderr: printable(stderr.String()), ending: exit.String()}
	if exit.Ending == process.Exited {
		failure.ExitCode = exit.ExitCode
	}
	return "", failure
}

// RunInteractive runs a git command that talks to a remote for a person at the terminal, whom git may ask for a password.
func (g Client) RunInteractive(ctx context.Context, args ...string) error {
	command := exec.CommandContext(ctx, "git", slices.Concat(safeOptions, g.options, args)...)
	command.Dir = g.Dir
	command.Env = g.Env
	command.WaitDelay = time.Second
	output, err := command.CombinedOutput()
	if err != nil {
		return commandError(args[0], string(output), err)
	}
	return nil
}
