package taskfile_test

import (
	"errors"
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/batonqueue/baton/internal/client/taskfile"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestAFormattedFileReadsBackTheSame(t *testing.T) {
	require.NoError(t, errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "2000"), flag.Set("rapid.nofailfile", "true")))
	pieces := rapid.SampledFrom([]string{" ", "\n", "\r", "\t", "a", "null", "1.10", "---", "# ", ": ", "- ", `"`, "'", `\`, "ö", "数", "\u2028", "\u0085", "\x1b", "\uFEFF"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 8).Draw(t, "text"), "")
		written := workflow.CreateTaskArgs{Title: text, Stages: []workflow.StageInput{{Brief: &text}}, Ready: true}
		file, err := taskfile.Format(written)
		require.NoError(t, err)
		var read workflow.CreateTaskArgs
		_, err = taskfile.Read("file", strings.NewReader(file), &read)
		require.NoError(t, err, file)
		require.Equal(t, written, read, file)
	})
}
