package doctor

import (
	"fmt"
	"strings"

	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/runs"
)

// Diagnosis is the report of baton doctor, which [Diagnose] adds to.
type Diagnosis struct {
	Steps    []runs.DoctorStep `json:"steps"`
	Warnings []string          `json:"warnings"`
	Caches   []machine.Cache   `json:"caches"`
}

// AddStep adds a step, which passed if err is nil. The text of an error replaces detail.
func (d *Diagnosis) AddStep(name, detail string, err error) {
	if err != nil {
		detail = err.Error()
	}
	d.Steps = append(d.Steps, runs.DoctorStep{Name: name, OK: err == nil, Detail: detail})
}

// redact takes the machine's secrets out of the steps.
func (d *Diagnosis) redact(m *machine.Machine) {
	for i := range d.Steps {
		d.Steps[i].Detail = m.Redact(d.Steps[i].Detail)
	}
}

// NewDiagnosis returns a diagnosis with no steps. Its warnings and caches are empty lists, so that JSON shows [] and not null.
func NewDiagnosis() *Diagnosis { return &Diagnosis{Warnings: []string{}, Caches: []machine.Cache{}} }

// Failure returns an error that names the steps that failed, or nil if all passed.
func (d *Diagnosis) Failure() error {
	var failed []string
	for _, step := range d.Steps {
		if !step.OK {
			failed = append(failed, step.Name)
		}
	}
	if len(failed) == 0 {
		return nil
	}
	return fmt.Errorf("these steps failed: %s", strings.Join(failed, ", "))
}
