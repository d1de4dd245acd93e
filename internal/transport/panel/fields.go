package panel

import (
	"slices"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/workflow"
)

// field is the data of the templates in parts/fields.html. Templates refine one in a pipeline.
type field struct {
	ID, Name, Label, Hint, Type, Autocomplete string
	Rows                                      int
	Required, ReadOnly, Focus                 bool
	Options                                   []option
	// Suggestions are the names that exist for the field, which may also hold another.
	Suggestions []string
	Values      []string
	// Error is the refusal's text, if it names this field.
	Error string
	// Theirs is the stored value, if someone else changed this field too.
	Theirs []string
}

type option struct {
	Value, Label, Hint string
	// Always marks a tick that cannot be taken away.
	Always bool
}

// TheirValue returns the other value of a clash, as the field would show it.
func (f field) TheirValue() string { return labelOf(f.Options, f.Theirs[0]) }

// labelOf returns the label of the option that has this value, or else the value.
func labelOf(options []option, value string) string {
	if i := slices.IndexFunc(options, func(o option) bool { return o.Value == value }); i >= 0 {
		return options[i].Label
	}
	return value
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

func nameOptions(names []string) (options []option) {
	for _, name := range names {
		options = append(options, option{Value: name, Label: name})
	}
	return options
}

func reviewModeOptions() []option {
	return choices("human", "A person", "both", "An agent, then a person", "auto", "Another agent")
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

var scopeWords = map[access.Scope]option{
	access.ScopeRead:   {Label: "Read", Hint: "See projects, tasks and their journals. Each of the others includes this."},
	access.ScopeWrite:  {Label: "Write", Hint: "Create, edit and cancel projects and tasks."},
	access.ScopeWork:   {Label: "Work", Hint: "Claim stages and report on them."},
	access.ScopeReview: {Label: "Review", Hint: "Accept reported stages, or send them back."},
	access.ScopeLand:   {Label: "Land", Hint: "With Work: land accepted tasks. Baton takes its word for what is on the base, so give it only to a runner."},
	access.ScopeAdmin:  {Label: "Admin", Hint: "Manage people, keys and settings."},
}

func scopeOption(value string, scope access.Scope) option {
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
