package runner

import (
	"context"

	"github.com/batonqueue/baton/internal/workflow"
)

// WarnOfLanding prints what would keep this runner from landing the project's tasks, if landing is on. Call [Machine.InitRoles] first.
func (m *Machine) WarnOfLanding(ctx context.Context, project workflow.Project) {
	if !project.Policy.Lands() {
		return
	}
	d := NewDiagnosis()
	m.diagnoseLanding(ctx, project, d)
	m.SayFaults(d)
}

// SayFaults prints a diagnosis's failed steps and its warnings, for a command that goes on all the same.
func (m *Machine) SayFaults(d *Diagnosis) {
	for _, step := range d.Steps {
		if !step.OK {
			m.Say("Warning: %s: %s", step.Name, step.Detail)
		}
	}
	for _, warning := range d.Warnings {
		m.Say("Warning: %s", warning)
	}
}
