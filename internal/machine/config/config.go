// Package config reads the runner's config file, which is the only source of the commands that the runner runs, and decides which
// environment variables they get.
package config

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/client/taskfile"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// MaxParallel is how many stages a runner can be told to hold at once.
const MaxParallel = 200

// Config is the content of the runner's config file. docs/reference/runner-config.md explains each field.
type Config struct {
	Roots         []string           `json:"roots"`
	Repositories  []string           `json:"repositories"`
	Worker        Role               `json:"worker"`
	Reviewer      Role               `json:"reviewer"`
	Planner       Role               `json:"planner"`
	Profiles      map[string]Role    `json:"profiles"`
	Builds        map[string]Build   `json:"builds"`
	Setup         Command            `json:"setup"`
	Copy          []string           `json:"copy"`
	Wrap          Command            `json:"wrap"`
	Checks        map[string]Command `json:"checks"`
	Env           Variables          `json:"env"`
	Timeout       Duration           `json:"timeout"`
	Lease         Duration           `json:"lease"`
	Retries       int                `json:"retries"`
	MaxMemoryMB   int                `json:"max_memory_mb"`
	Caps          Caps               `json:"caps"`
	Parallel      int                `json:"parallel"`
	Push          bool               `json:"push"`
	Land          bool               `json:"land"`
	WatchInterval Duration           `json:"watch_interval"`
	Forge         Forge              `json:"forge"`
	Intake        *Intake            `json:"intake"`
	Sandbox       Sandbox            `json:"sandbox"`
	HidePaths     []string           `json:"hide_paths"`
	SharePaths    []string           `json:"share_paths"`
	// Name is the runner's name on the server. Upload lets prompts and transcripts go there.
	Name   string `json:"name"`
	Upload bool   `json:"upload"`
	// Path is the file that the config was read from, or empty for a built-in one.
	Path string `json:"-"`
}

// Default returns a config with the default limits, no roots, and no backend for any role.
func Default() *Config {
	return &Config{
		Worker: Role{Name: Worker}, Reviewer: Role{Name: Reviewer}, Planner: Role{Name: Planner}, Upload: true,
		Timeout: Duration(20 * time.Minute), Lease: Duration(time.Minute), Retries: 2, Sandbox: SandboxStrict,
		WatchInterval: Duration(time.Minute),
	}
}

// Roles returns every role, whether or not it has a backend.
func (c *Config) Roles() []*Role { return []*Role{&c.Worker, &c.Reviewer, &c.Planner} }

// Read parses and validates the config in source. path names the file in errors, and relative paths start at its directory.
func Read(path string, source io.Reader) (*Config, error) {
	c := Default()
	// Its default depends on whether the config has a wrap.
	c.Sandbox = ""
	file, err := taskfile.Read(path, source, c)
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	for i, root := range c.Roots {
		c.Roots[i] = resolvePath(dir, root)
	}
	if err := resolveEach("hide_paths", c.HidePaths, dir); err != nil {
		return nil, file.Locate(err)
	}
	if err := resolveEach("share_paths", c.SharePaths, dir); err != nil {
		return nil, file.Locate(err)
	}
	c.Path = filepath.Join(dir, filepath.Base(path))
	c.Wrap.resolvePaths(dir)
	if err := c.readAgents(dir); err != nil {
		return c, file.Locate(err)
	}
	return c, file.Locate(c.validate())
}

func (c *Config) validate() error {
	switch lease := time.Duration(c.Lease); {
	case c.Retries < 0 || c.Retries > workflow.MaxRetries:
		return invalid("retries", "must be from 0 to %d", workflow.MaxRetries)
	case c.Parallel < 0 || c.Parallel > MaxParallel:
		return invalid("parallel", "must be from 1 to %d", MaxParallel)
	case c.MaxMemoryMB < 0:
		return invalid("max_memory_mb", "cannot be negative")
	case lease < time.Second || lease > workflow.MaxLeaseSeconds*time.Second:
		return invalid("lease", "must be from 1s to 24h")
	}
	if err := c.Caps.validate(); err != nil {
		return err
	}
	if err := c.validateName(); err != nil {
		return err
	}
	for i, path := range c.Copy {
		c.Copy[i] = filepath.Clean(path)
		if !filepath.IsLocal(path) || c.Copy[i] == "." || c.Copy[i] == ".git" {
			return invalid(fmt.Sprintf("copy[%d]", i), "must be a path inside the workdir")
		}
	}
	for name, command := range c.Checks {
		if len(command) == 0 {
			return invalid("checks."+name, "needs a command, such as [go, test, ./...]")
		}
	}
	for name, build := range c.Builds {
		if err := build.validate(name); err != nil {
			return err
		}
	}
	if err := c.validateRepositories(); err != nil {
		return err
	}
	if err := c.Forge.validate(); err != nil {
		return err
	}
	if err := c.Intake.validate(); err != nil {
		return err
	}
	return c.validateSandbox()
}

// CheckCommand returns the command of the check with this name in any letter case, or nil.
func (c *Config) CheckCommand(name string) Command {
	for known, command := range c.Checks {
		if strings.EqualFold(known, name) {
			return command
		}
	}
	return nil
}

// resolveEach makes the paths in a field of the config absolute.
func resolveEach(field string, paths []string, dir string) error {
	for i, path := range paths {
		if strings.TrimSpace(path) == "" {
			return invalid(fmt.Sprintf("%s[%d]", field, i), "cannot be empty")
		}
		paths[i] = filepath.Clean(resolvePath(dir, path))
	}
	return nil
}

// resolvePath makes a path absolute: ~ stands for the home directory, and a relative path starts at dir.
func resolvePath(dir, path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return filepath.Join(home, path[1:])
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func invalid(field, format string, args ...any) error {
	return refusal.OfField(refusal.Invalid, field, format, args...)
}

// CheckNames returns the names of the checks, in order.
func (c *Config) CheckNames() []string { return slices.Sorted(maps.Keys(c.Checks)) }
