package batontest

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// CopyPrograms puts a node_modules directory in home, and returns the directory of its programs.
// The checkout may be closed to another account, or be in /tmp, which a strict sandbox replaces.
func CopyPrograms(t testing.TB, modules, home string) string {
	t.Helper()
	// Hard links save copying a gigabyte, where the file system allows them.
	output, err := exec.CommandContext(t.Context(), "sh", "-c", `cp -al "$0" "$1" 2>/dev/null || cp -af "$0" "$1"`, modules, home).CombinedOutput()
	require.NoError(t, err, "run make test-agents: %s", output)
	return filepath.Join(home, "node_modules", ".bin")
}
