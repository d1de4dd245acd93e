package workflow_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	. "github.com/batonqueue/baton/internal/workflow"
)

// What [describe] writes for a task of one stage at points of its landing.
const (
	waitsToLand  = "ready: done 1, ready 1; waiting"
	isChecking   = "in_progress: done 1, in_progress 1; checking"
	hasLanded    = "done: done 1, done 1; landed"
	asksAPerson  = "in_progress: done 1, blocked 1; waiting; person: question"
	skippedIt    = "done: done 1, cancelled 1"
	wasCancelled = "cancelled: done 1, cancelled 1"
	rolledBack   = "in_progress: rework 2, cancelled 1"
)

func TestWhatLands(t *testing.T) {
	const addStage = `"stages": [{"id": 1}, {"title": "more"}]`
	runRows(t, withProject(merging, map[string]row{
		"the last accept starts the landing":      {when: approved, then: waitsToLand},
		"an earlier accept does not":              {task: twoStages, when: approved, then: "ready: done 1, ready 1"},
		"landing is off by default":               {project: `"policy": {}`, when: approved, then: "done: done 1"},
		"a task with no commit lands nothing":     {when: finish, then: "done: done 1"},
		"nor one whose head is the base":          {given: steps(claim(worker), reportCommit(worker, baseCommit, "")), when: accept(person, ""), then: "done: done 1"},
		"an earlier stage's commit asks first":    {task: twoStages, given: steps(approved), when: finish, then: "in_progress: done 1, done 1, blocked 1; waiting; person: question"},
		"an earlier stage's commit lands":         {task: twoStages, given: steps(approved, finish), when: choose(person, AnswerLand), then: "ready: done 1, done 1, ready 1; waiting"},
		"also when the last stage is skipped":     {task: twoStages, given: steps(approved), when: cancelStage(worker, 2), then: "ready: done 1, cancelled 1, ready 1; waiting"},
		"a released runner's result lands":        {given: steps(claim(worker), asHolder(worker, worker, (*Move).Report, `, "report": "Done.", "result_ref": "task@abc0001"`)), when: accept(reviewer, ""), then: waitsToLand},
		"the policy is read at the last accept":   {project: `"policy": {}`, given: steps(committed, setLanding(LandByMerge)), when: accept(reviewer, ""), then: waitsToLand},
		"a done task never lands afterwards":      {project: `"policy": {}`, given: steps(approved, setLanding(LandByMerge)), when: followPolicy, then: "done: done 1"},
		"last_stage_human ignores the land stage": {project: `"policy": {"landing": "merge", "last_stage_human": true}`, task: humanStage, given: steps(approvedByPerson), when: landed, then: hasLanded},

		"only a caller who asks for it gets it": {given: steps(approved), when: claim(worker), refused: refusal.WrongState},
		"such a caller gets no other work":      {when: claimLanding, refused: refusal.WrongState},
		"a budget does not stop a landing":      {task: oneStage + `, "budget_tokens": 1`, given: steps(committed, accept(reviewer, `, "usage": {"input_tokens": 2}`)), when: landed, then: hasLanded},

		"no key skips the landing":            {given: steps(approved), when: cancelCurrent(worker), refused: refusal.PersonOnly},
		"a person may":                        {given: steps(approved), when: cancelCurrent(person), then: skippedIt},
		"nobody edits the land stage":         {given: steps(approved, claimLanding), when: edit(person, `"stages": [{"id": 1}, {"id": 3, "checks": []}]`), refused: refusal.Invalid},
		"an edit's stages leave it out":       {given: steps(approved), when: edit(worker, `"title": "New", "stages": [{"id": 1}]`), then: waitsToLand},
		"no key adds a stage to a landing":    {given: steps(approved), when: edit(worker, addStage), refused: refusal.PersonOnly},
		"a person's new stage comes first":    {given: steps(approved), when: edit(person, addStage), then: "ready: done 1, cancelled 1, ready 1"},
		"and the task lands after it":         {given: steps(approved, edit(person, addStage)), when: approved, then: "ready: done 1, cancelled 1, done 1, ready 1; waiting"},
		"no key adds one after a human stage": {task: humanStage, when: edit(worker, addStage), refused: refusal.PersonOnly},
		"it may where landing is off":         {project: `"policy": {}`, task: humanStage, when: edit(worker, addStage), then: "ready: ready 1, pending 1"},
		"a key redirects an unstarted task":   {when: edit(worker, `"branch": "other"`), then: "ready: ready 1"},
		"not one that has started":            {given: steps(failed), when: edit(worker, `"branch": "other"`), refused: refusal.PersonOnly},
		"a person does":                       {given: steps(approved), when: edit(person, `"branch": "other"`), then: waitsToLand},
		"which outdates the holder's checks":  {given: steps(approved, claimLanding, edit(person, `"branch": "other"`)), when: candidate(firstCandidate), refused: refusal.Conflict},
		"a rollback ends the landing":         {given: steps(approved, claimLanding), when: rollBack(person, 1), then: rolledBack},
		"the next accept starts another":      {given: steps(approved, rollBack(person, 1)), when: approved, then: "ready: done 2, cancelled 1, ready 1; waiting"},
		"a landed task refuses a rollback":    {given: steps(approved, landed), when: rollBack(person, 1), refused: refusal.WrongState},
		"one that was skipped is rolled back": {given: steps(approved, cancelCurrent(person)), when: rollBack(person, 1), then: rolledBack},
		"a stage of work takes no such step":  {when: watch(StepResume), refused: refusal.WrongState},
	}))
}

