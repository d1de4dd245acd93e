//go:build released

package released

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/batonqueue/baton/internal/testing/batontest"
)

// binary is the path of a baton program.
type binary string

// release is a released commit, built.
type release struct {
	name   string
	binary binary
	// examples is the path of its docs/examples.
	examples string
}

// TestMain sets these before any test runs.
var (
	today    binary
	releases []release
)

func TestMain(m *testing.M) {
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) error {
	root, err := filepath.Abs("../../..")
	if err != nil {
		return err
	}
	for _, commit := range batontest.ReleasedCommits {
		dir, err := batontest.BuildRelease(root, commit)
		if err != nil {
			return err
		}
		releases = append(releases, release{commit[:7], binary(filepath.Join(dir, "baton")), filepath.Join(dir, "examples")})
	}
	dir, err := os.MkdirTemp("", "baton-today-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if today, err = buildToday(root, dir); err != nil {
		return err
	}
	m.Run()
	return nil
}

// eachRelease runs test as a parallel subtest for each release.
func eachRelease(t *testing.T, test func(t *testing.T, old release)) {
	t.Parallel()
	for _, old := range releases {
		t.Run(old.name, func(t *testing.T) {
			t.Parallel()
			test(t, old)
		})
	}
}
