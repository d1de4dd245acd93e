package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/validate"
	"github.com/batonqueue/baton/internal/workflow"
)

const (
	// DefaultDigestTasks is how many tasks each group of a digest lists.
	DefaultDigestTasks = 20
	// MaxDigestTasks is how many a caller may ask for.
	MaxDigestTasks = 100
	// EventDigest is the notice that carries the daily digest. Its schedule switches it on and off.
	EventDigest workflow.NoticeEvent = "digest"
	// StopCancelled is the reason of a stopped task that waits for nobody.
	StopCancelled = "cancelled"
)

// DigestArgs reads what has happened in a period.
type DigestArgs struct {
	Since   Since  `json:"since,omitempty" doc:"A length such as 12h or 7d, a date, or a time in RFC 3339. Default: 24h"`
	Project string `json:"project,omitempty"`
	Limit   int    `json:"limit,omitempty" doc:"Tasks in each group, up to 100. Default: 20"`
	access.ReadRequest
}

// Validate implements [access.Request].
func (a *DigestArgs) Validate(v *validate.Validator) {
	a.Since.validate(v, "24h")
	v.Slug("project", &a.Project)
	a.Limit = cmp.Or(a.Limit, DefaultDigestTasks)
	validate.Between(v, "limit", &a.Limit, 1, MaxDigestTasks)
}

// Digest says what happened in a period, and what is going on at its end.
type Digest struct {
	Since   time.Time         `json:"since"`
	Until   time.Time         `json:"until"`
	Landed  DigestGroup       `json:"landed" doc:"Tasks that landed in the period"`
	Done    DigestGroup       `json:"done" doc:"Tasks that finished in the period with no landing"`
	Stopped DigestGroup       `json:"stopped" doc:"Tasks that were cancelled in the period, came to wait for a person in it and still do, or are stalled"`
	Running DigestGroup       `json:"running" doc:"Tasks that an agent holds now"`
	Flaky   DigestGroup       `json:"flaky" doc:"Tasks with a check that failed and then passed on the same commit, in the period"`
	Notes   DigestNotes       `json:"notes" doc:"What workers and reviewers noticed beyond their tasks, in the period"`
	Waiting int               `json:"waiting" doc:"How many tasks wait for a person now, however long they have"`
	Usage   workflow.UsageSum `json:"usage" doc:"What was used in the period"`
}

// DigestNotes is the newest of a period's notes.
type DigestNotes struct {
	Count int             `json:"count" doc:"Includes the notes that are not listed"`
	Notes []workflow.Note `json:"notes" doc:"Newest first"`
}

// More returns how many of the notes are not listed.
func (n DigestNotes) More() int { return n.Count - len(n.Notes) }

// DigestGroup is the newest of the tasks to which one thing happened.
type DigestGroup struct {
	Count int          `json:"count" doc:"Includes the tasks that are not listed"`
	Tasks []DigestTask `json:"tasks" doc:"Newest first"`
	Alike int          `json:"alike,omitempty" doc:"How many of the tasks that are not listed wait for the same budget as one that is"`
}

// More returns how many of the group's tasks are not listed.
func (g DigestGroup) More() int { return g.Count - g.Alike - len(g.Tasks) }

// With returns the tasks of both groups, of which it lists the newest up to limit.
func (g DigestGroup) With(other DigestGroup, limit int) DigestGroup {
	tasks := append(append([]DigestTask{}, g.Tasks...), other.Tasks...)
	slices.SortStableFunc(tasks, func(a, b DigestTask) int { return b.Time.Compare(a.Time) })
	return DigestGroup{Count: g.Count + other.Count, Tasks: tasks[:min(len(tasks), limit)]}
}

// DigestTask is one line of a digest.
type DigestTask struct {
	ID           int64            `json:"id"`
	Ref          workflow.TaskRef `json:"ref"`
	Title        string           `json:"title"`
	Time         time.Time        `json:"time" doc:"When it closed, stopped, was claimed or had a flaky check"`
	Reason       string           `json:"reason,omitempty" doc:"For a stopped task: cancelled, or why it waits for a person, as in a notice"`
	Detail       string           `json:"detail,omitempty" doc:"For people: where it landed, why it stopped, who is doing what, or which checks were flaky"`
	CostUSD      float64          `json:"cost_usd" doc:"The whole task's cost so far"`
	UnknownCosts int64            `json:"unknown_costs,omitempty" doc:"How many of its runs have a cost that is missing from that"`

	Flags    []flags.Flag `json:"flags,omitempty" doc:"For a task that landed or is done: its first flags of each kind, without their lines"`
	DryRun   bool         `json:"dry_run,omitempty" doc:"Some of its work is a dry run's"`
	Reverted bool         `json:"reverted,omitempty" doc:"It landed, and a revert has taken it off the base since"`
	Summary  string       `json:"summary,omitempty" doc:"For a task that landed or is done: what it changed, in a line"`
	Size     Size         `json:"size,omitzero"`
	Notes    int          `json:"notes,omitempty" doc:"How many things its agents noticed beyond it"`
}