func TestALandingIsCheckedAndHappensOnce(t *testing.T) {
	held, pushed := steps(approved, claimLanding), steps(approved, pushing)
	notPushed := land(StepNotPushed, firstCandidate, "")
	runRows(t, withProject(merging, map[string]row{
		"a clean merge needs no verdict":         {given: steps(approved), when: landed, then: hasLanded},
		"a candidate is not yet done":            {given: held, when: candidate(firstCandidate), then: isChecking},
		"it needs the landing checks":            {given: held, when: land(StepCandidate, firstCandidate, `, "branch": "main"`), refused: refusal.ChecksFailed},
		"which have to pass":                     {given: held, when: land(StepCandidate, firstCandidate, `, "branch": "main", "checks": [{"name": "test"}]`), refused: refusal.ChecksFailed},
		"and the checks of the stages":           {task: `"stages": [{"title": "only", "checks": ["lint"]}]`, given: steps(approvedByPerson, claimLanding), when: candidate(firstCandidate), refused: refusal.ChecksFailed},
		"and a live claim":                       {given: steps(approved, claimLanding, crashed), when: candidate(firstCandidate), refused: refusal.ClaimLost},
		"only a recorded candidate lands":        {given: held, when: land(StepLanded, firstCandidate, ""), refused: refusal.Invalid},
		"the next holder answers after a crash":  {given: steps(approved, pushing, crashed, claimLanding), when: land(StepLanded, firstCandidate, ""), then: hasLanded},
		"and pushes nothing else before that":    {given: steps(approved, pushing, crashed, claimLanding), when: candidate(secondCandidate), refused: refusal.WrongState},
		"nor repairs":                            {given: pushed, when: land(StepRepair, baseCommit, `, "cause": "conflict"`), refused: refusal.WrongState},
		"nor reports":                            {given: pushed, when: reportCommit(lander, repairHead, ""), refused: refusal.WrongState},
		"a moved base costs no attempt":          {project: merging + `, "max_attempts": 1`, given: steps(approved, pushing, notPushed), when: candidate(secondCandidate), then: isChecking},
		"a late answer hides no later push":      {given: steps(approved, pushing, notPushed, candidate(secondCandidate), notPushed), when: cancelTask(person), then: isChecking},
		"a former holder's push still counts":    {given: steps(approved, pushing, notPushed, candidate(secondCandidate)), when: land(StepLanded, firstCandidate, ""), then: hasLanded},
		"work that the base has needs no push":   {given: held, when: land(StepInBase, baseCommit, ""), then: hasLanded},
		"which is no way past a repair":          {given: steps(approved, repairing(CauseChecks, baseCommit)), when: land(StepInBase, baseCommit, ""), refused: refusal.WrongState},
		"a merge queue opens no pull request":    {given: steps(approved), when: proposed, refused: refusal.WrongState},
		"and takes no word of a merged one":      {given: steps(approved), when: watch(StepMerged), refused: refusal.WrongState},
		"a failing base takes no claim":          {given: held, when: land(StepBaseFails, baseCommit, ""), then: "waiting: done 1, pending 1; waiting"},
		"the task tries again when it has moved": {given: steps(approved, claimLanding, land(StepBaseFails, baseCommit, "")), when: watch(StepResume), then: waitsToLand},

		"a cancel waits for the push":          {given: pushed, when: cancelTask(worker), then: isChecking},
		"also after a crash":                   {given: steps(approved, pushing, crashed), when: cancelTask(person), then: "ready: done 1, ready 1; checking"},
		"it holds if the push failed":          {given: steps(approved, pushing, cancelTask(worker)), when: notPushed, then: wasCancelled},
		"and is dropped if it arrived":         {given: steps(approved, pushing, cancelTask(worker)), when: land(StepLanded, firstCandidate, ""), then: hasLanded},
		"a rollback waits too":                 {given: pushed, when: rollBack(person, 1), then: isChecking},
		"and holds if the push failed":         {given: steps(approved, pushing, rollBack(person, 1)), when: notPushed, then: rolledBack},
		"a key's rollback does not get to":     {given: pushed, when: rollBack(worker, 1), refused: refusal.PersonOnly},
		"only one move waits":                  {given: steps(approved, pushing, rollBack(person, 1)), when: cancelTask(person), refused: refusal.Conflict},
		"no stage is added during a push":      {given: pushed, when: edit(person, `"stages": [{"id": 1}, {"title": "more"}]`), refused: refusal.WrongState},
		"nor is the landing skipped":           {given: pushed, when: cancelCurrent(person), refused: refusal.WrongState},
		"not even just after a crash":          {given: steps(approved, pushing, crashed), when: cancelCurrent(person), refused: refusal.WrongState},
		"only once no runner has come":         {given: steps(approved, pushing, crashed, wait(time.Hour)), when: cancelCurrent(person), then: skippedIt},
		"which lets a waiting cancel go ahead": {given: steps(approved, pushing, cancelTask(worker), crashed, wait(time.Hour)), when: cancelCurrent(person), then: wasCancelled},
	}))
}

