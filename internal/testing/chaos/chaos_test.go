//go:build chaos

// Package chaos_test runs three servers and 64 clients through faults, and checks what the clients were told.
package chaos_test

import (
	"context"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
)

var (
	seeds  = flag.String("seeds", "1", "the seeds to run, with spaces between. A seed fixes every choice, but not the timing")
	rounds = flag.Int("rounds", 2, "how often each fault strikes. A seed must end within 15 minutes, when the people's token expires")
	calm   = flag.Duration("calm", 2*time.Second, "the average time between two faults")
)

// hangTimeout is how long the suite waits for anything. It allows for a notice that a kill cut off, which is
// sent again after a minute or so.
const hangTimeout = 5 * time.Minute

func TestNoPromiseBreaks(t *testing.T) {
	t.Parallel()
	program := Build(t)
	for word := range strings.FieldsSeq(*seeds) {
		seed, err := strconv.ParseUint(word, 10, 64)
		require.NoError(t, err)
		t.Run("seed "+word, func(t *testing.T) {
			t.Parallel()
			c := startCluster(t, program, seed)
			checkRunner := c.startRunner()
			h, stop := c.startClients()
			defer stop()
			c.injectFaults(*rounds)
			h.stopCreating()
			c.awaitCompletion(h)
			stop()

			for _, illegal := range h.nonLinearizableTasks(t) {
				t.Errorf("no order of its steps explains %s", illegal)
			}
			c.checkInvariants(h)
			c.checkLandings(h)
			c.checkAttachments(h)
			c.checkSpending(h)
			checkRunner()
		})
	}
}

func TestTheCheckerNoticesAMissingFence(t *testing.T) {
	t.Parallel()
	const fence = "subtle.ConstantTimeCompare([]byte(claim.Token), []byte(token)) != 1"
	path, _ := filepath.Abs("../../workflow/claim.go")
	source, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Contains(t, string(source), fence)
	dir := t.TempDir()
	overlay, _ := json.Marshal(struct{ Replace map[string]string }{map[string]string{path: filepath.Join(dir, "claim.go")}})
	WriteFiles(t, dir, "claim.go", strings.Replace(string(source), fence, "false && "+fence, 1), "overlay.json", string(overlay))

	h, stop := startCluster(t, Build(t, "-overlay", filepath.Join(dir, "overlay.json")), 1).startClients()
	defer stop()
	await(t, "a released claim is honoured", h.honouredAReleasedClaim.Load)
	stop()
	illegal := h.nonLinearizableTasks(t)
	require.NotEmpty(t, illegal)
	t.Logf("without the fence, the checker rejects the history of %d tasks", len(illegal))
}

func await(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for limit := time.Now().Add(hangTimeout); !happened(); time.Sleep(200 * time.Millisecond) {
		require.True(t, time.Now().Before(limit), "never happened: %s", what)
	}
}

// startClients starts 64 clients and two followers of the event stream. Every other agent speaks MCP, apart from those that land.
func (c *cluster) startClients() (h *history, stop func()) {
	h = &history{base: base{givenUp: map[string]bool{}}}
	ctx, cancel := context.WithCancel(c.t.Context())
	var running sync.WaitGroup
	count := 0
	start := func(n int, secrets []string, turn func(*caller)) {
		for i := range n {
			count++
			caller := newCaller(ctx, c, h, count, secrets[i/2%len(secrets)], i%2 == 1 && secrets[0] != c.person && secrets[0] != c.lander)
			running.Go(func() {
				for {
					turn(caller)
				}
			})
		}
	}
	// Clients share keys, so that only the claim itself can tell them apart.
	start(37, []string{c.worker, c.both}, (*caller).work)
	start(3, []string{c.lander}, (*caller).land)
	start(16, []string{c.reviewer, c.both}, (*caller).review)
	start(4, []string{c.manager}, (*caller).manage)
	start(2, []string{c.person}, (*caller).decide)
	start(2, []string{c.person}, (*caller).actOnAnOldPage)
	for i := range h.streams {
		running.Go(func() { c.follow(ctx, &h.streams[i]) })
	}
	return h, func() {
		cancel()
		running.Wait()
	}
}
