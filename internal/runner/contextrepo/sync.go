package contextrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/forge"
	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/inputs"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// Options say what [Sync] records and where it pushes.
type Options struct {
	// Task is the task to record. If it is empty, all tasks of Project are recorded.
	Task    workflow.TaskRef
	Project string
	// Dir is the context repository. It defaults to the code's directory with "-context" added.
	Dir string
	// Push pushes the context repository, or with Code the tasks' branches in the code's repository.
	Push, Code bool
	// Remote is the URL or path to push to. It defaults to origin.
	Remote string
	// Create is the kind of forge on which to create the remote first, and ForgeURL is that forge's web address.
	Create, ForgeURL string
	// Unattended says that nobody is there to answer git's questions.
	Unattended bool
}

// Result says what [Sync] committed, created and pushed.
type Result struct {
	Dir       string             `json:"context"`
	Committed []workflow.TaskRef `json:"committed"`
	// Remote is where the push went. It is given without any part that could hold a token.
	Remote  string   `json:"remote,omitempty"`
	Created bool     `json:"created"`
	Pushed  []string `json:"pushed"`
}

// Summary says in a sentence or two what was done.
func (r Result) Summary() string {
	summary := fmt.Sprintf("Tasks committed: %d.", len(r.Committed))
	if len(r.Pushed) > 0 {
		summary += fmt.Sprintf(" Pushed %s to %s.", strings.Join(r.Pushed, ", "), r.Remote)
	}
	return summary
}

// StepError is the failure of one step of a sync.
type StepError struct {
	Step string
	Err  error
}

func (e StepError) Error() string { return e.Step + ": " + e.Err.Error() }
func (e StepError) Unwrap() error { return e.Err }

// WithoutPrompts returns an environment in which git fails where it would ask for a login.
func WithoutPrompts(env []string) []string {
	return append(slices.Clip(env), "GIT_TERMINAL_PROMPT=0", "SSH_ASKPASS_REQUIRE=force", "SSH_ASKPASS=false")
}

// syncer holds the state that the steps of one [Sync] share.
type syncer struct {
	machine *machine.Machine
	Options
	histories []inputs.TaskHistory
	result    Result
	// source is the repository to push, and target the remote as git is given it.
	source git.Client
	target string
	// code is the source if that is the project's repository.
	code *git.Repo
}

// Sync commits tasks of one project to the context repository, and then creates the remote and pushes if the options say so.
// An error from one of those steps names the step.
func Sync(ctx context.Context, m *machine.Machine, c *client.Client, options Options) (Result, error) {
	if err := options.validate(); err != nil {
		return Result{}, err
	}
	histories, err := readHistories(ctx, c, options)
	if err != nil {
		return Result{}, err
	}
	s := &syncer{machine: m, Options: options, histories: histories, result: Result{Committed: []workflow.TaskRef{}, Pushed: []string{}}}
	for _, step := range []struct {
		name   string
		wanted bool
		do     func(context.Context) error
	}{
		{"commit the context", true, s.commit},
		{"find the remote", s.Push, s.findRemote},
		{"create the remote", s.Create != "", s.createRemote},
		{"push", s.Push, s.push},
	} {
		if !step.wanted {
			continue
		}
		if err := step.do(ctx); err != nil {
			return s.result, StepError{step.name, err}
		}
	}
	return s.result, nil
}

func (o Options) validate() error {
	address, _ := url.Parse(o.Remote)
	switch {
	case !o.Push && (o.Code || o.Remote != "" || o.Create != ""):
		return refusal.New(refusal.Invalid, "--code, --remote and --create need --push")
	case strings.HasPrefix(o.Remote, "-"):
		return refusal.New(refusal.Invalid, "--remote must be a URL or a path")
	case address != nil && address.Redacted() != address.String():
		return refusal.New(refusal.Invalid, "--remote cannot hold a password; let git ask, or use a credential helper")
	}
	return nil
}

// commit opens the context repository and records each task in it.
func (s *syncer) commit(context.Context) error {
	workdir, err := s.codeDir()
	if s.Dir == "" && err != nil {
		return fmt.Errorf("%w, or pass --context", err)
	}
	if s.result.Dir, err = filepath.Abs(cmp.Or(s.Dir, DirBeside(workdir))); err != nil {
		return err
	}
	if s.result.Dir == workdir {
		return errors.New("--context cannot be the code's own repository")
	}
	env := s.machine.Env.ForUserCommand()
	if s.Unattended {
		env = WithoutPrompts(env)
	}
	repo, err := Open(s.result.Dir, env)
	if err != nil {
		return err
	}
	s.source = repo.git
	for _, history := range s.histories {
		changed, err := repo.Record(s.machine, history)
		if err != nil {
			return err
		}
		if changed {
			s.result.Committed = append(s.result.Committed, history.Task.Ref)
		}
	}
	return nil
}

