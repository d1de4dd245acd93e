//go:build chaos

package chaos_test

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/support/refusal"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

const (
	shortLease   = 1
	landingLease = 2
	longLease    = 10
	// openTasks bounds the backlog, so that workers compete for each stage.
	openTasks = 60
	stages    = 3
	// profile is named by some stages, and played by every third worker.
	profile = "strong"
)

func (c *caller) nextArgs(lease int) workflow.NextArgs {
	return workflow.NextArgs{WaitSeconds: 1, LeaseSeconds: &lease, Retryable: workflow.Retryable{RequestID: c.uniqueText()}}
}

// recordClaim adds a granted claim or reservation to the history, and returns its step.
func (c *caller) recordClaim(kind workflow.EntryKind, began time.Time, pack *workflow.Package) step {
	s := step{kind: kind, task: pack.Task.ID, stage: pack.Stage.ID, position: pack.Stage.Position, attempt: pack.Stage.Attempt, claim: pack.Claim, expires: *pack.LeaseExpiresAt}
	s.project, s.claimedAt = pack.Project.Slug, *pack.Stage.ClaimedAt
	c.history.add(c.id, began, s)
	return s
}

// work claims a stage and ends the claim in any of the ways that agents do.
func (c *caller) work() {
	lease, began := longLease, time.Now()
	outlivesLease := c.chance(6)
	if outlivesLease {
		lease = shortLease
	}
	args := c.nextArgs(lease)
	if c.id%3 == 0 {
		args.Profiles = []string{profile}
	}
	result, refused := call(c, "tasks_claim_next", c.rest.Claim, workflow.ClaimArgs{NextArgs: args})
	if !c.expect("a claim", refused) || result.Claimed == nil {
		return
	}
	if stage := result.Claimed.Stage; stage.Kind == workflow.LandStage || stage.Title == profile && args.Profiles == nil {
		c.cluster.t.Errorf("client %d was given stage %d, which it cannot take", c.id, stage.ID)
	}
	held := c.recordClaim(workflow.KindClaim, began, result.Claimed)
	var afterMove func()
	held.used, afterMove = c.spend(held)
	defer afterMove()
	c.pause(10*time.Millisecond, 200*time.Millisecond)
	if !c.overMCP && c.chance(25) {
		c.attach(held)
	}
	if held.project == cappedProject {
		c.pause(300*time.Millisecond, 600*time.Millisecond)
	}
	if !outlivesLease {
		held.disturbedBy = c.disturb(held)
	}
	if outlivesLease {
		held.disturbedBy = byExpiry
		c.pause(time.Second, 3*time.Second)
	} else if c.chance(30) && !c.moveUnderClaim(held, workflow.KindHeartbeat) {
		// The claim is lost, and this still says what it has spent.
		c.moveUnderClaim(held, workflow.KindRelease)
		return
	}
	switch {
	case c.chance(10):
		c.moveUnderClaim(held, workflow.KindRelease)
		// By now another client, perhaps with the same key, has the stage.
		c.pause(10*time.Millisecond, 100*time.Millisecond)
		if c.moveUnderClaim(held, workflow.KindHeartbeat) {
			c.history.honouredAReleasedClaim.Store(true)
		}
	case c.chance(5):
		c.moveUnderClaim(held, workflow.KindBlock)
	case !c.overMCP && c.chance(10):
		c.waitForBase(held)
	default:
		c.moveUnderClaim(held, workflow.KindReport)
	}
}

// waitForBase blames the base, and after a while says that it has moved. A person or another task's success may have ended the wait by then.
func (c *caller) waitForBase(held step) {
	c.moveUnderClaim(held, workflow.KindWait)
	c.pause(100*time.Millisecond, time.Second)
	_, refused := call(c, "", c.rest.BaseMoved, workflow.BaseMovedArgs{OnStage: workflow.OnStageID(held.stage), Commit: c.uniqueCommit()})
	c.expect("the news of a base", refused)
}

// moveUnderClaim makes a move with the claim of s, records it, and reports whether the server accepted it.
func (c *caller) moveUnderClaim(s step, kind workflow.EntryKind) bool {
	on, began := workflow.OnStageID(s.stage), time.Now()
	underClaim := workflow.UnderClaim{OnStage: on, Claim: s.claim}
	switch s.kind, s.text = kind, c.uniqueText(); kind {
	case workflow.KindHeartbeat:
		var result workflow.HeartbeatResult
		result, s.refused = call(c, "tasks_stage_heartbeat", c.rest.Heartbeat, workflow.HeartbeatArgs{UnderClaim: underClaim})
		if s.text = ""; s.refused == "" {
			s.expires = *result.LeaseExpiresAt
		}
	case workflow.KindRelease:
		_, s.refused = call(c, "tasks_stage_release", c.rest.Release, workflow.ReleaseArgs{OnStage: on, Claim: s.claim, Reason: s.text, WithUsage: s.used})
	case workflow.KindWait:
		s.text = ""
		_, s.refused = call(c, "", c.rest.BaseFails, workflow.BaseFailsArgs{UnderClaim: underClaim, Commit: c.uniqueCommit(), WithUsage: s.used})
	case workflow.KindBlock:
		var result workflow.StageResult
		result, s.refused = call(c, "tasks_stage_block", c.rest.Block, workflow.BlockArgs{UnderClaim: underClaim, Question: s.text, WithUsage: s.used})
		if s.question = s.text; s.refused == "" {
			s.questionNumber = 1 + slices.IndexFunc(result.Stage.Questions, func(q workflow.Question) bool { return q.Question == s.text })
		}
	default:
		args := workflow.DetailedReportArgs{ReportArgs: workflow.ReportArgs{UnderClaim: underClaim, Report: s.text, ResultRef: c.uniqueCommit(), WithUsage: s.used}}
		_, s.refused = call(c, "tasks_stage_report", c.rest.Report, args)
	}
	c.history.add(c.id, began, s)
	return s.refused == ""
}

