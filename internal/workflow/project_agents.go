package workflow

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/validate"
)

// MaxRetries is how often a runner can be told to run an agent again under one claim.
const MaxRetries = 20

// Agents is what a project has chosen among the things that its runners offer. The runner's config decides whatever is left out.
// It holds names and numbers, and never a command, a path, a variable or a setting of the sandbox.
type Agents struct {
	Planner     AgentChoice `json:"planner,omitzero"`
	Worker      AgentChoice `json:"worker,omitzero"`
	Reviewer    AgentChoice `json:"reviewer,omitzero"`
	Timeout     string      `json:"timeout,omitempty" doc:"The time limit of one run, such as 45m"`
	Retries     *int        `json:"retries,omitempty"`
	MaxMemoryMB int         `json:"max_memory_mb,omitempty"`
	DryRun      *bool       `json:"dry_run,omitempty" doc:"true runs no model, and false runs only real agents"`
}

// AgentChoice names the agent that plays a role wherever a stage names no profile.
type AgentChoice struct {
	Profile string `json:"profile,omitempty"`
	Model   string `json:"model,omitempty"`
}

// AgentsFields are the settable fields of [Agents]. Those left out keep their values.
type AgentsFields struct {
	Planner     *AgentChoiceFields `json:"planner,omitempty"`
	Worker      *AgentChoiceFields `json:"worker,omitempty"`
	Reviewer    *AgentChoiceFields `json:"reviewer,omitempty"`
	Timeout     *string            `json:"timeout,omitempty" doc:"The time limit of one run, such as 45m"`
	Retries     *int               `json:"retries,omitempty"`
	MaxMemoryMB *int               `json:"max_memory_mb,omitempty"`
	DryRun      *bool              `json:"dry_run,omitempty" doc:"true runs no model, and false runs only real agents"`
	Unset       []string           `json:"unset,omitempty" doc:"Names of settings to leave to the runner's config again"`
}

// AgentChoiceFields are the settable fields of an [AgentChoice]. An empty one is left to the runner's config.
type AgentChoiceFields struct {
	Profile *string `json:"profile,omitempty"`
	Model   *string `json:"model,omitempty"`
}

// modelPattern matches the names of models. A runner passes one to a program, so none can be read as a flag or as a path from the root.
var modelPattern = regexp.MustCompile(`^([A-Za-z0-9][\w.:/@+\[\]-]{0,199})?$`)

// IsModelName reports whether a runner may pass this name to an agent. It is true for "", which names none.
func IsModelName(name string) bool {
	return modelPattern.MatchString(name) && !strings.Contains(name, "..")
}

func (f *AgentsFields) validate(v *validate.Validator) {
	if f == nil {
		return
	}
	f.Planner.validate(v, "agents.planner")
	f.Worker.validate(v, "agents.worker")
	f.Reviewer.validate(v, "agents.reviewer")
	v.Line("agents.timeout", f.Timeout, validate.MaxNameChars)
	if f.Timeout != nil && *f.Timeout != "" {
		limit, err := time.ParseDuration(*f.Timeout)
		if err != nil || limit < time.Second || limit > MaxLeaseSeconds*time.Second {
			v.Invalid("agents.timeout", "must be a time from 1s to 24h with its unit, such as 45m")
		}
	}
	validate.Between(v, "agents.retries", f.Retries, 0, MaxRetries)
	validate.Between(v, "agents.max_memory_mb", f.MaxMemoryMB, 0, 100*MaxCount)
	if len(f.Unset) > 0 {
		f.Unset = validate.SomeOf(v, "agents.unset", f.Unset, slices.Sorted(maps.Keys(new(Agents).resets())))
	}
}

func (f *AgentChoiceFields) validate(v *validate.Validator, field string) {
	if f == nil {
		return
	}
	ValidateProfile(v, field+".profile", f.Profile)
	v.Line(field+".model", f.Model, validate.MaxNameChars)
	if f.Model != nil && !IsModelName(*f.Model) {
		v.Invalid(field+".model", "must be a model's name: letters, digits and . _ - : / @, starting with a letter or digit")
	}
}

