package runner

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/runner/builds"
	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/runner/markdown"
	"github.com/batonqueue/baton/internal/runner/workspace"
	"github.com/batonqueue/baton/internal/workflow"
)

// maxOutputs is how many files the runner uploads for one attempt, since a careless pattern can match thousands.
const maxOutputs = 100

// outputUpload collects the output files of one attempt on the server.
type outputUpload struct {
	*stageJob
	// stored has the paths that are on the server, and leftOut a sentence for each file that is not.
	stored    map[string]bool
	leftOut   []string
	overLimit int
	// notes are for the worker's report.
	notes []string
}

// uploadOutputs runs the stage's builds, and uploads what they made and the files that the worker's outputs patterns match.
// It returns notes for the report. A build that fails and a file that is refused get a note, and never fail the stage.
func (j *stageJob) uploadOutputs(ctx context.Context, data *promptData, work *openedWork, result workflow.DetailedReportArgs) ([]string, error) {
	u := &outputUpload{stageJob: j, stored: map[string]bool{}}
	if err := u.deleteEarlierOutputs(ctx, data.serverFiles); err != nil {
		return nil, err
	}
	// The builds go first, so that their files are within the limit, and stand for any of the same path that the worker left.
	if err := u.uploadBuilds(ctx, data, work, result.TaskChanges.Paths()); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(work.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, name := range builds.Matching(root, j.profile.Outputs) {
		if !u.stored[name] && name != ".git" && !work.WasCopied(name) {
			if err := u.uploadFile(ctx, root, name); err != nil {
				return nil, err
			}
		}
	}
	if u.overLimit > 0 {
		u.leftOut = append(u.leftOut, fmt.Sprintf("%d more files are past the limit of %d for an attempt", u.overLimit, maxOutputs))
	}
	if len(u.leftOut) > 0 {
		u.notes = append(u.notes, "The runner did not upload these outputs:\n\n"+markdown.Fence(workflow.CutMiddle(strings.Join(u.leftOut, "\n"), workflow.MaxCheckOutputBytes)))
	}
	return u.notes, nil
}

// deleteEarlierOutputs deletes what an earlier claim of this attempt uploaded, which is no evidence of this claim's work.
func (u *outputUpload) deleteEarlierOutputs(ctx context.Context, files []workflow.File) error {
	for _, file := range files {
		if file.IsOutputOf(u.pack.Stage.ID, u.pack.Stage.Attempt) {
			args := workflow.DeleteFileArgs{OnFile: workflow.OnFile{File: file.ID}, ChangesFiles: u.changesFiles()}
			if _, err := callServer(ctx, u.stageJob, u.role.client.DeleteFile, args); err != nil && workflow.ReasonOf(err) != workflow.NotFound {
				return err
			}
		}
	}
	return nil
}

func (u *outputUpload) changesFiles() workflow.ChangesFiles {
	return workflow.ChangesFiles{Claim: u.pack.Claim, WriteRequest: workflow.WriteRequest{Agent: u.agentName()}}
}

// uploadBuilds runs the builds of a task's last stage or of a human stage. They get a clean checkout of the commit, so that their
// files show what is reported and nothing that only the worker's checkout has.
func (u *outputUpload) uploadBuilds(ctx context.Context, data *promptData, work *openedWork, touched []string) error {
	if !data.RunsBuilds() || u.profile.Backend == config.DryRun {
		return nil
	}
	steps, err := u.planStageBuilds(data, work.Checkout, touched)
	if err != nil || len(steps) == 0 {
		return err
	}
	checkout, err := work.repo.TemporaryCheckout(ctx, u.pack.Task.Ref, "build", work.Tip)
	if err != nil {
		return err
	}
	defer checkout.Close()
	return u.RunBuilds(ctx, u.target, checkout, data.Inputs, steps, func(step builds.Step, result builds.Result, root *os.Root) error {
		if !result.Passed && !result.Skipped {
			if err := u.recordFailedBuild(ctx, step.Name, result.Output); err != nil {
				return err
			}
		}
		for _, name := range result.Files {
			if err := u.uploadFile(ctx, root, name); err != nil {
				return err
			}
		}
		return nil
	})
}

// planStageBuilds returns the builds for the work in the checkout, or none if all of them would be skipped.
func (u *outputUpload) planStageBuilds(data *promptData, checkout *workspace.Checkout, touched []string) ([]builds.Step, error) {
	top, err := os.OpenRoot(checkout.Top())
	if err != nil {
		return nil, err
	}
	defer top.Close()
	// A claim has the texts of its own stage, and only the titles of the earlier ones.
	task := *u.pack.Task
	task.Stages = []*workflow.Stage{&u.pack.Stage.Stage}
	for _, accepted := range u.pack.Accepted {
		task.Stages = append(task.Stages, &workflow.Stage{StagePlan: workflow.StagePlan{Title: accepted.Title}})
	}
	steps := u.PlanBuilds(&task, data.Inputs, top, touched)
	if !slices.ContainsFunc(steps, func(step builds.Step) bool { return step.Applies(os.DirFS(checkout.Dir)) }) {
		return nil, nil
	}
	return steps, nil
}

func (u *outputUpload) recordFailedBuild(ctx context.Context, name, output string) error {
	if err := u.checkMachine(); err != nil {
		return err
	}
	log := "logs/" + name + ".log"
	u.say("fails the build %s", name)
	u.notes = append(u.notes, fmt.Sprintf("The build `%s` failed in a clean checkout of this commit. Its log is the output file `%s`.", name, log))
	return u.upload(ctx, log, strings.NewReader(output), int64(len(output)))
}

// uploadFile uploads a file under root, unless it holds a secret.
func (u *outputUpload) uploadFile(ctx context.Context, root *os.Root, name string) error {
	if len(u.stored) >= maxOutputs {
		u.overLimit++
		return nil
	}
	file, err := root.Open(name)
	if err != nil {
		u.leftOut = append(u.leftOut, err.Error())
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if secret, err := u.holdsSecret(io.LimitReader(file, workflow.MaxFileBytes)); err != nil {
		return err
	} else if secret || u.Redact(name) != name {
		u.leftOut = append(u.leftOut, name+" holds a secret of the runner's")
		return nil
	}
	return u.upload(ctx, name, file, info.Size())
}

func (u *outputUpload) upload(ctx context.Context, path string, content io.ReaderAt, size int64) error {
	args := workflow.PutFileArgs{OnTask: workflow.OnTask{Task: u.pack.Task.Ref}, Path: path, Bytes: size, ChangesFiles: u.changesFiles()}
	_, err := retryWhileUnavailable(ctx, u.runner, func(ctx context.Context) (workflow.FileResult, error) {
		return u.role.client.PutFile(ctx, args, content)
	})
	switch workflow.ReasonOf(err) {
	case workflow.Invalid, workflow.TooLarge, workflow.Conflict, workflow.NotFound:
		u.leftOut = append(u.leftOut, err.Error())
		return nil
	default:
		u.stored[path] = err == nil
		return err
	}
}

// holdsSecret reports whether content has a secret that the machine knows of, as it is and not compressed.
func (m *Machine) holdsSecret(content io.Reader) (bool, error) {
	// The windows overlap by more than the length of any secret.
	const window, overlap = 1 << 20, 64 << 10
	for reader := bufio.NewReaderSize(content, window); ; _, _ = reader.Discard(window - overlap) {
		data, err := reader.Peek(window)
		if text := string(data); m.Redact(text) != text {
			return true, nil
		}
		if errors.Is(err, io.EOF) {
			return false, nil
		}
		if err != nil {
			return false, err
		}
	}
}

// RunsBuilds reports whether the builds run when the stage is reported: they do for a task's last stage, and for one that a person judges.
func (data *promptData) RunsBuilds() bool {
	return len(data.Later) == 0 || data.Stage.ReviewMode == workflow.Human
}
