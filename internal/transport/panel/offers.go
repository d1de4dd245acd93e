package panel

import (
	"cmp"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/transport/arguments"
	"github.com/batonqueue/baton/internal/workflow"
)

// offers returns what the runners offer to each of these projects, together.
func (req *request) offers(projects ...string) (runs.Offers, error) {
	listed, err := call(req, req.queue.Runners, runs.RunnersArgs{})
	return runs.OffersFor(listed.Runners, projects...), err
}

// offeredFor returns the names that exist for a field which names a check, a profile or a branch, with the word for such a thing.
// The word is "" for any other field, and while no runner has said what it has.
func offeredFor(offers runs.Offers, field string) (names []string, noun string) {
	switch name := withoutStageKey(field); {
	case !offers.AreKnown:
		return nil, ""
	case name == "stage.checks" || name == "landing_checks":
		return offers.Checks, "check"
	case name == "profile" || name == "stage.profile":
		return offers.ProfileNames(runs.RoleWorker), "profile"
	case name == "review_profile" || name == "stage.review_profile":
		return offers.ProfileNames(runs.RoleReviewer), "profile"
	case (name == "branch" || name == "default_branch") && len(offers.Branches) > 0:
		return offers.Branches, "branch"
	default:
		return nil, ""
	}
}

// checkOffered refuses a form whose fields name something that no runner of the project has, so that a slip does not block a stage later.
// Sending it again keeps the name, since a runner may be about to get it.
func (req *request) checkOffered(project string, fields []string) error {
	offers, err := req.offers(project)
	if err != nil {
		return err
	}
	for _, field := range slices.Sorted(slices.Values(fields)) {
		known, noun := offeredFor(offers, field)
		for _, typed := range arguments.SplitList[string](req.values.Get(field)) {
			isKnown := slices.ContainsFunc(known, func(name string) bool { return name == typed || noun != "branch" && strings.EqualFold(name, typed) })
			if noun == "" || isKnown || slices.Contains(req.values["kept"], noun+" "+typed) {
				continue
			}
			req.values.Add("kept", noun+" "+typed)
			req.unoffered = field
			theyHave := cmp.Or(texts.Excerpt(strings.Join(known, ", "), workflow.MaxTitleChars), "none")
			return refusal.New(refusal.Invalid, "no runner has the %s “%s”. They have: %s. Correct it, or save again to keep it", noun, texts.Excerpt(typed, workflow.MaxTitleChars), theyHave)
		}
	}
	return nil
}
