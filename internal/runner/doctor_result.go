package runner

import (
	"fmt"
	"strings"
)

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
