package workflow

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
)

// This file has the rules that make the tasks of a split plan one thing. Each has its own copy of what the plan's tasks share,
// since the queue reads a task's row alone. So a change to one copy is made to all, in the same transaction.

// Part is a task that a planner split from another's request.
type Part struct {
	ID        int64      `json:"id"`
	Ref       TaskRef    `json:"ref"`
	Title     string     `json:"title"`
	Status    TaskStatus `json:"status" enum:"draft,waiting,ready,in_progress,review,done"`
	Revision  int        `json:"revision"`
	DependsOn []int64    `json:"depends_on" doc:"The ids of the plan's other tasks that it waits for"`
	MayChange []string   `json:"may_change,omitempty" doc:"Patterns of the paths that raise no flag, or that its planner proposes"`
	Touched   bool       `json:"touched,omitempty" doc:"A person has edited it or commented on it, so no new plan drops it"`
}

// SeenPart is a part of a plan as a caller has read it.
type SeenPart struct {
	ID       int64 `json:"id"`
	Revision int   `json:"revision"`
}

// PlanID returns the id of the first task of the task's plan, or 0 if it has no request and so is in no plan.
func (t *Task) PlanID() int64 {
	if t.PartOf == 0 && t.Assignment != nil {
		return t.ID
	}
	return t.PartOf
}

// SharedEdit returns the edit that gives the plan's other tasks what this move has changed of the things that they share.
// It returns nil if there is no such change.
func (m *Move) SharedEdit() *UpdateTaskArgs {
	before, after := m.Before, m.Task
	var shared TaskFields
	if before.Priority != after.Priority {
		shared.Priority = after.Priority
	}
	if before.Branch != after.Branch {
		shared.Branch = &after.Branch
	}
	if before.BudgetTokens != after.BudgetTokens {
		shared.BudgetTokens = &after.BudgetTokens
	}
	if before.BudgetUSD != after.BudgetUSD {
		shared.BudgetUSD = &after.BudgetUSD
	}
	if after.PlanID() == 0 || reflect.ValueOf(shared).IsZero() {
		return nil
	}
	return &UpdateTaskArgs{TaskFields: shared}
}

// InPart makes a refusal say that it is about another task of the same plan. It returns any other error unchanged.
func InPart(part TaskRef, err error) error {
	refused, ok := errors.AsType[*refusal.Error](err)
	if !ok || refused.Reason == refusal.Unavailable {
		return err
	}
	return refusal.New(refused.Reason, "the tasks of a plan share this, and it cannot change for %s: %s", part, refused.ForPeople())
}

// CheckPartsSeen refuses to queue a plan whose drafts are not those that the caller has read. It returns the part that has changed,
// with the revision that was read, if that is all that differs.
func (a *ReadyTaskArgs) CheckPartsSeen(parts []Part) (changed *SeenPart, err error) {
	if a.Parts == nil {
		return nil, nil
	}
	for _, seen := range a.Parts {
		if !slices.ContainsFunc(parts, func(part Part) bool { return part.ID == seen.ID && part.Revision == seen.Revision }) {
			return &seen, nil
		}
	}
	for _, part := range parts {
		if part.Status == TaskDraft && !slices.Contains(a.Parts, SeenPart{part.ID, part.Revision}) {
			return nil, refusal.New(refusal.Conflict, "the plan has gained %s since you read it; read it again", part.Ref)
		}
	}
	return nil, nil
}

// JoinPast follows the cancel of another task of the same plan. If this one waited for it and has not started, it now waits for
// what that one waited for. It also stops waiting for the cancelled one, if it is a draft or a person has asked for that with drop.
// Otherwise a person is asked, as for any cancelled dependency.
func (m *Move) JoinPast(cancelled *Task, drop bool) {
	task := m.Task
	if !task.WaitsForPart(cancelled) {
		return
	}
	dependencies := slices.Concat(task.Dependencies, cancelled.Dependencies)
	if task.Status == TaskDraft || drop && m.Actor.IsPerson() {
		dependencies = slices.DeleteFunc(dependencies, func(d Dependency) bool { return d.ID == cancelled.ID })
	}
	task.Dependencies = InOrderOfID(dependencies)
	if task.SameDependencies(m.Before) {
		return
	}
	task.Version++
	entry := m.addEntry(m.Actor, nil, KindEdit, fmt.Sprintf("%s was dropped from the plan, so this task waits for what that one did.", cancelled.Ref))
	entry.Meta.Fields = []string{"plan"}
	m.updateTaskState()
}

// WaitsForPart reports an open task that has not started, and that depends on this other task of its plan.
func (t *Task) WaitsForPart(part *Task) bool {
	return t.PlanID() != 0 && t.PlanID() == part.PlanID() && !t.Status.Closed() && !t.started() && slices.Contains(t.dependencyIDs(), part.ID)
}

// DropWarning returns what a person should know before they drop the task from its plan, or "". plan has the plan's tasks.
func (t *Task) DropWarning(plan []*Task) string {
	var waiting, needed []TaskRef
	for _, other := range plan {
		if other.WaitsForPart(t) {
			waiting = append(waiting, other.Ref)
		}
		if slices.Contains(t.dependencyIDs(), other.ID) && other.Status != TaskCancelled {
			needed = append(needed, other.Ref)
		}
	}
	switch {
	case len(waiting) == 0:
		return ""
	case len(needed) == 0:
		return fmt.Sprintf("%s will then start without the work of %s.", texts.Join(waiting, " and "), t.Ref)
	default:
		return fmt.Sprintf("%s will then wait for %s instead, and start without the work of %s.", texts.Join(waiting, " and "), texts.Join(needed, " and "), t.Ref)
	}
}

// LeavesPlanHeadless reports a move that has cancelled the first task of a plan while it was a draft. The next task takes its place,
// so that the plan can still be queued and planned again.
func (m *Move) LeavesPlanHeadless() bool {
	return m.Before.Status == TaskDraft && m.Task.Status == TaskCancelled && m.Task.PlanID() == m.Task.ID
}

// FollowFirst makes the task belong to the plan that begins with this task, which may be the task itself.
func (m *Move) FollowFirst(first int64) {
	m.Task.PartOf = first
	if first == m.Task.ID {
		m.Task.PartOf = 0
	}
	m.Task.Version++
}

// PlanSpending is what the other tasks of a plan have used, and how much of that people have granted again.
type PlanSpending struct {
	Tokens, TokensAtRenewal int64
	CostUSD, CostAtRenewal  float64
}

// BudgetedTokens returns the tokens that count against the task's budget: its own, and those of its plan's other tasks.
func (t *Task) BudgetedTokens() int64 { return t.Usage.Tokens() + t.RestOfPlan.Tokens }

// BudgetedCost is [Task.BudgetedTokens] in dollars.
func (t *Task) BudgetedCost() float64 { return t.Usage.CostUSD + t.RestOfPlan.CostUSD }
