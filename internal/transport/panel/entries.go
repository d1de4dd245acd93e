package panel

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/workflow"
)

var entryVerbs = map[workflow.EntryKind]string{
	workflow.KindCreate:      "created",
	workflow.KindEdit:        "edited",
	workflow.KindReady:       "queued",
	workflow.KindOpen:        "opened",
	workflow.KindWait:        "held back",
	workflow.KindClaim:       "claimed",
	workflow.KindHeartbeat:   "noted progress on",
	workflow.KindReport:      "reported on",
	workflow.KindBlock:       "asked about",
	workflow.KindUnblock:     "answered for",
	workflow.KindRetry:       "ended the wait of",
	workflow.KindRelease:     "released",
	workflow.KindExpire:      "ended the lease on",
	workflow.KindReserve:     "began to review",
	workflow.KindAccept:      "accepted",
	workflow.KindRework:      "sent back",
	workflow.KindCancel:      "cancelled",
	workflow.KindRollback:    "rolled back",
	workflow.KindComment:     "commented on",
	workflow.KindStall:       "noted a stall of",
	workflow.KindLanding:     "flagged",
	workflow.KindRevert:      "asked to revert",
	workflow.KindReopen:      "reopened",
	workflow.KindDone:        "finished",
	workflow.KindPlan:        "asked for",
	workflow.KindPlanned:     "wrote",
	workflow.KindUsage:       "reported usage for",
	workflow.KindUndelivered: "gave up on a notice about",
}

// describeEntry says what an entry's actor did, as in "accepted stage 2".
func describeEntry(task *workflow.Task, entry workflow.Entry) string {
	object := "the task"
	if entry.Meta.Planning {
		object = "the plan"
	} else if entry.StageID != nil {
		object = "a dropped stage"
		stage := task.Stage(*entry.StageID)
		if stage != nil && stage.Kind == workflow.LandStage {
			return describeLandEntry(entry)
		}
		if stage != nil {
			object = fmt.Sprint("stage ", stage.Position)
		}
	}
	if entry.Meta.Attempt > 1 {
		object += fmt.Sprint(", attempt ", entry.Meta.Attempt)
	}
	if entry.Kind == workflow.KindAccept && entry.Meta.Wait != "" {
		object += ", and passed it to a person"
	}
	return entryVerbs[entry.Kind] + " " + object
}

// stepWords says what the actor of each step of a landing did.
var stepWords = map[workflow.LandingStep]string{
	workflow.StepRevert:    "made the commit that reverts",
	workflow.StepCandidate: "began to push the task",
	workflow.StepNotPushed: "ended the wait for the push",
	workflow.StepLanded:    "landed the task",
	workflow.StepInBase:    "found the work already on the base",
	workflow.StepRepair:    "began a repair",
	workflow.StepBaseFails: "found that the base fails",
	workflow.StepProposed:  "proposed the work",
	workflow.StepMerged:    "found the pull request merged",
	workflow.StepResume:    "resumed the landing",
	workflow.StepSettled:   "made sure that no pull request is left open",
}

// describeLandEntry is [describeEntry] for an entry about a land stage, where only a repair is reported, and only that or flags are judged.
func describeLandEntry(entry workflow.Entry) string {
	switch {
	case entry.Kind == workflow.KindLanding && len(entry.Meta.Flags) > 0 && entry.Meta.Step == "":
		return "held the landing for its flags"
	case entry.Kind == workflow.KindRework && entry.Meta.Cause == workflow.CauseFlags:
		return "sent the flagged work back"
	case entry.Kind == workflow.KindAccept && len(entry.Meta.Flags) > 0 && entry.Meta.ResultRef == "":
		return "accepted the flags"
	}
	switch entry.Kind {
	case workflow.KindLanding, workflow.KindLanded:
		// An entry with no step is about a cancel or a rollback that waits for a push, or that came too late.
		if entry.Meta.Step == "" && entry.ActorType == access.TypeSystem {
			return "could not stop the landing"
		}
		return cmp.Or(stepWords[entry.Meta.Step], "asked to stop the landing")
	case workflow.KindReport, workflow.KindReserve, workflow.KindAccept, workflow.KindRework:
		return entryVerbs[entry.Kind] + " the repair"
	case workflow.KindOpen:
		return "queued the landing"
	default:
		return entryVerbs[entry.Kind] + " the landing"
	}
}

// describeCredential says which credential made an entry or a change. It is shown beside the name, since an agent can call itself anything.
func describeCredential(credential, name string, channel access.Channel) string {
	kind, _, _ := strings.Cut(credential, ":")
	switch kind {
	case "key":
		return "with the key " + name
	case "grant":
		return "through a program connected by " + name
	case "sign_in":
		return "in the panel"
	case "telegram":
		return "in Telegram"
	default:
		return humanize(channel)
	}
}
