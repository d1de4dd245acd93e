package up

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/cli/connection"
	"github.com/batonqueue/baton/internal/cli/up/detect"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/runner/doctor"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// testCheck is the name of the check that runs the repository's tests.
const testCheck = "test"

// setup is what the user has agreed to, and what is not stored yet.
type setup struct {
	text    configText
	landing workflow.LandingMode
}

// loadConfig reads the config file, and gives the machine that config, or a new one if there is no file.
func (c *command) loadConfig() (err error) {
	c.file, err = readConfigFile(cmp.Or(c.Config, c.userFile(".yaml")))
	if err != nil {
		return err
	}
	if !c.file.exists && !c.asks() && !c.Yes {
		return refusal.New(refusal.Invalid, "%s is not set up yet, and there is no terminal to ask on; pass --yes to take the defaults", c.top)
	}
	if !c.file.exists {
		return c.useText(newConfigText(c.top))
	}
	record, err := c.readRecord()
	if err != nil {
		return err
	}
	c.asked = record != nil && record.Asked && record.Config == c.file.path
	return c.useText(c.file.text)
}

// useText makes this the text of the machine's config.
func (c *command) useText(text configText) error {
	parsed, err := text.parse(c.file.path)
	if err != nil {
		return err
	}
	// The user named the repository by starting the command there.
	if !slices.Contains(parsed.Roots, c.top) {
		parsed.Roots = append(parsed.Roots, c.top)
	}
	c.text = text
	c.Machine = c.Machine.WithConfig(parsed)
	return nil
}

// prepareRoles fails if the config's agents cannot be started.
func (c *command) prepareRoles() error {
	chosen := c.Machine.Config
	roles := []*config.Role{&chosen.Worker, &chosen.Reviewer}
	if chosen.Planner.Backend != "" {
		roles = append(roles, &chosen.Planner)
	}
	return c.Machine.PrepareRoles(roles...)
}

// hasRealAgents reports whether a real agent works and a real one reviews. Landing waits for that, or a dry run's placeholder,
// or work that nobody judged, would reach the base.
func (c *command) hasRealAgents() bool {
	isReal := func(role config.Role) bool { return role.Backend != "" && role.Backend != config.DryRun }
	return isReal(c.Machine.Config.Worker) && isReal(c.Machine.Config.Reviewer)
}

// landsAs reports whether both the project and the config are set to land in this way.
func (c *command) landsAs(mode workflow.LandingMode) bool {
	return c.project.Policy.Landing == mode && c.project.Policy.Lands() && c.Machine.Config.Land
}

// setUp works out, tries and returns a set-up, or returns nil if none is due. Afterwards the machine has the config to run with.
// It stores nothing, so that an interruption leaves all as it was.
func (c *command) setUp(ctx context.Context) (*setup, error) {
	due, err := c.isSetupDue(ctx)
	if err != nil || !due {
		return nil, err
	}
	if err := c.completeAgents(); err != nil {
		return nil, err
	}
	if c.Landing != "" && !c.hasRealAgents() {
		return nil, refusal.New(refusal.Invalid,
			"--landing needs a worker and a reviewer that are no dry run; install an agent, or name yours in %s", c.file.path)
	}
	if err := c.offerStrict(ctx); err != nil {
		return nil, err
	}
	notes, err := c.completeCommands()
	if err != nil {
		return nil, err
	}
	c.describeSetup(notes)
	if err := c.confirmDryRun(ctx); err != nil {
		return nil, err
	}
	if err := c.try(ctx); err != nil {
		return nil, err
	}
	landing, err := c.chooseLanding(ctx)
	if err != nil {
		return nil, err
	}
	c.asked = c.hasRealAgents() && (c.asked || c.asks())
	return &setup{text: c.text, landing: landing}, nil
}

// isSetupDue reports whether to set the repository up. A config that has its agents is changed only if the user agrees.
func (c *command) isSetupDue(ctx context.Context) (bool, error) {
	switch {
	case !c.file.exists, c.Landing != "" && !c.landsAs(c.Landing):
		return true, nil
	case c.text.awaitsAgent(c.Machine.Config):
		if c.Machine.Config.Worker.Backend == config.DryRun && findTeam().isDryRun() {
			c.say("%s\n", howToAddAnAgent())
			return false, nil
		}
		return true, nil
	case c.asked || !c.hasRealAgents():
		return false, nil
	case !c.asks():
		c.sayWhatATerminalOffers()
		return false, nil
	}
	c.say("baton up can try %s on this repository, add the setup and checks that it lacks, and offer landing.", c.file.path)
	agreed, err := c.confirm(ctx, "Do that now?", true)
	if err == nil && !agreed {
		c.say("The config is used as it is, and you are not asked again.\n")
		c.asked = true
	}
	return agreed, err
}

