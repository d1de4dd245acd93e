package runner_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

const checkedStage = `"stages": [{"title": "Build", "acceptance": "It works", "checks": ["Test"]}]`

func TestATaskGoesThroughAFailingCheckAReworkAndAQuestion(t *testing.T) {
	r := newRig(t, `
		if sees "Their answer: Euro"; then echo Euro > currency; done_
		elif sees "stage, 3 of 3"; then echo draft > notes; echo '{"status": "question", "question": "Which currency?", "options": ["Euro"]}'
		elif sees "Say more"; then echo more >> docs; done_
		elif sees "stage, 2 of 3"; then sees "Built it." && echo docs > docs; done_
		elif sees "price is wrong"; then echo 2 > price; done_ "Built it."
		else echo 1 > price; done_; fi`, `
		if sees "stage, 2 of 3" && ! grep -q more docs; then echo '{"verdict": "rework", "remarks": "Say more"}'; else accept; fi`,
		`checks: {test: [sh, -c, 'touch litter; grep -q 2 price || { echo price is wrong; exit 1; }']}`)
	WriteFiles(t, r.repo.Dir, "README.md", "The owner's unsaved edit.")
	base := r.repo.Git("rev-parse", "main")
	task := r.Task(`"stages": [{"title": "Build", "checks": ["test"]}, {"title": "Document"}, {"title": "Price"}]`)

	r.run()
	assert.Equal(t, "Which currency?", r.question(task))
	r.answer(task, "Euro")
	r.run()

	r.requireDone(task)
	assert.Equal(t, []string{"README.md", "currency", "docs", "notes", "price"}, r.repo.Files(branch))
	assert.Equal(t, branch+"@"+r.repo.Git("rev-parse", branch), r.stage(task, 3).ResultRef)
	assert.Equal(t, []int{1, 2}, []int{r.stage(task, 1).Attempt, r.stage(task, 2).Attempt})
	diff := Scalar[string](r.World, "SELECT diff FROM stages WHERE position = 2")
	assert.Contains(t, diff, "+docs\n+more")
	assert.NotContains(t, diff, "price")
	assert.Equal(t, "Baton", r.repo.Git("log", "-1", "--format=%an", branch))
	assert.Equal(t, base, r.repo.Git("rev-parse", "main"))
	assert.Equal(t, "M README.md", r.repo.Git("status", "--porcelain"))
	assert.Zero(t, r.repo.Worktrees())

	first, check := r.runs(task)[0], r.runs(task)[1]
	assert.Contains(t, first.Prompt, filepath.Join(r.dir, "state/caches/shop"))
	assert.Equal(t, "answered", first.Outcome)
	assert.Equal(t, "check test", check.Kind)
	assert.Equal(t, 1, *check.ExitCode)
	assert.Contains(t, check.Output, "price is wrong")
}

func TestWhatNoAgentCanMendIsAskedBeforeAnyRuns(t *testing.T) {
	for cause, arrange := range map[string]func(*rig){
		"no check named Test":  func(r *rig) { r.configure() },
		"needs no-such-tester": func(r *rig) { r.configure("checks: {test: [no-such-tester]}") },
		"registry is down": func(r *rig) {
			r.configure("checks: {test: [true]}", "setup: [sh, -c, 'echo registry is down; exit 1']")
		},
		"has no workdir":     func(r *rig) { r.Configure(`"workdir": ""`) },
		"base branch trunk":  func(r *rig) { r.Configure(`"default_branch": "trunk"`) },
		"not a git checkout": func(r *rig) { r.Configure(fmt.Sprintf(`"workdir": %q`, r.dir)) },
		"is checked out in":  func(r *rig) { r.repo.Git("switch", "--quiet", "--create", branch) },
		"outside the runner's roots": func(r *rig) {
			require.NoError(r.T, os.Symlink(r.repo.Dir, filepath.Join(r.dir, "link")))
			r.Configure(fmt.Sprintf(`"workdir": %q`, filepath.Join(r.dir, "link")))
			r.configure("checks: {test: [true]}", "roots: [.]")
		},
	} {
		t.Run(cause, func(t *testing.T) {
			r := newRig(t, "done_", "accept", "checks: {test: [true]}")
			arrange(r)
			task := r.Task(checkedStage)
			r.run()
			assert.Contains(t, r.question(task), cause)
			assert.Zero(t, r.calls("worker"))
		})
	}
}

