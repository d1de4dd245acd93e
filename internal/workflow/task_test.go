package workflow_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/workflow"
)

func TestAPlanHasOnlyTheStagesThatItsAuthorWrote(t *testing.T) {
	t.Parallel()
	task := workflow.Task{Stages: []*workflow.Stage{
		{Kind: workflow.WorkStage, StagePlan: workflow.StagePlan{Title: "Build"}},
		{Kind: workflow.LandStage, StagePlan: workflow.StagePlan{Title: "Land"}},
	}}
	plan := task.Plan()
	require.Len(t, plan.Stages, 1)
	assert.Equal(t, "Build", *plan.Stages[0].Title)
}
