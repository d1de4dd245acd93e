//go:build browser

package browser

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/testing/pgtest"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Run(m)) }

// tab is a browser tab. Its methods find elements as a person does, by their visible text.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// openTab starts a browser. The test fails on a script error, a breach of the content policy, or a request beyond loopback.
func openTab(t *testing.T, address string) tab {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.DisableGPU, chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.WindowSize(1280, 800))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			t.Errorf("script error: %+v", e.ExceptionDetails.Exception)
		case *log.EventEntryAdded:
			assert.NotContains(t, e.Entry.Text, "Content Security Policy")
		case *network.EventRequestWillBeSent:
			// The extension is Chromium's built-in viewer of PDFs.
			assert.Regexp(t, `^(http://127\.0\.0\.1:|data:|chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai/)`, e.Request.URL)
		}
	}))
	t.Cleanup(cancel)
	// The first call starts the browser, which lives as long as that call's context.
	require.NoError(t, chromedp.Do(ctx))
	b := tab{t, ctx}
	b.open(address)
	return b
}

func signedInTab(w *World, path string) tab {
	b := openTab(w.T, w.URL+path)
	b.signIn()
	return b
}

func (b tab) signIn() {
	b.t.Helper()
	b.fill("Email", "owner@example.com")
	b.fill("Password", Password)
	b.press("Sign in")
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	require.NoError(b.t, chromedp.Do(ctx, steps...))
}

func evaluate[T any](b tab, script string) T {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	require.NoError(b.t, err, "%.200s", script)
	return result
}

func (b tab) open(address string) { b.do(chromedp.Navigate(address)) }

// findByText returns a JavaScript expression for the last visible element that matches selector and has exactly this text.
func (b tab) findByText(selector, text string) string {
	b.t.Helper()
	path := fmt.Sprintf(`[...document.querySelectorAll(%q)].findLast(e => e.checkVisibility() && e.textContent.trim() === %q)`, selector, text)
	require.True(b.t, evaluate[bool](b, path+" !== undefined"), "no %s named %q on:\n%s", selector, text, b.text())
	return path
}

func (b tab) field(label string) chromedp.JSPath {
	b.t.Helper()
	return chromedp.JSPath(b.findByText("label", label) + ".control")
}

func (b tab) fill(label, text string) {
	b.t.Helper()
	evaluate[string](b, string(b.field(label))+`.value = ""`)
	b.do(chromedp.SendKeys(b.field(label), text))
}

func (b tab) valueOf(label string) string {
	return evaluate[string](b, string(b.field(label))+".value")
}

// press clicks a button or a link, and waits for the page that it leads to.
// It first scrolls the element to the middle, since a notice may cover the window's edge.
func (b tab) press(text string) {
	b.t.Helper()
	element := b.findByText("a, button, a strong", text)
	evaluate[bool](b, element+`.scrollIntoView({block: "center"}); true`)
	b.doAndWaitForPage(chromedp.Click(chromedp.JSPath(element)))
}

func (b tab) doAndWaitForPage(step chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	if _, err := chromedp.RunResponse(ctx, step); err != nil {
		b.t.Fatalf("no page arrived (%v) after:\n%s", err, b.text())
	}
}

// click clicks an element that changes the page in place, such as a fold or a tick box. It waits for no new page.
func (b tab) click(selector, text string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.JSPath(b.findByText(selector, text))))
}

// unfold opens each of these folds in turn, unless it is open.
func (b tab) unfold(summaries ...string) {
	b.t.Helper()
	for _, summary := range summaries {
		evaluate[bool](b, b.findByText("summary, summary span", summary)+`.closest("details").open = true`)
		b.waitForFolds()
	}
}

// waitForFolds waits until no fold is loading its content, which would move what is below it.
func (b tab) waitForFolds() {
	b.t.Helper()
	Eventually(b.t, "the folds have loaded", func() bool { return evaluate[bool](b, `document.querySelector("[aria-busy=true]") === null`) })
}

// typed returns the text of every field that is visible.
func (b tab) typed() []string {
	return evaluate[[]string](b, `[...document.querySelectorAll("input:not([data-mark]), textarea")].filter(e => e.checkVisibility()).map(e => e.value)`)
}

// refusalShown returns the text of the page's refusal, or "".
func (b tab) refusalShown() string {
	return evaluate[string](b, `document.querySelector("[role=alert]")?.textContent ?? ""`)
}

func (b tab) text() string {
	return evaluate[string](b, `document.title + "\n" + document.body.innerText`)
}

func (b tab) requireText(text string) {
	b.t.Helper()
	require.Contains(b.t, b.text(), text)
}

func (b tab) waitForText(text string) {
	b.t.Helper()
	Eventually(b.t, "the page shows "+text, func() bool { return strings.Contains(b.text(), text) })
}

const seriousFindings = `axe.run().then(({violations}) => violations
	.filter(v => ["serious", "critical"].includes(v.impact)).flatMap(v => v.nodes.map(n => v.id + ": " + n.html + " " + n.failureSummary)))`

// checkAccessibility runs axe-core on the page and checks that it does not scroll sideways, on a phone in dark colours and
// on a desktop in light ones. name labels the failures and the screenshots.
func (b tab) checkAccessibility(name string) {
	b.t.Helper()
	axe, err := os.ReadFile("node_modules/axe-core/axe.min.js")
	require.NoError(b.t, err, "make test-browser installs it")
	evaluate[bool](b, string(axe)+";true")
	for _, screen := range []struct {
		name, scheme string
		width        int64
	}{{"phone", "dark", 360}, {"desktop", "light", 1280}} {
		b.do(chromedp.EmulateViewport(screen.width, 800))
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: screen.scheme}},
		})
		require.NoError(b.t, err)
		assert.Empty(b.t, evaluate[[]string](b, seriousFindings), "%s on a %s", name, screen.name)
		assert.LessOrEqual(b.t, evaluate[int64](b, "document.documentElement.scrollWidth"), screen.width, "%s scrolls sideways", name)
		if dir := os.Getenv("SCREENSHOTS"); dir != "" {
			image, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			require.NoError(b.t, err)
			require.NoError(b.t, os.WriteFile(filepath.Join(dir, name+"-"+screen.name+".png"), image, 0o600))
		}
	}
}

// pick chooses one of a list's values.
func (b tab) pick(label, value string) {
	b.t.Helper()
	require.Equal(b.t, value, evaluate[string](b, fmt.Sprintf(`{ const list = %s; list.value = %q;
		for (const kind of ["input", "change"]) list.dispatchEvent(new Event(kind, {bubbles: true})); list.value }`, b.field(label), value)))
}
