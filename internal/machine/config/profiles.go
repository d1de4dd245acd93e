package config

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/support/validate"
	"github.com/batonqueue/baton/internal/workflow"
)

// Priced returns the usage with the cost of its tokens at the role's price, if it has one and the agent has reported no cost.
func (r Role) Priced(usage workflow.Usage) workflow.Usage {
	if r.Price == nil {
		return usage
	}
	return r.Price.Apply(usage)
}

// IsFree reports a role whose price is 0.
func (r Role) IsFree() bool { return r.Price != nil && r.Price.IsFree() }

// Agents returns the agents of all roles, profiles included.
func (c *Config) Agents() (agents []*Role) {
	for _, role := range c.Roles() {
		agents = append(agents, role.Agents()...)
	}
	return agents
}

// readAgents validates the profiles and the roles, and gives each role its own copy of every profile. Relative paths start at dir.
func (c *Config) readAgents(dir string) error {
	if err := c.readProfiles(dir); err != nil {
		return err
	}
	for _, role := range c.Roles() {
		if err := c.adoptProfile(role); err != nil {
			return err
		}
		role.Command.resolvePaths(dir)
		if err := role.validate(); err != nil {
			return err
		}
		if err := c.validateLinks(role); err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(c.Profiles)) {
			role.Profiles = append(role.Profiles, new(c.Profiles[name].playing(role)))
		}
	}
	return nil
}

func (c *Config) readProfiles(dir string) error {
	if len(c.Profiles) > workflow.MaxProfiles {
		return invalid("profiles", "may hold at most %d", workflow.MaxProfiles)
	}
	byName := map[string]Role{}
	for _, given := range slices.Sorted(maps.Keys(c.Profiles)) {
		var v validate.Validator
		profile, name := c.Profiles[given], given
		profile.field = "profiles." + given
		workflow.ValidateProfile(&v, profile.field, &name)
		v.Present(profile.field, &name)
		switch {
		case v.Err != nil:
			return v.Err
		case profile.Profile != "":
			return invalid(profile.Field("profile"), "belongs to a role: one profile cannot stand for another")
		case strings.TrimSpace(string(profile.Backend)) == "":
			return invalid(profile.Field("backend"), "is required: %s", BackendNames)
		}
		profile.Profile = name
		profile.Command.resolvePaths(dir)
		if err := profile.validate(); err != nil {
			return err
		}
		byName[name] = profile
	}
	c.Profiles = byName
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		profile := byName[name]
		if err := c.validateLinks(&profile); err != nil {
			return err
		}
		byName[name] = profile
	}
	return nil
}

// playing returns the profile as an agent of the role. A worker's outputs apply to every profile that has a checkout.
func (r Role) playing(role *Role) Role {
	r.Name = role.Name
	if role.Name == Worker && r.SeesFiles() {
		r.Outputs = slices.Concat(role.Outputs, r.Outputs)
	} else {
		r.Outputs = nil
	}
	return r
}

// adoptProfile gives a role that names a profile that profile's settings.
func (c *Config) adoptProfile(role *Role) error {
	if role.Profile == "" {
		return nil
	}
	profile, err := c.profileNamed(role.Field("profile"), &role.Profile)
	if err != nil {
		return err
	}
	if !reflect.DeepEqual(*role, Role{Name: role.Name, Profile: role.Profile, Outputs: role.Outputs}) {
		return invalid(role.Field("profile"), "takes the place of the agent's other settings, so move those to %s", profile.field)
	}
	own := role.Outputs
	*role = profile.playing(role)
	if role.Name != Worker {
		// Left in place, so that they are refused.
		role.Outputs = own
	}
	return nil
}

// profileNamed puts a name in lower case, and returns that profile.
func (c *Config) profileNamed(field string, name *string) (Role, error) {
	*name = strings.ToLower(strings.TrimSpace(*name))
	profile, found := c.Profiles[*name]
	if !found {
		return profile, invalid(field, "names %q, which is not among the config's profiles", *name)
	}
	return profile, nil
}

// validateLinks checks the profiles that an agent escalates to and falls back on.
func (c *Config) validateLinks(agent *Role) error {
	if agent.Escalate != "" {
		if _, err := c.profileNamed(agent.Field("escalate"), &agent.Escalate); err != nil {
			return err
		}
	}
	if agent.Fallback == "" {
		return nil
	}
	fallback, err := c.profileNamed(agent.Field("fallback"), &agent.Fallback)
	if agent.Fallback == agent.Profile {
		return invalid(agent.Field("fallback"), "must be another profile")
	}
	if err == nil && (fallback.SeesFiles() != agent.SeesFiles() || fallback.Backend == DryRun) {
		return invalid(agent.Field("fallback"), "takes over in the middle of a stage, so it cannot be a dry run, and either both or neither must be chat")
	}
	return err
}

// Offered returns a profile as the server and a planner know it.
func (r Role) Offered() workflow.OfferedProfile {
	return workflow.OfferedProfile{Name: r.Profile, Backend: string(r.Backend), Model: r.Model, Models: r.Models, Description: r.Description}
}
