package workflow

import (
	"slices"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/support/texts"
)

// Package is what a claim or a reservation hands out: all that an agent with no memory needs to do or to judge a stage.
type Package struct {
	Claim          string             `json:"claim"`
	LeaseExpiresAt *time.Time         `json:"lease_expires_at"`
	Stage          PackedStage        `json:"stage"`
	Task           *Task              `json:"task"`
	Project        Project            `json:"project"`
	Accepted       []AcceptedStage    `json:"accepted"`
	Later          []string           `json:"later_stages" doc:"Titles of the stages that others will do after this one"`
	StartCommit    string             `json:"start_commit,omitempty" doc:"The commit to build on. Without one, start from task.branch, and merge the dependencies that have not landed"`
	Dependencies   []DependencyResult `json:"dependencies,omitempty"`
	Landing        *LandingProgress   `json:"landing,omitempty" doc:"For a stage of the kind land"`
	BaseFailure    *BaseFailure       `json:"base_failure,omitempty" doc:"Set if the stage has waited because its base failed the same checks"`
	TaskURL        string             `json:"task_url,omitempty" doc:"For a stage of the kind land: the task's page, to link to"`
	AllowedSecrets []string           `json:"allowed_secrets,omitempty" doc:"The fingerprints of the secrets that people have allowed for this task"`
	ClaimComments
}

// PackedStage is the stage in a [Package], with its history. It repeats some of the stage's fields so that
// they are present in the JSON even when empty.
type PackedStage struct {
	Stage
	Of             int        `json:"of" doc:"The number of stages"`
	ReworkRemarks  string     `json:"rework_remarks"`
	PreviousReport string     `json:"previous_report"`
	Questions      []Question `json:"questions"`
	RolledBack     string     `json:"rolled_back,omitempty" doc:"Set after a rollback took this stage back: why, and what is gone"`
}

// AcceptedStage is the result of an earlier stage.
type AcceptedStage struct {
	ID        int64   `json:"id"`
	Position  int     `json:"position"`
	Title     string  `json:"title"`
	Report    string  `json:"report"`
	ResultRef string  `json:"result_ref"`
	Commit    *Commit `json:"commit,omitempty"`
	DryRun    bool    `json:"dry_run,omitempty" doc:"It was only a dry run, so the task cannot land"`
	// CommitMessage lets the next worker go on from it.
	CommitMessage string `json:"commit_message,omitempty"`
}

// DependencyResult is what a finished task leaves to those that depend on it.
type DependencyResult struct {
	Ref     TaskRef `json:"ref"`
	Title   string  `json:"title"`
	Spec    string  `json:"spec,omitempty" doc:"The start of what it was asked to do"`
	Summary string  `json:"summary" doc:"The start of the report of each accepted stage"`
	Commit  *Commit `json:"commit,omitempty"`
	Landed  bool    `json:"landed,omitempty" doc:"Its commit is on its base branch"`
	DryRun  bool    `json:"dry_run,omitempty" doc:"It was only a dry run, and leaves no commit to build on"`
}

// The lengths of a [DependencyResult]'s texts. Its stages have equal shares of the summary.
const (
	MaxSummaryChars     = 8000
	MaxSummarySpecChars = 1000
)

// Result returns what the task leaves to those that depend on it. It reads only the stages that are done.
func (t *Task) Result() DependencyResult {
	result := DependencyResult{
		Ref: t.Ref, Title: t.Title, Spec: texts.Excerpt(t.Spec, MaxSummarySpecChars), Summary: t.summary(), Commit: t.AcceptedCommit(),
		Landed: t.HasLanded(), DryRun: t.DryRun,
	}
	if result.DryRun && !result.Landed {
		result.Commit = nil
	}
	return result
}

// BuildsOnOtherProjects reports whether the package has the result of another project's task.
func (p *Package) BuildsOnOtherProjects() bool {
	return slices.ContainsFunc(p.Dependencies, func(result DependencyResult) bool {
		project, _ := result.Ref.Split()
		return project != p.Project.Slug
	})
}

