package workflow_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/workflow"
)

func TestAdmitNamesTheFieldAtFault(t *testing.T) {
	for fields, want := range map[string]Refusal{
		`"title": " "`: {Reason: Invalid, Field: "title"},
		`"title": "` + strings.Repeat("é", MaxTitleChars+1) + `"`: {Reason: TooLarge, Field: "title"},
		`"spec": "` + strings.Repeat("x", MaxTextBytes+1) + `"`:   {Reason: TooLarge, Field: "spec"},
		`"priority": "urgent"`:                        {Reason: Invalid, Field: "priority"},
		`"branch": "--upload-pack=x"`:                 {Reason: Invalid, Field: "branch"},
		`"budget_tokens": -1`:                         {Reason: Invalid, Field: "budget_tokens"},
		`"depends_on": ["shop#1", "shop#"]`:           {Reason: Invalid, Field: "depends_on[1]"},
		`"stages": [{"title": "a"}, {"brief": "b"}]`:  {Reason: Invalid, Field: "stages[1].title"},
		`"stages": [{"title": "a", "checks": [" "]}]`: {Reason: Invalid, Field: "stages[0].checks[0]"},
	} {
		_, err := Admit(worker, decode[CreateTaskArgs](t, `{"project": "shop", "title": "A task", %s}`, fields))
		refusal, refused := errors.AsType[*Refusal](err)
		require.True(t, refused, want.Field)
		assert.Equal(t, want, Refusal{Reason: refusal.Reason, Field: refusal.Field})
	}
}

func TestAdmitCleansTheArguments(t *testing.T) {
	args := decode[CreateTaskArgs](t, `{"project": " Shop ", "title": " A task\n", "spec": "a\u0000b", "priority": "HIGH", "agent": " codex "}`)
	actor, err := Admit(worker, args)
	require.NoError(t, err)
	assert.Equal(t, []string{"shop", "A task", "a\uFFFDb", "high", "codex"}, []string{args.Project, args.Title, *args.Spec, string(args.Priority), actor.Agent})
}

func TestEachScopeIncludesReadingAndNoOther(t *testing.T) {
	requests := map[Scope]Request{ScopeRead: &MeArgs{}, ScopeWrite: &ReadyTaskArgs{}, ScopeWork: &ClaimArgs{}, ScopeReview: &ReviewArgs{}, ScopeAdmin: &DeleteProjectArgs{}}
	for _, held := range Scopes() {
		for needed, request := range requests {
			_, err := Admit(Actor{Kind: ByKey, Scopes: []Scope{held}}, request)
			assert.Equal(t, needed != held && needed != ScopeRead, ReasonOf(err) == Forbidden, "%s for what needs %s", held, needed)
		}
	}
}
