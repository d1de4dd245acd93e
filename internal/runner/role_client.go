package runner

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/runner/keys"
	"github.com/batonqueue/baton/internal/workflow"
)

// roleClient is the runner's connection to the server for one role, with that role's key and agents.
type roleClient struct {
	key keys.Key
	// agentName is how this role's claims are signed in the journal. signature ends that name, and those of the role's profiles.
	agentName, signature string
	// profiles holds the agents that can play the role. The first takes the stages that name no profile.
	profiles []*profile
	// dryRun stands in for all of them in a project that has chosen a dry run. withModels holds those with a model that a project has chosen.
	dryRun     *profile
	withModels atomic.Pointer[[]*profile]
	// lands is true for a worker whose config and key both let it land.
	lands bool
	// demand is what the role last asked for. Only the main loop uses it.
	demand demand
}

// newRoleClient prepares agents for the key's role, the role's own first. states holds those of the agents that other roles have, by title.
func newRoleClient(m *machine.Machine, key keys.Key, agents []*config.Role, states map[string]*agentState) (*roleClient, error) {
	role := m.Config.Role(key.Role)
	if err := m.PrepareRoles(agents...); err != nil {
		return nil, err
	}
	c := &roleClient{key: key, profiles: newProfiles(m, role, agents, states), signature: fmt.Sprintf("%s@%s", key.Role, m.Config.RunnerName())}
	c.dryRun = newProfile(&config.Role{Name: key.Role, Backend: config.DryRun}, newAgentState(m.Say, "the dry run"))
	c.noteChosen(nil)
	c.agentName = c.signature
	if len(role.Profiles) == 0 || key.Role == config.Planner {
		c.agentName = c.nameOf(c.profiles[0])
	}
	return c, nil
}

// newRoleClients returns a client for each role whose key is set. A planner that the config names plans under the worker's key.
// If it cannot be used it gets a warning and no more, since the other roles do not need it.
func newRoleClients(m *machine.Machine, server string) (clients []*roleClient, err error) {
	found, err := keys.FromEnvironment(m.Env, server)
	if err != nil {
		return nil, err
	}
	states := map[string]*agentState{}
	for _, key := range found {
		c, err := newRoleClient(m, key, m.Config.Role(key.Role).Agents(), states)
		if err != nil {
			return nil, err
		}
		clients = append(clients, c)
	}
	if len(found) == 2 && found[0].Secret == found[1].Secret {
		m.Say("Warning: both roles have one key, which reviews its own work only where the policy is independence: agent.")
	}

	key := found[len(found)-1]
	if key.Role != config.Worker || m.Config.Planner.Backend == "" {
		return clients, nil
	}
	key.Role = config.Planner
	planner, err := newRoleClient(m, key, m.Config.Planner.Agents(), map[string]*agentState{})
	if err != nil {
		m.Say("Warning: this runner plans nothing, since its planner cannot be used: %v", err)
		return clients, nil
	}
	// The planner comes first, because a person is probably watching.
	return slices.Insert(clients, 0, planner), nil
}

// newClaimCall returns a function that claims one stage for the role, or returns nil if there is none. Every call of it sends
// the same request ID, so repeating it after a lost reply gives the same stage.
func (c *roleClient) newClaimCall(project string, lease time.Duration, next workflow.ClaimArgs) func(context.Context) (*workflow.Package, error) {
	next.Project = project
	next.Files = true
	next.LeaseSeconds = new(int(lease.Seconds()))
	next.RequestID = rand.Text()
	return func(ctx context.Context) (*workflow.Package, error) { return c.next(ctx, next) }
}

// next asks for the role's next stage: one to review for a reviewer, and otherwise one to work on.
func (c *roleClient) next(ctx context.Context, next workflow.ClaimArgs) (*workflow.Package, error) {
	if c.key.Role != config.Reviewer {
		next.Agent = c.agentName
		result, err := c.key.Client.Claim(ctx, next)
		return result.Claimed, err
	}
	args := workflow.ReviewArgs{NextArgs: next.NextArgs}
	args.Agent = c.agentName
	result, err := c.key.Client.NextReview(ctx, args)
	return result.Review, err
}
