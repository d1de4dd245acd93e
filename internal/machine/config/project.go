package config

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/workflow"
)

// Caps are the most that a project can choose. One that is left out caps nothing.
type Caps struct {
	Timeout     Duration `json:"timeout"`
	Retries     *int     `json:"retries"`
	MaxMemoryMB int      `json:"max_memory_mb"`
}

func (c Caps) validate() error {
	switch {
	case c.Retries != nil && *c.Retries < 0:
		return invalid("caps.retries", "cannot be negative")
	case c.MaxMemoryMB < 0:
		return invalid("caps.max_memory_mb", "cannot be negative")
	default:
		return nil
	}
}

// Seconds returns the duration in whole seconds, rounded up.
func (d Duration) Seconds() int { return int(math.Ceil(time.Duration(d).Seconds())) }

// Settings returns what people are told of the config.
func (c *Config) Settings() runs.Settings {
	settings := runs.Settings{
		Limits:   runs.RunLimits{TimeoutSeconds: c.Timeout.Seconds(), Retries: &c.Retries, MaxMemoryMB: c.MaxMemoryMB},
		Caps:     runs.RunLimits{TimeoutSeconds: c.Caps.Timeout.Seconds(), Retries: c.Caps.Retries, MaxMemoryMB: c.Caps.MaxMemoryMB},
		Parallel: c.Parallel, Land: c.Land, Push: c.Push, Sandbox: string(c.Sandbox),
	}
	if len(c.Wrap) > 0 {
		settings.Sandbox = "wrap"
	}
	return settings
}

// For returns a copy of the config with the limits that are in force for a project.
func (c *Config) For(agents workflow.Agents) *Config {
	limits := c.Settings().For(agents)
	chosen := *c
	if agents.Timeout != "" {
		chosen.Timeout = Duration(time.Duration(limits.TimeoutSeconds) * time.Second)
	}
	chosen.Retries = *limits.Retries
	chosen.MaxMemoryMB = limits.MaxMemoryMB
	return &chosen
}

// ChoiceFor returns what a project has chosen for the role.
func (n RoleName) ChoiceFor(agents workflow.Agents) workflow.AgentChoice {
	switch n {
	case Planner:
		return agents.Planner
	case Reviewer:
		return agents.Reviewer
	default:
		return agents.Worker
	}
}

// WithModel returns the agent with a model that a project has chosen, and without the price of its own model. It refuses one that
// the agent's models leave out. A program of the user's own could take the name for anything, so it runs only those that are listed.
func (r Role) WithModel(model string) (Role, error) {
	isOpen := len(r.Models) == 0 && r.Backend != Program && workflow.IsModelName(model)
	if !isOpen && !slices.Contains(r.Models, model) {
		return r, fmt.Errorf("the project has chosen the model %q, which is not in the config's %s", model, r.Field("models"))
	}
	r.Model = model
	r.Price = nil
	return r, nil
}

// AddProfile offers one more agent as a profile in every role, unless the config has a profile of that name, or has no room.
func (c *Config) AddProfile(name string, agent Role) {
	if _, exists := c.Profiles[name]; exists || len(c.Profiles) >= workflow.MaxProfiles {
		return
	}
	agent.Profile = name
	agent.field = "profiles." + name
	if c.Profiles == nil {
		c.Profiles = map[string]Role{}
	}
	c.Profiles[name] = agent
	for _, role := range c.Roles() {
		role.Profiles = append(role.Profiles, new(agent.playing(role)))
	}
}
