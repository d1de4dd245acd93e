package panel

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/transport/problem"
	"github.com/batonqueue/baton/internal/workflow"
)

// field is the data of the templates in parts/fields.html. Templates refine one in a pipeline.
type field struct {
	Name, Label, Hint, Type, Autocomplete string
	Rows                                  int
	Required, ReadOnly, Focus             bool
	Options                               []option
	Values                                []string
	// Error is the refusal's text, if it names this field.
	Error string
}

type option struct {
	Value, Label, Hint string
	// Always marks a tick that cannot be taken away.
	Always bool
}

// Field starts a field, which has the name of the argument that it fills.
func (p page) Field(name, label string) field {
	f := field{Name: name, Label: label, Type: "text", Autocomplete: "off", Values: p.Values[name]}
	if p.Refusal != nil && itemNumber.ReplaceAllString(p.Refusal.Field, "") == name {
		f.Error = explainRefusal(p.Refusal)
	}
	return f
}

var itemNumber = regexp.MustCompile(`\[\d+\]$`)

// explainRefusal words a refusal for a person, who has not seen the names of arguments.
func explainRefusal(refusal *problem.Problem) string {
	rest, named := strings.CutPrefix(refusal.Detail, refusal.Field+" ")
	if !named {
		return capitalize(refusal.Detail)
	}
	var index int
	name := itemNumber.ReplaceAllString(refusal.Field, "")
	if _, err := fmt.Sscanf(name, "stages[%d].%s", &index, &name); err == nil {
		name = fmt.Sprintf("the %s of stage %d", name, index+1)
	}
	return humanize(name) + " " + rest
}

// Value returns the text that the field starts with. A password is never sent back.
func (f field) Value() string {
	if len(f.Values) == 0 || f.Type == "password" {
		return ""
	}
	return f.Values[0]
}

// Has reports a ticked or selected option.
func (f field) Has(value string) bool { return slices.Contains(f.Values, value) }

// choices returns options from a list of values and labels in turn.
func choices(pairs ...string) (options []option) {
	for pair := range slices.Chunk(pairs, 2) {
		options = append(options, option{Value: pair[0], Label: pair[1]})
	}
	return options
}

func projectOptions(projects []workflow.Project) (options []option) {
	for _, project := range projects {
		options = append(options, option{Value: project.Slug, Label: project.Slug})
	}
	return options
}

func statusOptions() (options []option) {
	for _, status := range workflow.TaskStatuses() {
		options = append(options, option{Value: string(status), Label: humanize(status)})
	}
	return options
}

var scopeWords = map[workflow.Scope]option{
	workflow.ScopeRead:   {Label: "Read", Hint: "See projects, tasks and their journals. Each of the others includes this."},
	workflow.ScopeWrite:  {Label: "Write", Hint: "Create, edit and cancel projects and tasks."},
	workflow.ScopeWork:   {Label: "Work", Hint: "Claim stages and report on them."},
	workflow.ScopeReview: {Label: "Review", Hint: "Accept reported stages, or send them back."},
	workflow.ScopeAdmin:  {Label: "Admin", Hint: "Manage people, keys and settings."},
}

func scopeOption(value string, scope workflow.Scope) option {
	words := scopeWords[scope]
	words.Value = value
	return words
}

func keyScopeOptions() (options []option) {
	for _, scope := range account.KeyScopes() {
		options = append(options, scopeOption(string(scope), scope))
	}
	return options
}

func permissionOptions() (options []option) {
	for _, permission := range account.Permissions() {
		options = append(options, scopeOption(string(permission), permission.Scope()))
	}
	return options
}
