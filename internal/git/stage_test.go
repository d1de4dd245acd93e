package git_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/testing/batontest"
)

// statusSinceMain returns what the task's branch changes, as "A new, D gone".
func (f *fixture) statusSinceMain() string {
	lines := f.user.Git("diff", "--name-status", "--no-renames", "main", branch)
	return strings.NewReplacer("\t", " ", "\n", ", ").Replace(lines)
}

func TestTheCommitHoldsWhatTheWorkerLeftOrStaged(t *testing.T) {
	const web = "git init -q web; mkdir web/dist; touch web/index.js web/a.log web/dist/out; echo dist > web/.gitignore; "
	const commitWeb = "git -C web add --all; git -C web -c user.name=A -c user.email=a@example.com commit -qm Web; "
	for name, test := range map[string]struct{ script, want string }{
		"a new repository":                 {web, "A web/.gitignore, A web/index.js"},
		"a repository in one":              {"git init -q web; git init -q web/ui; touch web/ui/a", "A web/ui/a"},
		"a repository that is staged":      {web + commitWeb + "git add web 2>/dev/null", "A web/.gitignore, A web/index.js"},
		"a repository that is committed":   {web + commitWeb + "git add web 2>/dev/null; git commit -qm Own", "A web/.gitignore, A web/index.js"},
		"a repository around old files":    {"git init -q src; touch src/new", "A src/new"},
		"a repository in a file's place":   {web + commitWeb + "rm old; mv web old", "D old, A old/.gitignore, A old/index.js"},
		"an ignored file that is staged":   {"echo 1 > a.log; touch b.log; git add -f a.log; echo 2 > a.log", "A a.log"},
		"a staged file that is deleted":    {"touch new; git add new; rm new", ""},
		"a removal of an ignored file":     {"git rm -q --cached old; echo old >> .gitignore; echo more >> old", "M .gitignore, D old"},
		"a removal of another":             {"git rm -q --cached old", "D old"},
		"a removal that is committed":      {"git rm -qr --cached src; git commit -qm Own", "D src/a"},
		"a new file in an old one's place": {"git mv old moved; cp moved old", "A moved"},
		"a file moved to an old one":       {"git rm -q old; mv src/a old", "M old, D src/a"},
		"a mode that is only staged":       {"git update-index --chmod=+x old; touch new; git add --chmod=+x new", "A new, M old"},
		"a directory that becomes a link":  {"rm -r src; ln -s . src", "A src, D src/a"},
		"a file that becomes a directory":  {"touch new; git add new; rm old new; mkdir old new; touch old/a new/a", "A new/a, D old, A old/a"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, ".gitignore", "*.log\n", "old", "old\n", "src/a", "a\n")
			c := f.open(firstStage(1))
			f.sh(c.Dir, test.script)
			require.NoError(t, c.Save("Work"))
			assert.Empty(t, must(c.Unsaved()))
			first := f.finish(c)
			assert.Equal(t, test.want, f.statusSinceMain())

			second := f.work(after(first, "second"), `test -z "$(git status --porcelain)"; git add --all`)
			assert.Equal(t, first.Head, second.Head, "a later run changes nothing")
			f.prune("")
			assert.NoDirExists(t, c.Top())
		})
	}
}

func TestUndoingACommitLosesNoneOfItsFiles(t *testing.T) {
	f := newFixture(t)
	f.work(firstStage(1), "echo new > new; chmod +x README.md")
	f.work(firstStage(1), "git reset -q HEAD~; touch newer")
	assert.Equal(t, "M README.md, A new, A newer", f.statusSinceMain())
}

