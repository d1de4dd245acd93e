package builds_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/deliverable/builds"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestAMissingCharacterFailsABuildInEveryFontButNullfont(t *testing.T) {
	root, err := os.OpenRoot(t.TempDir())
	require.NoError(t, err)
	defer root.Close()
	const inNullfont = "Missing character: There is no ; in font nullfont!\n"
	for output, passes := range map[string]bool{
		inNullfont: true,
		inNullfont + "Missing character: There is no ß in font cmr10!\n":               false,
		inNullfont + "Missing character: There is no ß in font ntx-Regular-tlf-ot1!\n": false,
	} {
		result, err := builds.Step{}.Run(root, func(config.Command) (workflow.CheckResult, error) {
			return workflow.CheckResult{Passed: true, Output: output}, nil
		})
		require.NoError(t, err)
		assert.Equal(t, passes, result.Passed, output)
	}
}
