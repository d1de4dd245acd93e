//go:build night

package night_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
)

// The first tasks of every backlog, by number. Each brings about one case for certain, and the others are random.
const (
	// brokenByRename is accepted only after renaming has landed, so it merges cleanly and fails the tests.
	brokenByRename = iota + 1
	renaming
	// brokenByTeammate meets the same with no person involved: the teammate renames its helper during its review.
	brokenByTeammate
	// conflicting is accepted just after the teammate has written to the changelog.
	conflicting
	sentBack
	// amended gets a commit of the teammate's on its branch, after its report.
	amended
	dependent
)

// renames maps each helper that is renamed during the night to its new name.
var renames = map[string]string{"twice": "doubled", "square": "squared"}

// The program's helpers.
var (
	twice  = function{name: "twice", result: 6}
	square = function{name: "square", result: 9}
	negate = function{name: "negate", result: -3}
)

// function is one piece of work: a function that adds to what callee gives, its test, and perhaps a line in the changelog.
type function struct {
	name, file, callee string
	// result is what it gives for 3.
	addend, result int
	logged         bool
}

// edits returns the lines that make a script write the function.
func (f function) edits() string {
	edits := fmt.Sprintf("edit: add %s %s %s %d %d\n", f.name, f.file, f.callee, f.addend, f.result)
	if f.logged {
		edits += "edit: log " + f.name + "\n"
	}
	return edits
}

func renameEdit(helper function) string {
	return fmt.Sprintf("edit: rename %s %s\n", helper.name, renames[helper.name])
}

// testLine returns the function's test, after the name of its file.
func (f function) testLine() string {
	return fmt.Sprintf("tests/%s.sh:expect %[1]s 3 %d", f.name, f.result)
}

// lines returns each line that the function should have in the morning, after the name of its file.
func (f function) lines() []string {
	lines := []string{f.testLine(), fmt.Sprintf(`%s:%s() { %s "$1"; r=$((r + %d)); }`, f.file, f.name, cmp.Or(renames[f.callee], f.callee), f.addend)}
	if f.logged {
		lines = append(lines, fmt.Sprintf("CHANGELOG.md:- Add %s.", f.name))
	}
	return lines
}

// newFunction returns a function in a file of its own, which it notes in the changelog.
func newFunction(name string, callee function, addend int) function {
	return function{name: name, file: "lib/" + name + ".sh", callee: callee.name, addend: addend, result: callee.result + addend, logged: true}
}

// plannedTask is a task of the backlog. Each stage adds one function, and a person judges the last if human is true.
type plannedTask struct {
	stages    []function
	human     bool
	dependsOn int
}

// newBacklog returns the tasks, of which the one at index i gets the number i+1.
func newBacklog(random *rand.Rand, count int) (backlog []plannedTask) {
	for number := 1; number <= count; number++ {
		task := plannedTask{human: random.IntN(5) == 0}
		callee, stages := []function{twice, square, negate, negate}[random.IntN(4)], 1+random.IntN(4)/3
		switch {
		case number == brokenByTeammate:
			task.human, callee, stages = false, square, 1
		case number <= renaming:
			task.human, callee, stages = true, twice, 1
		case number < dependent:
			task.human, callee, stages = true, negate, 1
		case number == dependent:
			task.dependsOn, stages = conflicting, 2
		case random.IntN(4) == 0:
			task.dependsOn = 1 + random.IntN(number-1)
		}
		if task.dependsOn != 0 {
			callee = backlog[task.dependsOn-1].stages[0]
		}
		for stage := range stages {
			f := newFunction(fmt.Sprintf("task%d_%d", number, stage+1), callee, number)
			// Nothing that a rename touches is in a shared file, where keeping both sides of a conflict would keep a line twice.
			if renames[callee.name] == "" {
				f.file = []string{"lib/prices.sh", "lib/stock.sh"}[random.IntN(2)]
			}
			f.logged = number > brokenByTeammate
			task.stages, callee = append(task.stages, f), f
		}
		backlog = append(backlog, task)
	}
	return backlog
}

// arguments returns the JSON that creates the task.
func (p plannedTask) arguments(number int) string {
	var stages []string
	for i, f := range p.stages {
		brief, mode := f.edits(), "auto"
		if number == renaming {
			brief += renameEdit(twice)
		}
		if p.human && i == len(p.stages)-1 {
			mode = "human"
		}
		stages = append(stages, fmt.Sprintf(`{"title": "Write %s", "brief": %q, "review_mode": %q, "checks": ["test"]}`, f.name, brief, mode))
	}
	dependsOn := ""
	if p.dependsOn != 0 {
		dependsOn = fmt.Sprintf("%q", refOf(p.dependsOn))
	}
	return fmt.Sprintf(`{"project": "shop", "title": "Add %s", "ready": true, "depends_on": [%s], "stages": [%s]}`, p.stages[0].name, dependsOn, strings.Join(stages, ", "))
}
