package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/batonqueue/baton/internal/runner/config"
)

// DryRunLabel starts all that a dry run writes, and DryRunFile is the only file that it changes.
const (
	DryRunLabel = "[dry run]"
	DryRunFile  = "DRY-RUN.md"
)

// dryRun goes through the motions with no model.
type dryRun struct{ config.Role }

func (d dryRun) Ask(_ context.Context, job Job) (Reply, error) {
	answer, err := d.answer(job)
	if err != nil {
		return Reply{}, err
	}
	text, err := json.Marshal(answer)
	job.Log(string(text))
	return Reply{Answer: string(text)}, err
}

func (d dryRun) answer(job Job) (Answer, error) {
	if d.Name == config.Worker {
		report := fmt.Sprintf("%s No model ran, and nothing was done for %q.", DryRunLabel, job.Title)
		return &Work{Status: statusDone, Report: report}, leaveMark(job.Dir, report)
	}
	if !job.Rehearsed {
		return nil, errors.New("a dry-run reviewer cannot judge real work")
	}
	return &Review{
		Verdict: verdictAccept, Remarks: DryRunLabel + " No model ran, and the criteria were not judged.",
		Criteria: []Criterion{{Criterion: "The work is a dry run's", Met: true, Evidence: "Its report says so, and it changes no file but " + DryRunFile}},
	}, nil
}

func leaveMark(dir, line string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	earlier, _ := root.ReadFile(DryRunFile)
	return root.WriteFile(DryRunFile, fmt.Appendf(earlier, "- %s\n", line), 0o644)
}

func (dryRun) Probe(context.Context, Job) (string, error) { return "a dry run starts no program", nil }
