package panel_test

import (
	"bytes"
	"mime/multipart"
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

func TestAnyTasksReportCanBeDownloaded(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.PutInput(w.Task(OneStage), "data.csv", "1")
	w.Accept(w.Report(w.Claim(), "It is <b>42</b>.").Stage)
	report := w.Page(w.Person, "/tasks/1/report")
	assert.Equal(t, "attachment; filename=report.md", report.Header.Get("Content-Disposition"))
	assert.Regexp(t, `(?s)\| Status \| done \|.*data\.csv.*It is <b>42</b>\..*Attempt 1: accept`, string(report.Body))
}
