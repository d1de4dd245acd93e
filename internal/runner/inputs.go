package runner

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"path"

	"github.com/batonqueue/baton/internal/assignment/ingest"
	"github.com/batonqueue/baton/internal/runner/workspace"
	"github.com/batonqueue/baton/internal/workflow"
)

// Assignment returns what a task was planned from, with its inputs.
func (m *Machine) Assignment(ctx context.Context, h TaskHistory) (ingest.Assignment, error) {
	return ingest.ForTask(ctx, h.Task, h.Journal, h.Files, func() (string, error) { return m.Workdir(h.Project) })
}

// readInputs puts the task's assignment into the prompt's data. Its downloads, now and later, wait for a server that is unavailable.
func (j *stageJob) readInputs(ctx context.Context, data *promptData, journal []workflow.Entry) error {
	files, err := retryWhileUnavailable(ctx, j.runner, func(ctx context.Context) (ingest.ServerFiles, error) {
		return ingest.ListServerFiles(ctx, j.role.client, j.pack.Task.Ref)
	})
	if err != nil {
		return err
	}
	files.Download = func(ctx context.Context, id int64, w io.Writer) error {
		download := j.role.client.Download(id, w)
		_, err := retryWhileUnavailable(ctx, j.runner, func(ctx context.Context) (struct{}, error) { return struct{}{}, download(ctx) })
		return err
	}
	data.serverFiles = files.Files
	if data.Inputs, err = j.Assignment(ctx, TaskHistory{Project: j.pack.Project, Task: j.pack.Task, Journal: journal, Files: files}); err != nil {
		return blockingError{err}
	}
	return nil
}

// CopyInputs puts a task's inputs and their text into the checkout, in the directory that the prompts name.
func CopyInputs(ctx context.Context, checkout *workspace.Checkout, inputs ingest.Assignment) error {
	var files []workspace.PlacedFile
	for _, input := range inputs.Files() {
		files = append(files, workspace.PlacedFile{
			Name: input.Name, SHA256: input.SHA256, Executable: input.Executable, Write: func(w io.Writer) error { return input.CopyTo(ctx, w) },
		})
	}
	for _, input := range inputs.Texts() {
		files = append(files, workspace.PlacedFile{
			Name: path.Join(ingest.TextDir, input.Name+".txt"), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(input.Text))),
			Write: func(w io.Writer) error {
				_, err := io.WriteString(w, input.Text)
				return err
			},
		})
	}
	return checkout.Place(ingest.CheckoutDir, files)
}
