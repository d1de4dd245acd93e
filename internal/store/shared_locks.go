package store

import (
	"reflect"
	"slices"

	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/workflow"
)

// want is the task that a move asks for: the next in the queue if next is set, and otherwise its target.
type want struct {
	next   *db.LockNextParams
	target Target
}

// lockFor locks and loads a task for each member in one round trip, and waits for no lock. A member gets [ErrAlone] if its task is
// missing, is locked or goes to an earlier member, or if its request id has been seen.
func (tx *Tx) lockFor(batch []*member) error {
	var claims, whole, narrow []*member
	var requests []Request
	for _, m := range batch {
		switch {
		case m.request != nil && slices.Contains(requests, *m.request):
			m.err = ErrAlone
		case m.request != nil:
			claims, requests = append(claims, m), append(requests, *m.request)
		case m.want.next != nil:
			claims = append(claims, m)
		case m.want.target.OnlyStage:
			narrow = append(narrow, m)
		default:
			whole = append(whole, m)
		}
	}
	queueExec(tx, noArgsExec((*db.Queries).PrepareSharedTransaction), none{})
	// The request ids are locked by an earlier statement than the one that looks for their results, so that it sees what their last holders stored.
	var locked []bool
	if len(requests) > 0 {
		queueFetch(tx, &locked, (*db.Queries).TryLockByNames, convert(requests, Request.lockName))
	}

	// Each statement adds its tasks to the selection. The claims go first, so that no comment on a task makes them pass it over.
	next, commented := tx.queueClaims(claims), []int64(nil)
	if len(claims) > 0 {
		queueFetch(tx, &commented, noArgs((*db.Queries).SelectedWithComments), none{})
	}
	var stages []db.SelectedStagesRow
	wholeIDs := tx.queueLocks(whole)
	if len(claims)+len(whole) > 0 {
		queueFetch(tx, &stages, (*db.Queries).SelectedStages, db.SelectedStagesParams{})
	}
	narrowIDs := tx.queueLocks(narrow)
	var single []db.StagesByIDRow
	if len(narrow) > 0 {
		queueFetch(tx, &single, (*db.Queries).StagesByID, convert(narrow, func(m *member) int64 { return m.want.target.Stage }))
	}
	tasks, err := tx.loadSelection(&stages)
	if err != nil {
		return err
	}

	give := func(m *member, id int64) {
		if m.loaded, m.err = tasks[id], nil; m.loaded == nil {
			m.err = ErrAlone
		}
		delete(tasks, id)
	}
	for i, m := range claims {
		if r := m.request; r != nil && (!locked[slices.Index(requests, *r)] || slices.Contains(next[i].Repeats, r.RequestID)) {
			m.err = ErrAlone
		} else if m.err = claimError(*next[i]); m.err == nil {
			if give(m, next[i].TaskIds[0]); m.err == nil {
				m.loaded.HasNoComments = !slices.Contains(commented, m.loaded.Task.ID)
			}
			next[i].TaskIds = next[i].TaskIds[1:]
		}
	}
	for i, m := range whole {
		give(m, (*wholeIDs)[i])
	}
	for i, m := range narrow {
		give(m, (*narrowIDs)[i])
		at := slices.IndexFunc(single, func(row db.StagesByIDRow) bool { return row.ID == m.want.target.Stage })
		if m.err == nil && (at < 0 || m.loaded.currentStage != single[at].ID) {
			m.loaded, m.err = nil, ErrAlone
		} else if m.err == nil {
			m.loaded.Task.Stages = []*workflow.Stage{stageOf(db.SelectedStagesRow(single[at]))}
		}
	}
	return nil
}

// queueClaims locks tasks for the claims, with one statement for all that ask the same. After the next flush each claim has the result of its statement.
func (tx *Tx) queueClaims(claims []*member) []*db.LockNextRow {
	results := make([]*db.LockNextRow, len(claims))
	for i, first := range claims {
		if results[i] != nil {
			continue
		}
		params, result := *first.want.next, new(db.LockNextRow)
		params.Count = 0
		for j, other := range claims {
			if !reflect.DeepEqual(first.want.next, other.want.next) {
				continue
			}
			results[j] = result
			params.Count++
			if r := other.request; r != nil {
				params.Operation, params.RequestIds, params.RequestLocks = r.Operation, append(params.RequestIds, r.RequestID), append(params.RequestLocks, r.lockName())
			}
		}
		queueFetch(tx, result, (*db.Queries).LockNext, params)
	}
	return results
}

// queueLocks locks the members' targets. After the next flush the result has each one's task id, or 0 where that could not be locked.
func (tx *Tx) queueLocks(members []*member) *[]int64 {
	var params db.LockTargetsParams
	for _, m := range members {
		find := m.want.target.findParams()
		params.Projects, params.Numbers = append(params.Projects, find.Project), append(params.Numbers, find.Number)
		params.StageIds, params.TaskIds = append(params.StageIds, find.StageID), append(params.TaskIds, find.TaskID)
	}
	ids := new([]int64)
	if len(members) > 0 {
		queueFetch(tx, ids, (*db.Queries).LockTargets, params)
	}
	return ids
}
