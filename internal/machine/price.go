package machine

import (
	"cmp"

	"github.com/batonqueue/baton/internal/machine/agent/assistant"
	"github.com/batonqueue/baton/internal/machine/config"
)

// UnpricedModel returns the model of an agent that has no price and is known to report no cost. The model is "" if it has no name.
// Whether any other agent reports a cost shows only once it has run.
func (m *Machine) UnpricedModel(role config.Role) (model string, needsPrice bool) {
	switch {
	case role.Price != nil:
		return "", false
	case role.Backend == config.Codex:
		environment := config.ParseEnvironment(m.Env.Allowed(m.Config.Env, role.LoginVariables(), role.Env))
		return cmp.Or(role.Model, assistant.CodexHome(environment).CodexModel()), true
	case role.Product() == config.GeminiCLI, role.Product() == config.OpenCode && role.BaseURL != "":
		return role.Model, role.Model != ""
	default:
		return "", false
	}
}
