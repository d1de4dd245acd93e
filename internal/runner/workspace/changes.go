package workspace

import (
	"fmt"
	"io"
	"strings"

	"github.com/batonqueue/baton/internal/workflow"
)

// Changes is what a stage has done to the files.
type Changes struct {
	Files []string
	// Diff is the patch. If Cut is true, it was too long and this is only its start.
	Diff string
	Cut  bool
}

// Changes returns what a stage changed between its start point and the commit to. It reads no git attributes from an agent's
// checkout, with which a worker could pass its files off as binary.
func (r *Repo) Changes(start StartPoint, to string) (changes Changes, err error) {
	const maxBytes = workflow.MaxDiffBytes - 100
	from, err := r.startCommit(start, to)
	if err != nil {
		return changes, err
	}
	if changes.Files, err = r.listPaths("diff-tree", "-r", "-z", "--name-only", from, to); err != nil {
		return changes, err
	}
	command := r.command("diff-tree", "-r", "-p", "--find-renames", from, to)
	output, err := command.StdoutPipe()
	if err != nil {
		return changes, err
	}
	if err := command.Start(); err != nil {
		return changes, err
	}
	head, _ := io.ReadAll(io.LimitReader(output, maxBytes))
	rest, _ := io.Copy(io.Discard, output)
	text := workflow.Clean(string(head))
	changes.Diff = workflow.Prefix(text, maxBytes)
	if rest += int64(len(text) - len(changes.Diff)); rest > 0 {
		changes.Diff, changes.Cut = fmt.Sprintf("%s\n[… %d bytes cut …]", changes.Diff, rest), true
	}
	return changes, command.Wait()
}

// FilesChangedByTask returns the files of tip that the task added or changed, even after its branch was merged into the base.
func (r *Repo) FilesChangedByTask(task workflow.TaskRef, base, tip string) ([]string, error) {
	// The oldest commit that names the task marks its start, unless the agent's own commits came before that one.
	from, err := r.startCommit(StartPoint{Task: task, Base: base}, tip)
	if oldest, _, _ := strings.Cut(r.commitsOf(task, tip), "\n"); oldest != "" && (err != nil || r.contains(from, oldest)) {
		from, err = oldest+"^", nil
	}
	if err != nil {
		return nil, err
	}
	return r.listPaths("diff-tree", "-r", "-z", "--name-only", "--diff-filter=d", from, tip)
}
