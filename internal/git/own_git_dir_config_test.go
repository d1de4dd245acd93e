package git_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/testing/batontest"
)

func TestACheckoutsGitNeedsNothingOutsideButWhatItBorrows(t *testing.T) {
	f := newFixture(t, "loud.txt", "quiet\n")
	batontest.WriteFiles(t, f.outside,
		".gitconfig", "[user]\nname = Owner\nemail = owner@example.com\n[core]\nexcludesFile = ~/ignored\n[commit]\ngpgsign = true\n",
		"ignored", "*.swp\n",
		".config/git/attributes", "*.txt filter=up.per\n")
	f.user.Git("config", "filter.up.per.smudge", "tr a-z A-Z")
	f.user.Git("config", "filter.up.per.clean", "tr A-Z a-z")
	c := f.temporary(f.id("main"))
	batontest.WriteFiles(t, f.user.Dir, ".git/config", "[broken")
	t.Cleanup(func() { batontest.WriteFiles(t, f.user.Dir, ".git/config", "") })

	output := f.sh(c.Dir, `export HOME="$OUTSIDE/private"
		cat loud.txt; touch loud.txt notes.swp; git status --porcelain
		git commit -q --allow-empty -m Own; git log -1 --format='%an %ae'`)
	assert.Equal(t, "QUIET\nOwner owner@example.com", output)
}

func TestACheckoutHasNoCredential(t *testing.T) {
	f := newFixture(t)
	f.addSubmodule()
	for name, value := range map[string]string{
		"remote.origin.url":                       "https://owner:dummy%2Fone@forge.invalid/shop.git",
		"remote.origin.pushurl":                   "https://owner:dummy-two@forge.invalid/shop.git",
		"remote.mirror.url":                       "https://dummy-token-as-the-users-name@forge.invalid/shop.git",
		"remote.backup.url":                       "ssh://git@forge.invalid/shop.git",
		"submodule.lib.url":                       "../lib.git",
		"lfs.url":                                 "https://owner:dummy-four@forge.invalid/lfs",
		"http.https://forge.invalid/.extraHeader": "Authorization: Bearer dummy-five",
		"url.https://owner:dummy-six@other.invalid/.insteadOf": "https://other.invalid/",
		"credential.helper": "!echo password=dummy-seven",
		"some.tool":         "dummy-eight",
	} {
		f.user.Git("config", name, value)
	}
	var learned []string
	f.workspace.OnSecrets = func(secrets []string) { learned = secrets }
	c := f.open(firstStage(1))

	assert.Empty(t, f.sh(c.Dir, `grep -r dummy . "$(git rev-parse --absolute-git-dir)" || true`))
	assert.NotContains(t, f.sh(c.Dir, "git config --list; git -C lib config --list"), "dummy")
	assert.Equal(t, "https://forge.invalid/shop.git\nssh://git@forge.invalid/shop.git\nhttps://forge.invalid/lib.git",
		f.sh(c.Dir, "git remote get-url origin; git remote get-url backup; git -C lib remote get-url origin"))
	assert.ElementsMatch(t, []string{"dummy%2Fone", "dummy/one", "dummy-two", "dummy-token-as-the-users-name", "dummy-four", "dummy-five", "dummy-six"}, learned)
}

func TestBorrowedDirsFollowAlternates(t *testing.T) {
	source := newFixture(t)
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	source.sh(dir, `git clone -q "$REPO" first; git clone -q --shared first second; git clone -q --shared second shop
		echo ../../../first/.git/objects > second/.git/objects/info/alternates; mkdir -p shop/.git/lfs/objects`)
	f := machineFor(batontest.Repo{T: t, Dir: filepath.Join(dir, "shop")})
	c := f.open(firstStage(1))
	alternates := filepath.Join(git.OwnDirOf(c.Top()), "objects/info/alternates")
	require.NoError(t, os.WriteFile(alternates, []byte(f.outside+"\n"), 0o600))

	want := []string{dir + "/shop/.git/objects", dir + "/shop/.git/lfs/objects", dir + "/second/.git/objects", dir + "/first/.git/objects"}
	assert.Equal(t, want, must(git.BorrowedDirs(c.Top())), "what a program names does not count")
	assert.Empty(t, must(git.BorrowedDirs(dir)))
}

func TestOriginIsTheFirstOfItsAddresses(t *testing.T) {
	f := newFixture(t)
	f.user.Git("remote", "add", "origin", "https://owner:dummy-one@forge.invalid/shop.git")
	f.user.Git("remote", "set-url", "--add", "origin", "https://owner:dummy-two@mirror.invalid/copy.git")
	var learned []string
	f.workspace.OnSecrets = func(secrets []string) { learned = secrets }
	repo := f.repo()

	assert.Equal(t, "https://owner:dummy-one@forge.invalid/shop.git", repo.OriginURL())
	assert.ElementsMatch(t, []string{"dummy-one", "dummy-two"}, learned)
	assert.Equal(t, "https://forge.invalid/shop.git\nhttps://owner:dummy-two@mirror.invalid/copy.git",
		must(repo.Run("remote", "get-url", "--push", "--all", "origin")), "hiding the first login leaves the second address alone")
	remotes := must(git.Client{Dir: f.user.Dir, Env: f.workspace.Env}.Remotes())
	assert.Equal(t, []string{"https://forge.invalid/shop.git"}, remotes.Origin)
	assert.Equal(t, []string{"https://forge.invalid/shop.git", "https://mirror.invalid/copy.git"}, remotes.All)
}