// Size says how much a task has changed.
type Size struct {
	Files   int `json:"files"`
	Added   int `json:"added"`
	Deleted int `json:"deleted"`
}

// SummaryLine returns the start of a task's commit message or last report, without a first line that only repeats its title.
func SummaryLine(text, title string) string {
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if strings.EqualFold(first, title) {
		return workflow.DetailLine(rest)
	}
	return workflow.DetailLine(first)
}

// FlagsToList returns the flags that a closed task's line carries: a few of each kind, and nil if it has none or was cancelled.
func FlagsToList(task *workflow.Task) (listed []flags.Flag) {
	const maxOfKind = 5
	if task.Status != workflow.TaskDone {
		return nil
	}
	count := map[flags.Kind]int{}
	for _, flag := range task.Flags {
		count[flag.Kind]++
		if count[flag.Kind] <= maxOfKind {
			listed = append(listed, flags.Flag{Kind: flag.Kind, Path: flag.Path, Detail: workflow.DetailLine(flag.Detail), AcceptedBy: flag.AcceptedBy})
		}
	}
	return listed
}

// ClosedBy returns the line of a task that closed in a lane, given the actor and the text of the entry that landed or cancelled it.
func (t DigestTask) ClosedBy(lane workflow.Lane, actor, text string) DigestTask {
	t.Detail = workflow.DetailLine(text)
	switch {
	case lane != workflow.LaneCancelled:
	case t.Detail == "":
		t.Reason = StopCancelled
		t.Detail = fmt.Sprintf("Cancelled by %s.", actor)
	default:
		t.Reason = StopCancelled
		t.Detail = fmt.Sprintf("Cancelled by %s: %s", actor, t.Detail)
	}
	return t
}

// DescribeClaim says what the holder of a claim on a stage is doing.
func DescribeClaim(holder string, kind workflow.StageKind, status workflow.StageStatus, title string) string {
	switch {
	case kind == workflow.LandStage && status == workflow.Review:
		return holder + " is reviewing a repair."
	case kind == workflow.PlanStage:
		return holder + " is planning it."
	case kind == workflow.LandStage:
		return holder + " is landing it."
	case status == workflow.Review:
		return fmt.Sprintf("%s is reviewing “%s”.", holder, title)
	default:
		return fmt.Sprintf("%s is working on “%s”.", holder, title)
	}
}

// DescribeFlaky names a task's flaky checks.
func DescribeFlaky(checks []string) string {
	return workflow.DetailLine("Failed once, and then passed: " + strings.Join(checks, ", ") + ".")
}

// DigestSection is a group under its heading.
type DigestSection struct {
	Heading string
	DigestGroup
}

// Outcomes returns the groups that say how tasks stand.
func (d Digest) Outcomes() []DigestSection {
	return []DigestSection{{"Landed", d.Landed}, {"Done", d.Done}, {"Stopped", d.Stopped}, {"Running", d.Running}}
}

// Sections returns all of the digest's groups, in the order in which people read them.
func (d Digest) Sections() []DigestSection {
	return append(d.Outcomes(), DigestSection{"Flaky checks", d.Flaky})
}

// CutTo leaves each group and the notes at most limit lines, which are the newest. The counts stay.
func (d *Digest) CutTo(limit int) {
	for _, group := range []*DigestGroup{&d.Landed, &d.Done, &d.Stopped, &d.Running, &d.Flaky} {
		group.Tasks = group.Tasks[:min(len(group.Tasks), limit)]
	}
	d.Notes.Notes = d.Notes.Notes[:min(len(d.Notes.Notes), limit)]
}

// Summary returns the digest's counts and its cost in one line.
func (d Digest) Summary() string {
	return fmt.Sprintf("%d landed, %d done, %d stopped, %d running. %d waiting for a person. Cost: %s.",
		d.Landed.Count, d.Done.Count, d.Stopped.Count, d.Running.Count, d.Waiting, d.Usage.Summary())
}

// Notice returns the occasion of sending the digest.
func (d Digest) Notice() workflow.Notice {
	return workflow.Notice{Event: EventDigest, Moment: d.Until.UnixMicro()}
}

// Cost words the task's cost so far, and is "" if it has none.
func (t DigestTask) Cost() string {
	return workflow.Usage{CostUSD: t.CostUSD, UnknownCosts: t.UnknownCosts}.Cost()
}
