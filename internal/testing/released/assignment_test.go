//go:build released

package released

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnInterruptedAssignmentCarriesOnAfterTheUpgrade(t *testing.T) {
	eachRelease(t, func(t *testing.T, old release) {
		h := newHost(t)
		// With no address, baton run keeps a server of its own in the directory.
		h.setenv("BATON_URL=")
		h.copyTestdata("assignment", "given")
		command := []string{
			"run", "--dir", "lab", "--config", "given/runner.yaml", "--json",
			"--prompt", "Copy both inputs, please.", "--input", "given/notes.md", "--input", "given/data",
		}
		h.write("hang", "")
		interrupted := h.start(old.binary, command...)
		interrupted.await("The worker hangs")
		interrupted.stop(os.Interrupt)
		require.NoError(t, os.Remove(h.path("hang")))
		logs := func(program binary) answers {
			return answers{"logs": []byte(h.run(program, "logs", "--dir", "lab", "--json"))}
		}
		assertNoLosses(t, logs(old.binary), logs(today), changesWhenRead)

		assert.Equal(t, "done", decode[task](t, []byte(h.run(today, command...))).Status)
		assert.Equal(t, "plan\ntext\ndata\n", h.read("calls"), "neither the plan nor the accepted stage is done again")
		assert.Equal(t, "Measure twice.", h.git("lab", "show", "baton/lab/1:copy.md"))
		assert.Equal(t, "mass,length\n1,2", h.git("lab", "show", "baton/lab/1:copy.csv"))
		assert.Equal(t, "2\n", h.read("lab/artifacts/count.txt"))
		assert.Contains(t, h.read("lab/artifacts/report.md"), "Copied the text.")
		review := h.read("lab/artifacts/final_review_prompt.md")
		assert.Contains(t, review, "Copy both inputs, please.", "the assignment is found in the stored task")
		assert.NotContains(t, review, "Copy the inputs.", "and is told from the plan")
	})
}