// review judges one stage. Mostly it reserves one first; sometimes it picks any stage in review: a human one, its own, or another's.
func (c *caller) review() {
	if c.chance(20) {
		queue, _ := call(c, "tasks_queue", c.rest.Queue, workflow.QueueArgs{Paging: workflow.Paging{Limit: workflow.MaxPageRows}})
		for _, i := range c.random.Perm(len(queue.Stages)) {
			if stage := queue.Stages[i]; stage.Status == workflow.Review {
				c.judge(step{task: stage.TaskID, stage: stage.ID, position: stage.Position, attempt: stage.Attempt, needsPerson: stage.ReviewMode == workflow.Human})
				return
			}
		}
	}
	began := time.Now()
	result, refused := call(c, "tasks_review_next", c.rest.NextReview, workflow.ReviewArgs{NextArgs: c.nextArgs(longLease / 2)})
	if c.expect("a reservation", refused) && result.Review != nil {
		reserved := c.recordClaim(workflow.KindReserve, began, result.Review)
		var afterMove func()
		reserved.used, afterMove = c.spend(reserved)
		defer afterMove()
		c.pause(10*time.Millisecond, 100*time.Millisecond)
		c.judge(reserved)
	}
}

func (c *caller) judge(s step) {
	verdict, began := workflow.Verdict{OnStage: workflow.OnStageID(s.stage), Attempt: s.attempt, Claim: s.claim, WithUsage: s.used}, time.Now()
	if s.text = c.uniqueText(); s.position <= stages && c.chance(20) && !c.history.isEnding() {
		s.kind = workflow.KindRework
		_, s.refused = call(c, "tasks_stage_rework", c.rest.Rework, workflow.ReworkArgs{Verdict: verdict, Remarks: s.text})
	} else {
		s.kind = workflow.KindAccept
		_, s.refused = call(c, "tasks_stage_accept", c.rest.Accept, workflow.AcceptArgs{Verdict: verdict, Note: s.text})
	}
	c.history.add(c.id, began, s)
}

func (c *caller) read(id int64) *workflow.Task {
	began := time.Now()
	result, refused := call(c, "tasks_get", c.rest.Task, workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: workflow.TaskRefOfID(id)}})
	if !c.expect("a read", refused) {
		return &workflow.Task{}
	}
	c.history.add(c.id, began, readOf(result.Task))
	return result.Task
}

var mentionedTask = regexp.MustCompile(`[a-z]+#\d+`)

// decide acts as a person on the next Telegram message. It looks at nothing else, so a lost notice leaves its task unfinished.
func (c *caller) decide() {
	message, found := c.history.nextMessage(c.cluster.telegram.Messages(Group))
	if !found {
		c.pause(50*time.Millisecond, 100*time.Millisecond)
		return
	}
	if len(message.Buttons) == 0 && !strings.Contains(message.Text, "Answer needed") {
		return
	}
	result, refused := call(c, "", c.rest.Task, workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: workflow.TaskRef(mentionedTask.FindString(message.Text))}})
	if !c.expect("a person's read", refused) {
		return
	}
	task := c.read(result.Task.ID)
	switch stage := task.Current(); {
	case stage == nil:
	case stage.Status == workflow.Review && (stage.ReviewMode == workflow.Human || stage.Kind == workflow.LandStage):
		c.judge(step{task: task.ID, stage: stage.ID, position: stage.Position, attempt: stage.Attempt})
	case stage.Status == workflow.Blocked:
		open := stage.OpenQuestion()
		c.answer(step{task: task.ID, stage: stage.ID, position: stage.Position, attempt: stage.Attempt, question: open.Question, questionNumber: open.Number})
	}
}

// answer answers the question of s.
func (c *caller) answer(s step) {
	began := time.Now()
	s.kind, s.text = workflow.KindUnblock, c.uniqueText()
	_, s.refused = call(c, "", c.rest.Unblock, workflow.UnblockArgs{OnStage: workflow.OnStageID(s.stage), Answer: s.text, Question: s.questionNumber})
	c.history.add(c.id, began, s)
}

