// Package issues implements baton import. It makes a task from each of a forge's open issues that has a label, queues those that
// a writer stands behind, and shows on each issue where its task stands.
//
// It stores nothing of its own. A task's external_ref is its issue's address, and the issue's comment says what has been shown.
// So it can be stopped at any point, and run several times at once.
package issues

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/forge"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// Import says which issues become tasks of which project, and what those tasks ask for.
type Import struct {
	Label, Project string
	// Ready queues the issues that a writer stands behind. Plan has those planned, with or without Ready.
	Ready, Plan bool

	ReviewMode workflow.ReviewMode
	Checks     []string
	workflow.Profiles
	DryRun bool
}

// Validate refuses settings that cannot all be kept.
func (i Import) Validate() error {
	switch {
	case strings.TrimSpace(i.Label) == "":
		return refusal.New(refusal.Invalid, "--label cannot be blank")
	case i.Plan && (i.ReviewMode != "" || len(i.Checks) > 0):
		return refusal.New(refusal.Invalid, "with --plan the planner writes the stages, so --review-mode and --checks would be lost; "+
			"set last_stage_human or landing_checks in the project's policy instead")
	}
	return nil
}

// Importer keeps a project's tasks and a repository's issues in step.
type Importer struct {
	settings Import
	server   *client.Client
	tracker  *forge.Tracker
	say      func(format string, args ...any)

	// interval is the time between passes, or 0 if there is only one.
	interval time.Duration
	project  workflow.Project
	changes  taskChanges
	// followed holds the issues that have the label, or whose tasks may still change, by their addresses.
	followed map[string]*followedIssue
}

// followedIssue is what a pass remembers of an issue, only to spare the next one its requests.
type followedIssue struct {
	address string
	// task is the first of its tasks. isDraft is false once that is known to have been planned, queued or cancelled.
	task    workflow.TaskRef
	isDraft bool
	// listed is the issue as this pass found it under the label, or nil. imported says that it has been sent to the server.
	listed   *forge.Issue
	imported bool
	// held is why it stays a draft.
	held hold
	// stale says that the comment may be out of date. shown is what was last written.
	stale bool
	shown forge.Progress
	// After a failure it is passed over until retryAt, so that one issue holds up no other.
	failures int
	retryAt  time.Time
}

// New returns an importer, which tells say what it does and what goes wrong with single issues.
func New(settings Import, server *client.Client, tracker *forge.Tracker, say func(format string, args ...any)) *Importer {
	settings.Label = strings.TrimSpace(settings.Label)
	return &Importer{settings: settings, server: server, tracker: tracker, say: say}
}

// Run makes one pass, and returns the tasks of the issues that have the label, oldest first.
// A comment that cannot be written is only a warning, so a token that can only read is enough to import.
func (im *Importer) Run(ctx context.Context) (workflow.CreateTasksResult, error) {
	result, err := im.importListed(ctx)
	if err != nil || im.settings.DryRun {
		return result, err
	}
	admitErr := im.admitAll(ctx)
	if err := im.showAll(ctx); err != nil {
		im.say("Warning: not every issue shows where its task stands: %v", err)
	}
	if im.settings.Ready || im.settings.Plan {
		for i, task := range result.Tasks {
			result.Tasks[i], err = readTask(ctx, im.server, task.Ref)
			if err != nil {
				return workflow.CreateTasksResult{}, err
			}
		}
	}
	return result, admitErr
}

// importListed lists the issues that have the label, and makes a draft from each that this importer has not sent before.
// It returns the tasks of those, among them any that the server had already.
func (im *Importer) importListed(ctx context.Context) (workflow.CreateTasksResult, error) {
	all := workflow.CreateTasksResult{Tasks: []*workflow.Task{}}
	read, err := im.server.BriefProject(ctx, im.settings.Project)
	if err != nil {
		return all, err
	}
	// A project that was deleted and made again has other tasks under the same refs.
	if im.followed == nil || !read.Project.CreatedAt.Equal(im.project.CreatedAt) {
		im.changes = newTaskChanges(im.server, im.settings.Project)
		im.followed = map[string]*followedIssue{}
	}
	im.project = read.Project
	listed, err := im.tracker.Issues(ctx, im.settings.Label)
	if err != nil {
		return all, err
	}
	unsent := im.noteListed(listed)
	for len(unsent) > 0 {
		drafts := im.settings.nextBatch(unsent, im.project)
		created, err := im.server.CreateTasks(ctx, workflow.CreateTasksArgs{DryRun: im.settings.DryRun, Tasks: drafts})
		if err != nil {
			// A position in the batch would mean nothing to the user.
			_, cause := workflow.OutOfTask(err)
			return all, cause
		}
		for i, task := range created.Tasks {
			issue := im.follow(unsent[i].URL, task)
			issue.listed = &unsent[i]
			issue.imported = true
		}
		unsent = unsent[len(drafts):]
		all.Tasks = append(all.Tasks, created.Tasks...)
		all.Existing = append(all.Existing, created.Existing...)
	}
	return all, nil
}

// noteListed records which issues have the label now, and returns those that are still to be sent to the server.
func (im *Importer) noteListed(listed []forge.Issue) (unsent []forge.Issue) {
	for _, issue := range im.followed {
		issue.listed = nil
	}
	for _, found := range listed {
		if issue := im.followed[found.URL]; issue != nil && issue.imported {
			issue.listed = &found
		} else {
			unsent = append(unsent, found)
		}
	}
	return unsent
}

// follow notes that the comment on the issue of this first task may be out of date.
func (im *Importer) follow(address string, first *workflow.Task) *followedIssue {
	issue := im.followed[address]
	if issue == nil {
		issue = &followedIssue{address: address, isDraft: first.Status == workflow.TaskDraft}
		im.followed[address] = issue
	}
	issue.task = first.Ref
	issue.stale = true
	return issue
}

// forEach runs a step for each followed issue that is due, oldest first, and returns the first failure. It goes on after a refusal,
// which may concern that issue alone, but not after an outage or a rate limit.
func (im *Importer) forEach(isDue func(*followedIssue) bool, step func(*followedIssue) error) (first error) {
	oldestFirst := func(a, b *followedIssue) int {
		return cmp.Or(cmp.Compare(len(a.address), len(b.address)), cmp.Compare(a.address, b.address))
	}
	for _, issue := range slices.SortedFunc(maps.Values(im.followed), oldestFirst) {
		if !isDue(issue) || time.Now().Before(issue.retryAt) {
			continue
		}
		err := step(issue)
		if err == nil {
			issue.failures = 0
			continue
		}
		err = fmt.Errorf("%s: %w", issue.address, err)
		if _, limited := errors.AsType[*forge.RateLimitError](err); limited {
			return err
		}
		issue.failures++
		issue.retryAt = time.Now().Add(im.backoff().After(issue.failures + 1))
		if isPassing(err) {
			return err
		}
		if first == nil {
			first = err
		}
	}
	return first
}

// isPassing reports whether err says nothing against the request, so that it may succeed later with nothing changed.
func isPassing(err error) bool {
	_, limited := errors.AsType[*forge.RateLimitError](err)
	_, away := errors.AsType[*forge.TemporaryError](err)
	return limited || away || client.IsTemporary(err) || errors.Is(err, context.Canceled)
}

func readTask(ctx context.Context, server *client.Client, ref workflow.TaskRef) (*workflow.Task, error) {
	read, err := server.Task(ctx, workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: ref}})
	return read.Task, err
}
