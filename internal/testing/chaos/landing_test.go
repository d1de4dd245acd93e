//go:build chaos

package chaos_test

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// base stands in for the base branch of the project that lands. As in git, a push succeeds only on top of the commit that it was made for.
type base struct {
	mu      sync.Mutex
	commits []baseCommit
	// largestPush counts the commits of the largest batch that has landed.
	largestPush int
	// givenUp has the commits that may no longer be pushed.
	givenUp map[string]bool
}

type baseCommit struct {
	id   string
	task int64
}

// fetch returns the length of the base, and the id of whichever of the candidates it contains.
// With giveUp, none of them can arrive later. That stands for a runner's last look at its claim, before it pushes.
func (b *base) fetch(candidates []workflow.Candidate, giveUp bool) (length int, landed string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, candidate := range candidates {
		if slices.ContainsFunc(b.commits, func(commit baseCommit) bool { return commit.id == candidate.Commit }) {
			landed = candidate.Commit
		}
		b.givenUp[candidate.Commit] = giveUp
	}
	return len(b.commits), landed
}

func (b *base) push(onto int, commits ...baseCommit) {
	b.mu.Lock()
	defer b.mu.Unlock()
	isGivenUp := slices.ContainsFunc(commits, func(commit baseCommit) bool { return b.givenUp[commit.id] })
	if len(b.commits) == onto && !isGivenUp {
		b.commits = append(b.commits, commits...)
		b.largestPush = max(b.largestPush, len(commits))
	}
}

func (c *caller) uniqueCommit() string {
	return fmt.Sprintf("%.20x", sha256.Sum256([]byte(c.uniqueText())))
}

// heldLanding is a task of a lander's batch.
type heldLanding struct {
	held     step
	number   int64
	progress *workflow.LandingProgress
}

// isFlagged reports whether landers find a flag in the task of this number.
func isFlagged(number int64) bool { return number%4 == 1 }

// isCancelledInPush reports whether the task of this number is cancelled once its commit is recorded.
func isCancelledInPush(number int64) bool { return number%5 == 2 }

// claimBatch claims a landing, and those that can land with it.
func (c *caller) claimBatch() (batch []heldLanding) {
	var leader workflow.TaskRef
	for {
		args, began := workflow.ClaimArgs{NextArgs: c.nextArgs(landingLease), Beside: leader}, time.Now()
		args.Kinds = []workflow.StageKind{workflow.LandStage}
		if leader != "" {
			args.WaitSeconds = 0
		}
		result, refused := call(c, "", c.rest.Claim, args)
		if !c.expect("a claim of a landing", refused) || result.Claimed == nil {
			return batch
		}
		batch = append(batch, heldLanding{c.recordClaim(workflow.KindClaim, began, result.Claimed), result.Claimed.Task.Number, result.Claimed.Landing})
		leader = cmp.Or(leader, result.Claimed.Task.Ref)
	}
}

func (c *caller) tell(task heldLanding, step workflow.LandingStep, commit string) refusal.Reason {
	args := workflow.LandingArgs{OnStage: workflow.OnStageID(task.held.stage), Claim: task.held.claim, Step: step, Commit: commit, Branch: "main"}
	if step == workflow.StepCandidate && isFlagged(task.number) {
		args.Flags = []flags.Flag{{Kind: flags.Protected, Path: "CODEOWNERS", Digest: "the same change"}}
	}
	began := time.Now()
	_, refused := call(c, "", c.rest.Land, args)
	if refused == refusal.Flagged || step == workflow.StepLanded {
		task.held.kind, task.held.refused = workflow.KindLanding, refused
		c.history.add(c.id, began, task.held)
	}
	return refused
}

// cancelInPush has a person cancel a task whose push may be under way. They always give the same reason, so a second cancel is a repeat.
func (c *caller) cancelInPush(task int64) {
	person, began := newCaller(c.ctx, c.cluster, c.history, c.id, c.cluster.person, false), time.Now()
	_, refused := call(person, "", person.rest.CancelTask, workflow.CancelTaskArgs{OnTask: workflow.OnTask{Task: workflow.TaskRefOfID(task)}, Reason: "not wanted"})
	c.history.add(c.id, began, step{kind: workflow.KindCancel, task: task, refused: refused})
}

