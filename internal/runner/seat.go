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

// seat is a role that the runner has a key for.
type seat struct {
	*config.Role
	client   *client.Client
	variable string
	scope    workflow.Scope
	// agent is the name in the journal.
	agent    string
	provider *pause

	mu sync.Mutex
	// failing holds the tasks that the agent has failed on since its last answer.
	failing map[int64]bool
}

var providerBackoff = retry.Backoff{First: 2 * time.Second, Longest: 10 * time.Minute}

// brokenAfter is how many tasks in a row an agent may fail on before it is the agent that is at fault.
const brokenAfter = 5

// broken notes how a run for a task went.
func (s *seat) broken(task int64, failed bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failing == nil || !failed {
		s.failing = map[int64]bool{}
	}
	if failed {
		s.failing[task] = true
	}
	return len(s.failing) >= brokenAfter
}

// seats has the reviewer first: finishing work comes before starting more.
func (m *Machine) seats(server string) (seats []*seat, err error) {
	host, _ := os.Hostname()
	for _, s := range []*seat{
		{Role: &m.Config.Reviewer, variable: config.ReviewerKey, scope: workflow.ScopeReview},
		{Role: &m.Config.Worker, variable: config.WorkerKey, scope: workflow.ScopeWork},
	} {
		if m.Env[s.variable] == "" {
			continue
		}
		if s.client, err = client.New(server, m.Env[s.variable]); err != nil {
			return nil, err
		}
		s.agent = fmt.Sprintf("%s-%s@%s", s.Backend, s.Name, host)
		s.provider = &pause{say: m.Say, what: fmt.Sprintf("the %s's provider", s.Name), backoff: providerBackoff}
		seats = append(seats, s)
	}
	if len(seats) == 0 {
		return nil, workflow.Refuse(workflow.Unauthenticated, "set %s, %s or both; 'baton key create --scopes %s' and '--scopes %s' make them",
			config.WorkerKey, config.ReviewerKey, workflow.ScopeWork, workflow.ScopeReview)
	}
	return seats, nil
}

func rolesOf(seats []*seat) (roles []*config.Role) {
	for _, s := range seats {
		roles = append(roles, s.Role)
	}
	return roles
}

// identify proves that the key is live, has its scope, and sees the project if there is one.
func (s *seat) identify(ctx context.Context, project string) (workflow.Me, error) {
	me, err := s.client.Me(ctx, workflow.MeArgs{})
	if err == nil && !slices.Contains(me.Scopes, s.scope) {
		err = workflow.Refuse(workflow.Forbidden, "the key %s lacks the scope %s", me.Name, s.scope)
	}
	if err == nil && project != "" {
		_, err = s.client.Project(ctx, workflow.GetProjectArgs{InProject: workflow.InProject{Project: project}})
	}
	if err != nil && !away(err) {
		err = fmt.Errorf("%s: %w", s.variable, err)
	}
	return me, err
}

// next returns a call that takes one stage, or finds none. Repeating it after a lost reply gives the same stage.
func (s *seat) next(project string, lease time.Duration) func(context.Context) (*workflow.Package, error) {
	next := workflow.NextArgs{Project: project, LeaseSeconds: new(int(lease.Seconds())), Retryable: workflow.Retryable{RequestID: rand.Text()}}
	return func(ctx context.Context) (*workflow.Package, error) {
		if s.Name == config.Worker {
			args := workflow.ClaimArgs{NextArgs: next}
			args.Agent = s.agent
			result, err := s.client.Claim(ctx, args)
			return result.Claimed, err
		}
		args := workflow.ReviewArgs{NextArgs: next}
		args.Agent = s.agent
		result, err := s.client.NextReview(ctx, args)
		return result.Review, err
	}
}

// away reports an error that waiting can cure.
func away(err error) bool {
	reason := workflow.ReasonOf(err)
	return reason == workflow.Unavailable || reason == workflow.RateLimited
}