// mayHaveFallenBack reports whether the config may have hide only because strict did not work when it was written.
func (c *command) mayHaveFallenBack() bool {
	return c.Machine.Config.Sandbox == config.SandboxHide && c.text.has(fallbackSandbox)
}

// sayWhatATerminalOffers names what is unsafe about a config that is used with nobody to ask.
func (c *command) sayWhatATerminalOffers() {
	if len(c.Machine.Config.Checks) == 0 {
		c.say("Warning: %s has no check, so nothing tests the agents' work. Run baton up at a terminal to have one found and tried.", c.file.path)
	}
	if c.mayHaveFallenBack() {
		c.say("Warning: %s has sandbox: hide, which lets agents write wherever you can. Run baton up at a terminal to try strict.", c.file.path)
	}
}

// completeAgents puts the installed agents into a config that awaits some.
func (c *command) completeAgents() error {
	text, err := c.text.editable()
	if err != nil {
		return err
	}
	if text.awaitsAgent(c.Machine.Config) {
		if !text.has(dryRunComment) {
			text = text.withLine(dryRunComment)
		}
		text = text.withTeam(findTeam())
	}
	if err := c.useText(text); err != nil {
		return err
	}
	if !c.hasRealAgents() {
		return nil
	}
	return c.useText(text.replace(dryRunComment, agentsComment))
}

// completeCommands adds the setup, checks and variables that the repository's files call for, as far as the config lacks them.
// It returns what the user should know about them.
func (c *command) completeCommands() (notes []string, err error) {
	has := c.Machine.Config
	// What the user has taken out since an earlier set-up stays out.
	if c.asked && len(has.Checks) > 0 {
		return nil, nil
	}
	base, err := doctor.OpenBase(c.Machine, c.project)
	if err != nil {
		return nil, err
	}
	found, err := detect.Find(base.Repo, base.Commit, c.Machine.Env)
	if err != nil {
		return nil, err
	}
	text, err := c.text.withMissing(has, found)
	if err != nil {
		return nil, err
	}
	return append(found.Notes, differences(has, found)...), c.useText(text)
}

// differences returns a note for each of the config's commands in whose place another was found. The config's may be an earlier
// release's guess, which tests less.
func differences(has *config.Config, found detect.Found) (notes []string) {
	compare := func(s step, own, other config.Command) {
		if len(own) > 0 && len(other) > 0 && !slices.Equal(own, other) {
			notes = append(notes, fmt.Sprintf("The config's %s is kept. The repository's files suggest this one: %s", s, yamlList(other...)))
		}
	}
	compare(step{}, has.Setup, found.Setup)
	for _, check := range found.Checks {
		compare(step{check.Name}, has.CheckCommand(check.Name), check.Command)
	}
	return notes
}

// withMissing returns the text, which parsed as has, with those of the found commands and variables that it lacks.
func (t configText) withMissing(has *config.Config, found detect.Found) (_ configText, err error) {
	if len(has.Setup) == 0 && len(found.Setup) > 0 {
		t = t.with("setup", yamlList(found.Setup...))
	}
	commands := slices.Collect(maps.Values(has.Checks))
	for _, check := range found.Checks {
		isSame := func(command config.Command) bool { return slices.Equal(command, check.Command) }
		if has.CheckCommand(check.Name) != nil || slices.ContainsFunc(commands, isSame) {
			continue
		}
		t, err = t.withCheck(check.Name, check.Command)
		if err != nil {
			return t, err
		}
	}
	env := slices.Clone(has.Env)
	named := config.ParseEnvironment(has.Env)
	for _, entry := range found.Env {
		name, _, _ := strings.Cut(entry, "=")
		if _, isNamed := named[name]; !isNamed {
			env = append(env, entry)
		}
	}
	if len(env) > len(has.Env) {
		t = t.with("env", yamlList(env...))
	}
	return t, nil
}

// describeSetup shows what is about to be tried.
func (c *command) describeSetup(notes []string) {
	proposed := c.Machine.Config
	row := func(name, value string) { c.say("  %-8s %s", name, value) }
	c.say("Setting up %s. Nothing is written into its files.\n", c.top)
	row("Branch", c.project.DefaultBranch+"; each task starts from what is committed there")
	row("Agents", describeAgents(proposed))
	if len(proposed.Setup) > 0 {
		row("Setup", commandLine(proposed.Setup))
	}
	for _, name := range proposed.CheckNames() {
		row("Check", name+": "+commandLine(proposed.Checks[name]))
	}
	if len(proposed.Checks) == 0 {
		row("Check", "none found")
	}
	row("Config", c.file.path)
	row("Data", cmp.Or(connection.DataDir(c.Server.Storage), "the external database"))
	c.say("")
	for _, note := range notes {
		c.say("%s\n", note)
	}
}
