package config_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/testing/batontest"
)

func read(dir, text string) (*config.Config, error) {
	return config.Read(filepath.Join(dir, "runner.yaml"), strings.NewReader(text))
}

func TestAFileIsReadHoweverItWasSaved(t *testing.T) {
	dir := t.TempDir()
	batontest.WriteFiles(t, dir, "review.py", "")
	const text = "roots: [repos]\nworker: {backend: codex, command: ./codex, env: {A: 1}}\nreviewer: {backend: command, command: [python3, review.py, other.py]}\n" +
		"checks: {test: [./test.sh, 1.10]}\ntimeout: 90s\nretries: 0\nwrap: []\n"
	clean, err := read(dir, text)
	require.NoError(t, err)
	assert.Equal(t, []string{filepath.Join(dir, "repos")}, clean.Roots)
	assert.Equal(t, config.Command{filepath.Join(dir, "codex")}, clean.Worker.Command)
	assert.Equal(t, config.Variables{"A=1"}, clean.Worker.Env)
	assert.Equal(t, config.Command{"python3", filepath.Join(dir, "review.py"), "other.py"}, clean.Reviewer.Command)
	assert.Equal(t, config.Command{"./test.sh", "1.10"}, clean.CheckCommand("TEST"))
	assert.Equal(t, 90*time.Second, time.Duration(clean.Timeout))
	assert.Zero(t, clean.Retries)

	saved, err := read(dir, "\uFEFF"+strings.NewReplacer("\n", "\r\n", "backend: codex", "Backend: Codex", "90s", "90S").Replace(text))
	require.NoError(t, err)
	assert.Equal(t, clean, saved)
}

func TestAMistakeIsNamedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"wroker: {}":                        "wroker is not a known",
		"worker: {backend: gpt}":            "worker.backend must be codex, claude",
		"worker: {backend: command}":        "worker.command is required",
		"reviewer: {backend: chat}":         "reviewer.model is required",
		"worker: {base_url: localhost:1}":   "worker.base_url must be an http",
		"worker: {env: [BATON_WORKER_KEY]}": "worker.env cannot hold BATON_WORKER_KEY",
		"checks: {test: go test}":           "checks.test must be a list",
		"checks: {test: []}":                "checks.test needs a command",
		"checks: {a: [x], A: [y]}":          "checks.a is given twice",
		"timeout: 20":                       "timeout must be a time with its unit",
		"copy: [../.ssh]":                   "copy[0] must be a path inside",
		"sandbox: on":                       "sandbox must be hide, strict or off",
		"sandbox: strict\nwrap: [env]":      "sandbox cannot be strict in a config with a wrap",
		"hide_paths: ['']":                  "hide_paths[0] cannot be empty",
		"worker: {backend: acp}":            "worker.command is required",
		"worker: {profile: a}":              `worker.profile names "a", which is not`,
		"worker: {profile: a, model: m}\nprofiles: {a: {backend: codex}}":            "worker.profile takes the place of",
		"profiles: {a: {model: m}}":                                                  "profiles.a.backend is required",
		"profiles: {a b: {backend: codex}}":                                          "profiles.a b must be up to 63",
		"profiles: {a: {backend: codex, escalate: b}}":                               `profiles.a.escalate names "b"`,
		"profiles: {a: {backend: codex, fallback: b}, b: {backend: chat, model: m}}": "profiles.a.fallback takes over in the middle",
		"profiles: {a: {backend: codex, fallback: A}}":                               "profiles.a.fallback must be another profile",
		"worker: {backend: codex, price: {input: -1}}":                               "worker.price.input must be from 0 to 1000000",
		"worker: {backend: codex, price: {cached: 2000000}}":                         "worker.price.cached must be from 0 to 1000000",
		"worker: {backend: chat, model: m, provider: acme}":                          "worker.provider must be one of anthropic, deepseek",
		"retries: -1": "retries must be from 0",
	} {
		_, err := read("/", "push: false\n"+text)
		assert.ErrorContains(t, err, "runner.yaml:2: "+want)
	}
}

