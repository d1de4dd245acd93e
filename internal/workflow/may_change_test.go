package workflow_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	. "github.com/batonqueue/baton/internal/workflow"
)

const testsMayChange = `"may_change": ["**/*_test.go"]`

func TestOnlyAPersonSaysWhatATaskMayChange(t *testing.T) {
	const allowed = oneStage + ", " + testsMayChange
	runRows(t, withProject(merging, map[string]row{
		"a covered path raises no flag": {task: allowed, given: steps(flagged, claimLanding), when: candidateWith(skipsATest), then: isChecking},
		"another still does":            {task: allowed, given: steps(approved), when: heldWith(`, "flags": [{"kind": "checks", "path": "Makefile"}]`), then: isHeld},
		"no pattern covers unfinished":  {task: oneStage + `, "may_change": ["**"]`, when: reportedWith(leavesWork), then: withAPerson},
		"a person sets it later":        {given: steps(flagged, edit(person, testsMayChange)), when: landed, then: hasLanded},
		"no key does":                   {when: edit(worker, testsMayChange), refused: refusal.PersonOnly},
		"nor an assistant under direct": {project: mergingDirect, when: edit(assistant, testsMayChange), refused: refusal.PersonOnly},
		"a pattern has to be readable":  {when: edit(person, `"may_change": ["a["]`), refused: refusal.Invalid},
		"a key's edit clears it":        {task: allowed, given: steps(flagged, edit(worker, `"priority": "high"`)), when: heldWith(""), then: isHeld},
		"although it repeats the list":  {task: allowed, given: steps(flagged, edit(worker, `"title": "New", `+testsMayChange)), when: heldWith(""), then: isHeld},
		"not one that changes nothing":  {task: allowed, given: steps(flagged, edit(worker, testsMayChange)), when: landed, then: hasLanded},
		"nor a person's edit":           {task: allowed, given: steps(flagged, edit(person, `"title": "New"`)), when: landed, then: hasLanded},
	}))

	s := newScene(t, "", allowed, finish)
	_, err := Create(worker, s.now, s.project, decode[CreateTaskArgs](t, "{%s}", allowed), nil)
	assert.Equal(t, refusal.PersonOnly, refusal.ReasonOf(err))
	assert.Empty(t, s.task(1).Plan().MayChange, "a copy")
	followUp, err := s.start(person, 1).FollowUp(&FollowUpArgs{Remarks: "More."})
	require.NoError(t, err)
	assert.Empty(t, followUp.Task.MayChange)

	draft := newScene(t, "", allowed+`, "ready": false`).start(worker, 1)
	require.NoError(t, draft.DeleteFile(&DeleteFileArgs{}, &File{Kind: InputFile}))
	assert.Empty(t, draft.Task.MayChange, "a key's change to the inputs is an edit")
}

func TestAPlannersProposalCountsOnlyInAPersonsView(t *testing.T) {
	const planned = `{"title": "T", "stages": [{"title": "s"}], ` + testsMayChange + `}`
	plan := func(readyAtOnce bool, planner access.Actor) *scene {
		s := &scene{queue: newQueue(t, direct)}
		move, err := CreatePlan(person, s.now, s.project, &CreatePlanArgs{Prompt: "Do it.", Ready: readyAtOnce})
		require.NoError(t, err)
		s.add(move)
		require.NoError(t, s.apply(person, 1, func(m *Move) error { return m.RequestPlan(&PlanTaskArgs{}, nil) }))
		require.NoError(t, s.apply(planner, 1, func(m *Move) error {
			return m.Claim(&ClaimArgs{NextArgs: NextArgs{Kinds: []StageKind{PlanStage}}}, "c")
		}))
		submit := func(m *Move, args *SubmitPlanArgs) error { return m.TakePlan(args, EarlierPlan{}) }
		require.NoError(t, request(s.queue, planner, 1, submit, `{"task": "1", "claim": "c", "tasks": [%s]}`, planned))
		return s
	}
	for name, test := range map[string]struct {
		by           access.Actor
		names, keeps bool
	}{
		"a person who names the revision": {person, true, true},
		"one who names none":              {person, false, false},
		"a key":                           {worker, true, false},
		"an assistant under direct":       {assistant, true, false},
	} {
		s := plan(false, worker)
		require.True(t, s.task(1).MayChangeProposed)
		more := ""
		if test.names {
			more = fmt.Sprintf(`, "revision": %d`, s.task(1).Revision)
		}
		require.NoError(t, request(s.queue, test.by, 1, (*Move).ReadyAsSeen, `{"task": "1"%s}`, more))
		assert.Equal(t, test.keeps, len(s.task(1).MayChange) > 0, name)
		assert.Equal(t, test.keeps, len(s.last.Warnings()) == 0, name)
		assert.False(t, s.task(1).MayChangeProposed, name)
	}

	s := plan(true, person)
	part, err := s.last.NewPart(*decode[PlannedTask](t, planned), nil)
	require.NoError(t, err)
	for _, task := range []*Task{s.task(1), part.Task} {
		assert.Equal(t, TaskReady, task.Status)
		assert.Empty(t, task.MayChange, "nobody has read a plan that is queued at once")
	}
}

func TestSwitchingTheGuardOffOrUnprotectingAPathLoosensThePolicy(t *testing.T) {
	project := newQueue(t, `"policy": {"human_review": "direct", "protected_paths": ["deploy"]}`).project
	assert.Equal(t, GuardOn, project.Policy.Guard)
	for policy, refused := range map[string]refusal.Reason{
		`"guard": "off"`: refusal.PersonOnly, `"protected_paths": ["other"]`: refusal.PersonOnly, `"protected_paths": ["deploy", "other"]`: "",
	} {
		fields := *decode[ProjectFields](t, `{"policy": {%s}}`, policy)
		_, err := project.Edited(assistant, fields)
		assert.Equal(t, refused, refusal.ReasonOf(err), policy)
		_, err = project.Edited(person, fields)
		assert.NoError(t, err, policy)
	}
}
