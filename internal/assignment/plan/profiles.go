package plan

import (
	"context"
	"slices"

	"github.com/batonqueue/baton/internal/workflow"
)

// offeredProfiles returns the profiles that can work on the project's stages: this machine's, and those of the runners that are up.
// If the runners cannot be listed, the planner chooses among fewer.
func (p Planner) offeredProfiles(ctx context.Context) (offered []workflow.OfferedProfile) {
	for _, profile := range p.Config.Worker.Profiles {
		offered = append(offered, profile.Offered())
	}
	listed, _ := p.Client.Runners(ctx, workflow.RunnersArgs{})
	for _, runner := range listed.Runners {
		for _, profile := range runner.WorkerProfiles(p.Project.Slug) {
			if !offers(offered, profile.Name) {
				offered = append(offered, profile)
			}
		}
	}
	return offered
}

func offers(profiles []workflow.OfferedProfile, name string) bool {
	return slices.ContainsFunc(profiles, func(profile workflow.OfferedProfile) bool { return profile.Name == name })
}

// Profiles returns the profiles that a stage may name.
func (data promptData) Profiles() []workflow.OfferedProfile { return data.profiles }
