package cli

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/client/taskfile"
	pathflags "github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/transport/arguments"
	"github.com/batonqueue/baton/internal/workflow"
)

const versionUsage = "`number` of the version that you read; refuses the change if another came between"

func projectCommands() *cobra.Command {
	create := newRemoteCommand("create SLUG", "Create a project", (*client.Client).CreateProject, viewProject, "slug")
	projectFlags(create, &create.args.ProjectFields)
	update := newRemoteCommand("update SLUG", "Change, pause or archive a project", (*client.Client).UpdateProject, viewProject, "project")
	projectFlags(update, &update.args.ProjectFields)
	update.argFlag("version", versionUsage)

	return newGroup("project", "Manage projects", create.Command, update.Command,
		newRemoteCommand("list", "List projects", (*client.Client).Projects, viewProjects).boolArgFlag("archived", "include archived ones").Command,
		newRemoteCommand("show SLUG", "Show a project", (*client.Client).Project, viewProject, "project").Command,
		newRemoteCommand("add-rule SLUG TEXT", "Add one rule to a project's rules, as a person", (*client.Client).AddRule,
			func(p *printer, r workflow.ProjectResult) { p.section("Rules", r.Project.Rules) }, "project", "text").Command,
		newRemoteCommand("history SLUG", "Show who changed a project and how, newest first",
			(*client.Client).ProjectHistory, viewProjectHistory, "project").
			argFlag("cursor", "where the last `page` ended").Command,
		newRemoteCommand("delete SLUG", "Delete an archived project with its tasks and journal, as an admin", (*client.Client).DeleteProject,
			func(p *printer, r workflow.ProjectResult) { p.line("Project %s is deleted.", r.Project.Slug) }, "project").
			argFlag("version", versionUsage).Command)
}

// projectFlags adds the flags that create and update share. fields points into the command's arguments.
func projectFlags[A any](r *remoteCommand[A, workflow.ProjectResult], fields *workflow.ProjectFields) {
	r.argFlag("title", "`text` to show for the project").
		argFlag("workdir", "`path` of the work on the agents' machine").
		argFlag("repo_url", "`URL` of the repository").
		argFlag("default_branch", "`branch` that work starts from (default main)").
		argFlag("rules", "`Markdown` handed out with every stage").
		argFlag("max_active", "`stages` in progress at once; 0 is no cap").
		argFlag("default_lease_seconds", "`seconds` of lease for claims that name none; 0 is none").
		argFlag("stale_after_seconds", "`seconds` of silence that count as a stall (default 3600)").
		argFlag("max_attempts", "`number` of send-backs or failures before a person is asked (default 3)").
		boolArgFlag("paused", "hand nothing out; --paused=false resumes").
		boolArgFlag("archived", "take no new task; --archived=false restores")

	flags := r.Command.Flags()
	flags.Func("rules-file", "`file` to read the rules from", func(path string) error {
		rules, err := readFile(r.Command, path, taskfile.ReadText)
		fields.Rules = &rules
		return err
	})
	r.Command.MarkFlagsMutuallyExclusive("rules", "rules-file")
	policy := func(name string) func(string) error {
		return func(text string) error {
			fields.Policy = cmp.Or(fields.Policy, &workflow.PolicyFields{})
			return arguments.Set(fields.Policy, name, text)
		}
	}
	flags.Func("independence", "policy: a reviewer differs from the worker in `credential|agent`", policy("independence"))
	flags.Func("human-review", "policy: where a person may decide, `any|direct`", policy("human_review"))
	flags.BoolFunc("last-stage-human", "policy: every task ends with a human stage", policy("last_stage_human"))
	flags.Func("landing", "policy: what follows a task's last accept, `none|merge|pull_request`", policy("landing"))
	flags.Func("landing-method", "policy: the commit that a merged task becomes, `squash|merge_commit`", policy("landing_method"))
	flags.Func("landing-batch", "policy: the most `tasks` that land on one run of the checks", policy("landing_batch"))
	// Repeating such a flag adds to the list. The list is never nil, so that '' empties the stored one.
	flags.Func("landing-checks", "policy: `names` of checks to run before landing, with commas between; '' is none", func(text string) error {
		fields.Policy = cmp.Or(fields.Policy, &workflow.PolicyFields{})
		names := arguments.SplitList[string](text)
		fields.Policy.LandingChecks = slices.Insert(names, 0, fields.Policy.LandingChecks...)
		return nil
	})
	flags.Func("protected-paths", "policy: `patterns` of paths whose change raises a flag, with commas between; '' is none", func(text string) error {
		fields.Policy = cmp.Or(fields.Policy, &workflow.PolicyFields{})
		fields.Policy.ProtectedPaths = slices.Insert(pathflags.SplitPatterns(text), 0, fields.Policy.ProtectedPaths...)
		return nil
	})
	flags.Func("guard", "policy: whether flagged work waits for a person before it is merged, `on|off`", policy("guard"))
	flags.Func("repairs", "policy: who approves a repair of work that a person accepted, `agent|person`", policy("repairs"))
	flags.Func("daily-budget-usd", "policy: hand out no new work once 24 hours have cost this many `dollars`; 0 is no limit", policy("daily_budget_usd"))
	flags.Func("daily-budget-tokens", "policy: the same in `tokens`", policy("daily_budget_tokens"))
	const agentUsage = "choose among what runners offer, as `NAME=VALUE`, such as worker.profile=codex or timeout=45m; NAME= unsets it; may be repeated"
	flags.Func("agents", agentUsage, func(text string) error {
		name, value, _ := strings.Cut(text, "=")
		fields.Agents = cmp.Or(fields.Agents, &workflow.AgentsFields{})
		return fields.Agents.Set(name, value)
	})
	const priceUsage = "dollars for a million tokens, as `'MODEL=INPUT OUTPUT CACHED'`; MODEL=0 is free, and MODEL= removes it; may be repeated"
	flags.Func("price", priceUsage, func(line string) error {
		name, price, err := workflow.ParsePriceLine(line)
		if fields.Prices == nil {
			fields.Prices = map[string]*workflow.Price{}
		}
		fields.Prices[name] = price
		return err
	})
}