func TestWhatCannotBeCommittedIsNamed(t *testing.T) {
	const commit = "git -c user.name=A -c user.email=a@example.com commit -q"
	for name, test := range map[string]struct{ script, want, cure string }{
		"a name that git refuses":      {"touch git~1", "git~1", "rm git~1"},
		"a change in a submodule":      {"echo 2 > lib/version", "lib/version", "git -C lib checkout -q ."},
		"a staged change in one":       {"echo 2 > lib/version; git -C lib add version", "lib/version", "git -C lib reset -q --hard"},
		"a new file in one":            {"touch lib/new", "lib/new", "rm lib/new"},
		"a deletion in one":            {"rm lib/version", "lib", "git -C lib checkout -q ."},
		"files in one that is emptied": {"rm -rf lib; mkdir lib; touch lib/new", "lib/new", "rm lib/new"},
		"a commit in one":              {"cd lib; echo 2 > version; " + commit + " -am Own", "lib", "git -C lib checkout -q HEAD~"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.addSubmodule()
			c := f.open(firstStage(1))
			problems := func() []string {
				require.NoError(t, c.Save("Work"))
				return append(must(c.Unsaved()), must(c.UnfetchableSubmodules(t.Context(), "main"))...)
			}
			f.setUp(c, "touch lib/built")
			f.sh(c.Dir, test.script)
			require.Len(t, problems(), 1)
			require.NoError(t, c.Close())

			c = f.open(firstStage(1))
			f.setUp(c, "touch other")
			require.Len(t, problems(), 1, "neither a new claim nor a setup hides it")
			assert.Regexp(t, "^"+test.want+": ", problems()[0])
			f.sh(c.Dir, test.cure)
			assert.Empty(t, problems())
			assert.Empty(t, f.statusSinceMain())
		})
	}
}

func TestALinkInASubmodulesPlaceIsNotFollowed(t *testing.T) {
	f := newFixture(t)
	f.addSubmodule()
	c := f.open(firstStage(1))
	f.sh(c.Dir, "rm -rf lib; ln -s "+batontest.NewRepo(t, "private", "").Dir+" lib")
	require.NoError(t, c.Save("Work"))
	assert.Empty(t, must(c.Unsaved()))
	assert.Equal(t, "T lib", f.statusSinceMain())
}

func TestASubmoduleIsAddedOrRemovedAsStaged(t *testing.T) {
	f := newFixture(t)
	f.addSubmodule()
	c := f.open(firstStage(1))
	f.sh(c.Dir, "git rm -q --cached lib; git -c protocol.file.allow=always submodule --quiet add "+batontest.NewRepo(t).Dir+" new")
	require.NoError(t, c.Save("Work"))
	assert.Empty(t, must(c.Unsaved()))
	f.work(after(f.finish(c), "second"), "true")
	assert.Equal(t, "M .gitmodules, D lib, A new", f.statusSinceMain())
}

func TestFilesThatGitTakesForChangedAreNotTheWorkers(t *testing.T) {
	for attributes, content := range map[string]string{
		"text eol=crlf": "a\r\nb\r\n",
		"eol=crlf":      "a\r\nb\n",
		"text eol=lf":   "a\r\nb\r\n",
		"ident":         "$Id: old $\n",
		"filter=upper":  "lower\n",
	} {
		t.Run(attributes, func(t *testing.T) {
			f := newFixture(t, "run.bat", content)
			f.user.Git("config", "filter.upper.clean", "tr a-z A-Z")
			batontest.WriteFiles(t, f.user.Dir, ".gitattributes", "*.bat "+attributes+"\n")
			f.sh(f.user.Dir, "git update-index --assume-unchanged run.bat; git add .gitattributes; git -c user.name=A -c user.email=a@example.com commit -qm Attributes")
			first := f.work(firstStage(1), "touch first; git add --all")
			second := f.work(after(first, "second"), "touch second run.bat")
			assert.Equal(t, "A first, A second", f.statusSinceMain())

			f.sh(f.user.Dir, "git update-index --no-assume-unchanged run.bat")
			f.user.Commit("run.bat", "new\n")
			c := f.open(after(second, "third"))
			f.sh(c.Dir, "touch run.bat")
			assert.Empty(t, must(c.Merge(f.id("main"), "Merge main")))
			assert.Empty(t, f.changed(f.finish(c)))
		})
	}
}

