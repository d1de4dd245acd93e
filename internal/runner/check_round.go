package runner

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"

	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/workflow"
)

// logsDir is the folder of a worker's checkout that holds the whole log of each check that failed.
const logsDir = "baton-logs"

// checkRound is what came of running a stage's checks on one commit.
type checkRound struct {
	// results has one result for each check, and failures says more about those that failed.
	results  []workflow.CheckResult
	failures []checkFailure
	// base is the commit of the base branch that the failures were compared with.
	base string
}

// checkFailure is a check that failed, also on its second try. Prompts use its exported fields and methods.
type checkFailure struct {
	machine.Checked
	// OnBase says that it fails without the task too.
	OnBase bool
	// waits says that this is a reason to wait for the base. Any other check that fails on the base may be the task's own goal.
	waits bool
}

// LogFile returns the path of the failure's whole log in a worker's checkout, or "" if there is none.
func (f checkFailure) LogFile() string {
	if f.Log == "" {
		return ""
	}
	return path.Join(logsDir, url.PathEscape(f.Name)+".log")
}

// failuresOf returns failed results as failures that are the work's own.
func failuresOf(results []workflow.CheckResult) (failures []checkFailure) {
	for _, result := range results {
		failures = append(failures, checkFailure{Checked: machine.Checked{Outcome: machine.Outcome{CheckResult: result}}})
	}
	return failures
}

func (r checkRound) passed() bool { return len(r.failures) == 0 }

func (r checkRound) ranAndPassed() bool { return len(r.results) > 0 && r.passed() }

// onlyBaseIsToBlame reports whether checks fail, and each of them is a reason to wait for the base.
func (r checkRound) onlyBaseIsToBlame() bool {
	return !r.passed() && !slices.ContainsFunc(r.failures, func(f checkFailure) bool { return !f.waits })
}

// needsPerson reports whether a check fails on the base too that no waiting is expected to mend.
func (r checkRound) needsPerson() bool {
	return slices.ContainsFunc(r.failures, func(f checkFailure) bool { return f.OnBase && !f.waits })
}

// baseFailure returns the failures that the base shares, for the server.
func (r checkRound) baseFailure(branch string) workflow.BaseFailure {
	failure := workflow.BaseFailure{Commit: r.base, Branch: branch}
	for _, f := range r.failures {
		if f.OnBase {
			failure.Checks = append(failure.Checks, f.CheckResult)
		}
	}
	return failure
}

// placeLogs puts the whole logs of the failures into a worker's checkout, in the place of any earlier ones.
func placeLogs(checkout *git.Checkout, failures []checkFailure) error {
	var files []git.PlacedFile
	for _, failure := range failures {
		if failure.Log != "" {
			files = append(files, placedFile(path.Base(failure.LogFile()), []byte(failure.Log)))
		}
	}
	return checkout.Place(logsDir, files)
}

// placedFile returns a file for [git.Checkout.Place] with this content.
func placedFile(name string, content []byte) git.PlacedFile {
	write := func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
	return git.PlacedFile{Name: name, SHA256: fmt.Sprintf("%x", sha256.Sum256(content)), Write: write}
}