func TestTheEnvironmentWinsOverTheStoreAndThatOverTheFile(t *testing.T) {
	resolve := func(env config.Environment, stored string) config.Role {
		role := config.Role{Name: config.Worker, Backend: config.Chat, BaseURL: "http://file", APIKeySecret: "my-key", APIKey: "file"}
		require.NoError(t, env.Resolve(&role, func(string) (string, error) { return stored, nil }))
		return role
	}
	assert.Equal(t, "environment", resolve(config.Environment{"MY_KEY": "environment"}, "store").APIKey)
	assert.Equal(t, "store", resolve(nil, "store").APIKey)
	assert.Equal(t, "file", resolve(nil, "").APIKey)
	assert.Equal(t, "http://other", resolve(config.Environment{"BATON_WORKER_BASE_URL": "http://other"}, "").BaseURL)

	pasted := config.Role{Name: config.Worker, Backend: config.Codex, APIKeySecret: "sk-pasted"}
	err := config.Environment{}.Resolve(&pasted, func(string) (string, error) { return "", nil })
	assert.ErrorContains(t, err, "worker.api_key_secret names a secret that is neither")
	assert.NotContains(t, err.Error(), "sk-pasted")
}

// resolved returns the worker of a config, with the key and the address that it finds in env.
func resolved(t *testing.T, text string, env config.Environment) config.Role {
	c, err := read("/", text)
	require.NoError(t, err)
	require.NoError(t, env.Resolve(&c.Worker, func(string) (string, error) { return "", nil }))
	return c.Worker
}

func TestAProvidersNameFillsInItsAddressAndKey(t *testing.T) {
	env := config.Environment{"DEEPSEEK_API_KEY": "the-key"}
	worker := resolved(t, "worker: {backend: chat, model: m, provider: DeepSeek}", env)
	assert.Equal(t, []string{"https://api.deepseek.com", "the-key"}, []string{worker.BaseURL, worker.APIKey})
	assert.Equal(t, "http://127.0.0.1:1234/v1", resolved(t, "worker: {backend: chat, model: m, provider: LM Studio}", nil).BaseURL)

	env["DEEPSEEK_API_BASE"] = "http://proxy"
	assert.Equal(t, "http://proxy", resolved(t, "worker: {backend: chat, model: m, provider: deepseek}", env).BaseURL)
	assert.Equal(t, "http://proxy", resolved(t, "worker: {backend: chat, model: m, api_key_secret: DEEPSEEK_API_KEY}", env).BaseURL)

	keyless := config.Role{Name: config.Worker, Backend: config.Chat, Provider: "openrouter"}
	assert.ErrorContains(t, env.Resolve(&keyless, func(string) (string, error) { return "", nil }), "set OPENROUTER_API_KEY")
}

func TestClaudeCodeKeepsTheProviderThatItHasByHand(t *testing.T) {
	env := config.Environment{"ANTHROPIC_AUTH_TOKEN": "t", "AWS_PROFILE": "p", "CLOUD_ML_REGION": "r", "NODE_EXTRA_CA_CERTS": "ca", "CODEX_CA_CERTIFICATE": "ca"}
	given := func(more string) []string {
		return env.Allowed(resolved(t, "worker: {backend: claude, "+more+"}", env).LoginVariables())
	}
	assert.ElementsMatch(t, []string{"ANTHROPIC_AUTH_TOKEN=t", "NODE_EXTRA_CA_CERTS=ca", "CODEX_CA_CERTIFICATE=ca"}, given(""))
	assert.NotContains(t, given("base_url: http://other"), "ANTHROPIC_AUTH_TOKEN=t", "the user's token goes to no other provider")
	env["CLAUDE_CODE_USE_BEDROCK"] = "1"
	assert.Subset(t, given(""), []string{"CLAUDE_CODE_USE_BEDROCK=1", "AWS_PROFILE=p"})
	assert.Contains(t, given("env: [CLAUDE_CODE_USE_VERTEX=1]"), "CLOUD_ML_REGION=r")
}
