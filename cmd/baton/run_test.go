package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	model "github.com/batonqueue/baton/internal/testing/modeltest"
)

// acceptAt opens a sign-in link in a new browser, and accepts the stage that the page offers.
func acceptAt(t *testing.T, link string) (page string) {
	jar, _ := cookiejar.New(nil)
	browser := http.Client{Jar: jar}
	opened, err := browser.Get(link)
	require.NoError(t, err)
	defer opened.Body.Close()
	body, _ := io.ReadAll(opened.Body)
	action := regexp.MustCompile(`action="([^"]+/accept)"`).FindSubmatch(body)
	require.NotNil(t, action, "%s", body)
	address, _ := opened.Request.URL.Parse(string(action[1]))
	accepted, err := browser.PostForm(address.String(), Form("attempt", "1"))
	require.NoError(t, err)
	defer accepted.Body.Close()
	require.Equal(t, http.StatusOK, accepted.StatusCode)
	return string(body)
}

const analysisPlan = `{"title": "Analyse", "spec": "The tone.", "acceptance": "It is named.", "stages": [
	{"title": "Read", "brief": "List words.", "acceptance": "Listed."}, {"title": "Judge", "brief": "Name it.", "acceptance": "Named.", "review_mode": "human"}]}`

// textAnalysisArgs starts a fake chat model, and returns the arguments of a baton run that uses it for a task of two stages.
// The model counts its answers for the first stage, and calls beforeSecondStage before it answers for the second.
func textAnalysisArgs(m *machine, firstStageRuns *atomic.Int64, beforeSecondStage func()) []string {
	address := model.Start(m.t, func(turn model.Turn) model.Step {
		assert.Contains(m.t, turn.Prompt, "Ein schöner Tag")
		switch {
		case turn.Sees("You are the planner"):
			return model.Step{Answer: analysisPlan}
		case turn.Sees("You are the independent reviewer"):
			return model.Accept()
		case turn.Sees("stage, 1 of 2"):
			firstStageRuns.Add(1)
			return model.Done("Words: schön.")
		default:
			beforeSecondStage()
			return model.Done("The tone is cheerful.")
		}
	})
	role := fmt.Sprintf("{backend: chat, model: %s, base_url: '%s/v1', api_key: %s}", model.Name, address, model.Key)
	WriteFiles(m.t, m.home, "letter.txt", "Ein schöner Tag.", "runner.yaml", fmt.Sprintf("planner: %s\nworker: %[1]s\nreviewer: %[1]s", role))
	return strings.Fields("run --dir tone --config runner.yaml --prompt Tone? --input letter.txt")
}

func TestATextAnalysisSurvivesAKillAndWaitsForAPerson(t *testing.T) {
	t.Parallel()
	m := newMachine(t, nil)
	var firstStageRuns atomic.Int64
	killed := make(chan struct{})
	command := textAnalysisArgs(m, &firstStageRuns, func() { <-killed })

	first := m.start(command...)
	first.waitFor("2/2 worker: waits")
	assert.ErrorContains(t, m.command(command...).Run(), "exit status 1", "one run at a time")
	require.NoError(t, first.Process.Kill())
	close(killed)
	_ = first.Wait()

	other, _ := m.command(append(command, "--prompt", "Another")...).CombinedOutput()
	assert.Contains(t, string(other), "another assignment that is not finished")
	second := m.start(command...)
	link := second.waitFor(`(?s)Review needed, for stage 2.*Waiting for you at (\S+)\n`)
	acceptAt(t, link)
	require.NoError(t, second.Wait())

	assert.Equal(t, int64(1), firstStageRuns.Load())
	prompt, err := os.ReadFile(filepath.Join(m.home, "tone/artifacts/final_review_prompt.md"))
	require.NoError(t, err)
	assert.Contains(t, string(prompt), "The tone is cheerful.")
	assert.NotContains(t, string(prompt), "Words:")
	assert.Empty(t, Survivors(m.home))
}

func TestARunUsesTheServerThatItIsGiven(t *testing.T) {
	t.Parallel()
	m := newMachine(t, nil)
	m.serve()
	m.env = append(m.env, "BATON_TOKEN="+m.run("key create --name boss --scopes tasks:write"))
	refused, _ := m.command("run", "--dir", "shared", "--prompt", "Try").CombinedOutput()
	assert.Contains(t, string(refused), "or log in as an admin")

	m.env = append(m.env, "BATON_WORKER_KEY="+m.run("key create --name w --scopes tasks:work"), "BATON_REVIEWER_KEY="+m.run("key create --name r --scopes tasks:review"))
	m.run("run --dir shared --prompt Try")
	assert.Regexp(t, `shared-\w{6}#1 +done`, m.run("task list"))
	assert.NoDirExists(t, filepath.Join(m.home, "shared/.baton/data"))

	// baton plan may split a request.
	const task = `"title": "T", "spec": "S", "acceptance": "A", "stages": [{"title": "S", "brief": "B", "acceptance": "A"}]`
	WriteFiles(t, m.home, "splitter.yaml", `{planner: {backend: command, command: [echo, '{`+task+`, "more_tasks": [{`+task+`}]}']}, worker: {backend: dry-run}}`)
	m.run("plan --dir shared --config splitter.yaml --prompt Both")
	assert.Regexp(t, `(?s)#3 +draft.*#2 +draft`, m.run("task list"))
}

func TestTheDemoWaitsForItsUserAndLeavesNothing(t *testing.T) {
	t.Parallel()
	m, temporary := newMachine(t, nil), t.TempDir()
	// The demo's scripts pause only so that a person can read along.
	WriteFiles(t, m.home, "bin/sleep", "#!/bin/sh")
	m.env = append(m.env, "TMPDIR="+temporary, "PATH="+filepath.Join(m.home, "bin")+":"+os.Getenv("PATH"))
	demo := m.start("demo")
	link := demo.waitFor(`(http\S+)\n`)
	page := acceptAt(t, link)
	for _, text := range []string{"splits into two columns", "Should the command print the export", "with the key scripted reviewer", "Changes what a check does"} {
		assert.Contains(t, page, text)
	}
	repository := Repo{T: t, Dir: demo.waitFor(`see git -C (\S+) log`)}
	assert.Equal(t, "Export orders as CSV\nShow the total under the list\nList the orders", repository.Git("log", "--format=%s"))
	assert.Contains(t, repository.Git("show", "main:CHANGELOG.md"), "- Orders can be exported as CSV.\n- The list ends with the total.")
	again, err := http.Get(link)
	require.NoError(t, err)
	defer again.Body.Close()
	assert.Equal(t, http.StatusNotFound, again.StatusCode, "the link works once")

	require.NoError(t, demo.Process.Signal(os.Interrupt))
	require.NoError(t, demo.Wait())
	left, _ := os.ReadDir(temporary)
	assert.Empty(t, left)
}
