package runs

import (
	"time"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/validate"
	"github.com/batonqueue/baton/internal/workflow"
)

// CheckInInterval is how often a runner asks for its orders.
const CheckInInterval = 2 * time.Second

// OrderKind is one of the few things that a person can ask of a runner. What each means is fixed in the runner, so no order names a command.
type OrderKind string

// The kinds of order.
const (
	OrderDoctor OrderKind = "doctor"
	// OrderSync commits a project's tasks to its context repository, and OrderPushContext then pushes that.
	OrderSync        OrderKind = "sync"
	OrderPushContext OrderKind = "push_context"
	// OrderPushBase pushes the project's default branch.
	OrderPushBase OrderKind = "push_base"
)

// Order is something that a person has asked of a runner.
type Order struct {
	Kind    OrderKind `json:"kind" enum:"doctor,sync,push_context,push_base"`
	Project string    `json:"project,omitempty" doc:"For all kinds but doctor"`
}

// OrderArgs asks something of a runner.
type OrderArgs struct {
	Runner string `json:"runner" doc:"Its name"`
	Order
	access.NeedsWrite
}

// Validate implements [access.Request].
func (a *OrderArgs) Validate(v *validate.Validator) {
	v.RequiredLine("runner", &a.Runner, validate.MaxNameChars)
	v.Present("kind", (*string)(&a.Kind))
	validate.OneOf(v, "kind", &a.Kind, OrderDoctor, OrderSync, OrderPushContext, OrderPushBase)
	v.Slug("project", &a.Project)
	if a.Kind == OrderDoctor {
		a.Project = ""
	} else {
		v.Present("project", &a.Project)
	}
}

// MayGive refuses an actor who may not give an order of this kind. A push uses the git login of whoever started the runner, so it is an admin's.
func (k OrderKind) MayGive(actor access.Actor) error {
	needed := access.ScopeWrite
	if k == OrderPushContext || k == OrderPushBase {
		needed = access.ScopeAdmin
	}
	if err := actor.Require(needed); err != nil {
		return err
	}
	return actor.RequirePerson("give a runner an order")
}

// OrderResult carries the order that now waits for the runner.
type OrderResult struct {
	Order Order `json:"order"`
}

// CheckInArgs asks for a runner's orders, under one of the roles that it has announced.
type CheckInArgs struct {
	Name    string   `json:"name"`
	Role    RunRole  `json:"role" enum:"worker,reviewer,planner"`
	Project string   `json:"project,omitempty" doc:"As it was announced"`
	Machine *Machine `json:"machine,omitempty" doc:"Only if it has changed since the last check-in"`
	Keeps   []string `json:"keeps,omitempty" doc:"The slugs of the projects that it keeps files for"`
	access.NeedsWorkOrReview
}

// Validate implements [access.Request].
func (a *CheckInArgs) Validate(v *validate.Validator) {
	v.RequiredLine("name", &a.Name, validate.MaxNameChars)
	v.Present("role", (*string)(&a.Role))
	validate.OneOf(v, "role", &a.Role, RoleWorker, RoleReviewer, RolePlanner)
	v.Slug("project", &a.Project)
	if v.Count("keeps", len(a.Keeps), workflow.MaxClaimProjects) {
		v.Slugs("keeps", a.Keeps)
	}
	if a.Machine != nil {
		a.Machine.Fit()
	}
}

// CheckInResult is what the server has for a runner.
type CheckInResult struct {
	Orders  []Order          `json:"orders,omitempty" doc:"Each is given once"`
	Deleted []DeletedProject `json:"deleted,omitempty" doc:"Those among keeps that have been deleted"`
}

// DeletedProject is a project whose files a runner should remove.
type DeletedProject struct {
	Slug      string    `json:"slug"`
	DeletedAt time.Time `json:"deleted_at"`
}
