package workflow

import (
	"fmt"
	"net/url"
	"regexp"
	"time"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/support/validate"
)

// ProjectChange records who made one version of a project, and what they changed. Version 1 is its creation.
type ProjectChange struct {
	Version int `json:"version"`
	Author
	Fields    []FieldChange `json:"fields"`
	CreatedAt time.Time     `json:"created_at"`
}

// FieldChange is one setting's value before and after a change, as text.
type FieldChange struct {
	Name string `json:"name" doc:"The argument's name, such as workdir or policy.human_review"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

// Author says who made a change, as a journal entry does.
type Author struct {
	ActorType      access.ActorType `json:"actor_type" enum:"person,agent,system"`
	ActorName      string           `json:"actor_name"`
	Credential     string           `json:"credential" doc:"Which key, grant or sign-in was used; never its secret"`
	CredentialName string           `json:"credential_name" doc:"The name of the key, or of the person"`
	Channel        access.Channel   `json:"channel"`
}

// ChangeSince returns the record of the change that made p of old. For a new project, old is the zero value.
func (p Project) ChangeSince(old Project, by access.Actor) ProjectChange {
	author := Author{ActorType: by.Type(), ActorName: by.Label(), Credential: by.Credential, CredentialName: by.Name, Channel: by.Channel}
	change := ProjectChange{Version: p.Version, Author: author, Fields: []FieldChange{}}
	note := func(name string, before, after any) {
		if before != after {
			change.Fields = append(change.Fields, FieldChange{name, fmt.Sprint(before), fmt.Sprint(after)})
		}
	}
	note("title", old.Title, p.Title)
	note("workdir", old.Workdir, p.Workdir)
	if old.RepoURL != p.RepoURL {
		change.Fields = append(change.Fields, FieldChange{"repo_url", withoutLogin(old.RepoURL), withoutLogin(p.RepoURL)})
	}
	note("default_branch", old.DefaultBranch, p.DefaultBranch)
	note("rules", old.Rules, p.Rules)
	note("archived", old.Archived, p.Archived)
	note("paused", old.Paused, p.Paused)
	note("max_active", old.MaxActive, p.MaxActive)
	note("default_lease_seconds", old.DefaultLeaseSeconds, p.DefaultLeaseSeconds)
	note("stale_after_seconds", old.StaleAfterSeconds, p.StaleAfterSeconds)
	note("max_attempts", old.MaxAttempts, p.MaxAttempts)
	note("policy.independence", old.Policy.Independence, p.Policy.Independence)
	note("policy.human_review", old.Policy.HumanReview, p.Policy.HumanReview)
	note("policy.last_stage_human", old.Policy.LastStageHuman, p.Policy.LastStageHuman)
	note("policy.landing", old.Policy.Landing, p.Policy.Landing)
	note("policy.landing_batch", old.Policy.LandingBatch, p.Policy.LandingBatch)
	note("policy.landing_method", old.Policy.LandingMethod, p.Policy.LandingMethod)
	note("policy.landing_checks", texts.Join(old.Policy.LandingChecks, ", "), texts.Join(p.Policy.LandingChecks, ", "))
	note("policy.repairs", old.Policy.Repairs, p.Policy.Repairs)
	note("policy.guard", old.Policy.Guard, p.Policy.Guard)
	note("policy.protected_paths", texts.Join(old.Policy.ProtectedPaths, ", "), texts.Join(p.Policy.ProtectedPaths, ", "))
	note("policy.daily_budget_usd", old.Policy.DailyBudgetUSD, p.Policy.DailyBudgetUSD)
	note("policy.daily_budget_tokens", old.Policy.DailyBudgetTokens, p.Policy.DailyBudgetTokens)
	note("prices", old.Prices.String(), p.Prices.String())
	for _, name := range AgentSettings() {
		note("agents."+name, old.Agents.Texts()[name], p.Agents.Texts()[name])
	}
	return change
}

var upToLastAt = regexp.MustCompile(`(?is)^(https?://).*@`)

// withoutLogin hides the user and password of an http address. Either can be a token, which the history would keep for good.
func withoutLogin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		// Git takes passwords that Go does not, such as one with a ^, and a mistyped address holds a real one too.
		return upToLastAt.ReplaceAllString(address, "${1}hidden@")
	}
	if parsed.User == nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return address
	}
	parsed.User = url.User("hidden")
	return parsed.String()
}

// ProjectHistoryRows is the size of a page of a project's history. It is small because each change can hold the rules twice.
const ProjectHistoryRows = 10

// ProjectHistoryArgs reads a project's changes, newest first.
type ProjectHistoryArgs struct {
	InProject
	Cursor string `json:"cursor,omitempty" doc:"next_cursor of the last page"`
	access.ReadRequest
}

// Validate implements [access.Request].
func (a *ProjectHistoryArgs) Validate(v *validate.Validator) {
	a.validateProject(v)
	v.Line("cursor", &a.Cursor, validate.MaxNameChars)
}

// ProjectHistoryResult is a page of a project's changes.
type ProjectHistoryResult struct {
	Changes    []ProjectChange `json:"changes"`
	NextCursor *string         `json:"next_cursor" doc:"Null on the last page"`
}