// actOnAnOldPage is a person who saw a task just after one of its recent moves, and decides now, whatever has happened since.
func (c *caller) actOnAnOldPage() {
	c.pause(50*time.Millisecond, 200*time.Millisecond)
	s, found := c.history.anyRecentMove(c.random)
	on, began := workflow.OnStageID(s.stage), time.Now()
	switch {
	case !found:
	case s.kind == workflow.KindReport:
		s.used = workflow.WithUsage{}
		c.judge(s)
	case s.kind == workflow.KindBlock:
		c.answer(s)
	case s.kind == workflow.KindWait:
		_, refused := call(c, "", c.rest.Retry, workflow.RetryArgs{OnStage: on})
		c.expect("a retry", refused, refusal.WrongState)
	case s.kind == workflow.KindClaim || s.kind == workflow.KindReserve:
		s.kind, s.text, s.forced = workflow.KindRelease, c.uniqueText(), true
		s.refused = c.takeBack(s, c.chance(50))
		c.history.add(c.id, began, s)
	case s.kind == workflow.KindAccept && s.position == stages && c.history.createdAs(s.task).project != landingProject && c.history.countReopening(1):
		s.kind, s.text = workflow.KindRollback, c.uniqueText()
		if _, s.refused = call(c, "", c.rest.Rollback, workflow.RollbackArgs{OnStage: on, Attempt: s.attempt, Remarks: s.text}); s.refused != "" {
			c.history.countReopening(-1)
		}
		c.history.add(c.id, began, s)
	}
}

// manage creates tasks, and disturbs those under way with everything that takes a lock.
func (c *caller) manage() {
	c.pause(10*time.Millisecond, 100*time.Millisecond)
	if c.history.beginCreating(openTasks) {
		c.create()
	}
	task, found := c.history.anyOpenTask(c.random)
	if !found {
		return
	}
	on, began := workflow.OnTask{Task: workflow.TaskRefOfID(task.id)}, time.Now()
	switch {
	case task.cancellable && !task.cancelledWhenHeld && c.chance(30):
		text := c.uniqueText()
		_, refused := call(c, "tasks_cancel", c.rest.CancelTask, workflow.CancelTaskArgs{OnTask: on, Reason: text})
		c.history.add(c.id, began, step{kind: workflow.KindCancel, task: task.id, text: text, refused: refused})
	case c.chance(20):
		text := c.uniqueText()
		_, refused := call(c, "tasks_comment", c.rest.Comment, workflow.CommentArgs{OnTask: on, Body: text, Retryable: workflow.Retryable{RequestID: text}})
		c.history.add(c.id, began, step{kind: workflow.KindComment, task: task.id, text: text, refused: refused})
	case c.chance(25):
		priority := []workflow.Priority{workflow.PriorityLow, workflow.PriorityHigh}[c.random.IntN(2)]
		_, refused := call(c, "tasks_update", c.rest.UpdateTask, workflow.UpdateTaskArgs{OnTask: on, TaskFields: workflow.TaskFields{Priority: priority}})
		c.expect("an edit", refused, refusal.WrongState)
	default:
		c.read(task.id)
	}
}

func (c *caller) create() {
	args := workflow.CreateTaskArgs{Title: c.uniqueText(), Ready: true, Stages: make([]workflow.StageInput, stages)}
	args.Project, args.RequestID = plainProject, args.Title
	switch percent := c.random.IntN(100); {
	case percent < 15:
		args.Project = cappedProject
	case percent < 28:
		args.Project = landingProject
	case percent < 33:
		args.Project = runnerProject
	}
	for i := range args.Stages {
		args.Stages[i].Title = new("stage")
		if args.Project != runnerProject && c.chance(15) {
			args.Stages[i].Title, args.Stages[i].Profile = new(profile), new(profile)
		}
	}
	if args.Project != runnerProject && c.chance(15) {
		args.Stages[c.random.IntN(stages)].ReviewMode = workflow.Human
	}
	if other, found := c.history.anyOpenTask(c.random); found && !other.cancellable && !other.cancelledInPush && args.Project != runnerProject && c.chance(15) {
		args.DependsOn = []workflow.TaskRef{workflow.TaskRefOfID(other.id)}
	}
	result, refused := call(c, "tasks_create", c.rest.CreateTask, args)
	if c.expect("a new task", refused) {
		cancellable := args.Project != landingProject && c.chance(20)
		whenHeld := cancellable && args.Project != runnerProject && c.chance(50)
		inPush := args.Project == landingProject && isCancelledInPush(result.Task.Number)
		c.history.created(createdTask{id: result.Task.ID, project: args.Project, cancellable: cancellable, cancelledWhenHeld: whenHeld, cancelledInPush: inPush})
	}
}

func (c *cluster) follow(ctx context.Context, into *stream) {
	follower := newCaller(ctx, c, nil, 0, c.manager, false)
	// Follow returns only if its first connection fails.
	_, refused := call(follower, "", func(_ context.Context, args workflow.EventsArgs) (struct{}, error) {
		return struct{}{}, follower.rest.Follow(ctx, args, func(event workflow.Event) error {
			into.add(event.Entry)
			return nil
		})
	}, workflow.EventsArgs{After: new(int64(0))})
	follower.expect("the stream", refused)
}