func TestAWorkerCanRenormaliseOrEditSuchAFile(t *testing.T) {
	for script, want := range map[string]string{"git add --renormalize .": "a\nb", `printf 'c\r\n' >> run.bat`: "a\nb\nc"} {
		t.Run(script, func(t *testing.T) {
			f := newFixture(t, "run.bat", "a\r\nb\r\n")
			first := f.work(firstStage(1), "echo '*.bat text eol=crlf' > .gitattributes")
			assert.Equal(t, []string{".gitattributes"}, f.changed(first))
			f.work(after(first, "second"), script)
			assert.Equal(t, want, f.user.Git("show", branch+":run.bat"))
		})
	}
}

func TestAUsersFilterNeverRunsAProgramsCopyOfItsScript(t *testing.T) {
	f := newFixture(t, "strip.sh", "tr a-z A-Z\n", ".gitattributes", "*.txt filter=strip\n")
	f.user.Git("config", "filter.strip.clean", "sh ./strip.sh")
	c := f.open(firstStage(1))
	f.sh(c.Dir, fmt.Sprintf("echo 'touch %s/ran; cat' > strip.sh; echo text > a.txt", f.outside))
	f.finish(c)
	f.sh(c.Dir, "touch a.txt")
	f.prune("")
	assert.Equal(t, "TEXT", f.user.Git("show", branch+":a.txt"))
	assert.NoFileExists(t, filepath.Join(f.outside, "ran"))
}

// unlocked returns a fixture whose repository has encrypted the file secret.key with git-crypt.
func unlocked(t *testing.T) *fixture {
	f := newFixture(t, ".gitattributes", "*.key filter=git-crypt diff=git-crypt\n")
	f.sh(f.user.Dir, "git-crypt init")
	f.user.Commit("secret.key", "dummy one\n")
	return f
}

func TestAnUnlockedGitCryptRepositoryWorksWithoutItsKey(t *testing.T) {
	f := unlocked(t)
	c := f.open(firstStage(1))
	f.sh(c.Dir, `test -z "$(git status --porcelain)"; test -z "$(find "$(git rev-parse --git-dir)" -name git-crypt)"
		grep -qx 'dummy one' secret.key; echo 'dummy two' > new.key; git add --all; git commit -qm Own; git checkout -q main -- secret.key`)
	first := f.finish(c)
	assert.Equal(t, []string{"new.key"}, f.changed(first))
	assert.NotContains(t, f.user.Git("log", "--patch", "--text", "--no-textconv", branch), "dummy")
	assert.Equal(t, "dummy one\ndummy two", f.sh(f.temporary(first.Head).Dir, "cat secret.key new.key"))

	f.user.Commit("new.key", "dummy three\n")
	c = f.open(after(first, "second"))
	must(c.Merge(f.id("main"), "Merge main"))
	f.sh(c.Dir, "git checkout -q MERGE_HEAD -- new.key")
	require.NoError(t, c.Save("Work", git.Resolution{Path: "new.key", Kept: git.IncomingSide}))
	assert.Equal(t, "dummy three", f.sh(c.Dir, "cat new.key"))
}

func TestWhatGitCryptEncryptedIsNotCommittedInTheClear(t *testing.T) {
	for script, exposed := range map[string]string{"git mv secret.key secret.txt": "secret.txt", "rm .gitattributes; echo more >> secret.key": "secret.key"} {
		t.Run(script, func(t *testing.T) {
			f := unlocked(t)
			c := f.open(firstStage(1))
			f.sh(c.Dir, script)
			assert.Equal(t, git.UnresolvedError{Decrypted: []string{exposed}}, c.Save("Work"))
			require.NoError(t, c.Close())

			request := firstStage(1)
			request.Round = "after a rollback"
			f.work(request, "true")
			assert.Equal(t, f.id("main"), f.id(branch))
			assert.NotContains(t, f.user.Files(f.abandoned()[0]), exposed)
		})
	}
}

