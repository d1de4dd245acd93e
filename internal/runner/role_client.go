package runner

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

// roleClient is the runner's connection to the server for one role, worker or reviewer, with that role's config and key.
type roleClient struct {
	*config.Role
	client *client.Client
	// keyVariable names the environment variable that holds the key, and scope is what that key must allow.
	keyVariable string
	scope       workflow.Scope
	// agentName is how this role's moves are signed in the journal.
	agentName      string
	providerOutage *outageBackoff

	mu sync.Mutex
	// failedTasks holds the tasks that the agent has failed on since its last answer.
	failedTasks map[int64]bool
}

var providerBackoff = retry.Backoff{First: 2 * time.Second, Longest: 10 * time.Minute}

// maxFailedTasks is the number of different tasks that an agent fails on in a row before the runner blames the agent and stops.
const maxFailedTasks = 5

// trackFailures records whether a run for the task failed, and reports whether the agent has now failed on maxFailedTasks tasks
// in a row. A success resets the count.
func (c *roleClient) trackFailures(task int64, failed bool) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failedTasks == nil || !failed {
		c.failedTasks = map[int64]bool{}
	}
	if failed {
		c.failedTasks[task] = true
	}
	return len(c.failedTasks) >= maxFailedTasks
}

// roleClients returns a client for each role whose key is set, and fails if none is. The reviewer comes first, so that the runner
// finishes work before it starts more.
func (m *Machine) roleClients(server string) (clients []*roleClient, err error) {
	host, _ := os.Hostname()
	for _, c := range []*roleClient{
		{Role: &m.Config.Reviewer, keyVariable: config.ReviewerKey, scope: workflow.ScopeReview},
		{Role: &m.Config.Worker, keyVariable: config.WorkerKey, scope: workflow.ScopeWork},
	} {
		if m.Env[c.keyVariable] == "" {
			continue
		}
		if c.client, err = client.New(server, m.Env[c.keyVariable]); err != nil {
			return nil, err
		}
		c.agentName = fmt.Sprintf("%s-%s@%s", c.Backend, c.Name, host)
		c.providerOutage = &outageBackoff{say: m.Say, name: fmt.Sprintf("the %s's provider", c.Name), backoff: providerBackoff}
		clients = append(clients, c)
	}
	if len(clients) == 0 {
		return nil, workflow.Refuse(workflow.Unauthenticated, "set %s, %s or both; 'baton key create --scopes %s' and '--scopes %s' make them",
			config.WorkerKey, config.ReviewerKey, workflow.ScopeWork, workflow.ScopeReview)
	}
	return clients, nil
}

func rolesOf(clients []*roleClient) (roles []*config.Role) {
	for _, c := range clients {
		roles = append(roles, c.Role)
	}
	return roles
}

// verifyKey checks that the key is valid, has the role's scope, and can see the project if one is given.
func (c *roleClient) verifyKey(ctx context.Context, project string) (workflow.Me, error) {
	me, err := c.client.Me(ctx, workflow.MeArgs{})
	if err == nil && !slices.Contains(me.Scopes, c.scope) {
		err = workflow.Refuse(workflow.Forbidden, "the key %s lacks the scope %s", me.Name, c.scope)
	}
	if err == nil && project != "" {
		_, err = c.client.Project(ctx, workflow.GetProjectArgs{InProject: workflow.InProject{Project: project}})
	}
	if err != nil && !isUnavailable(err) {
		err = fmt.Errorf("%s: %w", c.keyVariable, err)
	}
	return me, err
}

// kindsFor returns the kinds of stage that the role takes now. Any reviewer judges repairs, whereas a worker lands only with the config's
// consent. A clean landing needs no model, so that goes on while the provider is away.
func (r *runner) kindsFor(role *roleClient) (kinds []workflow.StageKind) {
	paused := role.providerOutage.paused()
	if !paused {
		kinds = append(kinds, workflow.WorkStage)
	}
	if role.Name == config.Worker && r.Config.Land || role.Name == config.Reviewer && !paused {
		kinds = append(kinds, workflow.LandStage)
	}
	return kinds
}

// newClaimCall returns a function that claims one stage to work or review, or returns nil if there is none. Every call of it sends
// the same request ID, so repeating it after a lost reply gives the same stage.
func (c *roleClient) newClaimCall(project string, lease time.Duration, kinds []workflow.StageKind) func(context.Context) (*workflow.Package, error) {
	next := workflow.NextArgs{Project: project, Kinds: kinds, Files: true, LeaseSeconds: new(int(lease.Seconds())), Retryable: workflow.Retryable{RequestID: rand.Text()}}
	return func(ctx context.Context) (*workflow.Package, error) {
		if c.Name == config.Worker {
			args := workflow.ClaimArgs{NextArgs: next}
			args.Agent = c.agentName
			result, err := c.client.Claim(ctx, args)
			return result.Claimed, err
		}
		args := workflow.ReviewArgs{NextArgs: next}
		args.Agent = c.agentName
		result, err := c.client.NextReview(ctx, args)
		return result.Review, err
	}
}

// isUnavailable reports whether err is the server's fault, so that a later try may succeed.
func isUnavailable(err error) bool { return faultOf(err) == serverFault }
