//go:build browser && agents

package browser

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	model "github.com/batonqueue/baton/internal/testing/modeltest"
)

// startCodexRunner starts the built runner with the real Codex as its worker. Its home is empty, so it shares no file with the server or the browser.
func startCodexRunner(t *testing.T, w *World, repo Repo, script model.Script) {
	programs, _ := filepath.Abs("../agents/node_modules/.bin")
	require.FileExists(t, filepath.Join(programs, "codex"), "run make test-agents")
	home := t.TempDir()
	WriteFiles(t, home, ".codex/config.toml", "check_for_update_on_startup = false\n[analytics]\nenabled = false\n",
		".config/baton/runner.yaml", fmt.Sprintf("name: attic\nroots: [%q]\nworker: {backend: codex, base_url: %q}\n", repo.Dir, model.Start(t, script)+"/v1"))
	runner := exec.Command(Build(t), "work")
	runner.Dir, runner.Stderr, runner.Env = home, t.Output(), []string{
		"HOME=" + home, "PATH=" + programs + ":" + os.Getenv("PATH"), "OPENAI_API_KEY=" + model.Key, "BATON_URL=" + w.URL, "BATON_WORKER_KEY=" + w.Worker.Secret,
	}
	require.NoError(t, runner.Start())
	t.Cleanup(func() {
		assert.NoError(t, runner.Process.Signal(os.Interrupt))
		_ = runner.Wait()
	})
}

// showNewDecision waits until the page has the review of an attempt.
func (b tab) showNewDecision(attempt int) {
	b.t.Helper()
	b.waitForText(fmt.Sprintf("Attempt %d, reported by", attempt))
	b.waitForText("click its number")
}

func pdfText(t *testing.T, pdf string) string {
	command := exec.CommandContext(t.Context(), "pdftotext", "-", "-")
	command.Stdin = strings.NewReader(pdf)
	text, err := command.Output()
	require.NoError(t, err)
	return string(text)
}

func TestAPersonWatchesCodexOpensItsPDFAndRemarksOnALine(t *testing.T) {
	w, repo := Start(t), NewRepo(t)
	w.Configure(fmt.Sprintf(`"workdir": %q`, repo.Dir))
	task := w.Task(`"spec": "Write up the stiffness in LaTeX.", ` + HumanStage)
	w.PutInput(task, "stiffness.txt", "24.5")
	b := signedInTab(w, "/tasks/1")

	const (
		write  = `printf '%s\n' '\documentclass{article}' '\begin{document}' "The stiffness is $(cat baton-inputs/stiffness.txt)." '\end{document}' | tee report.tex`
		remark = "In report.tex, line 3:\n\n    The stiffness is 24.5.\n\nGive the unit."
	)
	watched := make(chan struct{})
	startCodexRunner(t, w, repo, func(turn model.Turn) model.Step {
		if turn.Sees(remark) {
			return turn.After(`sed -i 's|24.5|24.5 N/m|' report.tex`, model.Done("Added the unit."))
		}
		// The model holds back its answer, so that what the page shows until then is from a run that is still going.
		if len(turn.Results) > 0 {
			select {
			case <-watched:
			case <-t.Context().Done():
			}
		}
		return turn.After(write, model.Done("Wrote report.tex."))
	})

	b.waitForText("The stiffness is 24.5.")
	b.requireText("tee report.tex")
	b.requireText("codex on attic")
	assert.NotContains(t, b.text(), `{"`, "no raw JSON")
	b.checkAccessibility("codex-running")
	close(watched)

	b.showNewDecision(1)
	assert.Contains(t, pdfText(t, b.openPDF()), "The stiffness is 24.5.")
	b.remarkOn("report.tex, line 3", "Give the unit.")
	b.checkAccessibility("codex-review")
	b.press("Send back")

	b.showNewDecision(2)
	assert.Contains(t, pdfText(t, b.openPDF()), "The stiffness is 24.5 N/m.")
	b.doAndWaitForPage(chromedp.Click(chromedp.CSS(`.tabs a[href*="view=since"]`)))
	b.requireText("+1 −1")
	b.unfold("Runs of this task")
	b.doAndWaitForPage(chromedp.Click(chromedp.JSPath(`[...document.querySelectorAll(".runs a")].find(link => link.textContent.includes("Worker"))`)))
	b.unfold("Prompt")
	b.requireText(remark)
}
