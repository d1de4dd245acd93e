package service_test

import (
	"reflect"
	"slices"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/testing/invariants"
	"github.com/batonqueue/baton/internal/workflow"
)

func (m *machine) checkInvariants(t *rapid.T) {
	m.tasks = m.load()
	if slices.ContainsFunc(m.tasks, func(task *workflow.Task) bool { return task.Current() != nil && task.Current().WaitsForBase() }) {
		// Such a wait is a stall at once. The server's own sweep could journal it in the middle of a refusal, which must change nothing.
		m.Sweep()
		m.tasks = m.load()
	}
	inProgress := 0
	for _, task := range m.tasks {
		invariants.CheckState(t, task, m.tasks)
		// A task is read with the end of its journal, so one that reads as before has the history that was checked then.
		if !reflect.DeepEqual(m.checked[task.ID], task) {
			invariants.CheckHistory(t, task, Do(m.World, m.Queue.Journal, m.Person, `{"task": %d, "limit": 200}`, task.ID).Entries)
			m.checked[task.ID] = task
		}
		if stage := task.Current(); stage != nil && stage.Status == workflow.InProgress {
			inProgress++
		}
	}
	require.LessOrEqual(t, inProgress, machineCap)
	require.Equal(t, inProgress, Do(m.World, m.Queue.Queue, m.Person, `{"project": %q}`, m.project).Counts.InProgress)
}
