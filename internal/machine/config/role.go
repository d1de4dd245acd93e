package config

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/support/validate"
	"github.com/batonqueue/baton/internal/workflow"
)

// RoleName names the part that an agent plays: worker, reviewer or planner.
type RoleName string

// The roles.
const (
	Worker   RoleName = "worker"
	Reviewer RoleName = "reviewer"
	Planner  RoleName = "planner"
)

// Backend is a kind of agent.
type Backend string

// The backends.
const (
	Codex   Backend = "codex"
	Claude  Backend = "claude"
	ACP     Backend = "acp"
	Program Backend = "command"
	Chat    Backend = "chat"
	DryRun  Backend = runs.DryRunBackend
)

// BackendNames lists the backends, for use in messages.
const BackendNames = "codex, claude, acp, command, chat or dry-run"

// Role is the config of an agent: the one that plays a role, or a profile. docs/reference/backends.md explains each field.
type Role struct {
	Name         RoleName        `json:"-"`
	Backend      Backend         `json:"backend"`
	Model        string          `json:"model"`
	Models       []string        `json:"models"`
	Command      Command         `json:"command"`
	BaseURL      string          `json:"base_url"`
	APIKeySecret string          `json:"api_key_secret"`
	APIKey       string          `json:"api_key"`
	Env          Variables       `json:"env"`
	Network      bool            `json:"network"`
	Temperature  *float64        `json:"temperature"`
	MaxTokens    int             `json:"max_tokens"`
	Images       bool            `json:"images"`
	MCPServers   []string        `json:"mcp_servers"`
	Outputs      []string        `json:"outputs"`
	Provider     string          `json:"provider"`
	Price        *workflow.Price `json:"price"`
	// Profile names the profile that this agent is, if any. Escalate and Fallback name others.
	Profile     string `json:"profile"`
	Escalate    string `json:"escalate"`
	Fallback    string `json:"fallback"`
	Description string `json:"description"`

	// Profiles holds each of the config's profiles as it plays this role, in the order of their names.
	Profiles []*Role `json:"-"`
	// KeyIsImplicit is true if APIKey was found under the vendor's usual name, and the config names no key.
	KeyIsImplicit bool `json:"-"`
	// field is where the config has the agent, such as profiles.cheap. providerVariables are those that [Environment.Resolve] passes on.
	field             string
	providerVariables Variables
	resolved          bool
}

// Field returns the path in the config of one of the agent's settings, for messages.
func (r Role) Field(name string) string { return cmp.Or(r.field, string(r.Name)) + "." + name }

// Agents returns every agent that may play the role: its own first, and then the other profiles.
func (r *Role) Agents() []*Role {
	others := slices.DeleteFunc(slices.Clone(r.Profiles), func(profile *Role) bool { return profile.Profile == r.Profile })
	return append([]*Role{r}, others...)
}

// Candidates returns the agents that the role may really start, its own first. A planner has no stage that could name another
// profile, so it has only its fallbacks.
func (r *Role) Candidates() []*Role {
	all := r.Agents()
	if r.Name != Planner {
		return all
	}
	chain := []*Role{r}
	for next := r.Fallback; next != ""; {
		i := slices.IndexFunc(all, func(other *Role) bool { return other.Profile == next })
		if i < 0 || slices.Contains(chain, all[i]) {
			break
		}
		chain = append(chain, all[i])
		next = all[i].Fallback
	}
	return chain
}

// SeesFiles reports whether the role's backend works in a checkout. All but chat do.
func (r Role) SeesFiles() bool { return r.Backend != Chat }

// StartsProgram reports whether the role's backend runs a program on this machine.
func (r Role) StartsProgram() bool {
	return r.Backend == Codex || r.Backend == Claude || r.Backend == ACP || r.Backend == Program
}

// validate normalises the backend's name, and checks that the role's fields suit that backend.
func (r *Role) validate() error {
	field := r.Field
	r.Backend = Backend(strings.ToLower(strings.TrimSpace(string(r.Backend))))
	switch {
	case !slices.Contains([]Backend{"", Codex, Claude, ACP, Program, Chat, DryRun}, r.Backend):
		return invalid(field("backend"), "must be %s", BackendNames)
	case (r.Backend == Program || r.Backend == ACP) && len(r.Command) == 0:
		return invalid(field("command"), "is required for the backend %s", r.Backend)
	case r.Backend == Chat && r.Model == "":
		return invalid(field("model"), "is required for the backend chat")
	case r.Backend != Chat && (r.Temperature != nil || r.MaxTokens != 0):
		return invalid(field("backend"), "must be chat for temperature and max_tokens to apply")
	case r.Backend != Chat && r.Images:
		return invalid(field("images"), "applies only to the backend chat; other agents open the pictures in their checkout")
	case r.Backend == Chat && len(r.MCPServers) > 0:
		return invalid(field("mcp_servers"), "cannot be given to the backend chat, which has no tools")
	case r.Backend == ACP && r.Product() == OtherProduct && len(r.MCPServers) > 0:
		return invalid(field("mcp_servers"), "can be given to OpenCode and Gemini CLI, but to no other agent of the backend acp")
	case len(r.Outputs) > 0 && (r.Name != Worker && r.Name != "" || r.Backend == Chat):
		return invalid(field("outputs"), "can be given only to a worker that has a checkout")
	case slices.ContainsFunc(r.Outputs, func(pattern string) bool { return !isLocalPattern(pattern) }):
		return invalid(field("outputs"), "must be patterns of paths inside the checkout, such as figures/*.png")
	case len(r.Models) > workflow.MaxProfiles || slices.ContainsFunc(r.Models, func(model string) bool { return model == "" || !workflow.IsModelName(model) }):
		return invalid(field("models"), "must be up to %d names of models", workflow.MaxProfiles)
	case r.MaxTokens < 0:
		return invalid(field("max_tokens"), "cannot be negative")
	}
	if r.Price != nil {
		var v validate.Validator
		r.Price.Validate(&v, field("price"))
		if v.Err != nil {
			return v.Err
		}
	}
	if err := r.validateProvider(); err != nil {
		return err
	}
	return checkBaseURL(field("base_url"), r.BaseURL)
}

func isLocalPattern(pattern string) bool {
	_, err := path.Match(pattern, "")
	return err == nil && filepath.IsLocal(pattern)
}

func checkBaseURL(field, address string) error {
	parsed, err := url.Parse(address)
	if address != "" && (err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" || parsed.User != nil) {
		return invalid(field, "must be an http or https address with no password in it")
	}
	return nil
}

// Role returns the config of the role with this name.
func (c *Config) Role(name RoleName) *Role {
	switch name {
	case Planner:
		return &c.Planner
	case Reviewer:
		return &c.Reviewer
	default:
		return &c.Worker
	}
}
