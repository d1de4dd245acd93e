package runner

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/workflow"
)

// reviewData is the part of [promptData] that only a reviewer's prompt has.
type reviewData struct {
	// CheckRuns are the checks that have passed on the reported commit.
	CheckRuns []checkRun
	// BinarySizes has a line for each binary file that the stage leaves changed.
	BinarySizes []string
	// TaskStart is the commit of the base that the task rests on, if the stage's diff is not the whole task's.
	TaskStart string
	// Hidden says that tracked files were kept from the reviewer's program.
	Hidden bool
	// HasSharedPython says that the checks have used the project's shared Python environment.
	HasSharedPython bool
}

// checkRun is a check's command with its result.
type checkRun struct {
	workflow.CheckResult
	Command config.Command
}

// checkRunsOf returns the results with their commands. Of a run that passed at once, it keeps only the end of the output.
func checkRunsOf(c *config.Config, results []workflow.CheckResult) (runs []checkRun) {
	const maxLines, maxBytes = 20, 2 << 10
	for _, result := range results {
		if !result.Flaky {
			lines := strings.Split(strings.TrimSpace(result.Output), "\n")
			result.Output = texts.CutMiddle(strings.Join(lines[max(len(lines)-maxLines, 0):], "\n"), maxBytes)
		}
		runs = append(runs, checkRun{result, c.CheckCommand(result.Name)})
	}
	return runs
}

// readBinarySizes finds the size of each binary file among the stage's changes, of which a diff says only that it differs.
func (data *promptData) readBinarySizes(repo *git.Repo, commit string) error {
	var binary []string
	for _, file := range data.Changes.Files {
		if file.Binary {
			binary = append(binary, file.Path)
		}
	}
	if len(binary) == 0 {
		return nil
	}
	files, err := repo.Snapshot(commit)
	if err != nil {
		return err
	}
	defer files.Close()
	for _, name := range binary {
		size, found, err := files.Size(name)
		if err != nil {
			return err
		}
		if found {
			data.BinarySizes = append(data.BinarySizes, fmt.Sprintf("%s: %d bytes", name, size))
		}
	}
	return nil
}

// MessageToJudge returns the reported commit message if the task will land with it, and otherwise "".
func (data *promptData) MessageToJudge() string {
	switch {
	case data.Landing != nil && data.Landing.Repair.IsRequested():
		return cmp.Or(data.Stage.CommitMessage, data.Landing.Message)
	case !data.WillLand || data.Landing != nil || len(data.Later) > 0:
		return ""
	default:
		return data.Stage.CommitMessage
	}
}

// FlagLines returns a line for each of the task's flags.
func (data *promptData) FlagLines() (lines []string) {
	for _, flag := range data.Task.Flags {
		line := flag.Kind.Words()
		if flag.Path != "" {
			line += ": " + flag.Place()
		}
		line += ". " + flag.Detail
		if flag.AcceptedBy != "" {
			line += " A person has accepted this."
		}
		lines = append(lines, texts.OneLine(line))
	}
	return lines
}
