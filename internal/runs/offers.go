package runs

import (
	"slices"

	"github.com/batonqueue/baton/internal/workflow"
)

// Offers are the names that a project's runners have told of. A list is empty if none has.
type Offers struct {
	// AreKnown is false if no runner serves the project.
	AreKnown                 bool
	Checks, Branches, Models []string
	// Profiles are by role.
	Profiles map[RunRole][]workflow.OfferedProfile
}

// OffersFor returns what these runners offer to any of the projects. A runner that is not running counts only if none is.
func OffersFor(runners []*Runner, projects ...string) Offers {
	serving := slices.DeleteFunc(slices.Clone(runners), func(r *Runner) bool { return !slices.ContainsFunc(projects, r.Serves) })
	if slices.ContainsFunc(serving, (*Runner).IsAlive) {
		serving = slices.DeleteFunc(serving, func(r *Runner) bool { return !r.IsAlive() })
	}
	offers := Offers{AreKnown: len(serving) > 0, Profiles: map[RunRole][]workflow.OfferedProfile{}}
	for _, runner := range serving {
		for _, role := range runner.Roles {
			offers.add(role)
		}
		if runner.Machine == nil {
			continue
		}
		for _, repository := range runner.Machine.Repositories {
			if slices.Contains(projects, repository.Project) {
				offers.Branches = withNew(offers.Branches, repository.Branches...)
			}
		}
	}
	return offers
}

func (o *Offers) add(role RunnerRole) {
	o.Checks = withNew(o.Checks, role.Checks...)
	o.Models = withNew(o.Models, role.Model)
	for _, profile := range role.Profiles {
		o.Models = withNew(o.Models, profile.Model)
		o.Models = withNew(o.Models, profile.Models...)
		if !slices.Contains(o.ProfileNames(role.Role), profile.Name) {
			o.Profiles[role.Role] = append(o.Profiles[role.Role], profile)
		}
	}
}

// ProfileNames returns the names of the profiles that can play a role.
func (o Offers) ProfileNames(role RunRole) (names []string) {
	for _, profile := range o.Profiles[role] {
		names = append(names, profile.Name)
	}
	return names
}

// withNew returns the list with those of the names that it lacks, apart from "".
func withNew(list []string, names ...string) []string {
	for _, name := range names {
		if name != "" && !slices.Contains(list, name) {
			list = append(list, name)
		}
	}
	return list
}
