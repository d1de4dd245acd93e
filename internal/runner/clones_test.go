package runner_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/runs"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/testing/forgetest"
	"github.com/batonqueue/baton/internal/workflow"
)

// teammate returns a machine whose only root is the folder code in its own directory.
func (h *harness) teammate(worker, reviewer string, settings ...string) *harness {
	mate := h.newMachine(worker, reviewer, append(settings, "roots: [code]", "name: teammate", "push: true")...)
	require.NoError(h.T, os.Mkdir(filepath.Join(mate.dir, "code"), 0o755))
	return mate
}

func (h *harness) cloneInto(path string, origin Repo) Repo {
	clone := Repo{T: h.repo.T, Dir: filepath.Join(h.dir, path)}
	origin.Git("clone", "--quiet", origin.Dir, clone.Dir)
	return clone
}

// unreachable returns what the runners tell the server of the projects that they leave to others.
func (h *harness) unreachable() (projects []runs.UnreachableProject) {
	for _, runner := range Do(h.World, h.Queue.Runners, h.Person, `{}`).Runners {
		projects = append(projects, runner.Unreachable()...)
	}
	return projects
}

func TestATeammateWorksInTheirOwnClone(t *testing.T) {
	h := newHarness(t, "", "test -e marker && test -e made && accept", "push: true")
	h.repo.Commit("web/marker", "")
	origin := h.addOrigin()
	address := filepath.Join(t.TempDir(), "shop.git")
	require.NoError(t, os.Symlink(origin.Dir, address))
	h.repo.Git("remote", "set-url", "origin", address)
	h.Configure(fmt.Sprintf(`"workdir": %q, "repo_url": %q, "policy": {"landing": "merge"}`, filepath.Join(h.repo.Dir, "web"), "file://"+address))
	mate := h.teammate("test -e marker && touch made && done_", "", lands)
	mate.cloneInto("code/another", NewRepo(t))
	clone := mate.cloneInto("code/acme/my-shop", origin)
	clone.Git("remote", "set-url", "origin", address)
	task := h.Task(OneStage)

	mate.run()
	assert.Contains(t, clone.Files(branch), "web/made")
	h.run()
	mate.run()
	h.requireDone(task)
	assert.Contains(t, origin.Files("main"), "web/made")
	assert.Contains(t, mate.diagnose("project shop").Detail, "my-shop/web, a clone of file://")
}

func TestARunnerClonesOnlyWhatItsConfigLists(t *testing.T) {
	h := newHarness(t, "", "")
	bare, server := h.serveOrigin()
	h.Configure(fmt.Sprintf(`"repo_url": %q, "policy": {"landing": "merge"}`, server.URL))
	unlisted := NewRepo(t)
	Do(h.World, h.Queue.CreateProject, h.Person, `{"slug": "blog", "repo_url": %q}`, unlisted.Dir)
	task, other := h.Task(OneStage), h.In("blog").Task(OneStage)
	mate := h.teammate("git log --oneline origin/main >&2 && "+touchAFile, "accept", lands,
		fmt.Sprintf("repositories: [%q]", server.URL), fmt.Sprintf("forge: {kind: gitea, url: %q}", server.Site))
	mate.env["GITEA_TOKEN"] = forgetest.OriginPassword

	server.Break(forgetest.Status(http.StatusServiceUnavailable))
	mate.run()
	assert.Equal(t, workflow.Ready, h.stage(task, 1).Status)
	assert.Contains(t, mate.screen.String(), "Leaving shop to others for now: cannot clone "+server.URL)

	server.Mend()
	mate.run()
	h.requireDone(task)
	assert.Contains(t, bare.Files("main"), "call1")
	assert.Equal(t, workflow.Ready, h.stage(other, 1).Status)
	clones, err := filepath.Glob(filepath.Join(string(mate.state()), "clones", "*", ".git"))
	require.NoError(t, err)
	require.Len(t, clones, 1)

	// A clone that the config no longer lists is out of the server's reach.
	h.Configure(fmt.Sprintf(`"workdir": %q`, filepath.Dir(clones[0])))
	later := h.Task(OneStage)
	mate.configure("roots: [code]")
	mate.run()
	assert.Equal(t, workflow.Ready, h.stage(later, 1).Status)
}

func TestARunnerClaimsNothingThatItCannotWorkOnAndSaysWhy(t *testing.T) {
	// A release has stored such addresses.
	const address = "https://ann:a-dummy-password@forge.example/acme/shop.git"
	for cause, arrange := range map[string]func(*harness){
		"has no workdir":              func(h *harness) { h.Configure(`"workdir": ""`) },
		"not on the runner's machine": func(h *harness) { h.Configure(`"workdir": "/home/ann/shop"`) },
		"outside the runner's roots": func(h *harness) {
			require.NoError(h.T, os.Symlink(h.repo.Dir, filepath.Join(h.dir, "link")))
			h.Configure(fmt.Sprintf(`"workdir": %q`, filepath.Join(h.dir, "link")))
			h.configure("roots: [.]")
		},
		"no clone of https://forge.example/acme/shop.git": func(h *harness) {
			h.Exec("UPDATE projects SET workdir = '/home/ann/shop', repo_url = $1", address)
		},
		"is a clone of another repository": func(h *harness) {
			h.repo.Git("remote", "add", "origin", "git@forge.example:acme/blog.git")
			h.Exec("UPDATE projects SET repo_url = $1", address)
		},
	} {
		t.Run(cause, func(t *testing.T) {
			h := newHarness(t, "done_", "accept")
			arrange(h)
			task := h.Task(OneStage)
			h.run()
			assert.Equal(t, workflow.Ready, h.stage(task, 1).Status)
			assert.Equal(t, task.Revision, h.Get(task).Revision, "it was never claimed")
			assert.Contains(t, h.screen.String(), cause)
			assert.Contains(t, h.diagnose("project shop").Detail, cause[4:])
			told := h.unreachable()
			require.Len(t, told, 1)
			assert.Contains(t, told[0].Reason, cause)
			assert.NotContains(t, told[0].Reason, "a-dummy-password")
		})
	}
}
