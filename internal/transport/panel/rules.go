package panel

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// remarkOf returns what a person said about the work in an entry, with their remarks on lines. It is "" for any other entry.
func remarkOf(entry workflow.Entry) string {
	if entry.ActorType != access.TypePerson {
		return ""
	}
	switch entry.Kind {
	case workflow.KindRework, workflow.KindRollback, workflow.KindAccept, workflow.KindUnblock, workflow.KindComment, workflow.KindRelease, workflow.KindRetry:
	default:
		return ""
	}
	said := []string{entry.Prose()}
	if len(entry.Meta.Trusted)+len(entry.Meta.Unchecked) > 0 {
		// Baton adds its own words about the checks to such an accept's note, so the note is not all the person's.
		said = nil
	}
	for _, remark := range entry.Meta.LineRemarks {
		said = append(said, remark.Text)
	}
	return strings.TrimSpace(strings.Join(said, "\n\n"))
}

// ruleURL returns the address of the page that makes a rule of an entry, or "" if it has no remark by a person.
func ruleURL(entry workflow.Entry) string {
	if remarkOf(entry) == "" {
		return ""
	}
	return fmt.Sprintf("%s/journal/%d/rule", taskURL(entry.TaskID), entry.ID)
}

// newRulePage offers a remark as the text of a new rule, which its author can first word for any task.
func newRulePage(req *request) error {
	if err := req.actor.Require(new(workflow.AddRuleArgs).Needs()...); err != nil {
		return err
	}
	view, err := req.inspect()
	if err != nil {
		return err
	}
	id, err := strconv.ParseInt(req.param("entry"), 10, 64)
	if err != nil {
		return refusal.Missing("remark", req.param("entry"))
	}
	entry, err := req.queue.Entry(req.ctx, req.actor, view.Task.Ref, id)
	if err != nil {
		return err
	}
	remark := remarkOf(entry)
	if remark == "" {
		return refusal.Missing("remark", id)
	}
	req.setDefaults(url.Values{"text": {remark}})
	return req.show("rule_new", "New rule", view)
}

func addRule(req *request) error {
	view, err := req.inspect()
	if err != nil {
		return err
	}
	args := workflow.AddRuleArgs{Text: req.values.Get("text")}
	args.Project = view.Task.Project
	if _, err := call(req, req.queue.AddRule, args); err != nil {
		return err
	}
	return req.redirect(view.URL+"?added=rule", nil)
}
