package runner

import (
	"fmt"
	"strings"
)

// Diagnosis is the report of baton doctor, which [Machine.Diagnose] adds to.
type Diagnosis struct {
	Steps    []Step   `json:"steps"`
	Warnings []string `json:"warnings"`
	Caches   []Cache  `json:"caches"`
}

// Step is one test in a [Diagnosis], with its outcome.
type Step struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

// AddStep adds a step, which passed if err is nil, and reports whether it passed. The text of an error replaces detail.
func (d *Diagnosis) AddStep(name, detail string, err error) bool {
	if err != nil {
		detail = err.Error()
	}
	d.Steps = append(d.Steps, Step{name, err == nil, detail})
	return err == nil
}

// NewDiagnosis returns a diagnosis with no steps. Its warnings and caches are empty lists, so that JSON shows [] and not null.
func NewDiagnosis() *Diagnosis { return &Diagnosis{Warnings: []string{}, Caches: []Cache{}} }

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