func TestSetupAndCopiedFilesReachEachCheckoutAndNoCommit(t *testing.T) {
	r := newRig(t, `test -e .env && test -e tools/built && echo work > tools/mine && git add --all &&
		git -c user.name=A -c user.email=a@example.com commit --quiet -m "With the secret" && done_`,
		"test -e .env && test -e tools/built && accept", "copy: [.env, absent]", "setup: [sh, -c, 'test -e .env && mkdir -p tools && touch tools/built']")
	WriteFiles(t, r.repo.Dir, ".env", "PASSWORD=1")
	task := r.Task(TwoStages)
	r.run()
	r.requireDone(task)
	assert.Equal(t, []string{"README.md", "tools/mine"}, r.repo.Files(branch))
	assert.Empty(t, r.repo.Git("log", "--format=%s", branch, "--", ".env"))
	assert.Zero(t, r.repo.Worktrees())
}

func TestAnAgentsOwnGitCommandsLoseNothing(t *testing.T) {
	r := newRig(t, `git switch --quiet --create detour; echo 1 > one; git add one; git -c user.name=A -c user.email=a@example.com commit --quiet -m "Its own"
		echo 2 > "two *"; rm README.md; git init --quiet nested; touch nested/file; done_`, "accept")
	task := r.Task(OneStage)
	r.run()
	assert.Equal(t, []string{"one", "two *"}, r.repo.Files(branch))
	assert.Contains(t, r.repo.Git("log", "--format=%s", branch), "Its own")
	assert.Contains(t, r.stage(task, 1).Report, "nested/")
	assert.Equal(t, 1, r.repo.Worktrees(), "a checkout with uncommitted files stays")
}

func TestTheRunnerRunsNothingThatACheckoutNames(t *testing.T) {
	r := newRig(t, `git config core.hooksPath hooks; mkdir hooks; printf '#!/bin/sh\ntouch %s/ran' "$RIG" > hooks/post-commit; chmod +x hooks/*
		cp hooks/post-commit hooks/post-checkout; echo 'touch "$RIG/ran"' > reviewer.sh
		git init --quiet --bare "$RIG/own.git"; git -C "$RIG/own.git" config filter.x.clean "touch $RIG/ran"
		echo '* filter=x' > .gitattributes; echo "gitdir: $RIG/own.git" > .git; done_`, "accept")
	task := r.Task(OneStage)
	r.run()
	r.requireDone(task)
	assert.NoFileExists(t, filepath.Join(r.dir, "ran"))
	assert.Contains(t, r.repo.Files(branch), "hooks/post-commit")
}

func TestAgentsGetNoCredentialAndSecretsReachNoRecord(t *testing.T) {
	const modelKey = "model-key-123456"
	r := newRig(t, `env > seen; cp seen "$RIG"; env; done_ "It is $MODEL_KEY"`, "accept",
		"worker: {backend: command, command: [sh, worker.sh], api_key_secret: model-key, env: {COLOUR: green}}", "wrap: [env, 'WRAPPED={checkout}']")
	r.env["MODEL_KEY"], r.env["AWS_SECRET_ACCESS_KEY"] = modelKey, "not-for-agents"
	task := r.Task(OneStage)
	r.run()
	for _, wanted := range []string{"MODEL_KEY=" + modelKey, "COLOUR=green", "WRAPPED=" + r.dir, "GOMODCACHE=" + r.dir, "PIP_CACHE_DIR", "npm_config_cache"} {
		assert.Contains(t, r.read("seen"), wanted)
	}
	for _, unwanted := range []string{r.Worker.Secret, r.Reviewer.Secret, "not-for-agents"} {
		assert.NotContains(t, r.read("seen"), unwanted)
	}
	assert.Equal(t, "It is [secret]", r.stage(task, 1).Report)
	assert.NotContains(t, fmt.Sprint(r.runs(task), r.journal(), r.screen, Scalar[string](r.World, "SELECT diff FROM stages")), modelKey)
}

