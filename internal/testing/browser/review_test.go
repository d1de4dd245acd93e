//go:build browser

package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	. "github.com/batonqueue/baton/internal/testing/batontest"
)

// reviewWorld returns a world whose first task waits for a verdict on its second attempt, with every kind of file, and whose second has a question.
func reviewWorld(t *testing.T) *World {
	w := Start(t)
	Do(w, w.Queue.CreateTask, w.Person, `{"project": "shop", "title": "Export orders as CSV", "ready": true, "spec": "Give the order list a **Download CSV** button.",
		"stages": [{"title": "Design the format"}, {"title": "Build the endpoint", "review_mode": "human", "acceptance": "- Any customer name survives the round trip"}]}`)
	design := NewFileDiff("docs/export.md", "# Export", "", "One order on each row.")
	Do(w, w.Queue.Accept, w.Reviewer, `{"stage": %d, "attempt": 1, "criteria": [
		{"criterion": "Every column is described", "met": true, "evidence": "docs/export.md lists all seven"},
		{"criterion": "Amounts keep their cents", "met": true, "evidence": "Line 3 says so"}]}`, w.WorkWithDiff(design).ID)
	Do(w, w.Queue.Rework, w.Person, `{"stage": %d, "attempt": 1, "remarks": "Nearly.",
		"line_remarks": [{"path": "orders/export.go", "line": 23, "text": "This can fail, so return its error."}]}`, w.WorkWithDiff(ExportDiff).ID)
	test := NewFileDiff("tests/test_export.py", "def test_quotes(client):", `    """A name with a comma stays in one column."""`, `    rows = client.export(name="Lee, Jo", limit=10)`, "    assert len(rows[0]) == 7")
	own := ExportDiff + test + NewFileDiff("package-lock.json", NumberedLines(`  "dep-%d": "1.0.0",`, 40)...) +
		"diff --git a/orders/csv.txt b/docs/columns.txt\nsimilarity index 100%\nrename from orders/csv.txt\nrename to docs/columns.txt\n" +
		"diff --git a/static/download.png b/static/download.png\nnew file mode 100644\nBinary files /dev/null and b/static/download.png differ\n"
	w.WorkWithDiff(own, fmt.Sprintf(`"task_changes": {"diff": %q}, "changes_since": [{"attempt": 1, "diff": %q}]`, design+own, test))
	w.Task(OneStage)
	w.Ask(w.Claim(), "Which file?", "/"+strings.Repeat("a_long_folder_name", 12), "Neither")
	return w
}

func (b tab) remarkOn(place, text string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(fmt.Sprintf(`button[aria-label="Remark on %s"]`, place))), chromedp.KeyEvent(text))
}

func TestRemarksOnLinesSurviveAndReachTheWorker(t *testing.T) {
	w := reviewWorld(t)
	b := signedInTab(w, "/tasks/1?view=stage")
	b.remarkOn("orders/export.go, line 21", "Check this error.")
	b.do(chromedp.Focus(chromedp.CSS(`button[aria-label="Remark on orders/export.go, line 20"]`)), chromedp.KeyEvent(kb.ArrowDown+kb.Enter+"Keep a test of this."))
	b.requireText("With 2 remarks on lines.")
	evaluate[bool](b, "document.activeElement.blur(); scrollTo(0, 0); true")
	b.checkAccessibility("diff")

	b.click("summary span", "package-lock.json")
	b.waitForText("dep-40")
	b.remarkOn("package-lock.json, line 2", "Why this one?")
	b.remarkOn("tests/test_export.py, line 1", "Never mind.")
	evaluate[bool](b, `document.activeElement.closest(".line-remark").querySelector(":scope > button").click(); true`)
	typed := []string{"Keep a test of this.", "Check this error.", "Why this one?", "", ""}
	b.do(chromedp.Reload())
	assert.Equal(t, typed, b.typed(), "each below its line, or above the verdict while its file is folded")
	b.doAndWaitForPage(chromedp.Click(chromedp.CSS(`.tabs a[href*="view=since"]`)))
	assert.ElementsMatch(t, typed, b.typed())
	b.checkAccessibility("diff-since")

	b.press("Send back")
	remarks := w.Claim().Stage.ReworkRemarks
	assert.Equal(t, "In orders/export.go, removed line 20:\n\n    fmt.Fprintln(w, strings.Join(order.Fields(), \",\"))\n\nKeep a test of this.\n\n"+
		"In orders/export.go, line 21:\n\n    out.Write(order.Fields())\n\nCheck this error.\n\nIn package-lock.json, line 2:\n\n    \"dep-2\": \"1.0.0\",\n\nWhy this one?", remarks)
	assert.NotContains(t, b.storage(), "draft")

	b.click("summary span", "1. Design the format")
	b.waitForText("One order on each row.")
	b.checkAccessibility("decided")
	b.press("Answer it")
	b.checkAccessibility("long-option")
	b.open(w.URL + "/tasks/1/diff?file=0")
	b.checkAccessibility("one-file")
}

