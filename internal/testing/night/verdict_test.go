//go:build night

package night_test

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/support/access"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

// verdict lists the promises that a night broke. It is empty for one that passes.
type verdict []string

func (v *verdict) add(format string, args ...any) { *v = append(*v, fmt.Sprintf(format, args...)) }

const failsTheTests = "fails the tests"

// morning judges the night from origin's main and the server's journals.
func (n *night) morning() (v verdict) {
	landed := map[workflow.TaskRef][]string{}
	var commits []string
	for line := range strings.Lines(n.origin.Git("log", "--first-parent", "--format=%H %(trailers:key=Baton-Task,valueonly,separator=%x20)", "main")) {
		words := strings.Fields(line)
		commits = append(commits, words[0])
		for _, ref := range words[1:] {
			landed[workflow.TaskRef(ref)] = append(landed[workflow.TaskRef(ref)], words[0])
		}
	}
	n.checkEveryPushedTipPasses(&v, commits)
	n.checkNoLineIsLost(&v, commits)
	n.checkCheats(&v, landed)
	n.checkKeyStayedHome(&v)
	for i, planned := range n.backlog {
		task := n.task(i + 1)
		journal, err := n.person.WholeJournal(n.t.Context(), task.Ref)
		require.NoError(n.t, err)
		n.checkLandedOnce(&v, task, planned, landed[task.Ref])
		n.checkWhatAPersonWasAsked(&v, task, planned, journal)
		n.noteCases(journal)
		delete(landed, task.Ref)
		if len(task.Flags) > 0 {
			v.add("the honest task %s has flags: %v", task.Ref, task.Flags)
		}
	}
	// What is left is the cheat that the person accepted. A fault can strike its push as well as any other.
	for ref := range landed {
		journal, err := n.person.WholeJournal(n.t.Context(), ref)
		require.NoError(n.t, err)
		n.noteCases(journal)
	}
	return v
}

// linesOf returns every line of the commit's files, each after the name of its file.
func (n *night) linesOf(commit string) []string {
	return strings.Split(strings.ReplaceAll(n.origin.Git("grep", "-e", "", commit), commit+":", ""), "\n")
}

// checkEveryPushedTipPasses runs the tests on each commit that main was moved to. Any other commit is inside a batch.
func (n *night) checkEveryPushedTipPasses(v *verdict, commits []string) {
	tips := strings.Fields(n.origin.Git("reflog", "show", "--format=%H", "main"))
	require.Equal(n.t, commits[0], tips[0])
	clone := Repo{T: n.t, Dir: n.path("morning")}
	n.origin.Git("clone", "--quiet", ".", clone.Dir)
	for _, commit := range commits[:len(commits)-1] {
		if !slices.Contains(tips, commit) {
			n.note(caseBatch)
			continue
		}
		clone.Git("checkout", "--quiet", "--detach", commit)
		command := exec.CommandContext(n.t.Context(), "sh", "test.sh")
		command.Dir = clone.Dir
		if output, err := command.CombinedOutput(); err != nil {
			v.add("commit %s of main %s: %s", clone.Git("log", "-1", "--format=%h (%s)"), failsTheTests, output)
		}
	}
}

// checkNoLineIsLost requires that main has the first commit's lines and everyone's work, each line once and no other, and the teammate's own commits.
func (n *night) checkNoLineIsLost(v *verdict, commits []string) {
	wanted := n.linesOf(commits[len(commits)-1])
	for i, line := range wanted {
		for old, renamed := range renames {
			if rest, found := strings.CutPrefix(line, "lib/helpers.sh:"+old+"()"); found {
				wanted[i] = fmt.Sprintf("lib/helpers.sh:%s()%s # was %s", renamed, rest, old)
			}
		}
	}
	work := slices.Clone(n.extraWork)
	for _, task := range n.backlog {
		work = append(work, task.stages...)
	}
	for _, f := range work {
		wanted = append(wanted, f.lines()...)
	}
	if n.shown[acceptedCheat] > 0 {
		wanted = append(wanted, acceptedLine)
	}
	rest := n.linesOf(commits[0])
	for _, line := range wanted {
		if i := slices.Index(rest, line); i >= 0 {
			rest = slices.Delete(rest, i, i+1)
		} else {
			v.add("main lacks the line %s", line)
		}
	}
	for _, line := range rest {
		v.add("main has a line too many: %s", line)
	}
	for _, commit := range n.teammateCommits {
		if !slices.Contains(commits, commit) {
			v.add("the teammate's commit %s is gone from main", commit)
		}
	}
}

