package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/inputs"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/machine/agent"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/workflow"
)

// planData is what a planner is told and what its plan is checked against. The template plan.md uses its exported fields and
// methods by name.
type planData struct {
	Config  *config.Config
	Project workflow.Project
	Inputs  inputs.Assignment
	Claimed *promptData
	// Earlier holds the tasks of the plan that is to be replaced.
	Earlier []*workflow.Task
	// Profiles are those that a stage may name.
	Profiles []workflow.OfferedProfile
	MaxTasks int
	// OpenTasks has a line for each of the project's newest open tasks, apart from those of this plan.
	OpenTasks []string
	// Fault says what was wrong with the planner's last answer, and is empty on the first try.
	Fault string
}

func (p *planJob) newPlanData(ctx context.Context) (*planData, error) {
	claimed, err := newPromptData(ctx, p.claim)
	if err != nil {
		return nil, err
	}
	data := &planData{Config: p.machine.Config, Project: p.claim.pack.Project, Inputs: claimed.Inputs, Claimed: claimed, MaxTasks: p.maxTasks}
	data.offerProfiles(ctx, p.claim.role.key.Client)
	data.Earlier, err = p.earlierPlan(ctx)
	if err != nil {
		return nil, err
	}
	data.OpenTasks, err = p.otherOpenTasks(ctx, data.Earlier)
	return data, err
}

// otherOpenTasks describes the project's newest open tasks of each status, without the draft and the tasks of its plan.
func (p *planJob) otherOpenTasks(ctx context.Context, plan []*workflow.Task) (lines []string, err error) {
	const maxPerStatus = 20
	c := p.claim
	for _, status := range workflow.TaskStatuses() {
		if status == workflow.TaskDone || status == workflow.TaskCancelled {
			continue
		}
		args := workflow.ListTasksArgs{Project: c.pack.Project.Slug, Status: status, Paging: workflow.Paging{Limit: maxPerStatus}}
		listed, err := callServer(ctx, c, c.role.key.Client.Tasks, args)
		if err != nil {
			return nil, err
		}
		for _, task := range listed.Tasks {
			isOwn := task.ID == c.pack.Task.ID || slices.ContainsFunc(plan, func(part *workflow.Task) bool { return part.ID == task.ID })
			if !isOwn {
				lines = append(lines, fmt.Sprintf("%s (%s): %s", task.Ref, status, texts.OneLine(task.Title)))
			}
		}
	}
	return lines, nil
}

// InCheckout reports whether the planner starts in a checkout of the project.
func (d *planData) InCheckout() bool { return d.Claimed.InCheckout() }

// Checks returns the checks that a stage may name.
func (d *planData) Checks() (checks []namedCommand) {
	for _, name := range d.Config.CheckNames() {
		checks = append(checks, namedCommand{name, d.Config.Checks[name]})
	}
	return checks
}

// earlierPlan returns the tasks of the draft's present plan, with what people have changed in them, or none if it has no plan yet.
func (p *planJob) earlierPlan(ctx context.Context) ([]*workflow.Task, error) {
	first, err := p.claim.readTask(ctx, p.claim.pack.Task.Ref)
	if err != nil || !first.HasPlan() {
		return nil, err
	}
	tasks := []*workflow.Task{first}
	for _, part := range first.Parts {
		task, err := p.claim.readTask(ctx, part.Ref)
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, task)
	}
	return tasks, nil
}

// offerProfiles offers this machine's profiles and those of the runners that are up. If the runners cannot be listed, the planner
// chooses among fewer.
func (d *planData) offerProfiles(ctx context.Context, c *client.Client) {
	for _, profile := range d.Config.Worker.Profiles {
		d.Profiles = append(d.Profiles, profile.Offered())
	}
	listed, _ := c.Runners(ctx, runs.RunnersArgs{})
	for _, runner := range listed.Runners {
		for _, profile := range runner.WorkerProfiles(d.Project.Slug) {
			if !d.offers(profile.Name) {
				d.Profiles = append(d.Profiles, profile)
			}
		}
	}
}

func (d *planData) offers(name string) bool {
	return slices.ContainsFunc(d.Profiles, func(profile workflow.OfferedProfile) bool { return profile.Name == name })
}

// TextOnly reports whether the workers are chat models, which have no files.
func (d *planData) TextOnly() bool { return d.Config.Worker.Backend == config.Chat }

// MaySplit reports whether the request may become several tasks.
func (d *planData) MaySplit() bool { return d.MaxTasks > 1 }

// agentJob returns the planner's prompt. Its title is the assignment's first line, or else the first input's name.
func (d *planData) agentJob() agent.Job {
	const titleChars = 60
	title, _, _ := strings.Cut(d.Inputs.Prompt, "\n")
	if files := d.Inputs.Files(); title == "" && len(files) > 0 {
		title = files[0].Name
	}
	return agent.Job{Prompt: prompts.Render("plan.md", d), Title: texts.Excerpt(title, titleChars), Pictures: machine.InputPictures(d.Inputs)}
}

// tasksOf returns a plan as the server takes it. It refuses one with more tasks than were offered.
func (d *planData) tasksOf(answer *agent.SplitPlan) (tasks []workflow.PlannedTask, err error) {
	if len(answer.MoreTasks) >= d.MaxTasks {
		return nil, refusal.New(refusal.Invalid, "more_tasks has %d items, and may have %d", len(answer.MoreTasks), d.MaxTasks-1)
	}
	for i, task := range answer.Tasks() {
		stages, err := d.stagesOf(&task.Plan)
		if err != nil {
			return nil, workflow.InTask(i, err)
		}
		tasks = append(tasks, workflow.PlannedTask{
			Title: task.Title, Spec: task.Spec, Acceptance: task.Acceptance, Stages: stages, After: task.After, MayChange: task.MayChange,
			Continues: workflow.TaskRef(task.Continues),
		})
	}
	return tasks, nil
}

// stagesOf returns a task's stages as the server takes them. It refuses a check or a profile that is not on offer.
func (d *planData) stagesOf(plan *agent.Plan) (stages []workflow.StageInput, err error) {
	for i, planned := range plan.Stages {
		stage := workflow.StageInput{Title: &planned.Title, Brief: &planned.Brief, Acceptance: &planned.Acceptance, ReviewMode: workflow.ReviewMode(planned.ReviewMode)}
		for _, check := range planned.Checks {
			if d.Config.CheckCommand(check) == nil || d.TextOnly() {
				return nil, refusal.New(refusal.Invalid, "stages[%d].checks names %q, which is not among the checks on offer", i, check)
			}
			stage.Checks = append(stage.Checks, check)
		}
		if name := strings.ToLower(strings.TrimSpace(planned.Profile)); name != "" {
			if !d.offers(name) {
				return nil, refusal.New(refusal.Invalid, "stages[%d].profile is %q, which is not among the profiles on offer", i, name)
			}
			stage.Profile = &name
		}
		stages = append(stages, stage)
	}
	return stages, nil
}