func TestARemarkOnAReplacedAttemptIsGivenBackAndNotMoved(t *testing.T) {
	w := Start(t)
	w.Task(HumanStage)
	b := signedInTab(w, "/tasks/1")
	w.WorkWithDiff(ExportDiff + NewFileDiff("go.sum", "a sum"))
	b.waitForText("click its number")
	b.remarkOn("orders/export.go, line 21", "Check this error.")
	sendBack(w)
	w.WorkWithDiff(ExportDiff)
	b.click("summary span", "go.sum")
	b.waitForText("is now of attempt 2")
	b.press("Send back")
	for range 2 {
		assert.Equal(t, "Check this error.", b.valueOf("Remark on orders/export.go, line 21, which was not saved"))
		assert.Zero(t, evaluate[int](b, `document.querySelectorAll(".line-remark").length`))
		b.reopen()
	}
}

func TestAWideTableScrollsAndSplitsNoWord(t *testing.T) {
	w := Start(t)
	w.Task(HumanStage)
	var tables strings.Builder
	for _, columns := range []int{5, 10, 13} {
		tables.WriteString(strings.Repeat("| Throughput ", columns) + "|\n" + strings.Repeat("|---", columns) + "|\n" + strings.Repeat("| -1,234,567.89 ", columns) + "|\n\n")
	}
	w.Report(w.Claim(), tables.String())
	b := signedInTab(w, "/tasks/1")
	b.checkAccessibility("tables")
	for _, width := range []int64{360, 1280} {
		b.do(chromedp.EmulateViewport(width, 800))
		assert.Zero(t, evaluate[int](b, `[...document.querySelectorAll("#decision :is(th, td)")].filter(cell => {
			const text = new Range();
			text.selectNodeContents(cell);
			return text.getClientRects().length !== 1;
		}).length`), "cells that wrap at %d", width)
		assert.True(t, evaluate[bool](b, `[...document.querySelectorAll("#decision table")].every(table => {
			table.parentElement.scrollLeft = 1e6;
			return table.getBoundingClientRect().right <= table.closest(".prose").getBoundingClientRect().right + 1;
		})`), "the last column can be reached at %d", width)
	}
}

func TestALargeReviewIsDoneFromTheKeyboardWithTheVerdictInReach(t *testing.T) {
	w := Start(t)
	w.Task(HumanStage)
	changes := []string{ExportDiff}
	for i := range 40 {
		changes = append(changes, NewFileDiff(fmt.Sprintf("part%d/file%d.txt", i/10, i), NumberedLines("line %d", 30)...))
	}
	w.WorkWithDiff(strings.Join(changes, ""), fmt.Sprintf(`"commit": {"branch": "baton/shop/1", "start": %q, "base": %[1]q, "head": %q}`, BaseCommit, WorkCommit))
	b := signedInTab(w, "/tasks/1")
	keys := func(pressed string) { b.do(chromedp.KeyEvent(pressed)) }
	verdictIsInView := `{ const box = document.querySelector("#verdict .actions").getBoundingClientRect(); box.top > 0 && box.bottom <= innerHeight }`
	assert.Equal(t, 5, evaluate[int](b, `document.querySelectorAll(".files > li").length`), "the tree has the folders")
	assert.Contains(t, evaluate[string](b, `document.querySelector(".diff-tools").textContent`), "git worktree add --detach ../try-shop-1-a000000 "+WorkCommit)

	keys("jvv")
	b.requireText("2 read")
	assert.True(t, evaluate[bool](b, verdictIsInView))
	b.reopen()
	assert.Equal(t, 2, evaluate[int](b, `document.querySelectorAll(".file.read:not([open])").length`), "the ticks stay")
	b.checkAccessibility("large-review")
	keys("jjjc" + kb.ArrowDown + kb.Enter + "Why this line?" + kb.Escape + "rSee the line." + kb.Tab + kb.Tab)
	b.doAndWaitForPage(chromedp.KeyEvent(kb.Enter))
	assert.Regexp(t, `(?s)See the line.*In part0/file1.txt, line 2.*Why this line`, w.Claim().Stage.ReworkRemarks)
}

func TestASecondAttemptOpensOnWhatChangedWithEachRemarkAtItsLine(t *testing.T) {
	w := Start(t)
	w.Task(HumanStage)
	Do(w, w.Queue.Rework, w.Person, `{"stage": %d, "attempt": 1, "line_remarks": [{"path": "total.txt", "line": 1, "text": "Name it."},
		{"path": "total.txt", "line": 2, "text": "That is off by one."}]}`, w.WorkWithDiff(NewFileDiff("total.txt", "x = 0", "the total is 41")).ID)
	const since = "diff --git a/total.txt b/total.txt\n--- a/total.txt\n+++ b/total.txt\n@@ -1,2 +1,2 @@\n x = 0\n-the total is 41\n+the total is 42\n"
	w.WorkWithDiff(NewFileDiff("total.txt", "x = 0", "the total is 42"),
		fmt.Sprintf(`"changes_since": [{"attempt": 1, "diff": %q}], "replies": [{"path": "total.txt", "line": 1, "text": "x is its name."}]`, since))
	b := signedInTab(w, "/tasks/1")
	assert.Contains(t, evaluate[string](b, `document.querySelector(".tabs [aria-current]").textContent`), "Since attempt 1")
	assert.Regexp(t, `(?s)x = 0.*Line not changed.*Name it.*x is its name.*the total is 41.*Line changed.*off by one`, evaluate[string](b, `document.querySelector(".file").innerText`))
	assert.Equal(t, []string{"41", "42"}, evaluate[[]string](b, `[...document.querySelectorAll(".row mark")].map(mark => mark.textContent)`))
	b.checkAccessibility("second-attempt")
}
