package runner

import (
	"fmt"
	"slices"

	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/workflow"
)

// chosenAgent returns the agent that plays the role in a project wherever a stage names no profile. It fails if the project has
// chosen one that this runner does not offer.
func (c *roleClient) chosenAgent(agents workflow.Agents) (*profile, error) {
	if agents.IsDryRun() {
		return c.dryRun, nil
	}
	choice := c.key.Role.ChoiceFor(agents)
	chosen := c.profiles[0]
	if choice.Profile != "" {
		chosen = c.named(choice.Profile)
	}
	if chosen == nil {
		return nil, fmt.Errorf("the project has chosen the profile %s as its %s, which this runner does not offer", choice.Profile, c.key.Role)
	}
	if agents.WantsRealAgents() && chosen.isDryRun() {
		firstReal := slices.IndexFunc(c.profiles, func(p *profile) bool { return !p.isDryRun() })
		if firstReal < 0 {
			return nil, fmt.Errorf("the project wants real agents, and this runner's %s is only a dry run", c.key.Role)
		}
		chosen = c.profiles[firstReal]
	}
	if choice.Model == "" || choice.Model == chosen.config.Model || chosen.isDryRun() {
		return chosen, nil
	}
	return chosen.withModel(choice.Model)
}

func (p *profile) isDryRun() bool { return p.config.Backend == config.DryRun }

// withModel returns the agent with another model, and the same one each time. It is paused and stopped by itself, so that a misspelt
// model stops only the projects that have chosen it, and only for as long as they do.
func (p *profile) withModel(model string) (*profile, error) {
	settings, err := p.config.WithModel(model)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byModel[model] == nil {
		p.byModel[model] = newProfile(&settings, newAgentState(p.state.outage.say, p.state.title+" with "+model))
	}
	return p.byModel[model], nil
}

// inUse returns the role's agents: those of the config, and those with a model that some project has chosen.
func (c *roleClient) inUse() []*profile { return slices.Concat(c.profiles, *c.withModels.Load()) }

// noteChosen records which agents the role's projects have chosen.
func (c *roleClient) noteChosen(chosen []*profile) {
	var withModels []*profile
	for _, p := range chosen {
		if p != c.dryRun && !slices.Contains(c.profiles, p) && !slices.Contains(withModels, p) {
			withModels = append(withModels, p)
		}
	}
	c.withModels.Store(&withModels)
}
