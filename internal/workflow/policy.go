package workflow

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/validate"
)

// Policy says how strict a project is about who judges, how its work lands, and what it may spend.
type Policy struct {
	Independence   Independence   `json:"independence" enum:"credential,agent"`
	HumanReview    HumanReview    `json:"human_review" enum:"any,direct"`
	LastStageHuman bool           `json:"last_stage_human"`
	Landing        LandingMode    `json:"landing" enum:"none,merge,pull_request"`
	LandingMethod  LandingMethod  `json:"landing_method" enum:"squash,merge_commit"`
	LandingBatch   int            `json:"landing_batch"`
	LandingChecks  []string       `json:"landing_checks"`
	Repairs        RepairApproval `json:"repairs" enum:"agent,person"`
	Guard          Guard          `json:"guard" enum:"on,off"`
	ProtectedPaths []string       `json:"protected_paths"`
	// The daily budgets are 0 where there is none.
	DailyBudgetUSD    float64 `json:"daily_budget_usd"`
	DailyBudgetTokens int64   `json:"daily_budget_tokens"`
}

// Independence says what a reviewer must not share with the worker.
type Independence string

// The levels of independence.
const (
	IndependenceCredential Independence = "credential"
	IndependenceAgent      Independence = "agent"
)

// HumanReview says where a person may decide a human stage.
type HumanReview string

// Where a person may decide.
const (
	HumanReviewAny    HumanReview = "any"
	HumanReviewDirect HumanReview = "direct"
)

// LandingMode says what follows a task's last accept.
type LandingMode string

// The modes of landing.
const (
	LandNowhere       LandingMode = "none"
	LandByMerge       LandingMode = "merge"
	LandByPullRequest LandingMode = "pull_request"
)

// LandingMethod says what kind of commit a merged task becomes on its base.
type LandingMethod string

// The methods of landing.
const (
	Squash      LandingMethod = "squash"
	MergeCommit LandingMethod = "merge_commit"
)

// RepairApproval says who approves a repair of work that a person accepted.
type RepairApproval string

// Who approves a repair. An agent may approve only one that stays within the conflicts.
const (
	RepairsByAgent  RepairApproval = "agent"
	RepairsByPerson RepairApproval = "person"
)

// Guard says whether flagged work waits for a person.
type Guard string

// The settings of the guard.
const (
	GuardOn  Guard = "on"
	GuardOff Guard = "off"
)

// Lands reports whether landing is on.
func (p Policy) Lands() bool { return p.Landing == LandByMerge || p.Landing == LandByPullRequest }

func (p Policy) landsUnchecked() bool { return p.Lands() && len(p.LandingChecks) == 0 }

// edited returns the policy with the given fields changed, and refuses an actor who may not change them.
func (p Policy) edited(actor access.Actor, fields PolicyFields) (Policy, error) {
	next := p
	next.Independence = cmp.Or(fields.Independence, p.Independence)
	next.HumanReview = cmp.Or(fields.HumanReview, p.HumanReview)
	next.Landing = cmp.Or(fields.Landing, p.Landing)
	next.LandingMethod = cmp.Or(fields.LandingMethod, p.LandingMethod)
	next.Repairs = cmp.Or(fields.Repairs, p.Repairs)
	next.Guard = cmp.Or(fields.Guard, p.Guard)
	validate.Assign(&next.LastStageHuman, fields.LastStageHuman)
	validate.Assign(&next.LandingBatch, fields.LandingBatch)
	validate.Assign(&next.DailyBudgetUSD, fields.DailyBudgetUSD)
	validate.Assign(&next.DailyBudgetTokens, fields.DailyBudgetTokens)
	if fields.LandingChecks != nil {
		next.LandingChecks = fields.LandingChecks
	}
	if fields.ProtectedPaths != nil {
		next.ProtectedPaths = fields.ProtectedPaths
	}
	switch {
	case reflect.DeepEqual(next, p):
		return next, nil
	case next.looserThan(p):
		return next, requireHumanReviewer(actor, p, "loosen a project's policy")
	default:
		return next, actor.RequirePerson("set a project's policy")
	}
}

// looserThan reports whether any one setting is less strict than it was.
//
// Each setting's values are ranked, rather than some steps between them forbidden. Steps that loosen nothing then
// cannot add up to one that does, as from pull_request by way of none to merge.
func (p Policy) looserThan(old Policy) bool {
	return loosens(old.Independence, p.Independence, IndependenceCredential, IndependenceAgent) ||
		loosens(old.HumanReview, p.HumanReview, HumanReviewDirect, HumanReviewAny) ||
		loosens(old.LastStageHuman, p.LastStageHuman, true, false) ||
		loosens(old.Landing, p.Landing, LandNowhere, LandByPullRequest, LandByMerge) ||
		loosens(old.Repairs, p.Repairs, RepairsByPerson, RepairsByAgent) ||
		loosens(old.Guard, p.Guard, GuardOn, GuardOff) ||
		p.LandingBatch > old.LandingBatch ||
		!containsAll(p.ProtectedPaths, old.ProtectedPaths) ||
		raises(old.DailyBudgetUSD, p.DailyBudgetUSD) ||
		raises(old.DailyBudgetTokens, p.DailyBudgetTokens) ||
		!containsAll(p.LandingChecks, old.LandingChecks)
}

// loosens reports whether a setting moves to a value that is listed later.
func loosens[T comparable](before, after T, strictestFirst ...T) bool {
	return slices.Index(strictestFirst, after) > slices.Index(strictestFirst, before)
}
