//go:build chaos

package chaos_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/client"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/testing/telegramtest"
	"github.com/batonqueue/baton/internal/workflow"
)

// injectFaults causes every fault once in each round, in an order that the seed decides. All along, the
// balancer loses and delays messages.
func (c *cluster) injectFaults(rounds int) {
	c.balancer.faulty.Store(true)
	defer c.balancer.faulty.Store(false)
	faults := []func(){c.killServer, c.killServers, c.crashDatabase, c.stallProxy, c.stallDatabase, c.silenceListeners}
	for range rounds {
		hang := c.random.IntN(len(faults) - 1)
		for step, i := range c.random.Perm(len(faults)) {
			c.pause(*calm/2, *calm*3/2)
			if step == hang {
				c.telegram.Break(Group, telegramtest.Hang)
			}
			faults[i]()
			if step == hang+1 {
				c.telegram.Break(Group, telegramtest.Healthy)
			}
		}
	}
}

func (c *cluster) pause(least, most time.Duration) { time.Sleep(between(c.random, least, most)) }

func (c *cluster) killServer() {
	i := c.random.IntN(replicas)
	c.servers[i].Kill()
	c.pause(0, 2*time.Second)
	c.startServer(i)
}

func (c *cluster) killServers() {
	for _, server := range c.servers {
		server.Kill()
	}
	for i := range replicas {
		c.startServer(i)
	}
}

// crashDatabase sends SIGKILL to each of PostgreSQL's processes, and then starts it again.
func (c *cluster) crashDatabase() {
	recorded, err := os.ReadFile(filepath.Join(c.dataDir, "postgres", "cluster", "postmaster.pid"))
	require.NoError(c.t, err)
	pid, err := strconv.Atoi(strings.Fields(string(recorded))[0])
	require.NoError(c.t, err)
	postmaster, err := process.NewProcess(int32(pid))
	require.NoError(c.t, err)
	children, err := postmaster.Children()
	require.NoError(c.t, err)
	for _, p := range append([]*process.Process{postmaster}, children...) {
		_ = p.Kill()
	}
	c.crashes = append(c.crashes, time.Now())
	c.database.Close()
	c.requireOutage("crashed", c.startDatabase)
}

// stallProxy freezes one server's connections to the database for a while, which can catch a transaction with its locks held.
func (c *cluster) stallProxy() {
	proxy := c.proxies[c.random.IntN(replicas)]
	proxy.Freeze(true)
	c.pause(time.Second, 6*time.Second)
	proxy.Freeze(false)
}

func (c *cluster) stallDatabase() {
	freeze := func(frozen bool) {
		for _, proxy := range c.proxies {
			proxy.Freeze(frozen)
		}
	}
	freeze(true)
	c.requireOutage("silent", func() { freeze(false) })
}

func (c *cluster) silenceListeners() {
	for _, proxy := range c.proxies {
		proxy.SilenceListeners()
	}
}

// requireOutage checks that every server refuses while the database is down, calls end, and checks that each recovers by itself.
func (c *cluster) requireOutage(kind string, end func()) {
	ask := func(server *Process) error {
		direct, err := client.New(server.URL, c.manager)
		require.NoError(c.t, err)
		direct.RetryFor = 0
		_, err = direct.Queue(c.t.Context(), workflow.QueueArgs{})
		return err
	}
	start := time.Now()
	for _, server := range c.servers {
		assert.EqualError(c.t, ask(server), "unavailable: the database cannot be reached just now")
	}
	refused := time.Since(start)
	end()
	start = time.Now()
	for _, server := range c.servers {
		await(c.t, "the server recovers", func() bool { return ask(server) == nil })
	}
	c.t.Logf("database %s: all had answered %d after %v, and worked again %v after its return",
		kind, http.StatusServiceUnavailable, refused.Round(time.Millisecond), time.Since(start).Round(time.Millisecond))
}
