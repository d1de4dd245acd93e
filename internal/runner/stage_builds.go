package runner

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/batonqueue/baton/internal/deliverable"
	"github.com/batonqueue/baton/internal/deliverable/builds"
	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/workflow"
)

// stageBuilds runs the builds of a claimed stage, and uploads its outputs.
type stageBuilds struct {
	machine *machine.Machine
	claim   *claim
	target  *machine.Target
	// outputs are those that have been uploaded under this claim, or nil.
	outputs *outputUpload
}

// RunsBuilds reports whether the builds run when the stage is reported: they do for a task's last stage, and for one that a person judges.
func (data *promptData) RunsBuilds() bool {
	return len(data.Later) == 0 || data.Stage.ReviewMode.HasPerson()
}

// gates reports whether a failure of the build sends this stage back. That is so only at a task's last stage of work, and only if the
// task comes from an assignment or the config says so, since a config's builds run for every project.
func (data *promptData) gates(step builds.Step) bool {
	return len(data.Later) == 0 && data.Landing == nil && (step.Gate || data.Inputs.Planned)
}

// mayHaveGates reports whether any build could send this stage back, without looking at its files.
func (b *stageBuilds) mayHaveGates(data *promptData) bool {
	gated := slices.ContainsFunc(slices.Collect(maps.Values(b.machine.Config.Builds)), func(build config.Build) bool { return build.Gate })
	return !b.claim.profile.isDryRun() && data.gates(builds.Step{Build: config.Build{Gate: gated}})
}

// taskTexts returns the task with as many of its stages' texts as a claim has: its own stage's, and the titles of the earlier ones.
func (b *stageBuilds) taskTexts() *workflow.Task {
	task := *b.claim.pack.Task
	task.Stages = []*workflow.Stage{&b.claim.pack.Stage.Stage}
	for _, accepted := range b.claim.pack.Accepted {
		task.Stages = append(task.Stages, &workflow.Stage{StagePlan: workflow.StagePlan{Title: accepted.Title}})
	}
	return &task
}

// plan returns the builds for the work in the checkout, or none if all of them would be skipped.
// It returns a blockingError if a build that gates the stage cannot start here, which is no fault of the work.
func (b *stageBuilds) plan(ctx context.Context, data *promptData, checkout *git.Checkout, touched []string) ([]builds.Step, error) {
	steps, err := deliverable.PlanBuilds(b.machine.Config, b.taskTexts(), data.Inputs, checkout, touched)
	if err != nil {
		return nil, err
	}
	dir, err := checkout.Open(checkout.Dir)
	if err != nil {
		// Each of them then fails with that cause.
		return steps, nil
	}
	defer dir.Close()
	anyApplies := false
	for _, step := range steps {
		if !step.Applies(dir.FS()) {
			continue
		}
		anyApplies = true
		if data.gates(step) && !b.machine.Finds(ctx, step.Command) {
			return nil, blockingErrorf("the build %s needs %s, which the runner's programs cannot find", step.Name, step.Command[0])
		}
	}
	if !anyApplies {
		return nil, nil
	}
	return steps, nil
}

// asCheck returns a build's result in the form in which workers, reviewers and people see those of checks.
func asCheck(step builds.Step, result builds.Result) workflow.CheckResult {
	return workflow.CheckResult{Name: "build " + step.Name, Passed: result.Passed, Output: texts.CutMiddle(result.Output, workflow.MaxCheckOutputBytes)}
}

// exports reports whether the stage's outputs include an export: it is the last of a task that comes from an assignment.
// The runner makes it, because the server has no checkout to make it from.
func (data *promptData) exports() bool { return data.Inputs.Planned && len(data.Later) == 0 }

// tryGates runs the builds if one of them could send the stage back, and returns the results of those that do.
func (b *stageBuilds) tryGates(ctx context.Context, data *promptData, work *openedWork) ([]workflow.CheckResult, error) {
	if !b.mayHaveGates(data) {
		return nil, nil
	}
	whole, err := work.taskChanges()
	if err != nil {
		return nil, err
	}
	if err := b.build(ctx, data, work, whole.Paths()); err != nil {
		return nil, err
	}
	return b.outputs.failedGates, nil
}

// uploadOutputs uploads what the stage's builds make, and the files that the worker's outputs patterns match.
// It returns notes for the report. A file that is refused gets a note, and never fails the stage.
func (b *stageBuilds) uploadOutputs(ctx context.Context, data *promptData, work *openedWork, result workflow.DetailedReportArgs) ([]string, error) {
	// The builds go first, so that their files are within the limit, and stand for any of the same path that the worker left.
	if err := b.build(ctx, data, work, result.TaskChanges.Paths()); err != nil {
		return nil, err
	}
	if err := b.outputs.uploadMatching(ctx, work.checkout, b.claim.profile.config.Outputs); err != nil {
		return nil, err
	}
	return b.outputs.allNotes(), nil
}

