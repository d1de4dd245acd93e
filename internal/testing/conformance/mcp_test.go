//go:build conformance

package conformance

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/account"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/testing/pgtest"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Run(m)) }

// generalScenarios are those that apply to any server; the others call the suite's own fixture tools.
var generalScenarios = map[string][]string{
	"2025-11-25": {"server-initialize", "ping", "tools-list", "resources-list", "prompts-list", "dns-rebinding-protection"},
	"2026-07-28": {"tools-list", "resources-list", "prompts-list", "dns-rebinding-protection", "caching", "http-header-validation", "server-stateless"},
}

func TestGeneralScenarios(t *testing.T) {
	w := Start(t)
	key := w.Key("suite", account.KeyScopes()...)
	// The suite cannot send a credential. The proxy leaves Host and Origin as they came.
	proxy := httptest.NewServer(FullDuplex(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(&url.URL{Scheme: "http", Host: w.Addr()})
		r.Out.Host = r.In.Host
		r.Out.Header.Set("Authorization", "Bearer "+key.Secret)
	}, ErrorHandler: func(http.ResponseWriter, *http.Request, error) {}}))
	t.Cleanup(proxy.Close)

	for version, scenarios := range generalScenarios {
		for _, scenario := range scenarios {
			t.Run(version+"/"+scenario, func(t *testing.T) {
				t.Parallel()
				results := t.TempDir()
				// The exit status also counts the checks that need fixture tools.
				_ = suite(results, "server", "--url", proxy.URL+"/mcp", "--scenario", scenario, "--spec-version", version).Run()
				assertPassed(t, results, scenario)
			})
		}
	}
}

func suite(results string, words ...string) *exec.Cmd {
	return exec.Command("node_modules/.bin/conformance", append(words, "--output-dir", results)...)
}

// assertPassed checks that a scenario's results have no failure or warning. It excuses only the checks that
// call the suite's fixture tools.
func assertPassed(t *testing.T, results, scenario string) {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(results, "*"+scenario+"*", "checks.json"))
	require.Len(t, files, 1, "the suite did not run; it needs Node 22")
	content, err := os.ReadFile(files[0])
	require.NoError(t, err)
	count := map[string]int{}
	for _, check := range Decode[[]struct{ ID, Status, ErrorMessage string }](t, content) {
		if strings.HasPrefix(check.ErrorMessage, "Not testable: server does not list the diagnostic tool") {
			check.Status = "NEEDS_FIXTURE_TOOL"
		}
		count[check.Status]++
		assert.NotContains(t, []string{"FAILURE", "WARNING"}, check.Status, "%s: %s", check.ID, check.ErrorMessage)
	}
	t.Log(count)
	assert.Positive(t, count["SUCCESS"])
}
