package up

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/batonqueue/baton/internal/machine/config"
)

// knownAgent is an agent that baton up looks for. role is what the config says to start it.
type knownAgent struct{ name, program, role, npmPackage string }

// knownAgents are in the order of preference.
var knownAgents = []knownAgent{
	{"Codex", "codex", "{backend: codex}", "@openai/codex"},
	{"Claude Code", "claude", "{backend: claude}", "@anthropic-ai/claude-code"},
	{"OpenCode", "opencode", "{backend: acp, command: [opencode, acp]}", "opencode-ai"},
	{"Gemini CLI", "gemini", "{backend: acp, command: [gemini, --acp]}", "@google/gemini-cli"},
}

// dryRunAgent stands in while no agent is installed.
var dryRunAgent = knownAgent{name: "the dry run", program: string(config.DryRun), role: "{backend: " + string(config.DryRun) + "}"}

// team says which agent does the work, and which one plans and reviews it.
type team struct{ worker, reviewer knownAgent }

// installedAgents returns the known agents that are on PATH.
func installedAgents() (found []knownAgent) {
	for _, agent := range knownAgents {
		if _, err := exec.LookPath(agent.program); err == nil {
			found = append(found, agent)
		}
	}
	return found
}

// offerInstalledAgents makes a profile of each agent on PATH, so that a project can choose it in the panel. The config's file stays as it is.
func offerInstalledAgents(c *config.Config) error {
	for _, agent := range installedAgents() {
		alone, err := configText("worker: " + agent.role).parse(c.Path)
		if err != nil {
			return err
		}
		alone.Worker.Description = agent.name
		c.AddProfile(agent.program, alone.Worker)
	}
	return nil
}

// findTeam picks from the agents on PATH. With two or more, one reviews what another made.
func findTeam() team {
	found := installedAgents()
	if len(found) == 0 {
		return team{dryRunAgent, dryRunAgent}
	}
	return team{found[0], found[min(1, len(found)-1)]}
}

func (t team) isDryRun() bool { return t.worker == dryRunAgent }

// describeAgents says who plays each role.
func describeAgents(c *config.Config) string {
	worker := agentName(c.Worker)
	reviewer := agentName(c.Reviewer)
	planner := agentName(c.Planner)
	switch {
	case planner == "" && worker == reviewer:
		return worker + " works and reviews"
	case planner == "":
		return worker + " works; " + reviewer + " reviews"
	case planner != reviewer:
		return planner + " plans; " + worker + " works; " + reviewer + " reviews"
	case worker != reviewer:
		return worker + " works; " + reviewer + " plans and reviews"
	default:
		return worker + " plans, works and reviews"
	}
}

// agentName returns the name of a role's agent, or "" if it has none.
func agentName(role config.Role) string {
	program := string(role.Backend)
	if len(role.Command) > 0 {
		program = filepath.Base(role.Command[0])
	}
	for _, agent := range append([]knownAgent{dryRunAgent}, knownAgents...) {
		if agent.program == program {
			return agent.name
		}
	}
	if role.Backend == config.Program {
		return "your program"
	}
	return cmp.Or(role.Model, program)
}

// howToAddAnAgent tells a user with no agent what to do.
func howToAddAnAgent() string {
	lines := []string{"No agent is installed. For real work, install one of these, sign in to it, and run baton up again:", ""}
	for _, agent := range knownAgents {
		lines = append(lines, "  npm install -g "+agent.npmPackage)
	}
	return strings.Join(append(lines, "", "Or name a chat API or a program of your own in the config, as docs/guides/models.md shows."), "\n")
}
