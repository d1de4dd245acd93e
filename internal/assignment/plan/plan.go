// Package plan turns an assignment into a task, with a fresh planner.
package plan

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/assignment/ingest"
	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/runner"
	"github.com/batonqueue/baton/internal/runner/agent"
	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/runner/markdown"
	"github.com/batonqueue/baton/internal/runner/runlog"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

const maxPromptBytes = 64 << 10

//go:embed prompt.md
var promptFile embed.FS

var prompt = markdown.Parse(promptFile, "*")

// Planner plans for one project.
type Planner struct {
	*runner.Machine
	Client  *client.Client
	Project workflow.Project
	// Ready puts a planned task in the queue at once. Otherwise it is a draft.
	Ready bool
}

// NewPlanner reads the project with this slug from the server, and returns a planner for it.
func NewPlanner(ctx context.Context, m *runner.Machine, c *client.Client, slug string) (Planner, error) {
	result, err := c.Project(ctx, workflow.GetProjectArgs{InProject: workflow.InProject{Project: slug}})
	return Planner{Machine: m, Client: c, Project: result.Project}, err
}

// Request is an assignment as a person gives it.
type Request struct {
	Prompt string
	// Inputs are listed, and not yet read.
	Inputs *ingest.Bundle
}

// NewRequest refuses an empty assignment, and inputs that are not there.
func NewRequest(text string, paths []string) (r Request, err error) {
	r.Prompt = strings.TrimSpace(strings.ReplaceAll(workflow.Clean(text), "\r\n", "\n"))
	switch {
	case r.Prompt == "" && len(paths) == 0:
		return r, workflow.Refuse(workflow.Invalid, "there is no assignment; give --prompt, --input or both")
	case len(r.Prompt) > maxPromptBytes:
		return r, workflow.Refuse(workflow.TooLarge, "--prompt is longer than %d KiB; pass it as a file with --input", maxPromptBytes>>10)
	}
	r.Inputs, err = ingest.List(paths)
	return r, err
}

// CreateTask plans a task for the request and stores it on the server.
func (p Planner) CreateTask(ctx context.Context, request Request) (created workflow.TaskResult, err error) {
	err = p.Plan(ctx, request, func(args workflow.CreateTaskArgs) (_ *workflow.Task, err error) {
		created, err = p.Client.CreateTask(ctx, args)
		return created.Task, err
	})
	return created, err
}

// Plan gives keep a task that the server will take, and leaves nothing in the workdir if either fails.
// keep returns the task if it has stored one.
func (p Planner) Plan(ctx context.Context, request Request, keep func(workflow.CreateTaskArgs) (*workflow.Task, error)) (err error) {
	if err := p.InitRoles(&p.Config.Planner); err != nil {
		return err
	}
	// Better refused now than after the planner is paid for.
	if _, err := p.validate(ctx, ingest.Assignment{}, &agent.Plan{Title: "Trial", Stages: []agent.PlannedStage{{Title: "Trial"}}}); err != nil {
		return err
	}
	assignment := ingest.Assignment{Prompt: request.Prompt}
	if len(request.Inputs.Files) > 0 {
		undo, failure := p.takeIn(ctx, request.Inputs)
		if failure != nil {
			return failure
		}
		defer func() {
			if err != nil {
				undo()
			}
		}()
		assignment.Bundles = []*ingest.Bundle{request.Inputs}
		if p.Config.Planner.Backend == config.Chat && assignment.Prompt == "" && len(assignment.Texts()) == 0 {
			return workflow.Refuse(workflow.Invalid, "a chat planner can read none of the inputs; give --prompt, or a PDF, Markdown, text or CSV file")
		}
	}

	var runs []string
	site := runner.RunTarget{Subject: runlog.Subject{Project: p.Project.Slug}, Label: p.Project.Slug, OnStart: func(dir string) { runs = append(runs, dir) }}
	args, err := p.draft(ctx, site, assignment)
	if err != nil {
		return err
	}
	args.Ready = p.Ready
	task, err := keep(args)
	for i := 0; task != nil && i < len(runs); i++ {
		if err := p.State.Runs().MoveToTask(runs[i], runlog.Subject{Project: task.Project, Number: task.Number, TaskID: task.ID}); err != nil {
			p.Say("The planner's run stays in %s: %v", runs[i], err)
		}
	}
	return err
}

// AddInputs gives an open task more inputs. It stores them in the project's workdir and names them in a comment on the task.
func AddInputs(ctx context.Context, m *runner.Machine, c *client.Client, ref workflow.TaskRef, inputs *ingest.Bundle) (workflow.EntryResult, error) {
	history, err := runner.ReadTaskHistory(ctx, c, ref)
	if err != nil {
		return workflow.EntryResult{}, err
	}
	task := history.Task
	if task.Status.Closed() {
		return workflow.EntryResult{}, workflow.Refuse(workflow.WrongState, "%s is %s, so nobody would use more inputs", task.Ref, task.Status)
	}
	p := Planner{Machine: m, Client: c, Project: history.Project}
	if err := p.InitRoles(); err != nil {
		return workflow.EntryResult{}, err
	}
	// There is no undo, since a comment whose reply is lost may still name the files.
	if _, err := p.takeIn(ctx, inputs); err != nil {
		return workflow.EntryResult{}, err
	}
	return p.Client.Comment(ctx, workflow.CommentArgs{OnTask: workflow.OnTask{Task: task.Ref}, Body: inputs.Reference()})
}