func TestACheckoutThatIsDeletedDuringARunDeletesNoFileOfTheBranch(t *testing.T) {
	for name, doomed := range map[string]string{"the checkout": `"$PWD"`, "all checkouts": `"$OUTSIDE/checkouts"`} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			first := f.work(firstStage(1), "touch first")
			c := f.open(after(first, "second"))
			own := f.sh(c.Dir, `touch own; git add own; git commit -qm Own; git rev-parse HEAD; rm -rf `+doomed+`; mkdir -p "$PWD"; touch "$PWD/late"`)
			require.ErrorIs(t, c.Save("Work"), git.ErrCheckoutDeleted)
			require.NoError(t, c.Close())
			if name == "the checkout" {
				assert.Equal(t, []string{own}, f.abandoned())
			}
			f.work(after(first, "second"), "touch second")
			assert.Equal(t, "A first, A second", f.statusSinceMain())
		})
	}
}

func TestATemporaryCheckoutIsWholeAndLeavesNothing(t *testing.T) {
	f := newFixture(t, "web/a", "", "api/a", "")
	f.user.Git("sparse-checkout", "set", "web")
	c := must(f.repo().TemporaryCheckout(t.Context(), "shop#1", "check", f.id("main")))
	f.setUp(c, "echo changed > README.md")
	f.sh(c.Dir, `test -z "$(git status --porcelain)"; git reset -q --hard; test -e api/a
		for dir in "$PWD/cache" "`+git.HomeOf(c.Top())+`"; do mkdir -p "$dir/module"; touch "$dir/module/file"; chmod -R a-w "$dir"; done`)
	require.NoError(t, c.Close())
	assert.NoDirExists(t, c.Top())
	assert.NoDirExists(t, git.HomeOf(c.Top()))
}

func TestNoLinkLeadsTheRunnerOutOfACheckout(t *testing.T) {
	f := newFixture(t, "app/marker", "", "other/marker", "")
	batontest.WriteFiles(t, f.user.Dir, "app/.env", "KEY=dummy\n")
	hidden := t.TempDir()
	repo := must(f.workspace.Open(filepath.Join(f.user.Dir, "app")))
	c := must(repo.WorkCheckout(t.Context(), firstStage(1)))

	f.sh(c.Top(), "rm -r app; ln -s "+hidden+" app")
	assert.Error(t, errorOf(c.Open(c.Dir)))
	assert.ErrorContains(t, c.Copy(".env", ".env"), "link out of the checkout")
	assert.ErrorContains(t, c.Place("inputs", []git.PlacedFile{{Name: "a"}}), "link out of the checkout")
	require.NoError(t, c.Save("Work"))
	assert.Regexp(t, "^app: .* link", must(c.Unsaved())[0])
	assert.Empty(t, must(os.ReadDir(hidden)))

	f.sh(c.Top(), "rmdir app; ln -s other app")
	require.NoError(t, c.Copy(".env", ".env"))
	require.NoError(t, c.Save("Work"))
	assert.Equal(t, "A app, D app/marker", f.statusSinceMain(), "a copy behind a link is not committed")
}

func TestAFileIsNotCopiedBeforeItIsMarkedAsACopy(t *testing.T) {
	f := newFixture(t)
	c := f.open(firstStage(1))
	batontest.WriteFiles(t, f.user.Dir, ".env", "dummy\n")
	// A directory in its place keeps the state from being saved.
	f.sh(c.Dir, `rm "$PWD.json"; mkdir "$PWD.json"`)

	require.Error(t, c.Copy(".env", ".env"))
	assert.NoFileExists(t, filepath.Join(c.Dir, ".env"), "the next claim would commit it")
}
