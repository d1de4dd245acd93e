package workflow

import "cmp"

// Action is a move by the name of its route.
type Action string

// The actions.
const (
	ActionReady       Action = "ready"
	ActionEdit        Action = "edit"
	ActionClaim       Action = "claim"
	ActionReport      Action = "report"
	ActionBlock       Action = "block"
	ActionAccept      Action = "accept"
	ActionRework      Action = "rework"
	ActionUnblock     Action = "unblock"
	ActionRelease     Action = "release"
	ActionCancel      Action = "cancel"
	ActionCancelStage Action = "cancel_stage"
	ActionRollback    Action = "rollback"
	ActionComment     Action = "comment"
)

// May reports whether the actor could take the action now, by the same guards that the move runs.
// stage is one of m.Task's, and is ignored by actions on the task.
func (m *Move) May(action Action, stage *Stage) bool {
	needs := func(request Request) error { return m.Actor.Require(request.Needs()...) }
	var err error
	switch action {
	case ActionReady:
		err = cmp.Or(needs(&ReadyTaskArgs{}), m.mayReady())
	case ActionEdit:
		err = cmp.Or(needs(&UpdateTaskArgs{}), m.requireOpenTask())
	case ActionCancel:
		err = cmp.Or(needs(&CancelTaskArgs{}), m.requireOpenTask())
	case ActionComment:
		err = needs(&CommentArgs{})
	case ActionClaim:
		err = cmp.Or(needs(&ClaimArgs{}), m.mayClaim())
	case ActionReport, ActionBlock:
		return stage.Status == InProgress && m.checkHolder(stage, m.Task.Claim.Token) == nil
	case ActionAccept:
		err = cmp.Or(needs(&AcceptArgs{}), m.mayAccept(stage, stage.Attempt))
	case ActionRework:
		err = cmp.Or(needs(&ReworkArgs{}), m.mayJudge(stage, stage.Attempt))
	case ActionUnblock:
		err = cmp.Or(needs(&UnblockArgs{}), m.mayUnblock(stage))
	case ActionRelease:
		return m.mayTakeBack(stage) == nil || m.Task.Claim != nil && m.checkHolder(stage, m.Task.Claim.Token) == nil
	case ActionCancelStage:
		err = cmp.Or(needs(&CancelStageArgs{}), m.mayCancelStage(stage))
	case ActionRollback:
		err = cmp.Or(needs(&RollbackArgs{}), m.mayRollBack(stage))
	default:
		return false
	}
	return err == nil
}

// MayReword reports whether an edit could change the stage in this way, by the guards that the edit runs.
func (m *Move) MayReword(stage *Stage, change func(*StagePlan)) bool {
	edited := *stage
	change(&edited.StagePlan)
	return m.Task.Status == TaskDraft || m.checkRewording(stage, &edited) == nil
}

// NextAction is a move that would take a task forward.
type NextAction struct {
	Action  Action `json:"action"`
	StageID int64  `json:"stage_id,omitempty"`
	By      string `json:"by" enum:"manager,worker,holder,reviewer,person"`
	Allowed bool   `json:"allowed" doc:"Whether the caller's credential could make it"`
}

// NextActions lists the ways forward, whoever has to take them. It is empty for a closed task,
// and for one that only has to wait for others.
func (m *Move) NextActions() []NextAction {
	stage := m.Task.Current()
	actions := []NextAction{}
	offer := func(by string, on *Stage, names ...Action) {
		for _, name := range names {
			action := NextAction{Action: name, By: by, Allowed: m.May(name, on)}
			if on != nil {
				action.StageID = on.ID
			}
			actions = append(actions, action)
		}
	}
	switch {
	case m.Task.Status.Closed():
	case m.Task.Status == TaskDraft:
		offer("manager", nil, ActionReady, ActionEdit)
	case m.Task.WaitingReason == WaitDependencyCancelled:
		offer("person", nil, ActionEdit, ActionCancel)
	case stage.Status == Ready || stage.Status == Rework:
		offer("worker", stage, ActionClaim)
	case stage.Status == InProgress:
		offer("holder", stage, ActionReport, ActionBlock, ActionRelease)
	case stage.Status == Review && m.Task.WaitingForPerson:
		offer("person", stage, ActionAccept, ActionRework)
	case stage.Status == Review:
		offer("reviewer", stage, ActionAccept, ActionRework)
	case stage.Status == Blocked && stage.ReportAttempt > 0:
		offer("person", stage, ActionUnblock, ActionAccept)
	case stage.Status == Blocked:
		offer("person", stage, ActionUnblock)
	}
	return actions
}
