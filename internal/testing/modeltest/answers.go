package modeltest

import "fmt"

// The answers have every field, as the programs' schemas demand.

// Done returns the step in which a worker reports.
func Done(report string) Step { return work("done", report, "") }

// Ask returns the step in which a worker asks a question.
func Ask(question string) Step { return work("question", "", question) }

func work(status, report, question string) Step {
	const rest = `"left": "", "commit_message": "", "notes": [], "options": [], "mends_base": false, "kept": [], "replies": []`
	return Step{Answer: fmt.Sprintf(`{"status": %q, "report": %s, "question": %s, %s}`, status, Quote(report), Quote(question), rest)}
}

// Accept returns the step in which a reviewer accepts the work.
func Accept() Step {
	return Step{Answer: `{"verdict": "accept", "remarks": "", "line_remarks": [], "notes": [], "criteria": [{"criterion": "It works", "met": true, "evidence": "The diff"}]}`}
}

// Rework returns the step in which a reviewer sends the work back.
func Rework(remarks string) Step {
	return Step{Answer: fmt.Sprintf(`{"verdict": "rework", "remarks": %s, "line_remarks": [], "notes": [], "criteria": []}`, Quote(remarks))}
}

// After runs a shell command on the first turn, and gives the answer on the next.
func (t Turn) After(shell string, answer Step) Step {
	if len(t.Results) == 0 {
		return Step{Shell: shell}
	}
	return answer
}
