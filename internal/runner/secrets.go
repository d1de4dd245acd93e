package runner

import (
	"errors"
	"fmt"
	"slices"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/support/markdown"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/workflow"
)

// scopeSecrets has the machine learn the project's secrets, and tells the repository which secrets the task is not to blame for.
// A landing answers for its dependencies' work too, since what the base lacks of that lands with it.
func (g *stageGit) scopeSecrets(repo *git.Repo) error {
	if err := g.machine.LearnSecrets(repo.Workdir); err != nil {
		g.claim.say("cannot read all the secrets that it should look for: %v", err)
	}
	if g.claim.role.key.Role != config.Worker {
		return nil
	}
	base, err := g.baseBranch(repo)
	if err != nil {
		return err
	}
	pack := g.claim.pack
	repo.SecretScope = git.SecretScope{
		Base: base, Lands: g.claim.willLand(), Shared: g.machine.Config.Push, Allowance: g.claim.allowance,
	}
	for _, dependency := range pack.Dependencies {
		if dependency.Commit != nil && pack.Landing == nil {
			repo.SecretScope.Others = append(repo.SecretScope.Others, dependency.Commit.Head)
		}
	}
	return nil
}

// requireNoSecret sees that a commit which is to land or be proposed adds no secret, also not in its history. Such work has not come
// through this runner and may be on origin already, so a person hears of it first. If they do not allow it, a repair takes it out.
func (l *landingJob) requireNoSecret(commit string) error {
	err := l.repo.RequireNoSecret(commit)
	found, ok := errors.AsType[git.SecretsError](err)
	if !ok {
		return blockOn(err)
	}
	if !l.wasSecretRefused() {
		return err
	}
	return needsRepair(workflow.CauseSecret, listLines(found.Places))
}

// wasSecretRefused reports whether the stage's last question was about secrets, and a person has not allowed them.
func (l *landingJob) wasSecretRefused() bool {
	questions := l.claim.pack.Stage.Questions
	last := len(questions) - 1
	return last >= 0 && len(questions[last].Secrets) > 0 && !questions[last].Allowed
}

// askAboutSecrets ends the claim with the question whether the secrets that the work adds may stay. cause is the error that has them.
func (c *claim) askAboutSecrets(found git.SecretsError, cause error) error {
	const maxReportChars = 2000
	var fingerprints []string
	var places []string
	for i, secret := range found.Secrets {
		fingerprint := c.allowance.Fingerprint(secret.Secret)
		if !slices.Contains(fingerprints, fingerprint) {
			fingerprints = append(fingerprints, fingerprint)
		}
		places = append(places, found.Places[i])
		if len(fingerprints) == workflow.MaxSecrets {
			break
		}
	}
	parts := []string{fmt.Sprintf("The work adds what looks like a secret, so %s has not passed it on. May it stay?", c.machine.Config.RunnerName()), listLines(places)}
	if kept, ok := errors.AsType[keptSecretsError](cause); ok {
		parts = append(parts, "The worker was told, and has kept it. It says:", markdown.Fence(texts.Excerpt(c.journalText(kept.report), maxReportChars)))
	} else {
		parts = append(parts, "If it is real and someone has pushed it already, replace it where it was issued.")
	}
	parts = append(parts, fmt.Sprintf(`"%s" lets it be pushed and land. Any other answer has a worker take it out.`, workflow.AnswerAllowSecret))
	return c.block(paragraphs(parts), nil, fingerprints...)
}

// redactFlags returns the flags with no secret in their texts.
func (c *claim) redactFlags(list []flags.Flag) []flags.Flag {
	list = slices.Clone(list)
	for i, flag := range list {
		list[i].Detail = c.machine.Redact(flag.Detail)
		list[i].Excerpt = c.machine.Redact(flag.Excerpt)
	}
	return list
}