func TestRepairs(t *testing.T) {
	const (
		withAnAgent  = "review: done 1, review 1; repairing"
		withAPerson  = withAnAgent + "; person: review"
		once         = merging + `, "max_attempts": 1`
		secondRepair = "in_progress: done 1, in_progress 2; repairing"
	)
	accepted := accept(reviewer, testPasses)
	runRows(t, withProject(merging, map[string]row{
		"a repair goes to a reviewer":         {given: steps(approved), when: repaired(CauseChecks, ""), then: withAnAgent},
		"who has to ask for its kind":         {given: steps(approved, repaired(CauseChecks, "")), when: reserve(reviewer), refused: refusal.WrongState},
		"and is not its author":               {given: steps(approved, repaired(CauseChecks, "")), when: accept(lander, testPasses), refused: refusal.OwnWork},
		"who cannot reserve it either":        {given: steps(approved, repaired(CauseChecks, "")), when: reserveRepair(lander), refused: refusal.OwnWork},
		"an accepted repair has yet to land":  {given: steps(approved, repaired(CauseChecks, "")), when: accepted, then: "ready: done 1, ready 2; waiting"},
		"and then does":                       {given: steps(approved, repaired(CauseChecks, ""), accepted), when: landed, then: "done: done 1, done 2; landed"},
		"an unreported one is no candidate":   {given: steps(approved, repairing(CauseConflict, baseCommit)), when: candidate(firstCandidate), refused: refusal.WrongState},
		"nor one that was sent back":          {given: steps(approved, repaired(CauseChecks, ""), sendBack(reviewer)), when: pushing, refused: refusal.WrongState},
		"a repair's report names its commit":  {given: steps(approved, repairing(CauseConflict, baseCommit)), when: report(lander, "Done."), refused: refusal.Invalid},
		"added commits go back to review":     {given: steps(approved, claimLanding), when: reportCommit(lander, repairHead, ""), then: withAnAgent},
		"an old repair is not accepted again": {given: steps(approved, repaired(CauseChecks, ""), accepted, claimLanding, ask(lander)), when: accept(person, ""), refused: refusal.WrongState},
		"the budget stops a repair":           {task: oneStage + `, "budget_tokens": 1`, given: steps(committed, accept(reviewer, `, "usage": {"input_tokens": 2}`)), when: repairing(CauseConflict, baseCommit), then: asksAPerson},
		"send-backs end in a question":        {project: once, given: steps(approved, repaired(CauseConflict, "")), when: sendBack(reviewer), then: "in_progress: done 1, blocked 2; waiting; person: question"},
		"so do repairs that don't help":       {project: once, given: steps(approved, repaired(CauseChecks, ""), accepted), when: repairing(CauseChecks, "ba5e002"), then: "in_progress: done 1, blocked 2; waiting; person: question"},
		"an answer grants them again":         {project: once, given: steps(approved, repaired(CauseChecks, ""), accepted, repairing(CauseChecks, baseCommit), answer(person, "")), when: repairing(CauseChecks, baseCommit), then: secondRepair},
		"a new conflict costs no attempt":     {project: once, given: steps(approved, repaired(CauseChecks, ""), accepted), when: repairing(CauseConflict, "ba5e002"), then: secondRepair},
		"a conflict that stays does":          {project: once, given: steps(approved, repaired(CauseConflict, ""), accepted, repaired(CauseConflict, ""), accepted), when: repairing(CauseConflict, baseCommit), then: "in_progress: done 1, blocked 3; waiting; person: question"},

		"a person's work stays with agents within conflicts": {task: humanStage, given: steps(approvedByPerson), when: repaired(CauseConflict, withinConflict), then: withAnAgent},
		"and goes back to a person beyond them":              {task: humanStage, given: steps(approvedByPerson), when: repaired(CauseConflict, ""), then: withAPerson},
		"also if they accepted an auto stage":                {given: steps(approvedByPerson), when: repaired(CauseConflict, ""), then: withAPerson},
		"a failing check is no conflict":                     {given: steps(approvedByPerson), when: repaired(CauseChecks, withinConflict), then: withAPerson},
		"nor are added commits":                              {given: steps(approvedByPerson, claimLanding), when: reportCommit(lander, repairHead, withinConflict), then: withAPerson},
		"under repairs: person it always does":               {project: personRepairs, given: steps(approvedByPerson), when: repaired(CauseConflict, withinConflict), then: withAPerson},
		"but not for work that an agent accepted":            {project: personRepairs, given: steps(approved), when: repaired(CauseChecks, ""), then: withAnAgent},
		"no key accepts such a repair":                       {given: steps(approvedByPerson, repaired(CauseChecks, "")), when: accepted, refused: refusal.PersonOnly},
		"a person's send-back returns to a person":           {given: steps(approvedByPerson, repaired(CauseConflict, ""), sendBack(person)), when: repaired(CauseConflict, withinConflict), then: "review: done 1, review 2; repairing; person: review"},
		"the next repair is judged afresh":                   {given: steps(approvedByPerson, repaired(CauseChecks, ""), accept(person, "")), when: repaired(CauseConflict, withinConflict), then: "review: done 1, review 2; repairing"},
		"an agent's accept lifts no later stop":              {given: steps(approvedByPerson, repaired(CauseConflict, withinConflict), accepted), when: repaired(CauseChecks, ""), then: "review: done 1, review 2; repairing; person: review"},
	}))
}

