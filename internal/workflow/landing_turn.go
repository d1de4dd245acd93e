package workflow

import "time"

// One lander at a time has the turn to land on a base, and the tasks of its batch share that turn.
// Turns only save work. What keeps the base green is that a push fails if the base has moved.
const (
	// MaxTurn is how long a turn lasts without a heartbeat. A task that lands alone keeps it for that long through a repair and its review.
	MaxTurn = 30 * time.Minute

	defaultLandingBatch = 16
	maxLandingBatch     = 100
	// maxOutdatedRepairs is how often the base may move under a task's repairs before it lands alone.
	maxOutdatedRepairs = 2
)

// takesTurns reports a stage that lands by merging. A pull request is merged by a person, whenever they like.
// A repair needs no turn, so that it holds up no other task, unless the task lands alone.
func (s *Stage) takesTurns() bool {
	return s.Landing != nil && s.Landing.Mode == LandByMerge && (s.Landing.Repair == nil || s.Landing.Alone)
}

// LeadsBatch reports whether the actor holds the task's land stage, and may claim others that land with it.
func (m *Move) LeadsBatch() bool {
	stage := m.Task.openLandStage()
	isHolder := m.Task.Claim != nil && m.Task.Claim.Credential == m.Actor.Credential
	return isHolder && stage != nil && stage.Status == InProgress && stage.takesTurns() && !stage.Landing.Alone
}

// waitForOwnTurn gives back the claim of a task whose repairs keep being outdated, since others may be landing beside it.
func (m *Move) waitForOwnTurn(stage *Stage, args *LandingArgs) {
	stage.Landing.Alone = true
	m.Task.TurnUntil = time.Time{}
	entry := m.setStatus(m.Actor, stage, stage.queueStatus(), KindRelease, "Its repair has been outdated twice, so other tasks now wait while it is repaired and lands.")
	m.addUsage(entry, args)
}

// takeTurn starts the task's turn at a claim. A further claim for the same repair does not lengthen a turn that is running.
func (m *Move) takeTurn(stage *Stage) {
	if stage.takesTurns() && (stage.Landing.Repair == nil || !m.Task.TurnUntil.After(m.Now)) {
		m.Task.TurnUntil = m.Now.Add(MaxTurn)
	}
}

// extendTurn keeps the turn for a holder who is running the checks, however long those take.
func (m *Move) extendTurn(stage *Stage) {
	if stage.takesTurns() && stage.Landing.Repair == nil {
		m.Task.TurnUntil = m.Now.Add(MaxTurn)
	}
}

// endTurnIfIdle ends the turn of a task that has landed, needs none, or waits for anything but an agent.
func (m *Move) endTurnIfIdle() {
	stage := m.Task.openLandStage()
	if stage == nil || !stage.takesTurns() || stage.suspended() || m.Task.WaitingForPerson {
		m.Task.TurnUntil = time.Time{}
	}
}

// EndedTurn reports whether the move gave up the task's turn, so that the next task can land.
func (m *Move) EndedTurn() bool {
	return m.Before != nil && m.Before.TurnUntil.After(m.Now) && !m.Task.TurnUntil.After(m.Now)
}
