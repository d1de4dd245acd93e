package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5"
)

// site is a server with a repository, and a home for its runner. The project shop works in that repository.
type site struct {
	*instance
	home, repo string
}

// startSite starts a binary's server, and commits the files that fill puts into the repository.
func (p *postgres) startSite(ctx context.Context, name, binary string, fill func(dir string) error) (s site, err error) {
	if binary, err = filepath.Abs(binary); err != nil {
		return s, err
	}
	if s.instance, err = p.startBinary(ctx, name, binary); err != nil {
		return s, err
	}
	s.home = filepath.Join(p.dir, name)
	s.repo = filepath.Join(s.home, "repo")
	if err := os.MkdirAll(s.repo, 0o755); err != nil {
		return s, err
	}
	if err := fill(s.repo); err != nil {
		return s, err
	}
	_, err = s.shell(ctx, `git init --quiet --initial-branch main; git config user.name Bench; git config user.email bench@localhost
		git config gc.auto 0; git add --all; git commit --quiet --allow-empty --message Start; git gc --quiet`)
	if err != nil {
		return s, err
	}
	return s, s.exec(ctx, fmt.Sprintf("UPDATE projects SET workdir = $$%s$$", s.repo))
}

// shell runs a script in the repository, and returns how long that took.
func (s site) shell(ctx context.Context, script string) (seconds float64, err error) {
	return s.time(ctx, "sh", "-ec", script)
}

func (s site) time(ctx context.Context, words ...string) (seconds float64, err error) {
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Dir = s.repo
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + s.home, "BATON_URL=" + s.server.URL, "BATON_WORKER_KEY=" + s.worker, "BATON_REVIEWER_KEY=" + s.reviewer,
	}
	start := time.Now()
	if output, err := command.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%s: %w: %s", words[0], err, output)
	}
	return time.Since(start).Seconds(), nil
}

// work runs the runner with this config until it is idle, and returns how long that took.
func (s site) work(ctx context.Context, parallel int, config string) (seconds float64, err error) {
	path := filepath.Join(s.home, "runner.yaml")
	if err := os.WriteFile(path, fmt.Appendf(nil, "roots: [%q]\n%s", s.repo, config), 0o600); err != nil {
		return 0, err
	}
	return s.time(ctx, s.binary, "work", "--until-idle", "--config", path, "--parallel", fmt.Sprint(parallel))
}

// queue adds a task of one stage for each spec. checks is a list in JSON.
func (s site) queue(checks string, specs ...string) error {
	for _, spec := range specs {
		task := fmt.Sprintf(`{"project": "shop", "title": "Work", "spec": %q, "ready": true, "stages": [{"title": "Work", "checks": %s}]}`, spec, checks)
		if err := s.post("/tasks", task); err != nil {
			return err
		}
	}
	return nil
}

func (d database) number(ctx context.Context, sql string) (number float64, err error) {
	err = d.withConn(ctx, func(conn *pgx.Conn) error { return conn.QueryRow(ctx, sql).Scan(&number) })
	return number, err
}

func (s site) requireAllDone(ctx context.Context) error {
	open, err := s.number(ctx, "SELECT count(*) FROM tasks WHERE status <> 'done'")
	if open > 0 {
		return fmt.Errorf("%s left %g tasks open", s.binary, open)
	}
	return err
}