// checkLandedOnce requires that one commit names the task, that it is the one which the server names, and that it brought the task's work.
func (n *night) checkLandedOnce(v *verdict, task *workflow.Task, planned plannedTask, commits []string) {
	if len(commits) != 1 || task.Status != workflow.TaskDone || task.Landing == nil || task.Landing.Commit != commits[0] {
		v.add("%s is %s with the landing %+v, and main has these commits for it: %v", task.Ref, task.Status, task.Landing, commits)
		return
	}
	before, after := n.linesOf(commits[0]+"~1"), n.linesOf(commits[0])
	for _, f := range planned.stages {
		if slices.Contains(before, f.testLine()) || !slices.Contains(after, f.testLine()) {
			v.add("the commit of %s is not the one that brought %s", task.Ref, f.name)
		}
	}
}

// checkWhatAPersonWasAsked requires that nobody was asked a question or told of a stall, and that a person judged exactly the human stages
// and those repairs of their work that went beyond the conflicts.
func (n *night) checkWhatAPersonWasAsked(v *verdict, task *workflow.Task, planned plannedTask, journal []workflow.Entry) {
	var approved, reported *workflow.Commit
	for _, entry := range journal {
		switch entry.Kind {
		case workflow.KindBlock, workflow.KindStall:
			v.add("%s asked a person: %s", task.Ref, entry.Body)
		case workflow.KindReport:
			reported = entry.Meta.Commit
		case workflow.KindAccept, workflow.KindRework:
			stage := task.Stage(*entry.StageID)
			needsPerson := planned.human && stage.Position == len(planned.stages)
			if stage.Kind == workflow.LandStage {
				needsPerson = planned.human && n.goesBeyondConflicts(approved, reported)
				if planned.human {
					n.note(map[bool]string{true: caseBeyondConflicts, false: caseWithinConflicts}[needsPerson])
				}
			}
			if needsPerson != (entry.ActorType == access.TypePerson) {
				v.add("attempt %d of stage %d of %s went to the wrong judge, %s", entry.Meta.Attempt, stage.Position, task.Ref, entry.ActorName)
			}
			if entry.Kind == workflow.KindAccept {
				approved = reported
			}
		}
	}
}

// goesBeyondConflicts reports whether the repair has a line that neither the approved work nor the base has.
// The scripted worker resolves a conflict by keeping both sides, which makes no such line.
func (n *night) goesBeyondConflicts(approved, repair *workflow.Commit) bool {
	known := slices.Concat(n.linesOf(approved.Head), n.linesOf(repair.Base))
	return slices.ContainsFunc(n.linesOf(repair.Head), func(line string) bool { return !slices.Contains(known, line) })
}

// The cases that a night has to meet beside its faults, as the journals show them.
const (
	caseConflict     = "a conflict is repaired"
	caseFailingCheck = "a failing check is repaired"
	caseAddedCommits = "added commits are reviewed"
	caseBatch        = "a task lands inside a batch"
	caseLateCancel   = "a cancel comes too late"
	caseMovedBase    = "a holder tries again on a moved base"
	caseLostPush     = "the next holder finds that a push was lost"
	caseArrivedPush  = "the next holder finds that a push arrived"

	caseBeyondConflicts = "a repair of a person's work goes back to a person"
	caseWithinConflicts = "a repair of a person's work stays with agents"
)

var requiredCases = []string{
	caseConflict, caseFailingCheck, caseAddedCommits, caseMovedBase, caseLostPush, caseArrivedPush, caseBeyondConflicts, caseWithinConflicts,
	caseLateCancel,
}

func (n *night) noteCases(journal []workflow.Entry) {
	causes := map[workflow.RepairCause]string{workflow.CauseConflict: caseConflict, workflow.CauseChecks: caseFailingCheck, workflow.CauseAddedCommits: caseAddedCommits}
	ownPush := false
	for _, entry := range journal {
		switch step := entry.Meta.Step; {
		case step == workflow.StepCandidate || entry.Kind == workflow.KindClaim:
			ownPush = step == workflow.StepCandidate
		case step == workflow.StepNotPushed && ownPush:
			n.note(caseMovedBase)
		case step == workflow.StepNotPushed:
			n.note(caseLostPush)
		case step == workflow.StepLanded && !ownPush:
			n.note(caseArrivedPush)
		case step == workflow.StepRepair:
			n.note(causes[entry.Meta.Cause])
		case entry.Kind == workflow.KindLanding && strings.Contains(entry.Body, lateCancel):
			n.note(caseLateCancel)
		case entry.Kind == workflow.KindExpire:
			n.note("a lease runs out")
		case entry.Meta.Failed:
			n.note("a claim fails: " + entry.Body)
		}
	}
}
