package runner

import (
	"context"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/workflow"
)

// Dossier is all that the server knows of a task.
type Dossier struct {
	Project workflow.Project
	Task    *workflow.Task
	Journal []workflow.Entry
}

// ReadDossier asks the server.
func ReadDossier(ctx context.Context, c *client.Client, ref workflow.TaskRef) (d Dossier, err error) {
	task, err := c.Task(ctx, workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: ref}})
	if err != nil {
		return d, err
	}
	project, err := c.Project(ctx, workflow.GetProjectArgs{InProject: workflow.InProject{Project: task.Task.Project}})
	if err != nil {
		return d, err
	}
	journal, err := c.WholeJournal(ctx, ref)
	return Dossier{project.Project, task.Task, journal}, err
}

// Decisions returns a stage's reports, verdicts, questions and answers, oldest first.
func (d Dossier) Decisions(stage *workflow.Stage) (entries []workflow.Entry) {
	for _, entry := range d.Journal {
		switch entry.Kind {
		case workflow.KindReport, workflow.KindAccept, workflow.KindRework, workflow.KindBlock, workflow.KindUnblock, workflow.KindRollback, workflow.KindCancel:
			if entry.StageID != nil && *entry.StageID == stage.ID {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}
