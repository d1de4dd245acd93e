package contextrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/batonqueue/baton/internal/assignment/forge"
	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/runner"
	"github.com/batonqueue/baton/internal/runner/workspace"
	"github.com/batonqueue/baton/internal/workflow"
)

// Options are the flags of baton sync.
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
}

// Result says what was done.
type Result struct {
	Dir       string             `json:"context"`
	Committed []workflow.TaskRef `json:"committed"`
	// Remote has no password in it.
	Remote  string   `json:"remote,omitempty"`
	Created bool     `json:"created"`
	Pushed  []string `json:"pushed"`
}

type syncer struct {
	*runner.Machine
	Options
	dossiers []runner.TaskHistory
	result   Result
	// from is the repository to push, and target the remote as git is given it.
	from   workspace.Git
	target string
}

// Sync records tasks of one project, and pushes only if asked. An error names its step.
func Sync(ctx context.Context, m *runner.Machine, c *client.Client, options Options) (Result, error) {
	dossiers, err := readHistories(ctx, c, options)
	if err != nil {
		return Result{}, err
	}
	if err := cmp.Or(options.check(), m.InitRoles()); err != nil {
		return Result{}, err
	}
	s := &syncer{Machine: m, Options: options, dossiers: dossiers, result: Result{Committed: []workflow.TaskRef{}, Pushed: []string{}}}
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
			return s.result, fmt.Errorf("%s: %w", step.name, err)
		}
	}
	return s.result, nil
}

func (o Options) check() error {
	address, _ := url.Parse(o.Remote)
	switch {
	case !o.Push && (o.Code || o.Remote != "" || o.Create != ""):
		return workflow.Refuse(workflow.Invalid, "--code, --remote and --create need --push")
	case strings.HasPrefix(o.Remote, "-"):
		return workflow.Refuse(workflow.Invalid, "--remote must be a URL or a path")
	case address != nil && address.Redacted() != address.String():
		return workflow.Refuse(workflow.Invalid, "--remote cannot hold a password; let git ask, or use a credential helper")
	}
	return nil
}

func (s *syncer) commit(context.Context) (err error) {
	workdir, err := s.Workdir(s.dossiers[0].Project)
	if s.Dir == "" && err != nil {
		return fmt.Errorf("%w, or pass --context", err)
	}
	if repo, err := s.Repository(s.dossiers[0].Project); err == nil {
		workdir = repo.Dir
	}
	if s.result.Dir, _ = filepath.Abs(cmp.Or(s.Dir, workdir+"-context")); s.result.Dir == workdir {
		return errors.New("--context cannot be the code's own repository")
	}
	repo, err := Open(s.result.Dir, s.Env.ForPerson())
	s.from = repo.Git
	for i := 0; err == nil && i < len(s.dossiers); i++ {
		var changed bool
		if changed, err = repo.Record(s.Machine, s.dossiers[i]); changed {
			s.result.Committed = append(s.result.Committed, s.dossiers[i].Task.Ref)
		}
	}
	return err
}

func (s *syncer) findRemote(context.Context) error {
	s.target = s.Remote
	if _, err := os.Stat(s.target); err == nil {
		s.target, _ = filepath.Abs(s.target)
	}
	if s.Code {
		repo, err := s.Repository(s.dossiers[0].Project)
		if err != nil {
			return err
		}
		s.from = workspace.Git{Dir: repo.Dir, Env: s.Env.ForPerson()}
	}
	if s.result.Remote = s.target; s.target == "" {
		s.target = "origin"
		if s.result.Remote, _ = s.from.Run("config", "remote.origin.url"); s.result.Remote == "" {
			return fmt.Errorf("%s has no origin; pass --remote URL", s.from.Dir)
		}
	}
	if address, err := url.Parse(s.result.Remote); err == nil && strings.HasPrefix(address.Scheme, "http") {
		address.User = nil
		s.result.Remote = address.String()
	}
	return nil
}

func (s *syncer) createRemote(ctx context.Context) error {
	site, err := forge.New(s.Create, s.result.Remote, s.ForgeURL)
	if err != nil {
		return err
	}
	token := s.Env[site.TokenName]
	if token == "" {
		if token, err = s.Secrets.Get(site.TokenName); token == "" {
			return cmp.Or(err, fmt.Errorf("set %s, or store it with baton secret set", site.TokenName))
		}
	}
	s.result.Created, err = site.Create(ctx, strings.TrimSpace(token))
	return err
}

// push makes a --remote that worked the context repository's origin, and never changes the code's.
func (s *syncer) push(ctx context.Context) error {
	var branches, refs []string
	if !s.Code {
		branch, _ := s.from.Run("branch", "--show-current")
		branches = append(branches, branch)
	}
	for _, d := range s.dossiers {
		if branch := workspace.Branch(d.Task.Project, d.Task.Number); s.Code && s.from.Commit("refs/heads/"+branch) != "" {
			branches = append(branches, branch)
		}
	}
	if len(branches) == 0 {
		return fmt.Errorf("%s has no branch for the task", s.from.Dir)
	}
	for _, branch := range branches {
		refs = append(refs, "refs/heads/"+branch+":refs/heads/"+branch)
	}
	err := s.from.RunInteractive(ctx, append([]string{"push", "--quiet", "--no-follow-tags", "--", s.target}, refs...)...)
	if err != nil {
		return err
	}
	if s.result.Pushed = branches; !s.Code && s.Remote != "" {
		_, err = s.from.Run("config", "remote.origin.url", s.target)
	}
	return err
}