// resets returns the function that takes each setting back, by its name.
func (a *Agents) resets() map[string]func() {
	return map[string]func(){
		"planner":       func() { a.Planner = AgentChoice{} },
		"worker":        func() { a.Worker = AgentChoice{} },
		"reviewer":      func() { a.Reviewer = AgentChoice{} },
		"timeout":       func() { a.Timeout = "" },
		"retries":       func() { a.Retries = nil },
		"max_memory_mb": func() { a.MaxMemoryMB = 0 },
		"dry_run":       func() { a.DryRun = nil },
	}
}

// edited returns the settings with the given fields changed, and refuses an actor who is no person.
func (a Agents) edited(actor access.Actor, fields *AgentsFields) (Agents, error) {
	if fields == nil {
		return a, nil
	}
	next := a
	for _, name := range fields.Unset {
		next.resets()[name]()
	}
	next.Planner.assign(fields.Planner)
	next.Worker.assign(fields.Worker)
	next.Reviewer.assign(fields.Reviewer)
	validate.Assign(&next.Timeout, fields.Timeout)
	validate.Assign(&next.MaxMemoryMB, fields.MaxMemoryMB)
	next.Retries = cmp.Or(fields.Retries, next.Retries)
	next.DryRun = cmp.Or(fields.DryRun, next.DryRun)
	if reflect.DeepEqual(next, a) {
		return a, nil
	}
	return next, actor.RequirePerson("choose a project's agents")
}

func (c *AgentChoice) assign(fields *AgentChoiceFields) {
	if fields != nil {
		validate.Assign(&c.Profile, fields.Profile)
		validate.Assign(&c.Model, fields.Model)
	}
}

// TimeLimit returns the time limit of one run, or 0 if the project sets none.
func (a Agents) TimeLimit() time.Duration {
	limit, _ := time.ParseDuration(a.Timeout)
	return limit
}

// IsDryRun reports a project that has chosen to run no model.
func (a Agents) IsDryRun() bool { return a.DryRun != nil && *a.DryRun }

// WantsRealAgents reports a project that has chosen to have no dry run.
func (a Agents) WantsRealAgents() bool { return a.DryRun != nil && !*a.DryRun }

// AgentSettings names each single setting of [Agents], in the order in which they are shown.
func AgentSettings() []string {
	return []string{
		"dry_run", "planner.profile", "planner.model", "worker.profile", "worker.model", "reviewer.profile", "reviewer.model",
		"timeout", "retries", "max_memory_mb",
	}
}

// Texts returns each of the [AgentSettings] as a person would type it, and "" for one that is left to the runner.
func (a Agents) Texts() map[string]string {
	texts := map[string]string{
		"planner.profile": a.Planner.Profile, "planner.model": a.Planner.Model,
		"worker.profile": a.Worker.Profile, "worker.model": a.Worker.Model,
		"reviewer.profile": a.Reviewer.Profile, "reviewer.model": a.Reviewer.Model,
		"timeout": a.Timeout,
	}
	if a.Retries != nil {
		texts["retries"] = strconv.Itoa(*a.Retries)
	}
	if a.MaxMemoryMB != 0 {
		texts["max_memory_mb"] = strconv.Itoa(a.MaxMemoryMB)
	}
	if a.DryRun != nil {
		texts["dry_run"] = strconv.FormatBool(*a.DryRun)
	}
	return texts
}

// Set undoes [Agents.Texts] for one setting.
func (f *AgentsFields) Set(name, text string) error {
	if !slices.Contains(AgentSettings(), name) {
		return refusal.OfField(refusal.Invalid, "agents", "has no setting %q; it has %s", name, strings.Join(AgentSettings(), ", "))
	}
	text = strings.TrimSpace(text)
	role, part, isChoice := strings.Cut(name, ".")
	switch {
	case isChoice:
		choice := map[string]**AgentChoiceFields{"planner": &f.Planner, "worker": &f.Worker, "reviewer": &f.Reviewer}[role]
		*choice = cmp.Or(*choice, new(AgentChoiceFields))
		if part == "profile" {
			(*choice).Profile = &text
		} else {
			(*choice).Model = &text
		}
	case text == "":
		f.Unset = append(f.Unset, name)
	case name == "timeout":
		f.Timeout = &text
	default:
		value := map[string]any{"retries": &f.Retries, "max_memory_mb": &f.MaxMemoryMB, "dry_run": &f.DryRun}[name]
		if json.Unmarshal([]byte(strings.ToLower(text)), value) != nil {
			return refusal.OfField(refusal.Invalid, "agents."+name, "must be a whole number, or for dry_run true or false")
		}
	}
	return nil
}
