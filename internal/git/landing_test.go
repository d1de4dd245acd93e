package git_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/testing/batontest"
)

// candidate returns a commit on top of main that adds the file made, and changes README.md.
func (f *fixture) candidate() string {
	work := f.work(firstStage(1), "touch made; echo More. >> README.md")
	repo := f.repo()
	merged := must(repo.MergeTree("main", work.Head))
	return must(repo.CommitTree(merged.Tree, "Land", f.id("main")))
}

func (f *fixture) advanceMain(from, to string, shared bool) error {
	return f.repo().AdvanceBase(context.Background(), git.BaseMove{Branch: "main", From: from, To: to, Shared: shared, Confirm: func() error { return nil }})
}

func TestABaseThatIsCheckedOutMovesWithItsFilesUnlessAChangeIsInTheWay(t *testing.T) {
	f := newFixture(t)
	base := f.id("main")
	candidate := f.candidate()
	f.user.Git("config", "merge.autoStash", "true")
	batontest.WriteFiles(t, f.user.Dir, "README.md", "Mine.\n", "notes", "Not in the way.\n")
	require.ErrorContains(t, f.advanceMain(base, candidate, false), "commit or stash")
	assert.Contains(t, f.user.Git("diff"), "+Mine.")

	f.user.Git("checkout", "README.md")
	require.NoError(t, f.advanceMain(base, candidate, false))
	assert.Equal(t, candidate, f.id("main"))
	assert.FileExists(t, filepath.Join(f.user.Dir, "made"))
	assert.Equal(t, "?? notes", f.user.Git("status", "--porcelain"))
}

func TestABaseIsNeverForced(t *testing.T) {
	for _, where := range []string{"checked out", "not checked out", "on origin"} {
		t.Run(where, func(t *testing.T) {
			f := newFixture(t)
			base := f.id("main")
			candidate := f.candidate()
			f.user.Commit("meanwhile", "")
			moved := f.id("main")
			holder := f.user
			if where == "on origin" {
				holder, _ = f.addOrigin()
			}
			if where == "not checked out" {
				f.user.Git("switch", "--quiet", "--detach")
			}
			shared := where == "on origin"
			require.Error(t, f.advanceMain(base, candidate, shared))
			require.ErrorContains(t, f.advanceMain(moved, candidate, shared), "never forced")
			assert.Equal(t, moved, holder.Git("rev-parse", "main"))
		})
	}
}

func TestOriginsRefusalIsPassedOn(t *testing.T) {
	f := newFixture(t)
	origin, _ := f.addOrigin()
	candidate := f.candidate()
	batontest.WriteFiles(t, origin.Dir, "hooks/pre-receive", "#!/bin/sh\necho main is protected >&2; exit 1\n")
	var failure *git.Error
	require.ErrorAs(t, f.advanceMain(f.id("main"), candidate, true), &failure)
	assert.Equal(t, "push", failure.Command)
	assert.Contains(t, failure.Stderr, "main is protected")

	require.NoError(t, os.Remove(filepath.Join(origin.Dir, "hooks/pre-receive")))
	require.NoError(t, f.advanceMain(f.id("main"), candidate, true))
	assert.Equal(t, candidate, origin.Git("rev-parse", "main"))
	assert.Equal(t, candidate, must(f.repo().Base("main", true)))
}

func TestARepairIsWithinItsConflictsOnlyIfItChangesNothingElse(t *testing.T) {
	const resolve = `printf 'start\ntask\nowner\n' > log; `
	for name, test := range map[string]struct {
		repair string
		within bool
	}{
		"within the conflict":    {resolve, true},
		"in another file":        {resolve + "echo more >> feature", false},
		"elsewhere in that file": {`printf 'begin\ntask\nowner\n' > log`, false},
		"with a new mode":        {resolve + "chmod +x log", false},
		"by deleting the file":   {"rm log", false},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "log", "start\n")
			approved := f.work(firstStage(1), "echo task >> log; echo x > feature")
			f.user.Commit("log", "start\nowner\n")
			require.True(t, must(f.repo().Conflicts("main", approved.Head)))
			c := f.open(after(approved, "repair"))
			must(c.Merge(f.id("main"), "Merge main"))
			f.sh(c.Dir, test.repair)
			repaired := f.finish(c)
			assert.Equal(t, test.within, must(f.repo().WithinConflicts(approved.Head, repaired.Base, repaired.Head)))
		})
	}
}

func TestTheCommitsThatAMergeLeftOutAreListed(t *testing.T) {
	f := newFixture(t)
	merged := f.work(firstStage(1), "touch first")
	commitOnBranch(f.user, "late")
	left := must(f.repo().CommitsLeftOut("shop#1", merged.Head, merged.Head, strings.Repeat("1", 40), ""))
	assert.Regexp(t, `^\w+ By the owner$`, left)
}

func TestABaseThatAPersonIsRebasingIsNotMoved(t *testing.T) {
	f, _ := conflicting(t)
	base := f.id("main")
	candidate := must(f.repo().CommitTree("main^{tree}", "Land", base))
	f.sh(f.user.Dir, "! git -c user.name=A -c user.email=a@example.com rebase "+branch)
	require.ErrorContains(t, f.advanceMain(base, candidate, false), "being rebased")
	assert.Equal(t, base, f.id("main"))
}

func TestTheCommitsOfARunThatIsStillGoingAreLeftOutToo(t *testing.T) {
	f := newFixture(t)
	approved := f.work(firstStage(1), "touch first")
	c := f.open(after(approved, "repair"))
	f.sh(c.Dir, `touch half; git add half; git commit -qm "Half a repair"`)
	assert.Regexp(t, `^\w+ Half a repair$`, must(f.repo().CommitsLeftOut("shop#1", approved.Head, approved.Head)))

	f.sh(c.Dir, `git commit -q --allow-empty -m Damaged; file="$(git rev-parse --git-path objects)/$(git rev-parse HEAD | sed 's|..|&/|')"
		rm -f "$file"; echo garbage > "$file"`)
	assert.Contains(t, must(f.repo().CommitsLeftOut("shop#1", approved.Head, approved.Head)), "cannot be read")
}
