package panel

import (
	"net/url"
	"strconv"
	"time"

	"github.com/batonqueue/baton/internal/reports"
	"github.com/batonqueue/baton/internal/workflow"
)

// homeDigestTasks is how many tasks the home page lists in each group, unless the visitor asks for more.
const homeDigestTasks = 8

// digestView is the part of the home page that says what has happened.
type digestView struct {
	reports.Digest
	Heading string
	// Unseen marks the period that begins where the visitor last marked it as seen.
	Unseen bool
	// Page has the form for that, and MayRevert offers to revert what has landed.
	Page      form
	MayRevert bool
	Periods   []periodLink
	// MoreURL lists more tasks in each group. It is "" once the page lists as many as it can.
	MoreURL, UsageURL string
	NoteViews         []noteView
}

// periodLink is one choice of a period.
type periodLink struct {
	Label, URL string
	Chosen     bool
}

// periodLinks returns a link to each period, which keeps the page's other parameters.
func (req *request) periodLinks(chosen string, periods []option) (links []periodLink) {
	for _, period := range periods {
		links = append(links, periodLink{period.Label, req.addressWith("since", period.Value), period.Value == chosen})
	}
	return links
}

// addressWith returns the page's address with one parameter set, or for "" removed.
func (req *request) addressWith(name, value string) string {
	query := req.in.URL.Query()
	query.Set(name, value)
	if value == "" {
		query.Del(name)
	}
	return (&url.URL{Path: req.in.URL.Path, RawQuery: query.Encode()}).String()
}

// digest reads what has happened in the period that the address names, or else what the visitor has not marked as seen.
func (req *request) digest() (view digestView, err error) {
	req.setDefaults(req.in.URL.Query())
	unseenSince, err := req.queue.UnseenSince(req.ctx, req.actor)
	if err != nil {
		return view, err
	}
	var args reports.DigestArgs
	if err := req.fill(&args, "since", "limit"); err != nil {
		return view, err
	}
	if args.Limit == 0 {
		args.Limit = homeDigestTasks
		view.MoreURL = req.addressWith("limit", strconv.Itoa(reports.MaxDigestTasks))
	}

	periods := choices("12h", "12 hours", "24h", "24 hours", "7d", "7 days", "30d", "30 days")
	chosen := string(args.Since)
	switch {
	case chosen == "":
		args.Since = reports.Since(unseenSince.UTC().Format(time.RFC3339Nano))
		view.Heading = "Since you last looked"
		view.Unseen = true
	case labelOf(periods, chosen) != chosen:
		view.Heading = "In the last " + labelOf(periods, chosen)
	}
	periods = append(choices("", "New"), periods...)
	view.Page = req.form("", nil)
	view.MayRevert = req.actor.Has(new(workflow.RevertArgs).Needs()...)
	view.Periods = req.periodLinks(chosen, periods)
	view.UsageURL = "/usage?since=" + url.QueryEscape(string(args.Since))
	view.Digest, err = req.queue.Digest(req.ctx, req.actor, &args)
	view.NoteViews = noteViews(view.Notes.Notes, req.form("", nil), "", req.actor.Has(new(workflow.DraftNoteArgs).Needs()...))
	if view.Heading == "" {
		view.Heading = "Since " + view.Since.In(req.zone()).Format("2 Jan 2006, 15:04 MST")
	}
	return view, err
}

// markSeen starts the home page's next period where the one that it showed ends.
func markSeen(req *request) error {
	until, err := time.Parse(time.RFC3339Nano, req.values.Get("until"))
	if err != nil {
		return errFormBrokeOff()
	}
	return req.redirect("/", req.queue.MarkSeen(req.ctx, req.actor, until))
}