func TestSwitchingLandingOffAsks(t *testing.T) {
	asked := steps(approved, switchOff)
	runRows(t, withProject(merging, map[string]row{
		"a waiting task asks":               {given: steps(approved), when: switchOff, then: asksAPerson},
		"so does one that is being checked": {given: steps(approved, claimLanding), when: switchOff, then: asksAPerson},
		"and one that waits for the base":   {given: steps(approved, claimLanding, land(StepBaseFails, baseCommit, "")), when: switchOff, then: asksAPerson},
		"a push is seen through":            {given: steps(approved, pushing, switchOff), when: land(StepLanded, firstCandidate, ""), then: hasLanded},
		"and asks if it failed":             {given: steps(approved, pushing, switchOff), when: land(StepNotPushed, firstCandidate, ""), then: asksAPerson},
		"a task that missed it is not sent": {given: steps(approved, setLanding(LandNowhere)), when: claimLanding, then: asksAPerson},
		"nor pushed":                        {given: steps(approved, claimLanding, setLanding(LandNowhere)), when: candidate(firstCandidate), then: asksAPerson},
		"a person has it land all the same": {given: append(asked, choose(person, AnswerLand)), when: landed, then: hasLanded},
		"or finishes it":                    {given: asked, when: choose(person, AnswerSkip), then: skippedIt},
		"free text decides nothing":         {given: asked, when: choose(person, "No."), refused: refusal.Invalid},
		"no key decides":                    {given: asked, when: choose(worker, AnswerSkip), refused: refusal.PersonOnly},
	}))
}

