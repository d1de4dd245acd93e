package workflow_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/workflow"
)

func TestEachRemarkOfAPersonsLastAcceptBecomesANote(t *testing.T) {
	var remarks []string
	wanted := []string{"The docs are old."}
	for line := 1; line <= MaxLineRemarks; line++ {
		remarks = append(remarks, fmt.Sprintf(`{"path": "cart.go", "line": %d, "text": "Rename it."}`, line))
		wanted = append(wanted, fmt.Sprintf("In cart.go, line %d: Rename it.", line))
	}
	s := newScene(t, "", oneStage, work, accept(person, `, "notes": ["The docs are old."], "line_remarks": [`+strings.Join(remarks, ", ")+"]"))
	require.Equal(t, wanted, s.last.Journal()[0].Meta.Notes)
}
