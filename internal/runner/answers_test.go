package runner_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func notesOf(h *harness, task *workflow.Task) (notes []string) {
	for _, note := range h.Get(task).Notes {
		notes = append(notes, note.Text)
	}
	return notes
}

func TestPartialWorkIsCommittedAndGoesToAPersonWithNoRetry(t *testing.T) {
	h := newHarness(t, `touch bad; echo '{"status": "partial", "report": "Half of it.", "left": "The other half."}'`, "accept",
		"checks: {test: [sh, -c, 'test ! -e bad']}")
	task := h.Task(checkedStage)
	h.run()
	assert.Equal(t, []int{1, 0}, []int{h.calls("worker"), h.calls("reviewer")})
	assert.True(t, h.Get(task).WaitingForPerson)
	assert.Contains(t, h.repo.Files(branch), "bad")
	assert.False(t, h.stage(task, 1).CheckResults[0].Passed)
	assert.Contains(t, h.journal(), "The other half.")
}

func TestAMessageAndNotesOutlastARetry(t *testing.T) {
	h := newHarness(t, `if [ "$CALL" = 1 ]; then touch bad
		printf '%s\n' '{"status": "done", "report": "R", "commit_message": "Add orders\n\nAll of them.", "notes": ["The cart leaks."]}'
		else mv bad good; done_; fi`, `accept | sed 's/^{/{"notes": ["The list is slow."], /'`, "checks: {test: [sh, -c, 'test ! -e bad']}")
	task := h.Task(checkedStage)
	h.run()
	assert.Equal(t, "Add orders\n\nAll of them.", h.stage(task, 1).CommitMessage)
	assert.Equal(t, []string{"The cart leaks.", "The list is slow."}, notesOf(h, task))
}

func TestAReviewersRemarksReachTheirLinesOrTheText(t *testing.T) {
	h := newHarness(t, `echo "code $CALL" > code; done_`, `test "$CALL" = 2 && accept && exit
		echo '{"verdict": "rework", "line_remarks": [{"path": "./code", "line": 1, "text": "Off by one."}, {"path": "gone", "line": 0, "text": "It is missing."}]}'`)
	task := h.Task(OneStage)
	h.run()
	h.requireDone(task)
	prompts := h.prompts(task, "worker")
	require.Len(t, prompts, 2)
	assert.Contains(t, prompts[1], "gone: It is missing.\n\nIn code, line 1:\n\n    code 1\n\nOff by one.")
}

func TestTheReviewerIsGivenTheWorkersReplies(t *testing.T) {
	h := newHarness(t, `echo $CALL > file; echo '{"status": "done", "report": "Done.", "replies": [{"path": "file", "line": 1, "text": "It has to be a number."}]}'`,
		`if sees "It has to be a number."; then accept; else echo '{"verdict": "rework", "line_remarks": [{"path": "file", "line": 1, "text": "Why a number?"}]}'; fi`)
	task := h.Task(OneStage)
	h.run()
	h.requireDone(task)
	assert.Equal(t, 2, h.calls("reviewer"))
}