func TestPullRequests(t *testing.T) {
	open, closed := steps(approved, proposed), inTurn(watch(StepResume), claimLanding, land(StepClosed, "", ""))
	requested := inTurn(watch(StepResume), repaired(CauseRequestedChanges, ""))
	runRows(t, withProject(proposing, map[string]row{
		"waiting for it takes no claim":     {given: steps(approved), when: proposed, then: "waiting: done 1, pending 1; pull_request"},
		"it needs the checks":               {given: steps(approved, claimLanding), when: land(StepProposed, workHead, `, "pull_request": 7`), refused: refusal.ChecksFailed},
		"nothing is pushed to the base":     {given: steps(approved), when: pushing, refused: refusal.WrongState},
		"merging it lands the task":         {given: open, when: watch(StepMerged), then: hasLanded},
		"also during a repair":              {given: append(open, requested), when: watch(StepMerged), then: hasLanded},
		"a repair is judged before it goes": {given: append(open, requested, sendBack(reviewer)), when: proposed, refused: refusal.WrongState},
		"closing it asks a person":          {given: open, when: closed, then: asksAPerson},
		"no key gets past that question":    {given: append(open, closed), when: watch(StepMerged), refused: refusal.WrongState},
		"a cancelled task does not land":    {given: append(open, cancelTask(worker)), when: watch(StepMerged), refused: refusal.WrongState},
		"requests never reach the limit": {
			project: proposing + `, "max_attempts": 1`, given: append(open, requested, accept(reviewer, testPasses), proposed), when: requested, then: "review: done 1, review 2; repairing",
		},
	}))

	s := newScene(t, proposing, oneStage, approved, proposed, cancelTask(worker))
	assert.True(t, s.stage().Watched(), "a runner has to close the pull request")
	require.NoError(t, watch(StepSettled)(s))
	assert.False(t, s.stage().Watched())
}

