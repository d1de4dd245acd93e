//go:build conformance

package conformance

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/auth"
	"github.com/batonqueue/baton/internal/server"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

var consentAddress = regexp.MustCompile(`http\S+/oauth/authorize\?\S+`)

// startAndConsent runs a client until it prints where to consent, and passes on where the browser is then sent.
func startAndConsent(w *World, client *exec.Cmd, deliver func(code, address string)) (output string) {
	stdout, err := client.StdoutPipe()
	require.NoError(w.T, err)
	client.Stderr = w.T.Output()
	require.NoError(w.T, client.Start())
	w.T.Cleanup(func() { _ = client.Process.Kill() })
	for lines := bufio.NewScanner(stdout); lines.Scan(); output += lines.Text() + "\n" {
		if address := consentAddress.FindString(lines.Text()); address != "" {
			answer := w.Allow(w.Person, address)
			deliver(answer.Query().Get("code"), answer.String())
		}
	}
	require.NoError(w.T, client.Wait(), output)
	return output
}

func TestAuthorizationScenarios(t *testing.T) {
	// The suite wants metadata documents to be on. Its client is the built-in one, so nothing is fetched.
	w := Start(t, func(c *server.Config) { c.Documents = &auth.DocumentFetcher{} })
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, free.Close())
	_, port, _ := net.SplitHostPort(free.Addr().String())

	// The second scenario uses what the first has found, so they run together.
	results := t.TempDir()
	client := suite(results, "authorization", "--url", w.URL, "--client-id", "baton-cli", "--resource", w.URL+"/mcp", "--port", port)
	startAndConsent(w, client, func(_, address string) {
		Eventually(t, "the suite takes the code", func() bool {
			response, err := http.Get(address)
			return err == nil && response.Body.Close() == nil
		})
	})
	assertPassed(t, results, "authorization-server-metadata-endpoint")
	assertPassed(t, results, "authorization-code-grant")
}

func TestTheTypeScriptSDKConnectsRefreshesAndAcceptsAHumanStage(t *testing.T) {
	w := Start(t)
	task := w.Task(HumanStage)
	client := exec.Command("node", "assistant.js", w.URL+"/mcp", "tasks_stage_accept", fmt.Sprintf(`{"stage": %d, "attempt": 1}`, w.Work().ID))
	stdin, err := client.StdinPipe()
	require.NoError(t, err)
	output := startAndConsent(w, client, func(code, _ string) { _, _ = io.WriteString(stdin, code+"\n") })

	assert.Equal(t, workflow.TaskDone, w.Get(task).Status, output)
	assert.Equal(t, 2, Scalar[int](w, "SELECT count(*) FROM refresh_tokens"))
}
