package git

import (
	"slices"
)

// WithoutOrders returns head, unless a commit that it adds would close an issue, mention someone, skip CI or pass for a landing, as one
// of an agent outside the runner can. Then it returns a commit with the same files and this message, which takes the place of that
// commit and of all that follow it. The history of kept stays, and so do the commits of people that the runner has built on.
func (r *Repo) WithoutOrders(head, message string, kept ...string) (string, error) {
	q := &inquiry{repo: r}
	kept = distinct(kept)
	for _, commit := range q.log(slices.Concat([]string{head}, negated(kept), []string{"--"})...) {
		if commit.buildsOn != "" {
			kept = append(kept, q.commit(commit.buildsOn))
		}
	}
	kept = distinct(kept)
	unwanted := q.commitsThatGiveOrders(slices.Concat([]string{head}, negated(kept), []string{"--"})...)
	if q.err != nil || len(unwanted) == 0 {
		return head, q.err
	}
	plan, err := r.planSquash(head, kept, func(commit string) bool { return slices.Contains(unwanted, commit) })
	if err != nil {
		return "", err
	}
	return r.CommitTree(plan.tree, withCopyTrailers(message, plan.replaced), plan.parents...)
}
