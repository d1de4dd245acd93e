package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// event is one line of go test -json. Test is empty in an event about the whole package.
type event struct {
	Action, Package, Test, Output string
	Elapsed                       float64
}

// packageRun collects the events of one package until it ends.
type packageRun struct {
	counts
	// logs holds the output of each test that has not ended, by name, and the package's own under "".
	logs map[string][]string
}

// read counts the tests in a stream of events, and writes what a person should see to out.
func read(events io.Reader, out io.Writer) (total counts, err error) {
	const longestLine = 16 << 20
	running := map[string]*packageRun{}
	finish := func(name string, failed bool, seconds float64) {
		ended := running[name].finish(name, failed, seconds, out)
		total = counts{total.passed + ended.passed, total.failed + ended.failed, total.skipped + ended.skipped}
		delete(running, name)
	}
	lines := bufio.NewScanner(events)
	lines.Buffer(nil, longestLine)
	for lines.Scan() {
		var e event
		if json.Unmarshal(lines.Bytes(), &e) != nil {
			e.Output = lines.Text() + "\n"
		}
		// The compiler's messages belong to no package.
		if e.Package == "" {
			fmt.Fprint(out, e.Output)
			continue
		}
		if running[e.Package] == nil {
			running[e.Package] = &packageRun{logs: map[string][]string{}}
		}
		if e.Test == "" && slices.Contains([]string{"pass", "fail", "skip"}, e.Action) {
			finish(e.Package, e.Action == "fail", e.Elapsed)
		} else {
			running[e.Package].add(e, out)
		}
	}
	// A package with no last event was cut off.
	for _, name := range slices.Sorted(maps.Keys(running)) {
		finish(name, true, 0)
	}
	return total, lines.Err()
}

// add takes an event from within the package's run, and prints the log of a test that fails or is skipped.
func (p *packageRun) add(e event, out io.Writer) {
	switch e.Action {
	case "run", "output":
		p.logs[e.Test] = append(p.logs[e.Test], e.Output)
	case "pass":
		p.passed++
		delete(p.logs, e.Test)
	case "fail":
		p.failed++
		p.printLog(e.Test, out)
	case "skip":
		p.skipped++
		p.printLog(e.Test, out)
	}
}

// finish prints the package's line, and returns its counts. A test that never ended counts as failed, and so does
// a package that failed outside its tests, as in the compiler or in TestMain.
func (p *packageRun) finish(name string, failed bool, seconds float64, out io.Writer) counts {
	for _, test := range slices.Sorted(maps.Keys(p.logs)) {
		if test != "" {
			p.failed++
			fmt.Fprintf(out, "--- FAIL: %s did not end\n", test)
			p.printLog(test, out)
		}
	}
	if failed {
		p.failed = max(p.failed, 1)
		p.printLog("", out)
	}
	switch {
	case p.ok():
		fmt.Fprintf(out, "ok  \t%s\t%.3fs\t(%s)\n", name, seconds, p.counts)
	case p.counts != counts{}:
		fmt.Fprintf(out, "FAIL\t%s\t%.3fs\t(%s)\n", name, seconds, p.counts)
	}
	return p.counts
}

// printLog prints and forgets a test's output, without the lines that only say that it starts or pauses.
func (p *packageRun) printLog(test string, out io.Writer) {
	for _, line := range p.logs[test] {
		if !strings.HasPrefix(line, "=== ") {
			fmt.Fprint(out, line)
		}
	}
	delete(p.logs, test)
}