// KeepWithin takes out the texts of each dependency that any of the limits hides. They are the limits of those who can see the task,
// and who would otherwise read those texts in its prompts and reports.
func (p *Package) KeepWithin(limits [][]string) {
	for i := range p.Dependencies {
		result := &p.Dependencies[i]
		project, _ := result.Ref.Split()
		if slices.ContainsFunc(limits, func(limit []string) bool { return !slices.Contains(limit, project) }) {
			result.Title, result.Spec, result.Summary = "", "", ""
		}
	}
}

// summary returns the reports of the accepted stages of work, each under its title if there are several.
func (t *Task) summary() string {
	accepted := slices.DeleteFunc(t.WorkStages(), func(s *Stage) bool { return s.Status != Done })
	parts := make([]string, len(accepted))
	for i, stage := range accepted {
		parts[i] = stage.Report
		if len(accepted) > 1 {
			parts[i] = "### " + stage.Title + "\n\n" + stage.Report
		}
		parts[i] = texts.Excerpt(parts[i], MaxSummaryChars/len(accepted))
	}
	return strings.Join(parts, "\n\n")
}

// ClaimResult carries a claimed stage, or null when there was none.
type ClaimResult struct {
	Claimed *Package `json:"claimed"`
	Peeked
}

// ReviewResult carries a reserved review, or null when there was none.
type ReviewResult struct {
	Review *Package `json:"review"`
	Peeked
}

// Peeked is the answer to [NextArgs.Peek].
type Peeked struct {
	Offered bool `json:"offered,omitempty" doc:"With peek: a stage was on offer. Another caller may take it first"`
}

// Package returns what goes with the claim that this move granted, or nil if it granted none.
func (m *Move) Package() *Package {
	claim := m.Task.Claim
	if claim == nil {
		return nil
	}
	task := m.Task.ShownTo(m.Actor)
	task.Branch = task.BaseBranch(m.Project)
	current := task.Current()
	current.Profiles = task.ProfilesOf(current)
	if current.ReportWithdrawn {
		current.Report = ""
		current.ResultRef = ""
		current.Commit = nil
		current.CommitMessage = ""
		current.CheckResults = nil
		current.ReportedAt = nil
		current.DryRun = false
	}
	if current.DryRun && current.Status == InProgress {
		// The next attempt may be real, and must not build on this commit.
		current.ResultRef = ""
		current.Commit = nil
	}
	var baseFailure *BaseFailure
	if current.BaseWait != nil {
		baseFailure = new(current.BaseWait.BaseFailure)
		current.BaseWait = nil
	}
	pack := &Package{
		Claim: claim.Token, LeaseExpiresAt: claim.ExpiresAt, Project: m.Project, Task: task,
		Accepted: []AcceptedStage{}, Later: []string{}, BaseFailure: baseFailure, AllowedSecrets: task.AllowedSecrets(),
		Stage: PackedStage{
			Stage: *current, Of: len(task.Stages),
			ReworkRemarks: current.ReworkRemarks, RolledBack: current.RollbackNote, Questions: append([]Question{}, current.Questions...),
		},
	}
	if current.Status == InProgress {
		pack.Stage.PreviousReport = current.Report
		pack.Stage.Report = ""
	}
	for _, stage := range task.Stages {
		switch stage.Status {
		case Done:
			pack.Accepted = append(pack.Accepted, AcceptedStage{
				ID: stage.ID, Position: stage.Position, Title: stage.Title, Report: stage.Report, ResultRef: stage.ResultRef, Commit: stage.ResultCommit(),
				CommitMessage: stage.CommitMessage, DryRun: stage.DryRun,
			})
		case Pending:
			pack.Later = append(pack.Later, stage.Title)
		}
	}
	if current.Landing != nil {
		pack.Landing = &current.Landing.LandingProgress
		pack.StartCommit = current.Landing.Approved.Head
	} else if commit := task.AcceptedCommit(); commit != nil {
		pack.StartCommit = commit.Head
	}
	task.Stages = nil
	return pack
}
