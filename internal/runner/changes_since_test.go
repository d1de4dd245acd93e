package runner_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/account"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestEachPersonSeesWhatChangedSinceTheirOwnVerdict(t *testing.T) {
	h := newHarness(t, `echo "code $CALL" > "file$CALL"; echo "$PROMPT" > "$TESTDIR/prompt$CALL"; done_`, "")
	h.Task(HumanStage)
	colleague := h.SignIn(h.Account("colleague", account.MayReview))
	h.run()
	Do(h.World, h.Queue.Rework, h.Person, `{"stage": 1, "attempt": 1, "line_remarks": [{"path": "file1", "line": 1, "text": "Name it better."}]}`)
	WriteFiles(t, h.repo.Dir, "from-the-base", "x\n")
	h.repo.Git("add", ".")
	h.repo.Git("commit", "-m", "Move the base")
	h.run()
	assert.Contains(t, h.read("prompt2"), "In file1, line 1:\n\n    code 1\n\nName it better.")
	Do(h.World, h.Queue.Rework, colleague, `{"stage": 1, "attempt": 2, "remarks": "More."}`)
	h.run()

	paths := func(as Caller, view string) []string {
		return Do(h.World, h.Queue.Diff, as, `{"task": 1, "view": %q}`, view).Paths()
	}
	assert.Equal(t, []string{"file1", "file2", "file3"}, paths(h.Person, "stage"))
	assert.Equal(t, []string{"file2", "file3"}, paths(h.SignIn("owner@example.com"), "since"), "also in another browser")
	assert.Equal(t, []string{"file3"}, paths(colleague, "since"))
}

func TestAReviewersCriteriaArriveAsFields(t *testing.T) {
	h := newHarness(t, `echo "$PROMPT" > "$TESTDIR/prompt"; echo $CALL > code; done_`,
		`if [ $CALL = 1 ]; then echo '{"verdict": "accept", "criteria": [{"criterion": "It is fast", "met": false, "evidence": "It took 9 s"}]}'; else accept; fi`)
	task := h.Task(OneStage)
	h.run()
	h.requireDone(task)
	var criteria []workflow.Criterion
	for _, entry := range h.Get(task).Journal {
		criteria = append(criteria, entry.Meta.Criteria...)
	}
	require.Equal(t, []workflow.Criterion{{Criterion: "It is fast", Evidence: "It took 9 s"}, {Criterion: "It works", Met: true, Evidence: "I looked"}}, criteria)
	assert.Contains(t, h.read("prompt"), "- **Not met**: It is fast — It took 9 s")
}
