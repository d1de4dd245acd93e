package workflow

import (
	"strconv"
	"strings"
)

// MaxCountedMatches is how many matches of a search are counted, since counting reads each one.
const MaxCountedMatches = 1000

// TaskTotal counts the tasks on all pages of a list.
type TaskTotal struct {
	Total       int64 `json:"total" doc:"How many tasks match, on all pages"`
	TotalCapped bool  `json:"total_capped,omitempty" doc:"More than total match. A search counts only up to 1,000"`
}

// Words returns the words of the query, each of which a task has to contain in its title, its spec or a stage's title.
func (a *ListTasksArgs) Words() []string { return strings.Fields(a.Query) }

// NamedTask returns the task that the query names, if that is a ref. For "#12" there is no project, and any matches. Otherwise the number is 0.
func (a *ListTasksArgs) NamedTask() (project string, number int64) {
	project, digits, _ := strings.Cut(a.Query, "#")
	number, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return "", 0
	}
	return strings.ToLower(project), number
}
