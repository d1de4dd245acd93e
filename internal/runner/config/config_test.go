package config_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/runner/config"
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
		"retries: -1":                       "retries must be from 0",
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