// settle tells the server what has come of a task's last push, and reports whether that was the end of its claim.
func (c *caller) settle(task heldLanding) (hasEnded bool) {
	progress := task.progress
	if _, landed := c.history.base.fetch(progress.Candidates, isCancelledInPush(task.number)); landed != "" {
		c.tell(task, workflow.StepLanded, landed)
		return true
	}
	return progress.Pushing && !c.expect("a failed push", c.tell(task, workflow.StepNotPushed, progress.Candidates[len(progress.Candidates)-1].Commit), refusal.ClaimLost)
}

// land claims a batch and takes it as far as a runner would. Sometimes it stalls past its lease, before or after its push,
// and sometimes its push is lost.
func (c *caller) land() {
	stall := func() {
		if c.chance(8) {
			c.pause(landingLease*time.Second, 2*landingLease*time.Second)
		}
	}
	for batch := c.claimBatch(); len(batch) > 0; {
		length, _ := c.history.base.fetch(nil, false)
		var commits []baseCommit
		batch = slices.DeleteFunc(slices.DeleteFunc(batch, c.settle), func(task heldLanding) bool {
			// A copy of the last candidate that arrives late makes the server refuse the next one.
			commit := c.uniqueCommit()
			if !c.expect("a candidate", c.tell(task, workflow.StepCandidate, commit), refusal.ClaimLost, refusal.WrongState, refusal.Flagged) {
				return true
			}
			if isCancelledInPush(task.number) {
				c.cancelInPush(task.held.task)
			}
			task.progress.Pushing, task.progress.Candidates = true, append(task.progress.Candidates, workflow.Candidate{Commit: commit})
			commits = append(commits, baseCommit{commit, task.held.task})
			return false
		})
		if len(batch) > 0 {
			stall()
			if !c.chance(25) {
				c.history.base.push(length, commits...)
			}
			stall()
		}
	}
}

// checkLandings checks that the base has exactly one commit for each task that is done, and that this is the one which the server
// names. It has none for a task that was cancelled, and no flagged commit was recorded before a person had accepted it.
func (c *cluster) checkLandings(h *history) {
	reader, onBase := newCaller(c.t.Context(), c, h, 0, c.manager, false), map[int64][]string{}
	for _, commit := range h.base.commits {
		onBase[commit.task] = append(onBase[commit.task], commit.id)
	}
	acceptedFirst := queryColumn[int64](c, `SELECT j.task_id FROM journal j JOIN stages s ON s.id = j.stage_id WHERE s.kind = 'land' GROUP BY j.task_id
		HAVING min(j.id) FILTER (WHERE j.kind = 'accept' AND j.actor_type = 'person') < min(j.id) FILTER (WHERE j.meta ->> 'step' = 'candidate')`)
	inTime, tooLate := 0, 0
	for _, created := range h.tasks {
		if created.project != landingProject {
			continue
		}
		task := reader.read(created.id)
		assert.Equal(c.t, isFlagged(task.Number), slices.Contains(acceptedFirst, task.ID), "whether task %d was held for a person", task.ID)
		if task.Status == workflow.TaskCancelled {
			inTime++
			assert.Empty(c.t, onBase[task.ID], "the commits of the cancelled task %d", task.ID)
			continue
		}
		if isCancelledInPush(task.Number) {
			tooLate++
		}
		assert.Equal(c.t, []string{task.Landing.Commit}, onBase[task.ID], "the commits of task %d", task.ID)
	}
	c.t.Logf("%d tasks were held for their flags; %d cancels during a push took effect, and %d came too late", len(acceptedFirst), inTime, tooLate)
	assert.NotEmpty(c.t, acceptedFirst, "no task was held")
	assert.Positive(c.t, inTime+tooLate, "no task was cancelled during its push")
	assert.Greater(c.t, h.base.largestPush, 1, "no batch landed")
}
