package git_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/testing/batontest"
)

func TestSubmodulesAreCheckedOutFromWhereTheUserSays(t *testing.T) {
	f := newFixture(t)
	f.addSubmodule()
	f.user.Git("submodule", "--quiet", "deinit", "lib")
	// The worker points the submodule elsewhere, and adds one of its own.
	result := f.work(firstStage(1), `grep -qx 1 lib/version; git config --file .gitmodules submodule.lib.url /nowhere
		git -c protocol.file.allow=always submodule --quiet add `+batontest.NewRepo(t, "secret", "").Dir+` private; git commit -qam Private`)
	assert.Equal(t, f.id("main:lib"), f.id(branch+":lib"))

	review := f.temporary(result.Head)
	assert.FileExists(t, filepath.Join(review.Dir, "lib/version"))
	assert.NoFileExists(t, filepath.Join(review.Dir, "private/secret"))
	assert.Equal(t, []string{"private"}, must(review.UpdateSubmodules(t.Context(), "main")))
}

func TestASubmoduleThatCannotBeFetchedCanBeLeftOut(t *testing.T) {
	f := newFixture(t)
	f.addSubmodule()
	f.user.Git("submodule", "--quiet", "deinit", "lib")
	f.user.Git("config", "submodule.lib.url", filepath.Join(f.outside, "gone"))
	c := must(f.repo().WorkCheckout(t.Context(), firstStage(1)))
	_, err := c.UpdateSubmodules(t.Context(), "main")
	require.ErrorContains(t, err, "update to none")
	require.NoError(t, c.Close())

	f.user.Git("config", "submodule.lib.update", "none")
	assert.Equal(t, []string{"made"}, f.changed(f.work(firstStage(1), "test ! -e lib/version; touch made")))
}

func TestAMergeWithConflictsMovesASubmodule(t *testing.T) {
	f := newFixture(t)
	f.addSubmodule()
	first := f.work(firstStage(1), "echo ours > README.md")
	batontest.Repo{T: t, Dir: filepath.Join(f.user.Dir, "lib")}.Commit("version", "2\n")
	f.user.Commit("README.md", "theirs\n")
	c := f.open(after(first, "second"))
	must(c.Merge(f.id("main"), "Merge main"))
	f.sh(c.Dir, "echo both > README.md")
	require.NoError(t, c.Save("Work"))
	assert.Equal(t, f.id("main:lib"), f.id(branch+":lib"))
	must(c.UpdateSubmodules(t.Context(), "main"))
	assert.Equal(t, "2", f.sh(c.Dir, "cat lib/version"))
	assert.Empty(t, must(c.Unsaved()))
}

func TestAWorkerCanMoveOrRemoveASubmodule(t *testing.T) {
	f := newFixture(t)
	f.addSubmodule()
	c := f.open(firstStage(1))
	moved := f.sh(c.Dir, "cd lib; git -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m Moved; git rev-parse HEAD")
	require.NoError(t, c.Save("Work"))
	assert.Equal(t, moved, f.id(branch+":lib"))

	f.sh(c.Dir, "rm -rf lib")
	f.finish(c)
	assert.NotContains(t, f.user.Files(branch), "lib")
}

func TestFilesInGitLFSReachCheckoutsAndOrigin(t *testing.T) {
	f := newFixture(t, ".gitattributes", "*.bin filter=lfs -text\n")
	origin, clone := f.addOrigin()
	require.ErrorContains(t, f.repo().RequireLFS("main"), "git lfs install")
	f.user.Git("lfs", "install", "--local")
	require.NoError(t, f.repo().RequireLFS("main"))
	f.user.Commit("old.bin", "old\n")

	// Only the worker's own commit has the first version.
	c := f.open(firstStage(1))
	f.sh(c.Dir, "grep -qx old old.bin; echo first > new.bin; git add new.bin; git commit -qm Own; echo new > new.bin")
	result := f.finish(c)
	require.NoError(t, c.Push(t.Context()))
	assert.Contains(t, origin.Git("show", branch+":new.bin"), "oid sha256:")
	assert.Equal(t, "new", f.sh(f.temporary(result.Head).Dir, "cat new.bin"))

	output := f.sh(clone.Dir, "git lfs install --local >&2; git fetch -q; git switch -q "+branch+"; cat new.bin; git switch -qd HEAD~; cat new.bin")
	assert.Equal(t, "new\nfirst", output)
}

func TestASubmoduleOfASHA256RepositoryIsCheckedOut(t *testing.T) {
	source := newFixture(t)
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	source.sh(dir, `git config --global user.name A; git config --global user.email a@example.com
		git init -q -b main --object-format=sha256 lib; git init -q -b main --object-format=sha256 shop
		cd lib; echo 1 > version; git add version; git commit -qm First
		cd ../shop; git -c protocol.file.allow=always submodule --quiet add ../lib lib; git commit -qm First`)
	f := machineFor(batontest.Repo{T: t, Dir: filepath.Join(dir, "shop")})
	assert.FileExists(t, filepath.Join(f.temporary(f.id("main")).Dir, "lib/version"))
}
