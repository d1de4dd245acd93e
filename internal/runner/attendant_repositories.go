package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/runner/contextrepo"
	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

// maxSyncTime ends a sync or a push that hangs.
const maxSyncTime = 10 * time.Minute

// keepLooking reads the machine's repositories and caches from time to time. A look at the repositories is cheap, so it is more frequent.
func (a *attendant) keepLooking(ctx context.Context) {
	var sizedAt time.Time
	for ctx.Err() == nil {
		a.lookAtRepositories(ctx)
		if time.Since(sizedAt) > lookInterval && !a.runner.options.UntilIdle {
			a.lookAtCaches()
			sizedAt = time.Now()
		}
		_ = retry.Sleep(ctx, 2*runs.AnnounceInterval)
	}
}

func (a *attendant) lookAtCaches() {
	var caches []runs.Cache
	for _, cache := range a.runner.machine.State.Caches() {
		project, users, _ := strings.Cut(cache.Project, ".")
		if a.serves(project) {
			packages := cache.Packages()
			packages = packages[:min(len(packages), runs.MaxListed)]
			caches = append(caches, runs.Cache{Project: project, For: cmp.Or(users, "workers"), Tool: cache.Tool, Bytes: cache.Bytes, Packages: packages})
		}
	}
	a.change(func(machine *runs.Machine) { machine.Caches = caches })
}

// serves reports whether a project is one of the runner's. Its state directory may also hold those of other runners, and of other servers.
func (a *attendant) serves(project string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.machine.Repository(project) != nil
}

// lookAtRepositories reads those of the runner's projects that have their files here.
func (a *attendant) lookAtRepositories(ctx context.Context) {
	projects, err := a.runner.projectsOf(ctx, a.role)
	if err != nil {
		// The runner's claims report a server that is away.
		return
	}
	var repositories []runs.Repository
	for _, project := range projects {
		// A role's announcement says why a project's files are not here.
		if repository, err := describeRepository(a.runner.machine, project); err == nil {
			repositories = append(repositories, repository)
		}
	}
	a.mu.Lock()
	known := a.machine.Repositories
	a.mu.Unlock()
	if !reflect.DeepEqual(known, repositories) {
		a.change(func(machine *runs.Machine) { machine.Repositories = repositories })
	}
}

// openDefaultBranch opens a project's repository, and finds its default branch there.
func openDefaultBranch(m *machine.Machine, project workflow.Project) (repo *git.Repo, branch string, err error) {
	repo, err = m.Repository(project)
	if err != nil {
		return nil, "", err
	}
	branch, err = repo.BaseBranch(project.DefaultBranch)
	return repo, branch, err
}

func describeRepository(m *machine.Machine, project workflow.Project) (described runs.Repository, err error) {
	repo, base, err := openDefaultBranch(m, project)
	if err != nil {
		return described, err
	}
	described.Project = project.Slug
	if described.Code, err = describeClone(m, repo.Client, base); err != nil {
		return described, err
	}
	if described.Branches, err = repo.Branches(runs.MaxListed); err != nil {
		return described, err
	}
	described.Code.Path = repo.Dir
	described.Context.Path = contextrepo.DirBeside(repo.Dir)
	if contextrepo.Exists(described.Context.Path) {
		described.Context, err = describeClone(m, git.Client{Dir: described.Context.Path, Env: m.Env.ForGit()}, "")
	}
	return described, err
}

func describeClone(m *machine.Machine, client git.Client, branch string) (runs.Clone, error) {
	overview, err := client.Overview(branch)
	return runs.Clone{Path: client.Dir, Origin: overview.Origin, Branch: overview.Branch, Head: m.Redact(overview.Head), Unpushed: overview.Unpushed}, err
}

// sync carries out an order about a project's repositories, and returns how that went.
func (a *attendant) sync(ctx context.Context, order runs.Order) runs.Sync {
	ctx, cancel := context.WithTimeout(ctx, maxSyncTime)
	defer cancel()
	m := a.runner.machine
	var detail string
	var err error
	if order.Kind == runs.OrderPushBase {
		detail, err = a.pushBase(ctx, order.Project)
	} else {
		var result contextrepo.Result
		result, err = contextrepo.Sync(ctx, m, a.role.key.Client, contextrepo.Options{Project: order.Project, Push: order.Kind == runs.OrderPushContext, Unattended: true})
		detail = result.Summary()
	}
	outcome := runs.Sync{Kind: order.Kind, At: time.Now(), Detail: detail}
	if err != nil {
		outcome.FailedStep = "read the project"
		outcome.Detail = err.Error()
	}
	if failed, ok := errors.AsType[contextrepo.StepError](err); ok {
		outcome.FailedStep = failed.Step
		outcome.Detail = failed.Err.Error()
	}
	outcome.Detail = m.Redact(outcome.Detail)
	return outcome
}

// pushBase pushes a project's default branch to origin, and never forces it.
func (a *attendant) pushBase(ctx context.Context, slug string) (string, error) {
	m := a.runner.machine
	read, err := a.role.key.Client.BriefProject(ctx, slug)
	if err != nil {
		return "", err
	}
	repo, branch, err := openDefaultBranch(m, read.Project)
	if err != nil {
		return "", contextrepo.StepError{Step: "open the repository", Err: err}
	}
	settings, err := repo.ReadConfig()
	if err != nil {
		return "", contextrepo.StepError{Step: "find the remote", Err: err}
	}
	origin := git.PublicAddress(settings.OriginURL())
	if origin == "" {
		return "", contextrepo.StepError{Step: "find the remote", Err: fmt.Errorf("%s has no origin", repo.Dir)}
	}
	ref := "refs/heads/" + branch
	client := git.Client{Dir: repo.Dir, Env: contextrepo.WithoutPrompts(m.Env.ForUserCommand())}
	if err := client.RunInteractive(ctx, "push", "--quiet", "--no-follow-tags", "--", "origin", ref+":"+ref); err != nil {
		return "", contextrepo.StepError{Step: "push", Err: err}
	}
	return fmt.Sprintf("Pushed %s to %s.", branch, origin), nil
}
