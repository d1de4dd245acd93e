package up

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/server"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// hostWriter returns the actor that reads and creates projects. It is no person, so it cannot set a policy.
func hostWriter() access.Actor {
	actor := access.Host()
	actor.Scopes = append(actor.Scopes, access.ScopeWrite)
	return actor
}

// lookUpProject finds the repository's project. If there is none, it describes the one to create, which has no ID yet.
func (c *command) lookUpProject(ctx context.Context, host server.Host) error {
	listed, err := host.Backend.Queue.Projects(ctx, hostWriter(), &workflow.ListProjectsArgs{Archived: true})
	if err != nil {
		return err
	}
	c.project = workflow.Project{Slug: c.freeSlug(listed.Projects), Workdir: c.top, RepoURL: c.remotes.OriginForOthers(), DefaultBranch: c.base}
	// The oldest is taken, and an archived one only if there is no other.
	for _, project := range listed.Projects {
		// A workdir that is not on this machine is not the repository.
		workdir, _ := filepath.EvalSymlinks(project.Workdir)
		if workdir == c.top && (!c.hasProject() || isPreferred(project, c.project)) {
			c.project = project
		}
	}
	if c.project.Archived {
		return refusal.New(refusal.WrongState,
			"this repository's project %s is archived; start baton serve, and restore or delete it in the panel", c.project.Slug)
	}
	return nil
}

func (c *command) hasProject() bool { return c.project.ID != 0 }

// freeSlug returns the folder's name, with a number if another project has that name.
func (r repository) freeSlug(projects []workflow.Project) string {
	taken := map[string]bool{}
	for _, project := range projects {
		taken[project.Slug] = true
	}
	slug := r.name()
	for number := 2; taken[slug]; number++ {
		slug = fmt.Sprintf("%s-%d", r.name(), number)
	}
	return slug
}

// prepareProject creates the repository's project if it has none, and stores the set-up if there is one.
func (c *command) prepareProject(ctx context.Context, host server.Host, s *setup) error {
	isFirstStart := s != nil || !c.hasProject()
	for !c.hasProject() {
		if err := c.createProject(ctx, host); err != nil {
			return err
		}
	}
	if err := c.noteOrigin(ctx, host); err != nil {
		return err
	}
	if s != nil {
		if err := c.storeSetup(ctx, host, s); err != nil {
			return err
		}
	}
	if isFirstStart && !c.project.Policy.Lands() {
		c.say("Accepted work stays on branches named baton/%s/<number>, since landing is off. "+
			"To switch it on, start with baton up --landing merge.", c.project.Slug)
	}
	return nil
}

// noteOrigin makes origin the project's repo_url, by which other machines find their clones. It leaves an address that a person has
// given, unless that is another repository's, as after a renaming.
func (c *command) noteOrigin(ctx context.Context, host server.Host) error {
	origin, old := c.remotes.OriginForOthers(), c.project.RepoURL
	if origin == "" || old != "" && !c.remotes.Contradict(old) {
		return nil
	}
	args := workflow.UpdateProjectArgs{InProject: workflow.InProject{Project: c.project.Slug}, ProjectFields: workflow.ProjectFields{RepoURL: &origin}}
	updated, err := host.Backend.Queue.UpdateProject(ctx, hostWriter(), &args)
	if err != nil {
		return err
	}
	c.project = updated.Project
	if old != "" {
		c.say("The project's repo_url is now %s, which is this repository's origin.", origin)
	}
	return nil
}

func isPreferred(project, other workflow.Project) bool {
	if project.Archived != other.Archived {
		return other.Archived
	}
	return project.ID < other.ID
}

// createProject creates the project that [command.lookUpProject] described. If its name has been taken since, it looks again.
func (c *command) createProject(ctx context.Context, host server.Host) error {
	slug := c.project.Slug
	fields := workflow.ProjectFields{Workdir: new(c.top), RepoURL: new(c.project.RepoURL), DefaultBranch: new(c.base)}
	args := workflow.CreateProjectArgs{Slug: slug, ProjectFields: fields}
	created, createErr := host.Backend.Queue.CreateProject(ctx, hostWriter(), &args)
	if refusal.ReasonOf(createErr) != refusal.Conflict {
		c.project = created.Project
		return createErr
	}
	if err := c.lookUpProject(ctx, host); err != nil {
		return err
	}
	if c.project.Slug == slug && !c.hasProject() {
		return createErr
	}
	return nil
}

// storeSetup writes the config, and then switches on the landing that the user chose, which needs the config's checks.
func (c *command) storeSetup(ctx context.Context, host server.Host, s *setup) error {
	if err := c.checkDryRun(ctx, host); err != nil {
		return err
	}
	if err := c.file.save(s.text); err != nil {
		return err
	}
	if s.landing == workflow.LandNowhere {
		return nil
	}
	return c.switchLandingOn(ctx, host, s.landing)
}

// checkDryRun refuses to set up a dry run for a project that has real work in its queue.
func (c *command) checkDryRun(ctx context.Context, host server.Host) error {
	if c.Machine.Config.Worker.Backend != config.DryRun {
		return nil
	}
	queue, err := host.Backend.Queue.Queue(ctx, hostWriter(), &workflow.QueueArgs{Project: c.project.Slug})
	if err != nil {
		return err
	}
	if len(queue.Stages) > 0 {
		return refusal.New(refusal.Conflict, "the project %s has tasks in its queue, which a dry run would only pretend to do; "+
			"install an agent, or pass a --config that names one", c.project.Slug)
	}
	return nil
}

// switchLandingOn sets the project's landing as the user. Where that could be any of several people, it only warns.
func (c *command) switchLandingOn(ctx context.Context, host server.Host, landing workflow.LandingMode) error {
	policy := workflow.PolicyFields{Landing: landing, LandingChecks: c.landingChecks()}
	args := workflow.UpdateProjectArgs{InProject: workflow.InProject{Project: c.project.Slug}, ProjectFields: workflow.ProjectFields{Policy: &policy}}
	err := host.AsOwner(ctx, func(owner *client.Client) error {
		updated, err := owner.UpdateProject(ctx, args)
		if err != nil {
			return err
		}
		c.project = updated.Project
		for _, warning := range updated.Warnings {
			c.say("Warning: %s", warning)
		}
		return nil
	})
	if reason := refusal.ReasonOf(err); reason == refusal.PersonOnly || reason == refusal.Forbidden {
		c.say("Warning: landing is still to be switched on in the project's settings, since only a person may do that (%v).", err)
		return nil
	}
	return err
}

// ReadProject returns a project from the database of a running server, which takes no sign-in.
func ReadProject(ctx context.Context, dataDir string, address server.Address, slug string) (workflow.Project, error) {
	host, err := server.Join(ctx, dataDir, address, slog.New(slog.DiscardHandler))
	if err != nil {
		return workflow.Project{}, err
	}
	defer host.Backend.Close()
	read, err := host.Backend.Queue.Project(ctx, hostWriter(), &workflow.GetProjectArgs{InProject: workflow.InProject{Project: slug}})
	return read.Project, err
}
