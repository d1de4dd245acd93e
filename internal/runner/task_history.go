package runner

import (
	"context"

	"github.com/batonqueue/baton/internal/assignment/ingest"
	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/workflow"
)

// TaskHistory is a task with its project, its whole journal and the list of its files.
type TaskHistory struct {
	Project workflow.Project
	Task    *workflow.Task
	Journal []workflow.Entry
	Files   ingest.ServerFiles
}

// ReadTaskHistory reads a task, with all that belongs to it, from the server.
func ReadTaskHistory(ctx context.Context, c *client.Client, ref workflow.TaskRef) (h TaskHistory, err error) {
	task, err := c.Task(ctx, workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: ref}})
	if err != nil {
		return h, err
	}
	project, err := c.Project(ctx, workflow.GetProjectArgs{InProject: workflow.InProject{Project: task.Task.Project}})
	if err != nil {
		return h, err
	}
	journal, err := c.WholeJournal(ctx, ref)
	if err != nil {
		return h, err
	}
	files, err := ingest.ListServerFiles(ctx, c, ref)
	return TaskHistory{project.Project, task.Task, journal, files}, err
}

// Decisions returns a stage's reports, verdicts, questions and answers, oldest first.
func (h TaskHistory) Decisions(stage *workflow.Stage) (entries []workflow.Entry) {
	for _, entry := range h.Journal {
		switch entry.Kind {
		case workflow.KindReport, workflow.KindAccept, workflow.KindRework, workflow.KindBlock, workflow.KindUnblock, workflow.KindRollback, workflow.KindCancel:
			if entry.StageID != nil && *entry.StageID == stage.ID {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}
