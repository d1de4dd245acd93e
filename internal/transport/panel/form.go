package panel

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// form is one form of a page. Each that posts includes the template formState.
type form struct {
	// ID tells the forms of a page apart. It is "" for the page's main one.
	ID string
	// Values fill the fields: what was posted, or else what the form starts with.
	Values url.Values
	req    *request
}

// Form returns another form of the same page.
func (f form) Form(id string) form { return f.req.form(id, nil) }

func (req *request) form(id string, defaults url.Values) form {
	f := form{ID: id, Values: defaults, req: req}
	if f.Posted() {
		f.Values = req.values
	}
	return f
}

// Filters returns the page's main form with its defaults, also while another of its forms is shown again.
func (f form) Filters() form { return form{Values: f.req.defaults, req: f.req} }

// Posted reports the form that was sent, and is being shown again.
func (f form) Posted() bool { return f.req.posted() && f.req.values.Get("form") == f.ID }

// Showing returns the random name of this showing of the page, by which a form that is sent twice is known.
func (f form) Showing() string { return f.req.showing }

// labels has the label of each field that is also named away from its form: in a project's history, or as text that was not saved.
// It must never list a field that holds a secret.
var labels = map[string]string{
	"digest.time_zone": "Time zone",

	"text":                    "What you wrote",
	"prompt":                  "What do you want done?",
	"name":                    "Name",
	"email":                   "Email",
	"slug":                    "Short name",
	"title":                   "Title",
	"spec":                    "Spec",
	"acceptance":              "Done when",
	"depends_on":              "Depends on",
	"branch":                  "Base branch",
	"budget_tokens":           "Token budget",
	"url":                     "Address",
	"stages":                  "Stages",
	"stage.title":             "Stage title",
	"stage.brief":             "Brief",
	"stage.acceptance":        "Criteria",
	"stage.checks":            "Checks",
	"budget_usd":              "Budget, in dollars",
	"profile":                 "Worker’s profile",
	"review_profile":          "Reviewer’s profile",
	"stage.profile":           "Stage’s worker profile",
	"stage.review_profile":    "Stage’s reviewer profile",
	"daily_budget_usd":        "Daily budget, in dollars",
	"prices":                  "Prices by model",
	"daily_budget_tokens":     "Daily budget, in tokens",
	"rules":                   "Rules",
	"workdir":                 "Working directory",
	"repo_url":                "Repository URL",
	"default_branch":          "Default branch",
	"max_attempts":            "Attempts",
	"max_active":              "Stages at once",
	"default_lease_seconds":   "Lease, in seconds",
	"stale_after_seconds":     "Stalled after, in seconds",
	"independence":            "A reviewing agent must have",
	"human_review":            "A person may decide",
	"last_stage_human":        "A task’s last stage is reviewed by",
	"landing":                 "After a task’s last accept",
	"landing_batch":           "Tasks that land together",
	"landing_method":          "A merged task becomes",
	"landing_checks":          "Landing checks",
	"may_change":              "May change without a flag",
	"guard":                   "Flagged work",
	"protected_paths":         "Protected paths",
	"agents.dry_run":          "Who does the work",
	"agents.planner.profile":  "Planner",
	"agents.planner.model":    "Planner’s model",
	"agents.worker.profile":   "Worker",
	"agents.worker.model":     "Worker’s model",
	"agents.reviewer.profile": "Reviewer",
	"agents.reviewer.model":   "Reviewer’s model",
	"agents.timeout":          "Time limit of a run",
	"agents.retries":          "Retries",
	"agents.max_memory_mb":    "Memory cap, in MB",
	"repairs":                 "A repair of a conflict is approved by",
}

// Field starts a field, which has the name of the argument that it fills. It needs a label unless [labels] has one.
func (f form) Field(name string, label ...string) field {
	started := field{
		ID:           strings.TrimPrefix(f.ID+"-"+name, "-"),
		Name:         name,
		Label:        cmp.Or(cmp.Or(label...), fieldLabel(name)),
		Type:         "text",
		Autocomplete: "off",
		Values:       f.Values[name],
	}
	started.Suggestions, _ = offeredFor(f.req.offered, name)
	if f.Posted() {
		f.req.labelsShown[name] = started.Label
		started.Theirs = f.req.clashes[name]
		if f.req.refusedField() == name {
			started.Error = f.Explanation()
		}
	}
	return started
}

// Unsaved returns what was typed into the refused form and is in none of the page's fields now, as fields to copy from.
func (f form) Unsaved() (fields []field) {
	req := f.req
	lost := maps.Clone(req.setAside)
	shown := req.shown()
	for name, texts := range req.values {
		_, onPage := req.labelsShown[name]
		changed := digest(texts...) != shown.Get(name)
		if req.posted() && changed && !onPage && name != "stages" {
			lost[name] = texts
		}
	}
	for _, name := range slices.Sorted(maps.Keys(lost)) {
		if label := fieldLabel(name); label != "" && lost.Get(name) != "" {
			fields = append(fields, field{ID: "unsaved-" + name, Label: label + ", which was not saved", Values: lost[name], ReadOnly: true})
		}
	}
	return fields
}
