package agent

import (
	"errors"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/workflow"
)

// Work is a worker's answer.
type Work struct {
	Status        string   `json:"status" enum:"done,partial,question"`
	Report        string   `json:"report" doc:"With done and partial: what you did, how you checked it, and what later stages have to know"`
	Left          string   `json:"left" doc:"With partial: what is not done, and why. Otherwise empty"`
	CommitMessage string   `json:"commit_message" doc:"With done and partial: a subject line, a blank line and a body"`
	Notes         []string `json:"notes" doc:"What you noticed beyond the task. Usually empty"`
	Question      string   `json:"question" doc:"With question: what only a person can decide. Otherwise empty"`
	Options       []string `json:"options" doc:"With question: its likely answers, if any"`
	// MendsBase is asked for only when a landing check fails on the base too.
	MendsBase bool `json:"mends_base" doc:"True only if you were told that a check fails on the base too, and mending that is part of this stage"`
	// Kept is asked for only when a merge has conflicts that leave no markers.
	Kept    []KeptSide       `json:"kept" doc:"One for each conflict without markers that you resolved. Otherwise empty"`
	Replies []workflow.Reply `json:"replies" doc:"One for each remark on a line that you were given. Otherwise empty"`
	// Summary is the subject of this run's commit on the task's branch. Models are not asked for it, since CommitMessage has one.
	Summary string `json:"summary,omitempty" mcp:"hidden"`
}

// KeptSide is a worker's word on one conflict that left no markers.
type KeptSide struct {
	Path string `json:"path" doc:"From the top of the repository"`
	Side string `json:"side" enum:"task,incoming,both" doc:"Whose version the path now has: the task's, that of what was merged in, or a new one with what both meant"`
}

const (
	statusDone     = "done"
	statusPartial  = "partial"
	statusQuestion = "question"
)

// IsQuestion reports whether the worker asks a person a question instead of reporting.
func (w *Work) IsQuestion() bool { return w.Status == statusQuestion }

// IsPartial reports whether the worker hands in work that it could not finish. Left is set for that, and for no other report.
func (w *Work) IsPartial() bool { return w.Status == statusPartial }

// AskIfPartial turns a partial answer into a question. It is for work of which no part can be handed in, such as a merge.
func (w *Work) AskIfPartial() {
	if w.IsPartial() {
		w.Status = statusQuestion
		w.Question = "The worker could not finish. How should it go on? This is left:\n\n" + w.Left
	}
}

// Check implements [Answer].
func (w *Work) Check() error {
	w.Options = slices.DeleteFunc(w.Options, isBlank)
	w.Status = strings.ToLower(strings.TrimSpace(w.Status))
	for i, kept := range w.Kept {
		w.Kept[i].Side = strings.ToLower(strings.TrimSpace(kept.Side))
	}
	switch w.Status {
	case statusDone:
		return w.checkDone()
	case statusPartial:
		return w.checkPartial()
	case statusQuestion:
		if isBlank(w.Question) {
			return errors.New("the question is empty")
		}
		return nil
	default:
		return errors.New(`status must be "done", "partial" or "question"`)
	}
}

// checkDone moves what is said to be left into the report, where the reviewer weighs it. Models write "Nothing" there too.
func (w *Work) checkDone() error {
	if isBlank(w.Report) {
		return errors.New("the report is empty")
	}
	if !isBlank(w.Left) {
		w.Report += "\n\nLeft to do: " + w.Left
	}
	w.Left = ""
	return nil
}

// checkPartial lets either text stand for the other, so that owning up never fails on its form.
func (w *Work) checkPartial() error {
	switch {
	case isBlank(w.Left) && isBlank(w.Report):
		return errors.New("it does not say what is left")
	case isBlank(w.Left):
		w.Left = w.Report
	case isBlank(w.Report):
		w.Report = w.Left
	}
	return nil
}
