package runner

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

var providerBackoff = retry.Backoff{First: 2 * time.Second, Longest: 10 * time.Minute}

// maxFailedTasks is the number of different tasks that an agent fails on in a row before the runner blames the agent and stops it.
const maxFailedTasks = 5

// profile is one agent that can play a role: one of the config's profiles, or the role's own agent.
type profile struct {
	config *config.Role
	state  *agentState

	mu sync.Mutex
	// failedTasks holds the tasks that the agent has failed on since its last answer.
	failedTasks map[int64]bool
	// byModel holds the agent with each other model that a project has chosen.
	byModel map[string]*profile
}

func newProfile(agent *config.Role, state *agentState) *profile {
	return &profile{config: agent, state: state, byModel: map[string]*profile{}}
}

// agentState says whether an agent can be used. The roles share a profile's, since they share its provider and its login.
type agentState struct {
	// title names the agent in messages.
	title  string
	outage *outageBackoff
	// waitingJobs counts the jobs that hold a claim until this agent is back.
	waitingJobs atomic.Int64
	// fault is why the agent is stopped until the runner starts again, or nil.
	fault atomic.Pointer[error]
}

func newAgentState(say func(format string, args ...any), title string) *agentState {
	return &agentState{title: title, outage: &outageBackoff{say: say, name: title + "'s provider", backoff: providerBackoff}}
}

// newProfiles returns the agents of a role. states holds the state of each agent that another role has too, by its title.
func newProfiles(m *machine.Machine, role *config.Role, agents []*config.Role, states map[string]*agentState) (profiles []*profile) {
	for _, agent := range agents {
		title := "the " + string(role.Name)
		if agent.Profile != "" {
			title = "the profile " + agent.Profile
		}
		if states[title] == nil {
			states[title] = newAgentState(m.Say, title)
		}
		profiles = append(profiles, newProfile(agent, states[title]))
	}
	return profiles
}

// stopped returns why the agent is stopped, or nil.
func (p *profile) stopped() error {
	if fault := p.state.fault.Load(); fault != nil {
		return *fault
	}
	return nil
}

// trackFailures records whether a run for the task failed, and returns on how many tasks in a row the agent has now failed.
func (p *profile) trackFailures(task int64, failed bool) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.failedTasks == nil || !failed {
		p.failedTasks = map[int64]bool{}
	}
	if failed {
		p.failedTasks[task] = true
	}
	return len(p.failedTasks)
}

// nameOf returns the name under which a profile's moves are signed.
func (c *roleClient) nameOf(p *profile) string {
	return fmt.Sprintf("%s-%s", cmp.Or(p.config.Profile, string(p.config.Backend)), c.signature)
}

// named returns the role's profile of this name, or nil.
func (c *roleClient) named(name string) *profile {
	if i := slices.IndexFunc(c.profiles, func(p *profile) bool { return p.config.Profile == name }); i >= 0 && name != "" {
		return c.profiles[i]
	}
	return nil
}

// withFallbacks returns a profile and those that it falls back on, in order, leaving out the stopped ones.
func (c *roleClient) withFallbacks(p *profile) (chain []*profile) {
	for ; p != nil && !slices.Contains(chain, p); p = c.named(p.config.Fallback) {
		chain = append(chain, p)
	}
	return slices.DeleteFunc(chain, func(p *profile) bool { return p.stopped() != nil })
}

// isLost reports whether a profile and all that it falls back on are stopped.
func (c *roleClient) isLost(p *profile) bool { return len(c.withFallbacks(p)) == 0 }

// standIn returns the first of a profile and its fallbacks whose provider is not paused, or nil. It returns nil too once
// maxWaiting jobs wait for the profile, or each try during a long outage would add one more.
func (c *roleClient) standIn(p *profile, maxWaiting int) *profile {
	chain := c.withFallbacks(p)
	i := slices.IndexFunc(chain, func(p *profile) bool { return !p.state.outage.paused() })
	if i < 0 || p.state.waitingJobs.Load() >= int64(maxWaiting) {
		return nil
	}
	return chain[i]
}

// profileFor returns the profile that a claimed stage is for. A worker's goes up one step for each send-back. It fails if the project
// has just chosen an agent that this runner lacks, and then returns the role's own.
func (c *roleClient) profileFor(pack *workflow.Package) (*profile, error) {
	stage := pack.Stage
	chosen, err := c.chosenAgent(pack.Project.Agents)
	switch {
	case err != nil:
		return c.profiles[0], err
	case c.key.Role == config.Planner || chosen == c.dryRun:
		return chosen, nil
	case c.key.Role == config.Reviewer:
		return cmp.Or(c.named(stage.ReviewProfile), chosen), nil
	}
	wanted := cmp.Or(c.named(stage.Profile), chosen)
	steps := stage.Attempt - 1
	if stage.Kind == workflow.LandStage {
		// A landing comes to any runner, whatever its profile, and each of its repairs is an attempt.
		able := slices.Concat([]*profile{wanted}, c.profiles)
		able = slices.DeleteFunc(able, func(p *profile) bool { return c.isLost(p) || !p.config.SeesFiles() })
		if len(able) > 0 {
			wanted = able[0]
		}
		steps = 1
	}
	for ; steps > 0 && stage.ReworkRemarks != ""; steps-- {
		if next := c.named(wanted.config.Escalate); next != nil && !c.isLost(next) {
			wanted = next
		}
	}
	return wanted, nil
}

// offered returns the profiles that the role tells the server of.
func (c *roleClient) offered() (offered []workflow.OfferedProfile) {
	for _, p := range c.profiles {
		if p.config.Profile != "" && !c.isLost(p) {
			offered = append(offered, p.config.Offered())
		}
	}
	return offered
}
