package cli

import (
	"cmp"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/joho/godotenv"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/batonqueue/baton/internal/assignment/oneshot"
	"github.com/batonqueue/baton/internal/cli/login"
	"github.com/batonqueue/baton/internal/cli/terminal"
	"github.com/batonqueue/baton/internal/client/taskfile"
	"github.com/batonqueue/baton/internal/runner"
	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/runner/process"
	"github.com/batonqueue/baton/internal/runner/secrets"
	"github.com/batonqueue/baton/internal/server"
	"github.com/batonqueue/baton/internal/server/localdb"
	"github.com/batonqueue/baton/internal/workflow"
)

// machineFlags say how a command that starts programs is set up.
type machineFlags struct{ config, envFile, stateDir, runDir string }

func (f *machineFlags) define(flags *pflag.FlagSet) {
	f.defineFiles(flags)
	f.defineState(flags)
}

func (f *machineFlags) defineFiles(flags *pflag.FlagSet) {
	flags.StringVar(&f.config, "config", "", "the runner's `file` (default ~/.config/baton/runner.yaml)")
	flags.StringVar(&f.envFile, "env-file", "", "`file` of NAME=value lines, for variables that are not set")
}

func (f *machineFlags) defineRunDir(command *cobra.Command) {
	command.Flags().StringVar(&f.runDir, "dir", "", "the `directory` of a baton run, whose task and server are then used")
}

// record is empty unless --dir names a directory that baton run has planned in.
func (f *machineFlags) record() (oneshot.Record, error) {
	if f.runDir == "" {
		return oneshot.Record{}, nil
	}
	return f.dir().Record()
}

func (f *machineFlags) defineState(flags *pflag.FlagSet) {
	flags.StringVar(&f.stateDir, "state-dir", "", "`directory` of checkouts, runs and caches (default ~/.local/state/baton)")
}

func configDir() string {
	dir, _ := os.UserConfigDir()
	return filepath.Join(dir, "baton")
}

func defaultStateDir() string {
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv("XDG_STATE_HOME"), filepath.Join(home, ".local", "state")), "baton")
}

func secretStore() secrets.Store {
	return secrets.Store{Path: filepath.Join(configDir(), "secrets.json"), KeyPath: filepath.Join(defaultStateDir(), "secrets.key")}
}

func (f *machineFlags) state() runner.StateDir {
	if f.runDir != "" {
		return f.dir().State()
	}
	dir, _ := filepath.Abs(cmp.Or(f.stateDir, defaultStateDir()))
	return runner.StateDir(dir)
}

// configPath never defaults to the current directory, which may be a checkout that an agent wrote.
func (f *machineFlags) configPath() string {
	return cmp.Or(f.config, filepath.Join(configDir(), "runner.yaml"))
}

func (f *machineFlags) readConfig(command *cobra.Command) (*config.Config, error) {
	if _, err := os.Stat(f.configPath()); err != nil && f.config == "" {
		return nil, workflow.Refuse(workflow.Invalid, "no backend is named: write %s or pass --config; docs/runner.md has an example", f.configPath())
	}
	return readFile(command, f.configPath(), config.Read)
}

// machine reads the files that the flags name.
func (f *machineFlags) machine(command *cobra.Command) (*runner.Machine, error) {
	c, err := f.readConfig(command)
	if err != nil {
		return nil, err
	}
	return f.machineWith(command, c)
}

// machineOrDefault is for a command that starts no agent. With no config, it takes the project's workdir on trust.
func (f *machineFlags) machineOrDefault(command *cobra.Command) (*runner.Machine, error) {
	if _, err := os.Stat(f.configPath()); err == nil || f.config != "" {
		return f.machine(command)
	}
	c := config.Default()
	c.Roots = []string{"/"}
	return f.machineWith(command, c)
}

func (f *machineFlags) machineWith(command *cobra.Command, c *config.Config) (*runner.Machine, error) {
	if err := cmp.Or(process.HideFromChildren(), f.loadEnvFile(command)); err != nil {
		return nil, err
	}
	if f.runDir != "" {
		c.Roots = append(c.Roots, string(f.dir()))
	}
	// Ctrl-C also ends a program that reads our output, and the work still has to be saved.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return &runner.Machine{
		Config: c, Env: config.ParseEnvironment(os.Environ()), Secrets: secretStore(), State: f.state(), Screen: terminal.NewBoard(os.Stderr),
	}, nil
}

func (f *machineFlags) loadEnvFile(command *cobra.Command) error {
	if f.envFile == "" {
		return nil
	}
	text, err := readFile(command, f.envFile, taskfile.ReadText)
	if err != nil {
		return err
	}
	values, err := godotenv.Unmarshal(text)
	if _, nameless := values[""]; err != nil || nameless {
		// The library's error quotes the file.
		return workflow.Refuse(workflow.Invalid, "%s has a line that is not NAME=value, or an open quote", f.envFile)
	}
	for name, value := range values {
		if os.Getenv(name) == "" {
			err = cmp.Or(err, os.Setenv(name, value))
		}
	}
	return err
}

// runnerServer follows no login: a key must never go to a server that it was not meant for.
func runnerServer() string { return cmp.Or(os.Getenv("BATON_URL"), "http://"+server.DefaultListen) }

// sensitivePaths are those that would let an agent act as someone else, with what each is.
func (f *machineFlags) sensitivePaths(dataDir string) map[string]string {
	defaultDir, _ := localdb.DefaultDir()
	loginFile, _ := login.Path()
	paths := map[string]string{}
	add := func(path, what string) {
		if absolute, err := filepath.Abs(path); path != "" && err == nil {
			paths[absolute] = what
		}
	}
	add(filepath.Join(cmp.Or(dataDir, os.Getenv("BATON_DATA_DIR"), defaultDir), "postgres"), "the server's data, and makes its reader an admin")
	add(loginFile, "your login, and lets its reader approve as you")
	add(f.envFile, "the runner's keys")
	return paths
}
