package doctor

import (
	"context"
	"fmt"
	"strings"

	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/machine/runlog"
	"github.com/batonqueue/baton/internal/workflow"
)

// Base is a project's base branch, on which the setup and the checks are tried.
type Base struct {
	Repo           *git.Repo
	Branch, Commit string

	project workflow.Project
}

// OpenBase finds the commit that a project's tasks start from.
func OpenBase(m *machine.Machine, project workflow.Project) (Base, error) {
	repo, err := m.Repository(project)
	if err != nil {
		return Base{}, err
	}
	branch, err := repo.BaseBranch(project.DefaultBranch)
	if err != nil {
		return Base{}, err
	}
	commit, err := repo.StartingBase(git.WorkRequest{StartPoint: git.StartPoint{Base: branch}, Shared: m.Config.Push})
	return Base{Repo: repo, Branch: branch, Commit: commit, project: project}, err
}

// Check runs the setup and the named check on the base, as they would run before landing. With an empty name it runs only the setup.
func (b Base) Check(ctx context.Context, m *machine.Machine, name string) (machine.Checked, error) {
	workdir, err := m.Workdir(b.project)
	if err != nil {
		return machine.Checked{}, err
	}
	target := machine.Target{Subject: runlog.Subject{Project: b.project.Slug}, Label: b.project.Slug, Base: b.Branch, Workdir: workdir}
	return m.Check(ctx, machine.CheckRequest{Target: target, Repo: b.Repo, Commit: b.Commit, Lands: true}, name)
}

// DescribePass says how a check passed on the base.
func (b Base) DescribePass(checked machine.Checked) string {
	if checked.Flaky {
		return "passes on " + b.Branch + " only at its second try"
	}
	return "passes on " + b.Branch
}

// Trials returns the names to give [Base.Check] so that the config's setup and all its checks have run.
func Trials(c *config.Config) []string {
	if len(c.Checks) == 0 && len(c.Setup) > 0 {
		return []string{""}
	}
	return c.CheckNames()
}

// diagnoseChecks runs the setup and each check on the project's base.
func (d *doctor) diagnoseChecks(ctx context.Context, project workflow.Project) {
	where := " on " + project.Slug
	base, err := OpenBase(d.machine, project)
	if err != nil {
		d.diagnosis.AddStep("checks"+where, "", err)
		return
	}
	for _, name := range Trials(d.machine.Config) {
		checked, err := base.Check(ctx, d.machine, name)
		if err == nil && !checked.Passed {
			err = fmt.Errorf("fails on %s:\n%s", base.Branch, strings.TrimSpace(checked.Output))
		}
		if checked.SetupFailed || name == "" {
			d.diagnosis.AddStep("setup"+where, base.DescribePass(checked), err)
			return
		}
		d.diagnosis.AddStep("check "+name+where, base.DescribePass(checked), err)
	}
}
