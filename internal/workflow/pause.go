package workflow

import (
	"cmp"
	"slices"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/validate"
)

// PauseArgs pauses all projects that the caller sees, or resumes those that were paused so.
type PauseArgs struct {
	Paused *bool `json:"paused,omitempty" doc:"false resumes. Default: true"`
	access.NeedsWrite
}

// Validate implements [access.Request].
func (a *PauseArgs) Validate(*validate.Validator) { a.Paused = cmp.Or(a.Paused, new(true)) }

// PauseResult names the projects that were paused or resumed.
type PauseResult struct {
	Paused   bool     `json:"paused"`
	Projects []string `json:"projects" doc:"The slugs of those that this changed"`
}

// PausedWithOthers returns the project after everything has been paused or resumed. One that was paused by itself stays so.
func (p Project) PausedWithOthers(paused bool) Project {
	changes := paused && !p.Paused && !p.Archived || !paused && p.PausedWithAll
	if changes && !p.Deleting {
		p.Paused = paused
		p.PausedWithAll = paused
		p.Version++
	}
	return p
}

// AllArePaused reports whether everything has been paused at once, and none of the projects has been resumed since.
func AllArePaused(projects []Project) bool {
	isRunning := func(p Project) bool { return !p.Paused && !p.Archived }
	return slices.ContainsFunc(projects, func(p Project) bool { return p.PausedWithAll }) && !slices.ContainsFunc(projects, isRunning)
}
