package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const repositoryFiles = 20_000

// bareStage is what git alone needs for a stage: the worker's checkout and commit, the reviewer's checkout, and the removal of both.
const bareStage = `git worktree add --quiet -B bare ../work main
	echo work > ../work/work.txt
	git -C ../work add --all
	git -C ../work commit --quiet --message Work
	git worktree add --quiet --detach ../review bare
	git worktree remove ../review
	git worktree remove ../work`

// runner compares the time that baton work takes for one stage of a large repository, from its start to its exit, with bareStage.
// It then measures how long eight parallel workers wait for their checkouts.
func runner(ctx context.Context, pg *postgres, all *figures) error {
	s, err := pg.startSite(ctx, "runner", *program, writeManyFiles)
	if err != nil {
		return err
	}
	defer s.stop()
	work := func(tasks int) (float64, error) {
		if err := s.queue("[]", slices.Repeat([]string{"Work."}, tasks)...); err != nil {
			return 0, err
		}
		return s.work(ctx, tasks, instantAgents("echo work > work.txt"))
	}
	for range *rounds {
		bare, bareErr := s.shell(ctx, bareStage)
		ours, err := work(1)
		if err := cmp.Or(bareErr, err); err != nil {
			return err
		}
		all.add("a stage by the runner, s", ours)
		all.add("a stage by bare git, s", bare)
		all.add("runner_vs_git", ours/bare)
	}
	start := time.Now()
	if _, err := work(8); err != nil {
		return err
	}
	lastStart, err := s.number(ctx, "SELECT extract(epoch FROM max(started_at)) FROM runs WHERE role = 'worker'")
	all.add("until the eighth parallel worker starts, s", lastStart-float64(start.UnixMilli())/1000)
	return cmp.Or(err, s.requireAllDone(ctx))
}

// instantAgents returns the config of agents that answer at once. The worker runs a script first, and the reviewer accepts.
func instantAgents(script string) string {
	const accept = `{"verdict": "accept", "remarks": "", "criteria": [{"criterion": "It works", "met": true, "evidence": "I looked."}]}`
	script += `; echo '{"status": "done", "report": "Done."}'`
	return fmt.Sprintf("worker: {backend: command, command: [sh, -c, %q]}\nreviewer: {backend: command, command: [echo, %q]}\n", script, accept)
}

// writeManyFiles fills dir with files of about 2 KB, a hundred to a directory.
func writeManyFiles(dir string) error {
	for i := range repositoryFiles {
		path := filepath.Join(dir, fmt.Sprint("part", i/100), fmt.Sprint("file", i, ".txt"))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(strings.Repeat(fmt.Sprintln("A line of file", i), 100)), 0o644); err != nil {
			return err
		}
	}
	return nil
}
