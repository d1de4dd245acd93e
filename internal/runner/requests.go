package runner

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/workflow"
)

// This file works out what a role asks the server for, so that it claims nothing that it cannot work on.

var errProviderPaused = errors.New("a provider is away")

// demand is what a role can take now.
type demand struct {
	// requests name their projects, so that one which is created meanwhile is not claimed unseen. Usually there is one.
	requests []workflow.NextArgs
	// isNarrowed is true if some project is left out, or is asked for less than the role could take elsewhere.
	isNarrowed bool
	// skipReason is set if something that will pass, such as an outage, makes the role take less.
	skipReason error
}

// demandOf looks at each of the role's projects, and returns what it can take in them.
func (r *runner) demandOf(ctx context.Context, role *roleClient) (demand, error) {
	var d demand
	usual, _ := r.wantedBy(role, role.profiles[0], filesAtHand)
	projects, err := retryWhileUnavailable(ctx, r.server, func(ctx context.Context) ([]workflow.Project, error) { return r.projectsOf(ctx, role) })
	if err != nil {
		return d, err
	}
	var lacking []runs.UnreachableProject
	var inUse []*profile
	for _, project := range projects {
		chosen, unoffered := role.chosenAgent(project.Agents)
		if unoffered != nil {
			lacking = append(lacking, runs.UnreachableProject{Project: project.Slug, Reason: unoffered.Error()})
			d.isNarrowed = true
			continue
		}
		inUse = append(inUse, chosen)
		files := filesAtHand
		if missing := r.reach.check(ctx, project); missing != nil {
			files = filesElsewhere
			if !project.NamesRepository() {
				files = noFiles
			}
			if !role.canWork(chosen, files) {
				lacking = append(lacking, runs.UnreachableProject{Project: project.Slug, Reason: r.machine.Redact(missing.Error())})
			}
			if errors.Is(missing, errCloning) {
				d.skipReason = cmp.Or(d.skipReason, missing)
			}
		}
		wanted, complete := r.wantedBy(role, chosen, files)
		if !complete {
			d.skipReason = cmp.Or(d.skipReason, errProviderPaused)
		}
		possible := r.aroundOutages(project.Slug, wanted.Kinds)
		if len(possible) < len(wanted.Kinds) {
			d.skipReason = cmp.Or(d.skipReason, errRemoteAway)
		}
		wanted.Kinds = possible
		d.isNarrowed = d.isNarrowed || !asksForSame(wanted, usual)
		d.add(project.Slug, wanted)
	}
	r.reach.note(role, lacking)
	role.noteChosen(inUse)
	// No request may always come first.
	rand.Shuffle(len(d.requests), func(i, j int) { d.requests[i], d.requests[j] = d.requests[j], d.requests[i] })
	return d, nil
}

// add asks for what is wanted in one more project.
func (d *demand) add(project string, wanted workflow.NextArgs) {
	if len(wanted.Kinds) == 0 {
		return
	}
	for i, request := range d.requests {
		if asksForSame(request, wanted) && len(request.Projects) < workflow.MaxClaimProjects {
			d.requests[i].Projects = append(d.requests[i].Projects, project)
			return
		}
	}
	wanted.Projects = []string{project}
	d.requests = append(d.requests, wanted)
}

func asksForSame(a, b workflow.NextArgs) bool {
	return slices.Equal(a.Kinds, b.Kinds) && slices.Equal(a.Profiles, b.Profiles) && a.OnlyProfiles == b.OnlyProfiles
}

// projectsOf returns the projects that the runner serves with a role's key.
func (r *runner) projectsOf(ctx context.Context, role *roleClient) ([]workflow.Project, error) {
	if r.options.Project == "" {
		read, err := role.key.Client.Projects(ctx, workflow.ListProjectsArgs{})
		return read.Projects, err
	}
	read, err := role.key.Client.BriefProject(ctx, r.options.Project)
	if err != nil {
		return nil, err
	}
	return []workflow.Project{read.Project}, nil
}

// projectFiles says where a project's files are.
type projectFiles int

const (
	filesAtHand projectFiles = iota
	filesElsewhere
	// noFiles is for a project that names no repository.
	noFiles
)

// canWork reports whether one of the role's agents can do a project's stages. A chat agent reads no files. Without a repository
// there are none to read, which stops only a worker that has to change some.
func (c *roleClient) canWork(p *profile, files projectFiles) bool {
	switch {
	case files == filesAtHand || !p.config.SeesFiles():
		return true
	case c.key.Role == config.Planner && !p.config.StartsProgram():
		return true
	default:
		return files == noFiles && (c.key.Role != config.Worker || !p.config.StartsProgram())
	}
}

// wantedBy returns what the role can take now in a project that has chosen this agent. It has no kinds if that is nothing.
// complete is false if an outage makes the role take less than it otherwise would.
//
// Any reviewer judges repairs, whereas a worker lands only if it may. A clean landing needs no model, so it goes on while the providers are away.
func (r *runner) wantedBy(role *roleClient, chosen *profile, files projectFiles) (wanted workflow.NextArgs, complete bool) {
	if role.key.Role == config.Planner {
		if role.standIn(chosen, r.options.Parallel) == nil {
			return wanted, r.isOutOfUse(role, chosen)
		}
		if role.canWork(chosen, files) {
			wanted.Kinds = []workflow.StageKind{workflow.PlanStage}
		}
		return wanted, true
	}
	complete = true
	isUsable := func(p *profile) bool {
		if chosen == role.dryRun {
			p = chosen
		}
		isReady := role.standIn(p, r.options.Parallel) != nil
		complete = complete && (isReady || r.isOutOfUse(role, p))
		return isReady && role.canWork(p, files)
	}
	for _, p := range role.profiles {
		if p.config.Profile != "" && isUsable(p) {
			wanted.Profiles = append(wanted.Profiles, p.config.Profile)
		}
	}
	wanted.OnlyProfiles = !isUsable(chosen)
	hasAgent := !wanted.OnlyProfiles || len(wanted.Profiles) > 0
	if hasAgent {
		wanted.Kinds = append(wanted.Kinds, workflow.WorkStage)
	}
	if role.lands && files == filesAtHand || role.key.Role == config.Reviewer && hasAgent {
		wanted.Kinds = append(wanted.Kinds, workflow.LandStage)
	}
	return wanted, complete
}
