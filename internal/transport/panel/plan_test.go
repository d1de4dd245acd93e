package panel_test

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

// postRequest sends the form of a new request with a file at each of the paths. An empty path is a field in which nothing was chosen.
func postRequest(w *World, prompt string, paths ...string) Reply {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	require.NoError(w.T, form.WriteField("project", "shop"))
	require.NoError(w.T, form.WriteField("prompt", prompt))
	for _, path := range paths {
		file, err := form.CreateFormFile("files", path)
		require.NoError(w.T, err)
		_, _ = file.Write([]byte(path))
	}
	require.NoError(w.T, form.Close())
	return w.Request(w.Person, "POST", "/plans/new", body.String(), "Content-Type", form.FormDataContentType())
}

func TestARequestTakesAFolderAndLosesNoTextWhenRefused(t *testing.T) {
	t.Parallel()
	w := Start(t)
	assert.Contains(t, w.Page(w.Person, "/plans/new").Text(), "No planner is running")
	assert.Contains(t, postRequest(w, " ", "", "").Text(), "needs some words or a file")
	long := strings.Repeat("word\r\n", workflow.MaxAssignmentBytes/4)
	assert.Regexp(t, `(?s)longer than 64 KiB.*word\nword`, postRequest(w, long).Text())
	assert.Zero(t, Scalar[int](w, "SELECT count(*) FROM tasks"))

	assert.Equal(t, "/tasks/1", postRequest(w, "Sum <them>.\r\nAll.", "", "lab/data/a.csv", "lab/.git/HEAD", "sheet.pdf").Header.Get("Location"))
	pack := w.ClaimPlan()
	assert.Equal(t, "Sum <them>.\nAll.", *pack.Task.Assignment)
	assert.Equal(t, map[string]string{"lab/data/a.csv": "lab/data/a.csv", "sheet.pdf": "sheet.pdf"}, w.Files(pack.Task, workflow.InputFile))

	page := w.Page(w.Person, postRequest(w, "Keep these words.", "a.txt", "../b.txt").Header.Get("Location"))
	assert.Regexp(t, `(?s)saved, but is not being planned.*Only these are stored: a.txt.*Plan it.*Keep these words`, page.Text())
}

func TestASecondClickDuringTheUploadCompletesTheSameRequest(t *testing.T) {
	t.Parallel()
	w := Start(t)
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, field := range [][2]string{{"showing", "one"}, {"project", "shop"}, {"prompt", "Sum them."}} {
		require.NoError(t, form.WriteField(field[0], field[1]))
	}
	file, err := form.CreateFormFile("files", "a.csv")
	require.NoError(t, err)
	content := strings.Repeat("1,2\n", 50_000)
	_, _ = file.Write([]byte(content))
	require.NoError(t, form.Close())

	first, err := new(net.Dialer).DialContext(t.Context(), "tcp", w.Addr())
	require.NoError(t, err)
	_, err = fmt.Fprintf(first, "POST /plans/new HTTP/1.1\r\nHost: %s\r\nCookie: %s\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n%s",
		w.Addr(), w.Person.Cookie, form.FormDataContentType(), body.Len(), body.Bytes()[:body.Len()/2])
	require.NoError(t, err)
	Eventually(t, "the draft is made", func() bool { return Scalar[int](w, "SELECT count(*) FROM tasks") == 1 })
	require.NoError(t, first.Close())

	assert.Equal(t, "/tasks/1", w.Request(w.Person, "POST", "/plans/new", body.String(), "Content-Type", form.FormDataContentType()).Header.Get("Location"))
	assert.Equal(t, map[string]string{"a.csv": content}, w.Files(w.ClaimPlan().Task, workflow.InputFile))
}

func TestAPlansPagesSayWhatItWaitsForAndSurviveACancelledPart(t *testing.T) {
	t.Parallel()
	w := Start(t)
	draft := w.Requested("Add orders.")
	w.Exec("UPDATE tasks SET active_at = now() - interval '1 day'")
	assert.Regexp(t, "(?i)planner", w.Page(w.Person, "/").Text())

	Do(w, w.Queue.SubmitPlan, w.Worker, `{"task": 1, "claim": %q, "tasks": [{"title": "First", %[2]s}, {"title": "Second", %[2]s}, {"title": "Third", "after": [2], %[2]s}]}`,
		w.ClaimPlan().Claim, OneStage)
	Do(w, w.Queue.CancelTask, w.Person, `{"task": 2}`)
	assert.Contains(t, w.Page(w.Person, fmt.Sprint("/tasks/", draft.ID)).Text(), "Third")
}

func TestAnyTasksReportCanBeDownloaded(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.PutInput(w.Task(OneStage), "data.csv", "1")
	w.Accept(w.Report(w.Claim(), "It is <b>42</b>.").Stage)
	report := w.Page(w.Person, "/tasks/1/report")
	assert.Equal(t, "attachment; filename=report.md", report.Header.Get("Content-Disposition"))
	assert.Regexp(t, `(?s)\| Status \| done \|.*data\.csv.*It is <b>42</b>\..*Attempt 1: accept`, string(report.Body))
}
