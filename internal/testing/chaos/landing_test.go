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

	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// base stands in for the base branch of the project that lands. As in git, a push succeeds only on top of the commit that it was made for.
type base struct {
	mu      sync.Mutex
	commits []baseCommit
	// largestPush counts the commits of the largest batch that has landed.
	largestPush int
}

type baseCommit struct {
	id   string
	task int64
}

// fetch returns the length of the base, and the id of whichever of the candidates it contains.
func (b *base) fetch(candidates []workflow.Candidate) (length int, landed string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, candidate := range candidates {
		if slices.ContainsFunc(b.commits, func(commit baseCommit) bool { return commit.id == candidate.Commit }) {
			landed = candidate.Commit
		}
	}
	return len(b.commits), landed
}

func (b *base) push(onto int, commits ...baseCommit) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.commits) == onto {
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
	progress *workflow.LandingProgress
}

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
		batch = append(batch, heldLanding{c.recordClaim(workflow.KindClaim, began, result.Claimed), result.Claimed.Landing})
		leader = cmp.Or(leader, result.Claimed.Task.Ref)
	}
}

func (c *caller) tell(task heldLanding, step workflow.LandingStep, commit string) refusal.Reason {
	args := workflow.LandingArgs{OnStage: workflow.OnStageID(task.held.stage), Claim: task.held.claim, Step: step, Commit: commit, Branch: "main"}
	_, refused := call(c, "", c.rest.Land, args)
	return refused
}

// settle tells the server what has come of a task's last push, and reports whether that was the end of its claim.
func (c *caller) settle(task heldLanding) (hasEnded bool) {
	progress := task.progress
	if _, landed := c.history.base.fetch(progress.Candidates); landed != "" {
		began := time.Now()
		task.held.kind, task.held.refused = workflow.KindLanding, c.tell(task, workflow.StepLanded, landed)
		c.history.add(c.id, began, task.held)
		return true
	}
	return progress.Pushing && !c.expect("a failed push", c.tell(task, workflow.StepNotPushed, progress.Candidates[len(progress.Candidates)-1].Commit), refusal.ClaimLost)
}

// land claims a batch and takes it as far as a runner would. Sometimes it stalls past its lease, before or after its push.
func (c *caller) land() {
	stall := func() {
		if c.chance(8) {
			c.pause(landingLease*time.Second, 2*landingLease*time.Second)
		}
	}
	for batch := c.claimBatch(); len(batch) > 0; {
		length, _ := c.history.base.fetch(nil)
		var commits []baseCommit
		batch = slices.DeleteFunc(slices.DeleteFunc(batch, c.settle), func(task heldLanding) bool {
			// A copy of the last candidate that arrives late makes the server refuse the next one.
			commit := c.uniqueCommit()
			if !c.expect("a candidate", c.tell(task, workflow.StepCandidate, commit), refusal.ClaimLost, refusal.WrongState) {
				return true
			}
			task.progress.Pushing, task.progress.Candidates = true, append(task.progress.Candidates, workflow.Candidate{Commit: commit})
			commits = append(commits, baseCommit{commit, task.held.task})
			return false
		})
		if len(batch) > 0 {
			stall()
			c.history.base.push(length, commits...)
			stall()
		}
	}
}

// checkLandings checks that the base has exactly one commit for each task that lands, and that this is the one which the server names.
func (c *cluster) checkLandings(h *history) {
	reader, onBase := newCaller(c.t.Context(), c, h, 0, c.manager, false), map[int64][]string{}
	for _, commit := range h.base.commits {
		onBase[commit.task] = append(onBase[commit.task], commit.id)
	}
	for _, task := range h.tasks {
		if task.project == landingProject {
			assert.Equal(c.t, []string{reader.read(task.id).Landing.Commit}, onBase[task.id], "the commits of task %d", task.id)
		}
	}
	assert.Greater(c.t, h.base.largestPush, 1, "no batch landed")
}
