//go:build released

package released

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/batonqueue/baton/internal/testing/batontest"
)

// buildToday builds the working tree at root into dir. The server embeds api/openapi.json, so the build uses a
// freshly generated one in its place: a removed field must show even before make generate has been run.
func buildToday(root, dir string) (binary, error) {
	generator, overlay, built := filepath.Join(dir, "generate"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "baton")
	if err := batontest.Compile(root, generator, "api/generate.go"); err != nil {
		return "", err
	}
	if err := batontest.RunTool(dir, generator); err != nil {
		return "", err
	}
	replacements := fmt.Sprintf(`{"Replace": {"api/openapi.json": %q}}`, filepath.Join(dir, "openapi.json"))
	if err := os.WriteFile(overlay, []byte(replacements), 0o644); err != nil {
		return "", err
	}
	return binary(built), batontest.Compile(root, built, "-overlay", overlay, "./cmd/baton")
}