// codeDir returns the top of the project's repository, or its workdir if that is in none that the machine may use.
func (s *syncer) codeDir() (string, error) {
	project := s.histories[0].Project
	workdir, err := s.machine.Workdir(project)
	if err != nil {
		return "", err
	}
	repo, err := s.machine.Repository(project)
	if err == nil {
		return repo.Dir, nil
	}
	_, gitFailed := errors.AsType[*git.Error](err)
	if gitFailed && !git.IsNoRepository(err) {
		return workdir, err
	}
	return workdir, nil
}

// findRemote decides which repository is pushed, and where: to the remote in the options, or else to its origin.
func (s *syncer) findRemote(context.Context) error {
	s.target = s.Remote
	if _, err := os.Stat(s.target); err == nil {
		s.target, _ = filepath.Abs(s.target)
	}
	if s.Code {
		repo, err := s.machine.Repository(s.histories[0].Project)
		if err != nil {
			return err
		}
		s.code = repo
		s.source = git.Client{Dir: repo.Dir, Env: s.machine.Env.ForUserCommand()}
	}
	s.result.Remote = s.target
	if s.target == "" {
		s.target = "origin"
		settings, err := s.source.ReadConfig()
		if err != nil {
			return err
		}
		s.result.Remote = settings.OriginURL()
		if s.result.Remote == "" && s.Unattended {
			return fmt.Errorf("%s has no origin; give it one on that machine, with: baton sync --push --remote URL", s.source.Dir)
		}
		if s.result.Remote == "" {
			return fmt.Errorf("%s has no origin; pass --remote URL", s.source.Dir)
		}
	}
	s.result.Remote = git.PublicAddress(s.result.Remote)
	return nil
}

// createRemote creates the remote on its forge, with a token from the environment or else the secret store.
func (s *syncer) createRemote(ctx context.Context) error {
	kind := forge.Kind(strings.ToLower(s.Create))
	if kind != forge.Forgejo && kind != forge.Gitea && kind != forge.GitLab {
		return refusal.New(refusal.Invalid, "--create must be forgejo, gitea or gitlab")
	}
	remote, err := forge.Locate(kind, s.result.Remote, s.ForgeURL)
	if errors.Is(err, forge.ErrWebURL) {
		return refusal.New(refusal.Invalid, "--forge-url must be an http or https address")
	}
	if err != nil {
		return refusal.New(refusal.Invalid, "--create needs a remote such as https://host/owner/name.git or git@host:owner/name.git")
	}
	token, err := s.machine.Env.Secret(remote.TokenName(), s.machine.Secrets.Get)
	if err != nil {
		return err
	}
	if token == "" {
		return fmt.Errorf("set %s, or store it with baton secret set", remote.TokenName())
	}
	s.result.Created, err = forge.CreateRepository(ctx, remote, token)
	return err
}

// push pushes the context repository's current branch, or with Code the tasks' branches.
// A Remote that worked becomes the context repository's origin. The code's origin is never changed.
func (s *syncer) push(ctx context.Context) error {
	branches, err := s.branches()
	if err != nil {
		return err
	}
	args := []string{"push", "--quiet", "--no-follow-tags", "--", s.target}
	var names []string
	for _, branch := range branches {
		args = append(args, branch.source+":refs/heads/"+branch.name)
		names = append(names, branch.name)
	}
	if err := s.source.RunInteractive(ctx, args...); err != nil {
		return err
	}
	s.result.Pushed = names
	if s.Code || s.Remote == "" {
		return nil
	}
	_, err = s.source.Run("config", "remote.origin.url", s.target)
	return err
}

// pushedBranch is a branch of the remote, and the ref or the commit that it is to be at.
type pushedBranch struct{ name, source string }

// branches returns the branches to push, of which there is at least one. A task that has landed has lost its branch, so its commit
// on the base is pushed under that name.
func (s *syncer) branches() ([]pushedBranch, error) {
	if !s.Code {
		current, err := s.source.Run("branch", "--show-current")
		if err == nil && current == "" {
			return nil, errors.New("the context repository is on no branch; switch to the one that is to be pushed")
		}
		return []pushedBranch{{current, "refs/heads/" + current}}, err
	}
	var branches []pushedBranch
	for _, history := range s.histories {
		branch := s.code.TaskBranch(history.Task.Ref)
		tip, err := s.source.Commit("refs/heads/" + branch)
		if result := history.Task.Result(); err == nil && tip == "" && result.Landed {
			tip, err = s.source.Commit(result.Commit.Head)
		}
		if err != nil {
			return nil, err
		}
		if tip != "" {
			branches = append(branches, pushedBranch{branch, tip})
		}
	}
	if len(branches) == 0 {
		return nil, fmt.Errorf("%s has no branch for the task", s.source.Dir)
	}
	return branches, nil
}