func TestAStepThatEndsInAQuestionCountsItsUsage(t *testing.T) {
	const used = `, "usage": {"input_tokens": 70}`
	for name, test := range map[string]row{
		"a closed pull request": {project: proposing, given: steps(approved, proposed, watch(StepResume), claimLanding), when: land(StepClosed, "", used)},
		"the limit of repairs": {
			project: merging + `, "max_attempts": 1`, given: steps(approved, repaired(CauseChecks, ""), accept(reviewer, testPasses), claimLanding),
			when: land(StepRepair, baseCommit, `, "cause": "checks"`+used),
		},
		"landing that was switched off": {
			project: merging, given: steps(approved, claimLanding, setLanding(LandNowhere)),
			when: land(StepCandidate, firstCandidate, `, "branch": "main"`+testPasses+used),
		},
	} {
		s := newScene(t, test.project, oneStage, append(test.given, test.when)...)
		require.Equal(t, Blocked, s.stage().Status, name)
		assert.EqualValues(t, 70, s.task(1).Usage.Tokens(), name)
	}
}

func TestARepeatedStepChangesNothing(t *testing.T) {
	for name, test := range map[string]struct {
		project string
		given   []step
		move    step
	}{
		"candidate":         {merging, steps(claimLanding), candidate(firstCandidate)},
		"not pushed":        {merging, steps(pushing), land(StepNotPushed, firstCandidate, "")},
		"landed":            {merging, steps(pushing), land(StepLanded, firstCandidate, "")},
		"repair":            {merging, steps(claimLanding), land(StepRepair, baseCommit, `, "cause": "checks", "usage": {"input_tokens": 5}`)},
		"a repair's accept": {merging, steps(repaired(CauseChecks, "")), accept(person, `, "attempt": 1`)},
		"base fails":        {merging, steps(claimLanding), land(StepBaseFails, baseCommit, "")},
		"a waiting cancel":  {merging, steps(pushing), cancelTask(person)},
		"proposed":          {proposing, steps(claimLanding), land(StepProposed, workHead, `, "pull_request": 7`+testPasses)},
		"resume":            {proposing, steps(proposed), watch(StepResume)},
		"merged":            {proposing, steps(proposed), watch(StepMerged)},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, test.project, oneStage, approved, inTurn(test.given...), test.move)
			require.NoError(t, test.move(s))
			assert.Equal(t, s.last.Before, s.last.Task)
			assert.Empty(t, s.last.Journal())
		})
	}
}

func TestTheClaimNamesWhatMayLandAndTheResultNamesTheBase(t *testing.T) {
	s := newScene(t, merging, oneStage, approved, claimLanding)
	assert.Equal(t, workHead, s.last.Package().Landing.Approved.Head)
	require.NoError(t, inTurn(reportCommit(lander, repairHead, ""), sendBack(reviewer), claimLanding)(s))
	assert.Equal(t, workHead, s.last.Package().Landing.Approved.Head)
	require.NoError(t, inTurn(reportCommit(lander, repairHead, ""), accept(person, ""), claimLanding)(s))
	assert.Equal(t, repairHead, s.last.Package().Landing.Approved.Head)

	require.NoError(t, inTurn(candidate(firstCandidate), land(StepLanded, firstCandidate, ""))(s))
	assert.Equal(t, "main@"+firstCandidate, s.stage().ResultRef)
	assert.Equal(t, firstCandidate, s.task(1).ShownTo(person).Landing.Commit)
	assert.ErrorContains(t, rollBack(person, 1)(s), "follow-up")
}