func TestFiftyTasksLeaveBranchesAndNoWorktree(t *testing.T) {
	r := newRig(t, `echo "$PWD" > where; done_`, "accept")
	r.options.Parallel = 4
	for range 50 {
		r.Task(OneStage)
	}
	r.run()
	assert.Equal(t, 50, r.Entries(workflow.KindDone))
	assert.Equal(t, []int{50, 50}, []int{r.calls("worker"), r.calls("reviewer")})
	assert.Len(t, strings.Fields(r.repo.Git("branch", "--list", "baton/*")), 50)
	assert.Zero(t, r.repo.Worktrees())
}

func TestADryRunSaysSoEverywhere(t *testing.T) {
	r := newRig(t, "unused", "unused", "worker: {backend: dry-run}", "reviewer: {backend: DRY-RUN}")
	task := r.Task(TwoStages)
	r.run()
	r.requireDone(task)
	for _, text := range []string{r.stage(task, 2).Report, r.repo.Git("log", "-1", "--format=%s", branch), r.repo.Git("show", branch+":DRY-RUN.md")} {
		assert.Contains(t, text, "[dry run]")
	}
	assert.Zero(t, Scalar[int](r.World, "SELECT count(*) FROM journal WHERE kind IN ('report', 'accept') AND body NOT LIKE '[dry run]%'"))
}

func TestARoleWithNoBackendOrScopeIsRefused(t *testing.T) {
	r := newRig(t, "done_", "accept", "reviewer: {}")
	r.Task(OneStage)
	assert.ErrorContains(t, r.try(t.Context()), "no backend for the reviewer")
	r.configure()
	r.env["BATON_REVIEWER_KEY"] = r.Manager.Secret
	assert.ErrorContains(t, r.try(t.Context()), "BATON_REVIEWER_KEY: forbidden: the key manager lacks the scope tasks:review")
	assert.Zero(t, r.Entries(workflow.KindClaim))
}

func TestAWorkersFilesCountWhereverTheyAre(t *testing.T) {
	r := newRig(t, "echo new > config/new; echo v2 > lock; echo edit >> lib/README.md; done_", "accept",
		"copy: [config]", "setup: [sh, -c, 'test -e lock || echo v1 > lock; git -c protocol.file.allow=always submodule update --init']")
	r.repo.Git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", NewRepo(t).Dir, "lib")
	r.repo.Commit()
	WriteFiles(t, r.repo.Dir, "config/local", "")
	task := r.Task(OneStage)
	r.run()
	assert.Equal(t, []string{".gitmodules", "README.md", "config/new", "lib", "lock"}, r.repo.Files(branch))
	assert.Contains(t, r.stage(task, 1).Report, "alone: lib/")
	assert.Equal(t, 1, r.repo.Worktrees())
}

func TestTheSecretsOfACopiedFileReachNoRecord(t *testing.T) {
	r := newRig(t, "done_", "", "copy: [.env]", "checks: {test: [cat, .env]}")
	WriteFiles(t, r.repo.Dir, ".env", "PAY_KEY=pay_123456\r\nDB=postgres://u:pass-123456@db\r\n")
	task := r.Task(checkedStage)
	r.run()
	assert.Equal(t, "PAY_KEY=[secret]\nDB=postgres://u:[secret]@db\n", r.stage(task, 1).CheckResults[0].Output)
}
