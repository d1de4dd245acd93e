package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReadCountsEveryOutcomeAndShowsOnlyTheLogsThatMatter(t *testing.T) {
	const (
		started = `{"Action": "run", "Package": "p", "Test": "TestA"}
{"Action": "output", "Package": "p", "Test": "TestA", "Output": "=== RUN   TestA\n"}
{"Action": "output", "Package": "p", "Test": "TestA", "Output": "its log\n"}
`
		passed        = started + `{"Action": "pass", "Package": "p", "Test": "TestA"}` + "\n"
		failed        = started + `{"Action": "fail", "Package": "p", "Test": "TestA"}` + "\n"
		skipped       = started + `{"Action": "skip", "Package": "p", "Test": "TestA"}` + "\n"
		packagePassed = `{"Action": "pass", "Package": "p", "Elapsed": 1.5}` + "\n"
		packageFailed = `{"Action": "fail", "Package": "p"}` + "\n"
	)
	for _, c := range []struct {
		name, events, count string
		ok                  bool
		// shown is a pattern for all that is printed.
		shown string
	}{
		{"a pass", passed + packagePassed, "1 passed, 0 failed", true, `^ok  \tp\t1.500s\t\(1 passed, 0 failed\)\n$`},
		{"two runs of one package", passed + packagePassed + passed + packagePassed, "2 passed, 0 failed", true, `^(ok .*\n){2}$`},
		{"a failure", passed + failed + packageFailed, "1 passed, 1 failed", false, `^its log\nFAIL\tp.*\n$`},
		{"a skip", passed + skipped + packagePassed, "1 passed, 0 failed, 1 skipped", false, `^its log\nFAIL\tp.*\n$`},
		{"a package with no tests", `{"Action": "skip", "Package": "p"}`, "0 passed, 0 failed", false, `^$`},
		{"a test that times out", started + packageFailed, "0 passed, 1 failed", false, `^--- FAIL: TestA did not end\nits log\nFAIL`},
		{"a run that is cut off", passed, "1 passed, 1 failed", false, `^FAIL\tp`},
		{"a failure in TestMain", `{"Action": "output", "Package": "p", "Output": "no database\n"}` + "\n" + packageFailed, "0 passed, 1 failed", false, `^no database\nFAIL`},
		{"a failed build", `{"Action": "build-output", "ImportPath": "p", "Output": "undefined: x\n"}` + "\n" + packageFailed, "0 passed, 1 failed", false, `^undefined: x\nFAIL`},
		{"a line that is no event", "plain text\n" + passed + packagePassed, "1 passed, 0 failed", true, `^plain text\nok `},
	} {
		t.Run(c.name, func(t *testing.T) {
			var shown strings.Builder
			counted, err := read(strings.NewReader(c.events), &shown)
			require.NoError(t, err)
			assert.Equal(t, c.count, counted.String())
			assert.Equal(t, c.ok, counted.ok())
			assert.Regexp(t, c.shown, shown.String())
		})
	}
}
