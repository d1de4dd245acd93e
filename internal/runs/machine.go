package runs

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/workflow"
)

// Limits on what a runner tells of its machine. Longer lists and texts are cut.
const (
	// MaxListedMachines is how many machines are listed: those that were heard from last.
	MaxListedMachines = 100
	// MaxListed is the length of a machine's lists, such as its caches, a cache's packages or a repository's branches.
	MaxListed       = 200
	maxDetailChars  = 2000
	hiddenDiagnosis = "This runner serves several projects, so only those who see all of them are shown what doctor found."
)

// Machine is what a runner tells people of the computer that it runs on.
type Machine struct {
	Settings     Settings     `json:"settings"`
	Diagnosis    Diagnosis    `json:"diagnosis" doc:"What doctor found"`
	Caches       []Cache      `json:"caches,omitempty"`
	Repositories []Repository `json:"repositories,omitempty"`
}

// Settings are those of a runner's config, which apply wherever a project chooses nothing else.
type Settings struct {
	Limits   RunLimits `json:"limits"`
	Caps     RunLimits `json:"caps" doc:"The most that a project can choose"`
	Parallel int       `json:"parallel"`
	Land     bool      `json:"land"`
	Push     bool      `json:"push"`
	Sandbox  string    `json:"sandbox" doc:"strict, hide, off, or wrap for the config's own"`
}

// RunLimits bound one run of an agent. One that is absent sets no bound.
type RunLimits struct {
	TimeoutSeconds int  `json:"timeout_seconds,omitempty"`
	Retries        *int `json:"retries,omitempty"`
	MaxMemoryMB    int  `json:"max_memory_mb,omitempty"`
}

// For returns the limits that are in force for a project: its own choices as far as the caps allow, and otherwise the config's.
func (s Settings) For(agents workflow.Agents) RunLimits {
	capped := func(chosen, most int) int { return min(chosen, cmp.Or(most, chosen)) }
	limits := s.Limits
	if agents.Timeout != "" {
		limits.TimeoutSeconds = capped(int(agents.TimeLimit().Seconds()), s.Caps.TimeoutSeconds)
	}
	if agents.MaxMemoryMB != 0 {
		limits.MaxMemoryMB = capped(agents.MaxMemoryMB, s.Caps.MaxMemoryMB)
	}
	if agents.Retries != nil {
		limits.Retries = new(min(*agents.Retries, *cmp.Or(s.Caps.Retries, agents.Retries)))
	}
	return limits
}

// String words the limits that are set, for people.
func (l RunLimits) String() string {
	var parts []string
	if l.TimeoutSeconds%60 != 0 {
		parts = append(parts, fmt.Sprintf("%d s a run", l.TimeoutSeconds))
	} else if l.TimeoutSeconds > 0 {
		parts = append(parts, fmt.Sprintf("%d min a run", l.TimeoutSeconds/60))
	}
	if l.Retries != nil {
		parts = append(parts, fmt.Sprint("retries: ", *l.Retries))
	}
	if l.MaxMemoryMB > 0 {
		parts = append(parts, fmt.Sprintf("%d MB of memory", l.MaxMemoryMB))
	}
	return strings.Join(parts, ", ")
}

// Diagnosis is the outcome of doctor on a runner's machine.
type Diagnosis struct {
	Running  bool         `json:"running,omitempty"`
	At       *time.Time   `json:"at,omitempty" doc:"When it last ended. Absent if it has not run"`
	Steps    []DoctorStep `json:"steps,omitempty"`
	Warnings []string     `json:"warnings,omitempty"`
}

// DoctorStep is one test of doctor, with its outcome.
type DoctorStep struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

// Failed returns the steps that failed.
func (d Diagnosis) Failed() []DoctorStep {
	return slices.DeleteFunc(slices.Clone(d.Steps), func(step DoctorStep) bool { return step.OK })
}

// Cache is one tool's cache, which a project's tasks share.
type Cache struct {
	Project  string   `json:"project"`
	For      string   `json:"for" doc:"Who uses it: workers, checks or reviews"`
	Tool     string   `json:"tool"`
	Bytes    int64    `json:"bytes"`
	Packages []string `json:"packages,omitempty" doc:"The first Python or Node packages in it, each with its version"`
}

// Repository is a project's repository on a runner's machine, with the context repository beside it.
type Repository struct {
	Project  string   `json:"project"`
	Code     Clone    `json:"code"`
	Context  Clone    `json:"context"`
	Branches []string `json:"branches,omitempty" doc:"Those that work could start from, the latest first"`
	Sync     *Sync    `json:"sync,omitempty" doc:"The last sync or push that was asked of the runner"`
}

// Clone says where a git repository is, and how far it has come.
type Clone struct {
	Path     string `json:"path"`
	Origin   string `json:"origin,omitempty"`
	Branch   string `json:"branch,omitempty" doc:"Absent if there is no repository at the path yet"`
	Head     string `json:"head,omitempty" doc:"The branch's last commit, with its subject"`
	Unpushed int    `json:"unpushed,omitempty" doc:"How many of the branch's commits origin is not known to have"`
}

// Sync is the outcome of an order about a project's repositories.
type Sync struct {
	Kind       OrderKind `json:"kind"`
	Running    bool      `json:"running,omitempty"`
	At         time.Time `json:"at"`
	FailedStep string    `json:"failed_step,omitempty"`
	Detail     string    `json:"detail,omitempty" doc:"What it did, or why that step failed"`
}

// Repository returns the machine's repository of a project, or nil.
func (m Machine) Repository(project string) *Repository {
	if i := slices.IndexFunc(m.Repositories, func(r Repository) bool { return r.Project == project }); i >= 0 {
		return &m.Repositories[i]
	}
	return nil
}

// ShownTo returns the machine as the actor may see it. tiedTo is the one project that its runner serves, or "".
func (m Machine) ShownTo(actor access.Actor, tiedTo string) Machine {
	m.Caches = slices.DeleteFunc(slices.Clone(m.Caches), func(c Cache) bool { return !actor.Sees(c.Project) })
	m.Repositories = slices.DeleteFunc(slices.Clone(m.Repositories), func(r Repository) bool { return !actor.Sees(r.Project) })
	if actor.IsLimited() && tiedTo == "" {
		m.Diagnosis = Diagnosis{Running: m.Diagnosis.Running, At: m.Diagnosis.At, Warnings: []string{hiddenDiagnosis}}
	}
	return m
}

// Fit cleans the machine's texts, and cuts them and its lists to their limits.
func (m *Machine) Fit() { fit(reflect.ValueOf(m).Elem()) }

func fit(value reflect.Value) {
	switch value.Kind() {
	case reflect.String:
		value.SetString(texts.Excerpt(texts.Clean(value.String()), maxDetailChars))
	case reflect.Pointer:
		fit(value.Elem())
	case reflect.Slice:
		value.SetLen(min(value.Len(), MaxListed))
		for i := range value.Len() {
			fit(value.Index(i))
		}
	case reflect.Struct:
		for _, field := range value.Fields() {
			if field.CanSet() {
				fit(field)
			}
		}
	}
}