// build runs the stage's builds on the work's last commit, and uploads what they made in place of any earlier outputs of the attempt.
// It does nothing if it has done so for that commit.
func (b *stageBuilds) build(ctx context.Context, data *promptData, work *openedWork, touched []string) error {
	earlier := data.serverFiles
	if b.outputs != nil {
		if b.outputs.commit == work.checkout.Tip {
			return nil
		}
		earlier = slices.Collect(maps.Values(b.outputs.stored))
	}
	b.outputs = &outputUpload{machine: b.machine, claim: b.claim, commit: work.checkout.Tip, stored: map[string]workflow.File{}}
	if err := b.outputs.deleteEarlierOutputs(ctx, earlier); err != nil {
		return err
	}
	if !data.RunsBuilds() {
		return nil
	}

	var steps []builds.Step
	var err error
	switch {
	case !b.claim.profile.isDryRun():
		steps, err = b.plan(ctx, data, work.checkout, touched)
	case data.exports() && deliverable.AsksForLaTeX(b.taskTexts(), data.Inputs):
		err = b.outputs.uploadText(ctx, builds.SampleName, string(builds.Sample))
	}
	if err != nil {
		return err
	}
	if len(steps) == 0 && !data.exports() {
		return nil
	}
	// A clean checkout makes the files show what is reported, and nothing that only the worker's checkout has.
	checkout, err := work.repo.TemporaryCheckout(ctx, b.claim.pack.Task.Ref, "build", work.checkout.Tip)
	if err != nil {
		return err
	}
	defer checkout.Close()
	if data.exports() {
		return b.buildAndExport(ctx, data, checkout, touched, steps)
	}
	return b.runAndUpload(ctx, data, checkout, steps, nil)
}

// buildAndExport is [stageBuilds.runAndUpload], and then uploads an export with the files that the task has written and what was built.
func (b *stageBuilds) buildAndExport(ctx context.Context, data *promptData, checkout *git.Checkout, touched []string, steps []builds.Step) error {
	export, err := deliverable.NewExport(b.machine, b.claim.pack.Task, data.Inputs)
	if err != nil {
		return err
	}
	defer export.Discard()
	export.Allowance = b.claim.allowance
	written, err := withoutDeleted(checkout, touched)
	if err != nil {
		return err
	}
	if err := export.AddCheckout(ctx, checkout, written, written); err != nil {
		return err
	}
	if err := b.runAndUpload(ctx, data, checkout, steps, export); err != nil {
		return err
	}
	archive, err := export.Finish()
	if err != nil {
		return err
	}
	b.outputs.leftOut = append(b.outputs.leftOut, export.LeftOut...)
	if err := b.outputs.uploadText(ctx, workflow.ReviewPromptPath, export.ReviewPrompt()); err != nil {
		return err
	}
	return b.outputs.upload(ctx, workflow.ExportPath, archive, archive.Size())
}

// withoutDeleted returns those of the files that the checkout's commit has.
func withoutDeleted(checkout *git.Checkout, files []string) ([]string, error) {
	tracked, err := checkout.TrackedFiles()
	if err != nil {
		return nil, err
	}
	slices.Sort(tracked)
	return slices.DeleteFunc(slices.Clone(files), func(name string) bool {
		_, isTracked := slices.BinarySearch(tracked, name)
		return !isTracked
	}), nil
}

// runAndUpload runs the builds, and uploads their files and the logs of those that fail. The files also go into export, unless that is nil.
func (b *stageBuilds) runAndUpload(ctx context.Context, data *promptData, checkout *git.Checkout, steps []builds.Step, export *deliverable.Export) error {
	return deliverable.RunBuilds(ctx, b.machine, *b.target, checkout, data.Inputs, steps, func(step builds.Step, result builds.Result, root *os.Root) error {
		if result.Failed() {
			if err := b.recordFailure(ctx, data, step, result); err != nil {
				return err
			}
		}
		for _, name := range result.Files {
			if err := b.outputs.uploadFile(ctx, root, name); err != nil {
				return err
			}
			if export == nil {
				continue
			}
			if _, err := export.AddBuilt(root, step.Name, name); err != nil {
				return err
			}
		}
		return nil
	})
}

// recordFailure notes a failed build for the report, and uploads its log.
func (b *stageBuilds) recordFailure(ctx context.Context, data *promptData, step builds.Step, result builds.Result) error {
	if err := b.machine.CheckDisks(*b.target); err != nil {
		return err
	}
	b.claim.say("fails the build %s", step.Name)
	if data.gates(step) {
		b.outputs.failedGates = append(b.outputs.failedGates, asCheck(step, result))
	}
	log := "logs/" + step.Name + ".log"
	note := fmt.Sprintf("The build `%s` failed in a clean checkout of this commit. Its log is the output file `%s`.", step.Name, log)
	b.outputs.notes = append(b.outputs.notes, note)
	return b.outputs.uploadText(ctx, log, result.Output)
}