func (p Planner) takeIn(ctx context.Context, inputs *ingest.Bundle) (undo func(), err error) {
	workdir, err := p.Workdir(p.Project)
	if err != nil {
		return nil, fmt.Errorf("the inputs have nowhere to go: %w", err)
	}
	p.Say("Reading the inputs.")
	if err := inputs.Extract(ctx); err != nil {
		return nil, err
	}
	if unread := (ingest.Assignment{Bundles: []*ingest.Bundle{inputs}}).Resources(); len(unread) > 0 && p.Config.Worker.Backend == config.Chat {
		p.Say("Warning: a chat worker cannot open files, and will not see %s.", workflow.Excerpt(strings.Join(unread, ", "), workflow.MaxTitleChars))
	}
	for _, warning := range inputs.Warnings {
		p.Say("Warning: %s.", warning)
	}
	return inputs.Store(workdir)
}

// briefing is all that goes into the planner's prompt.
type briefing struct {
	Planner
	ingest.Assignment
	InCheckout bool
	// Fault is what was wrong with the last plan.
	Fault string
}

// TextOnly reports workers that have no files.
func (b briefing) TextOnly() bool { return b.Config.Worker.Backend == config.Chat }

func (p Planner) draft(ctx context.Context, site runner.RunTarget, assignment ingest.Assignment) (args workflow.CreateTaskArgs, err error) {
	b := briefing{Planner: p, Assignment: assignment}
	if p.Config.Planner.StartsProgram() {
		leave := b.enterCheckout(ctx, &site)
		defer leave()
	}
	for range p.Config.Retries + 1 {
		var answer *agent.Plan
		if answer, err = p.ask(ctx, site, agent.Job{Prompt: prompt.Render("prompt.md", b), Title: b.title()}); err == nil {
			args, err = p.validate(ctx, assignment, answer)
		}
		if reason := workflow.ReasonOf(err); !errors.Is(err, agent.ErrUnreadable) && reason != workflow.Invalid && reason != workflow.TooLarge {
			return args, err
		}
		b.Fault = err.Error()
		p.Say("The plan is not valid: %s", b.Fault)
	}
	return args, fmt.Errorf("the planner gave no valid plan in %d tries, and nothing was stored. The last fault: %s", p.Config.Retries+1, b.Fault)
}

// enterCheckout lets the planner read the project, where there is a repository to read.
func (b *briefing) enterCheckout(ctx context.Context, site *runner.RunTarget) (leave func()) {
	leave = func() {}
	repo, err := b.Repository(b.Project)
	if err != nil {
		return leave
	}
	bases, err := repo.Bases(b.Project.DefaultBranch)
	if err != nil {
		return leave
	}
	checkout, err := repo.TemporaryCheckout(ctx, workflow.NewTaskRef(b.Project.Slug, 1), "plan", bases[0])
	if err != nil {
		return leave
	}
	if b.InCheckout = runner.CopyInputs(checkout, b.Assignment) == nil; b.InCheckout {
		site.Dir = checkout.Dir
	}
	return func() { _ = checkout.Close() }
}

func (b briefing) title() string {
	const chars = 60
	if line, _, _ := strings.Cut(b.Prompt, "\n"); line != "" {
		return workflow.Excerpt(line, chars)
	}
	return workflow.Excerpt(b.Files()[0].Name, chars)
}

// ask puts the job to the planner. It retries through a provider's outage for only about a minute, since a person is waiting.
func (p Planner) ask(ctx context.Context, site runner.RunTarget, job agent.Job) (answer *agent.Plan, err error) {
	isOutage := func(err error) bool { return errors.As(err, new(*agent.Outage)) }
	err = retry.Do(ctx, retry.Policy{
		Backoff: retry.Backoff{First: 2 * time.Second, Longest: 32 * time.Second}, Tries: 6, If: isOutage,
		Notify: func(err error, pause time.Duration) { p.Say("Trying again in %s: %v", pause, err) },
	}, func() (err error) {
		answer, _, err = runner.Ask(ctx, p.Machine, site, p.Config.Planner, job, func() *agent.Plan { return new(agent.Plan) })
		return err
	})
	if isOutage(err) {
		return nil, cmp.Or(context.Cause(ctx), workflow.Refuse(workflow.Unavailable, "%v", err))
	}
	return answer, err
}

// validate has the server try the plan as a task that is ready, which is when the policy applies.
func (p Planner) validate(ctx context.Context, assignment ingest.Assignment, plan *agent.Plan) (workflow.CreateTaskArgs, error) {
	args := workflow.CreateTaskArgs{
		InProject: workflow.InProject{Project: p.Project.Slug}, Title: plan.Title,
		TaskFields: workflow.TaskFields{Spec: new(assignment.Spec(plan.Spec)), Acceptance: &plan.Acceptance},
	}
	for i, planned := range plan.Stages {
		stage := workflow.StageInput{Title: &planned.Title, Brief: &planned.Brief, Acceptance: &planned.Acceptance, ReviewMode: workflow.ReviewMode(planned.ReviewMode)}
		for _, check := range planned.Checks {
			if p.Config.Check(check) == nil || p.Config.Worker.Backend == config.Chat {
				return args, workflow.Refuse(workflow.Invalid, "stages[%d].checks names %q, which is not among the checks on offer", i, check)
			}
			stage.Checks = append(stage.Checks, check)
		}
		if p.Project.Policy.LastStageHuman && i == len(plan.Stages)-1 {
			stage.ReviewMode = workflow.Human
		}
		args.Stages = append(args.Stages, stage)
	}
	trial := args
	trial.Ready, trial.DryRun = true, true
	_, err := p.Client.CreateTask(ctx, trial)
	return args, err
}
