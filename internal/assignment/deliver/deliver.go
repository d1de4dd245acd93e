// Package deliver writes what a task has come to: its report, a prompt for an outside reviewer, an archive, and what the builds make.
package deliver

import (
	"archive/zip"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/batonqueue/baton/internal/assignment/ingest"
	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/runner"
	"github.com/batonqueue/baton/internal/runner/agent"
	"github.com/batonqueue/baton/internal/runner/markdown"
	"github.com/batonqueue/baton/internal/runner/runlog"
	"github.com/batonqueue/baton/internal/workflow"
)

// DefaultDir is in the workdir.
const DefaultDir = "artifacts"

// The files that every delivery has.
const (
	ReportFile = "report.md"
	PromptFile = "final_review_prompt.md"
	ExportFile = "export.zip"
	// TextFile is the result of a task that made no commit.
	TextFile = "result.md"
)

//go:embed texts
var textFiles embed.FS

var texts = markdown.Parse(textFiles, "texts/*")

// Result lists what was written.
type Result struct {
	Dir    string   `json:"dir"`
	Files  []string `json:"files"`
	Builds []Built  `json:"builds"`
}

// Failure names the builds that failed, or is nil.
func (r Result) Failure() (err error) {
	for _, built := range r.Builds {
		if !built.Passed {
			err = errors.Join(err, fmt.Errorf("the build %s failed; see %s", built.Name, filepath.Join(r.Dir, built.Log)))
		}
	}
	return err
}

// delivery is one under way, and all that its texts are made from.
type delivery struct {
	*runner.Machine
	runner.TaskHistory
	Assignment ingest.Assignment
	// Commit is the last accepted one, or empty.
	Commit      string
	Deliverable []shownFile
	Builds      []Built
	Skipped     []string

	out     *folder
	archive *zip.Writer
}

// Report reads a task from the server and calls [Write] for it. An empty dir stands for [DefaultDir] in the project's workdir,
// or in the current directory if the project has no workdir on this machine.
func Report(ctx context.Context, m *runner.Machine, c *client.Client, ref workflow.TaskRef, dir string) (Result, error) {
	history, err := runner.ReadTaskHistory(ctx, c, ref)
	if err != nil {
		return Result{}, err
	}
	workdir, _ := m.Workdir(history.Project)
	dir, _ = filepath.Abs(cmp.Or(dir, filepath.Join(workdir, DefaultDir)))
	return Write(ctx, m, history, dir)
}

// Write replaces what an earlier delivery left in dir, and nothing else. A build that fails is part of the result, and no error.
func Write(ctx context.Context, m *runner.Machine, dossier runner.TaskHistory, dir string) (Result, error) {
	d := &delivery{Machine: m, TaskHistory: dossier, Commit: runner.LastCommit(dossier.Task), Builds: []Built{}}
	var err error
	if d.Assignment, err = m.Assignment(dossier.Project, dossier.Task, dossier.Journal); err != nil {
		return Result{}, err
	}
	if err := m.InitRoles(); err != nil {
		return Result{}, err
	}
	// All is made aside first, so that a failure leaves the last delivery as it was.
	if d.out, err = newFolder(string(m.State)); err != nil {
		return Result{}, err
	}
	defer d.out.discard()
	if err := d.make(ctx); err != nil {
		return Result{}, err
	}
	return Result{Dir: dir, Files: d.out.names, Builds: d.Builds}, d.out.publish(dir)
}

func (d *delivery) make(ctx context.Context) error {
	file, err := d.out.create(ExportFile)
	if err != nil {
		return err
	}
	defer file.Close()
	d.archive = zip.NewWriter(file)
	if text := d.Task.LastAcceptedReport(); d.Commit != "" {
		err = d.fromCommit(ctx)
	} else if text != "" {
		d.Deliverable = []shownFile{{Name: TextFile, Text: text}}
		err = d.writeText(TextFile, "result/", text+"\n")
	}
	if err != nil {
		return err
	}
	return cmp.Or(d.writeText(ReportFile, "", texts.Render(ReportFile, d)), d.writeText(PromptFile, "", texts.Render(PromptFile, d)), d.archive.Close(), file.Close())
}

func (d *delivery) fromCommit(ctx context.Context) error {
	repo, err := d.Repository(d.Project)
	if err == nil && d.Config.Push {
		err = repo.Fetch(ctx)
	}
	if err == nil {
		d.Commit, err = repo.Require(d.Commit)
	}
	if err != nil {
		return err
	}
	touched, err := repo.Touched(d.Task.Ref, cmp.Or(d.Task.Branch, d.Project.DefaultBranch), d.Commit)
	if err != nil {
		return err
	}
	checkout, err := repo.TemporaryCheckout(ctx, d.Task.Ref, "report", d.Commit)
	if err != nil {
		return err
	}
	defer checkout.Close()
	top, err := os.OpenRoot(checkout.Top())
	if err != nil {
		return err
	}
	defer top.Close()

	// The archive is filled before anything runs, so it holds the commit and no more.
	d.Deliverable = show(top, touched)
	if err := cmp.Or(runner.CopyInputs(checkout, d.Assignment), d.archiveResult(top, checkout)); err != nil {
		return err
	}
	if d.DryRun() {
		return nil
	}
	site := runner.RunTarget{Subject: runlog.Subject{Project: d.Task.Project, Number: d.Task.Number, TaskID: d.Task.ID}, Label: string(d.Task.Ref), Dir: checkout.Dir}
	return d.build(ctx, site, checkout, d.latexDocuments(top, touched))
}

// DryRun reports a task that no model worked on.
func (d *delivery) DryRun() bool {
	return strings.HasPrefix(d.Task.LastAcceptedReport(), agent.DryRunLabel)
}

// Reviews returns the history of a task's reports and verdicts as Markdown.
func Reviews(dossier runner.TaskHistory) string { return texts.Render("history", dossier) }