func viewProjects(p *printer, r workflow.ProjectsResult) {
	table(p, r.Projects, "No projects yet. Make one with: baton project create SLUG", row{"SLUG", "STATE", "CAP", "TITLE"},
		func(project workflow.Project) row {
			return row{project.Slug, projectState(project), orNone(project.MaxActive, ""), project.Title}
		})
}

func viewProject(p *printer, r workflow.ProjectResult) {
	project := r.Project
	p.rows(
		row{"Project", project.Slug},
		row{"Title", project.Title},
		row{"State", projectState(project)},
		row{"Workdir", project.Workdir},
		row{"Repository", project.RepoURL},
		row{"Default branch", project.DefaultBranch},
		row{"Cap", orNone(project.MaxActive, " at once")},
		row{"Default lease", orNone(project.DefaultLeaseSeconds, "s")},
		row{"Stale after", orNone(project.StaleAfterSeconds, "s")},
		row{"Max attempts", project.MaxAttempts},
		row{"Independence", project.Policy.Independence},
		row{"Human review", project.Policy.HumanReview},
		row{"Last stage human", project.Policy.LastStageHuman},
		row{"Landing", project.Policy.Landing},
		row{"Landing method", project.Policy.LandingMethod},
		row{"Landing batch", project.Policy.LandingBatch},
		row{"Landing checks", commaList(project.Policy.LandingChecks)},
		row{"Repairs", project.Policy.Repairs},
		row{"Guard", project.Policy.Guard},
		row{"Protected paths", commaList(project.Policy.ProtectedPaths)},
		row{"Daily budget", formatBudgets(project.Policy.DailyBudgetTokens, project.Policy.DailyBudgetUSD)},
		row{"Agents", formatAgents(project.Agents)},
		row{"Missing prices", commaList(r.MissingPrices)},
		row{"Version", project.Version},
	)
	p.section("Prices", project.Prices.String())
	p.section("Rules", project.Rules)
	p.warnings(r.Warnings)
}

// formatAgents returns what a project has chosen, as --agents takes it.
func formatAgents(agents workflow.Agents) string {
	var chosen []string
	for _, name := range workflow.AgentSettings() {
		if text := agents.Texts()[name]; text != "" {
			chosen = append(chosen, name+"="+text)
		}
	}
	return commaList(chosen)
}

func viewProjectHistory(p *printer, r workflow.ProjectHistoryResult) {
	rows := []row{{"VERSION", "WHEN", "WHO", "FIELD", "FROM", "TO"}}
	for _, change := range r.Changes {
		for _, field := range change.Fields {
			rows = append(rows, row{change.Version, formatTime(&change.CreatedAt), change.ActorName, field.Name, excerpt(field.Old), excerpt(field.New)})
		}
	}
	p.rows(rows...)
	p.nextPageHint(r.NextCursor)
}

func projectState(project workflow.Project) string {
	switch {
	case project.Archived:
		return "archived"
	case project.Paused:
		return "paused"
	default:
		return "running"
	}
}

// orNone formats a limit with its unit, or as "none" if it is 0.
func orNone(number int, unit string) string {
	if number == 0 {
		return "none"
	}
	return strconv.Itoa(number) + unit
}
