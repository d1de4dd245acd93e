package main

import "fmt"

// counts holds how many tests ended each way. A subtest counts as a test, as it does in go test -v.
type counts struct{ passed, failed, skipped int }

// ok reports whether tests ran and all of them passed. A skip is not ok, since it could hide a missing program.
func (c counts) ok() bool { return c.passed > 0 && c.failed == 0 && c.skipped == 0 }

func (c counts) String() string {
	line := fmt.Sprintf("%d passed, %d failed", c.passed, c.failed)
	if c.skipped > 0 {
		line += fmt.Sprintf(", %d skipped", c.skipped)
	}
	return line
}
