package main

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
)

// answerAt opens a sign-in link in a new browser, and answers the question that the page has.
func answerAt(t *testing.T, link, answer string) {
	jar, _ := cookiejar.New(nil)
	browser := http.Client{Jar: jar}
	opened, err := browser.Get(link)
	require.NoError(t, err)
	defer opened.Body.Close()
	body, _ := io.ReadAll(opened.Body)
	action := regexp.MustCompile(`action="([^"]+/answer)"`).FindSubmatch(body)
	require.NotNil(t, action, "%s", body)
	address, _ := opened.Request.URL.Parse(string(action[1]))
	answered, err := browser.PostForm(address.String(), Form("question", "1", "text", answer))
	require.NoError(t, err)
	defer answered.Body.Close()
	require.Equal(t, http.StatusOK, answered.StatusCode)
}

func TestARunTakesAnswersAtItsTerminalAndIsFollowedUp(t *testing.T) {
	t.Parallel()
	m := newMachine(t, nil)
	WriteFiles(t, m.home, "late.txt", "late\n", "new.txt", "new\n", "runner.yaml", scriptedRoles(t, m.home, `case "$PROMPT" in
		*"Add a coat"*) cat paint baton-inputs/late.txt baton-inputs/new.txt > coat;;
		*Glossy*) echo "$PROMPT" > prompt; echo painted > paint;;
		*"From the panel"*) echo '{"status": "question", "question": "Which finish?", "options": ["Matt", "Glossy"]}'; exit;;
		*) echo '{"status": "question", "question": "Which colour?"}'; exit;;
		esac`))
	command := strings.Fields("run --dir lab --config runner.yaml --prompt")
	run := m.startAtTerminal(append(command, "Paint it")...)
	run.press("typed too early\n")
	link := run.waitFor(`(?s)> Which colour\?.*Waiting for you at (\S+).*type your answer`)

	assert.Contains(t, m.run("report --dir lab --output early"), "early/report.md")
	assert.Contains(t, m.run("plan --dir lab --config runner.yaml --task lab#1 --input late.txt"), "late.txt")
	assert.Regexp(t, `lab#2 +draft`, m.run("plan --dir lab --config runner.yaml --prompt Later"))

	run.press("half an ans")
	answerAt(t, link, "From the panel")
	run.waitFor(`(?s)settled elsewhere.*\[2\] Glossy.*type an option's number`)
	run.press("2\n")
	require.NoError(t, run.Wait())
	run.waitFor("You answered: Glossy")
	repo := Repo{T: t, Dir: filepath.Join(m.home, "lab")}
	prompt := repo.Git("show", "baton/lab/1:prompt")
	assert.Contains(t, prompt, "Owner")
	assert.NotRegexp(t, "too early|half an", prompt)

	output, err := m.command(append(command, "Add a coat", "--follow-up", "--input", "new.txt")...).CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Equal(t, "painted\nlate\nnew", repo.Git("show", "baton/lab/3:coat"))
	assert.Empty(t, Survivors(m.home))
}
