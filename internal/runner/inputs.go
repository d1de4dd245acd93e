package runner

import (
	"context"
	"io"

	"github.com/batonqueue/baton/internal/inputs"
	"github.com/batonqueue/baton/internal/workflow"
)

// readInputs puts the task's assignment into the prompt's data. Its downloads, now and later, wait for a server that is unavailable.
func (c *claim) readInputs(ctx context.Context, data *promptData, journal []workflow.Entry) error {
	files, err := c.listFilesAfterMovingBundles(ctx)
	if err != nil {
		return err
	}
	files.Download = func(ctx context.Context, id int64, w io.Writer) error {
		download := c.role.key.Client.Download(id, w)
		_, err := retryWhileUnavailable(ctx, c.server, func(ctx context.Context) (struct{}, error) { return struct{}{}, download(ctx) })
		return err
	}
	data.serverFiles = files.Files
	history := inputs.TaskHistory{Project: c.pack.Project, Task: c.pack.Task, Journal: journal, Files: files}
	data.Inputs, err = c.machine.ReadAssignment(ctx, history, c.label, func(activity string) {
		// The regular heartbeats notice a lost claim.
		_ = c.heartbeat(ctx, activity)
	})
	if err != nil {
		return blockingError{err}
	}
	c.tellOfUnread(ctx, data.Inputs, files.Files)
	return nil
}

// tellOfUnread has the task's page say what could not be read of each input. The agents are told in any case, so a failure here stops nothing.
func (c *claim) tellOfUnread(ctx context.Context, assignment inputs.Assignment, stored []workflow.File) {
	faults := map[string]string{}
	for _, file := range assignment.Files() {
		faults[file.Name] = c.machine.Redact(file.Note)
	}
	for _, file := range stored {
		if file.Kind == workflow.InputFile && (file.Note == "") != (faults[file.Path] == "") {
			_, _ = c.role.key.Client.NoteFile(ctx, workflow.NoteFileArgs{OnFile: workflow.OnFile{File: file.ID}, Note: faults[file.Path]})
		}
	}
}

// listFilesAfterMovingBundles lists the task's files, once the server has every bundle that it can take. The others are read in place.
func (c *claim) listFilesAfterMovingBundles(ctx context.Context) (inputs.ServerFiles, error) {
	for {
		files, err := retryWhileUnavailable(ctx, c.server, func(ctx context.Context) (inputs.ServerFiles, error) {
			return inputs.ListServerFiles(ctx, c.role.key.Client, c.pack.Task.Ref)
		})
		if err != nil || len(files.WorkdirBundles) == 0 {
			return files, err
		}
		if err := c.uploadLastBundle(ctx, files); err != nil {
			c.machine.Say("Warning: inputs of %s stay in the workdir, since they could not be moved to the server: %v", c.pack.Task.Ref, err)
			return files, nil
		}
	}
}

func (c *claim) uploadLastBundle(ctx context.Context, files inputs.ServerFiles) error {
	workdir, err := c.machine.Workdir(c.pack.Project)
	if err != nil {
		return err
	}
	return inputs.UploadLastBundle(ctx, c.role.key.Client, c.pack.Task.Ref, files, workdir)
}