func TestWhoKeepsTheTurn(t *testing.T) {
	halfATurn := func(s *scene) error {
		s.now = s.now.Add(MaxTurn/2 + time.Second)
		return nil
	}
	landsAlone := func(s *scene) error {
		s.task(1).Current().Landing.Alone = true
		return nil
	}
	for name, test := range map[string]struct {
		project string
		given   []step
		keeps   bool
	}{
		"a task that waits":                {merging, steps(approved), false},
		"one that is checked":              {merging, steps(approved, claimLanding), true},
		"however long that takes":          {merging, steps(approved, claimLanding, halfATurn, heartbeat(lander), halfATurn), true},
		"an agent's repair and review":     {merging, steps(approved, repaired(CauseChecks, ""), reserveRepair(reviewer), accept(reviewer, testPasses)), false},
		"those of a task that lands alone": {merging, steps(approved, landsAlone, repaired(CauseChecks, ""), reserveRepair(reviewer), accept(reviewer, testPasses)), true},
		"only for a bounded time":          {merging, steps(approved, landsAlone, repaired(CauseChecks, ""), halfATurn, sendBack(reviewer), claimLanding, heartbeat(lander), halfATurn), false},
		"a repair that needs a person":     {merging, steps(approvedByPerson, landsAlone, repaired(CauseChecks, "")), false},
		"a question":                       {merging, steps(approved, claimLanding, ask(lander)), false},
		"a failing base":                   {merging, steps(approved, claimLanding, land(StepBaseFails, baseCommit, "")), false},
		"a task that is cancelled":         {merging, steps(approved, claimLanding, cancelTask(person)), false},
		"a pull request, even when held":   {proposing, steps(approved, claimLanding), false},
	} {
		s := newScene(t, test.project, oneStage, test.given...)
		assert.Equal(t, test.keeps, s.task(1).TurnUntil.After(s.now), name)
	}
}

func TestOnlyAPersonSetsHowWorkLands(t *testing.T) {
	off, on := newQueue(t, "").project, newQueue(t, merging).project
	change := func(project Project, by access.Actor, fields string) ([]string, refusal.Reason) {
		edited, err := project.Edited(by, *decode[ProjectFields](t, "{%s}", fields))
		return edited.WarningsSince(project), refusal.ReasonOf(err)
	}
	for _, fields := range []string{
		`"policy": {"landing": "none"}`, `"policy": {"landing_method": "merge_commit"}`, `"policy": {"landing_checks": []}`, `"policy": {"repairs": "person"}`, `"default_branch": "other"`,
	} {
		_, byKey := change(on, worker, fields)
		_, byPerson := change(on, person, fields)
		assert.Equal(t, []refusal.Reason{refusal.PersonOnly, ""}, []refusal.Reason{byKey, byPerson}, fields)
	}
	_, refused := change(off, worker, merging)
	assert.Equal(t, refusal.PersonOnly, refused)
	_, refused = change(off, worker, `"default_branch": "other"`)
	assert.Empty(t, refused)

	warnings, _ := change(off, person, `"policy": {"landing": "merge"}`)
	assert.Len(t, warnings, 1, "landing with no checks")
	warnings, _ = change(off, person, merging)
	assert.Empty(t, warnings)
}

func TestAFollowUpBuildsOnADoneTask(t *testing.T) {
	s := newScene(t, merging, `"branch": "main", "stages": [{"title": "first", "checks": ["test"]}, {"title": "second", "review_mode": "human"}]`, approved, approvedByPerson)
	args := &FollowUpArgs{Remarks: "Rename it.\n\nThe name is too long."}
	_, err := s.start(worker, 1).FollowUp(args)
	require.Equal(t, refusal.WrongState, refusal.ReasonOf(err), "it has not landed yet")

	require.NoError(t, landed(s))
	move, err := s.start(worker, 1).FollowUp(args)
	require.NoError(t, err)
	s.add(move)
	task := s.task(2).ShownTo(person)
	assert.Equal(t, "ready: ready 1", describe(task))
	assert.Equal(t, []TaskRef{s.task(1).Ref}, task.DependsOn)
	assert.Equal(t, "main", task.Branch)
	assert.Equal(t, StagePlan{Title: "Rename it.", Brief: args.Remarks, Acceptance: task.Stages[0].Acceptance, ReviewMode: Human, Checks: []string{"test"}}, task.Stages[0].StagePlan)
}
