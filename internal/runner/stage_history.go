package runner

import (
	"fmt"
	"time"

	"github.com/batonqueue/baton/internal/workflow"
)

// stageHistory is what the runner needs to know about a stage's earlier runs.
type stageHistory struct {
	// round identifies the stage's work since its last rollback. See [workspace.WorkRequest].
	round string
	// LastFailure is why the last run failed, if it did.
	LastFailure string
}

// stageHistoryOf reads the history of the claimed stage from its task's journal.
func stageHistoryOf(pack *workflow.Package, journal []workflow.Entry) (history stageHistory) {
	roundStart := pack.Task.CreatedAt
	for _, entry := range journal {
		switch {
		case entry.StageID == nil || *entry.StageID != pack.Stage.ID:
		case entry.Kind == workflow.KindRollback:
			roundStart, history.LastFailure = entry.CreatedAt, ""
		case entry.Meta.From == workflow.InProgress && entry.Meta.Failed:
			history.LastFailure = entry.Body
		case entry.Meta.From == workflow.InProgress:
			history.LastFailure = ""
		}
	}
	history.round = fmt.Sprintf("stage %d since %s", pack.Stage.ID, roundStart.UTC().Format(time.RFC3339Nano))
	return history
}
