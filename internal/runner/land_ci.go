package runner

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/forge"
	"github.com/batonqueue/baton/internal/support/markdown"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/support/validate"
	"github.com/batonqueue/baton/internal/workflow"
)

// A repair is shown the ends of this many logs, which together fit in its detail.
const (
	maxShownLogs   = 4
	maxLogEndBytes = 12 << 10
)

// answerFailingCI starts a repair for CI that fails on head, or returns the commit to propose if the task may not be to blame.
//
// CI that the base fails too blames no task. The task waits while the base fails. Once it no longer does, the commit to propose
// is head with the base merged in, which has CI run again and needs no model. A job that fails only here is run once more first.
func (l *landingJob) answerFailingCI(ctx context.Context, host forge.Forge, head string, ci forge.CI) (proposal, error) {
	baseFails, err := l.failsTheSame(ctx, host, l.base, ci.Failed)
	if err != nil {
		return proposal{}, err
	}
	if baseFails {
		return proposal{}, l.step(workflow.LandingArgs{Step: workflow.StepBaseFails, Commit: l.base, Detail: prompts.Render("ci", ci.Failed)})
	}
	earlierBase, err := l.repo.MergeBase(l.base, head)
	if err != nil {
		return proposal{}, blockingError{err}
	}
	baseFailed, err := l.failsTheSame(ctx, host, earlierBase, ci.Failed)
	if err != nil {
		return proposal{}, err
	}
	if baseFailed {
		return l.withBaseMerged(head)
	}
	if jobs := l.jobsToRerun(ci.Failed); len(jobs) > 0 {
		return l.rerun(ctx, host, head, jobs)
	}
	detail, err := l.describeFailures(ctx, host, ci)
	if err != nil {
		return proposal{}, err
	}
	return proposal{}, needsRepair(workflow.CauseCI, detail)
}

// failsTheSame reports whether CI fails each of these checks on another commit too.
func (l *landingJob) failsTheSame(ctx context.Context, host forge.Forge, commit string, failed []forge.Check) (bool, error) {
	ci, err := askForge(l, func() (forge.CI, error) { return host.Checks(ctx, commit) })
	if err != nil {
		return false, err
	}
	for _, check := range failed {
		if !slices.ContainsFunc(ci.Failed, func(other forge.Check) bool { return other.Name == check.Name }) {
			return false, nil
		}
	}
	return true, nil
}

func (l *landingJob) withBaseMerged(head string) (proposal, error) {
	tree, err := l.mergeWithBase(head)
	if err != nil {
		return proposal{}, err
	}
	merge, err := l.repo.CommitTree(tree, "Merge "+l.baseBranch, head, l.base)
	return proposal{head: merge}, err
}

// jobsToRerun returns the forge's own jobs among the checks that have not had their second run.
func (l *landingJob) jobsToRerun(failed []forge.Check) (jobs []forge.Check) {
	reran := l.progress.PullRequest.Reran
	for _, check := range failed {
		if check.Job != nil && !slices.Contains(reran, l.jobName(check)) && len(reran)+len(jobs) < workflow.MaxReranJobs {
			jobs = append(jobs, check)
		}
	}
	return jobs
}

// jobName returns a job's name as the server stores it.
func (l *landingJob) jobName(job forge.Check) string {
	name := texts.OneLine(texts.Clean(l.machine.Redact(job.Name)))
	return texts.Excerpt(cmp.Or(name, "unnamed"), validate.MaxNameChars)
}

// rerun has the forge run jobs again. If it will not, the commit to propose is an empty one, which starts all of CI.
func (l *landingJob) rerun(ctx context.Context, host forge.Forge, head string, jobs []forge.Check) (proposal, error) {
	next := proposal{head: head, reran: slices.Clone(l.progress.PullRequest.Reran)}
	for _, job := range jobs {
		next.reran = append(next.reran, l.jobName(job))
	}
	next.detail = "CI is run again before any repair, because these jobs failed:\n" + prompts.Render("ci", jobs)
	_, err := askForge(l, func() (struct{}, error) { return struct{}{}, host.Rerun(ctx, jobs) })
	if !wraps[*forge.RefusalError](err) {
		return next, err
	}
	next.head, err = l.repo.CommitTree(head+"^{tree}", "Run CI again", head)
	return next, blockOn(err)
}

// describeFailures lists the failed checks, with the end of what the first few printed.
func (l *landingJob) describeFailures(ctx context.Context, host forge.Forge, ci forge.CI) (string, error) {
	failed := slices.Concat(ci.Failed, ci.Related)
	var logs []string
	for _, check := range failed {
		if len(logs) == maxShownLogs || check.Job == nil && check.Output == "" {
			continue
		}
		log, err := l.describeLog(ctx, host, check)
		if err != nil {
			return "", err
		}
		logs = append(logs, log)
	}
	return l.machine.Redact(paragraphs(append([]string{prompts.Render("ci", failed)}, logs...))), nil
}

// describeLog quotes the end of a check's log. It waits for a rate limit, but no other failure holds up the repair: a store of logs
// can be out of this machine's reach for good.
func (l *landingJob) describeLog(ctx context.Context, host forge.Forge, check forge.Check) (string, error) {
	name := markdown.Code(check.Name)
	if check.Job == nil {
		return name + " reported:\n\n" + markdown.Fence(l.endOfLog(check.Output)), nil
	}
	return askForge(l, func() (string, error) {
		log, err := host.Log(ctx, check)
		switch {
		case err == nil:
			return "The end of the log of " + name + ":\n\n" + markdown.Fence(l.endOfLog(log)), nil
		case wraps[*forge.RateLimitError](err) || ctx.Err() != nil:
			return "", err
		default:
			return name + " failed. Its log could not be read: " + markdown.Inline(err.Error()), nil
		}
	})
}

// endOfLog returns a log's last lines as plain text. The cut comes last, since it could split a secret.
func (l *landingJob) endOfLog(log string) string {
	log = l.machine.PlainLog(log)
	if len(log) <= maxLogEndBytes {
		return log
	}
	end := log[len(log)-maxLogEndBytes:]
	if _, wholeLines, found := strings.Cut(end, "\n"); found {
		end = wholeLines
	}
	return "[…]\n" + strings.ToValidUTF8(end, "")
}
