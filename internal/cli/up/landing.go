package up

import (
	"context"
	"fmt"
	"strings"

	"github.com/batonqueue/baton/internal/forge"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// chooseLanding settles what follows a task's last accept, and puts the consent that this needs into the config.
func (c *command) chooseLanding(ctx context.Context) (workflow.LandingMode, error) {
	present := c.project.Policy.Landing
	switch {
	case !c.hasRealAgents():
		return workflow.LandNowhere, nil
	case c.Landing != "":
		obstacle, err := c.allowLanding(ctx, c.Landing)
		if obstacle != "" {
			return "", refusal.New(refusal.Invalid, "%s Nothing was set up.", obstacle)
		}
		return c.Landing, err
	case c.landsAs(present):
		return present, nil
	case !c.asks():
		return workflow.LandNowhere, nil
	}
	modes := []workflow.LandingMode{workflow.LandNowhere, workflow.LandByMerge, workflow.LandByPullRequest}
	for {
		index, err := c.choose(ctx, "What should happen to a task's work once it is accepted?",
			choice{"Nothing: it stays on the task's own branch", []string{"none", "nothing"}},
			choice{c.describeMerge(), []string{"merge"}},
			choice{"Open a pull request", []string{"pr", "pull request"}})
		if err != nil || modes[index] == workflow.LandNowhere {
			return workflow.LandNowhere, err
		}
		obstacle, err := c.allowLanding(ctx, modes[index])
		if err != nil || obstacle == "" {
			return modes[index], err
		}
		c.say("%s\n", obstacle)
	}
}

// landingChecks returns the checks that work has to pass before it lands: the project's if it has some, and else all of the config's.
func (c *command) landingChecks() []string {
	if len(c.project.Policy.LandingChecks) > 0 {
		return c.project.Policy.LandingChecks
	}
	return c.Machine.Config.CheckNames()
}

func (c *command) describeMerge() string {
	checks := c.landingChecks()
	if len(checks) == 0 {
		return fmt.Sprintf("Merge it into %s, with no check", c.project.DefaultBranch)
	}
	return fmt.Sprintf("Merge it into %s, once these checks pass on the result: %s", c.project.DefaultBranch, strings.Join(checks, ", "))
}

// allowLanding lets this machine land in this way, or returns a sentence that says why it cannot.
func (c *command) allowLanding(ctx context.Context, mode workflow.LandingMode) (obstacle string, err error) {
	settings, err := c.git.ReadConfig()
	if err != nil {
		return "", err
	}
	origin := settings.OriginURL()
	if mode == workflow.LandByPullRequest {
		if origin == "" {
			return "A pull request needs a remote named origin, and this repository has none.", nil
		}
		c.explainPullRequests(origin)
		return "", c.useText(c.text.with("land", true).with("push", true))
	}
	base := c.project.DefaultBranch
	if len(c.landingChecks()) == 0 {
		agreed, err := c.confirm(ctx, fmt.Sprintf("Nothing would test the work before it reaches %s. Merge it all the same?", base), false)
		if err != nil {
			return "", err
		}
		if !agreed {
			return fmt.Sprintf("Merging needs a check: name one under checks in %s.", c.file.path), nil
		}
	}
	push := false
	if origin != "" {
		push, err = c.confirm(ctx, fmt.Sprintf("Push to origin's %s, in place of merging into your local one?", base), c.Machine.Config.Push)
		if err != nil {
			return "", err
		}
	}
	text := c.text
	if !c.Machine.Config.Land {
		text = text.with("land", true)
	}
	if push != c.Machine.Config.Push {
		text = text.with("push", push)
	}
	return "", c.useText(text)
}

// explainPullRequests says what landing by pull request will do, and what it still needs.
func (c *command) explainPullRequests(origin string) {
	m := c.Machine
	c.say("Each task's branch will be pushed to origin, with your git credentials.")
	located, err := forge.Locate(m.Config.Forge.Kind, origin, m.Config.Forge.URL)
	if err == nil {
		_, err = m.Env.ForgeToken(m.Config, located.TokenName(), m.Secrets.Get)
	}
	if err != nil {
		c.say("No pull request can be opened yet: %v. Until then, an accepted task waits for you with a question.", err)
	}
}
