package store

import (
	"time"

	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/reports"
	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/workflow"
)

// Digest returns what has happened in these projects from since until now, with at most limit tasks in each group.
func (tx *Tx) Digest(slugs []string, since, now time.Time, limit int) (digest reports.Digest, err error) {
	var (
		stops   []db.ListStopsSinceRow
		running []db.ListRunningRow
		flaky   []db.ListFlakySinceRow
	)
	landed := tx.queueClosedSince(slugs, workflow.LaneDone, true, since, limit)
	done := tx.queueClosedSince(slugs, workflow.LaneDone, false, since, limit)
	cancelled := tx.queueClosedSince(slugs, workflow.LaneCancelled, false, since, limit)
	queueFetch(tx, &stops, (*db.Queries).ListStopsSince, db.ListStopsSinceParams{Slugs: slugs, Since: since, RowLimit: limit})
	queueFetch(tx, &running, (*db.Queries).ListRunning, db.ListRunningParams{Slugs: slugs, RowLimit: limit})
	queueFetch(tx, &flaky, (*db.Queries).ListFlakySince, db.ListFlakySinceParams{Slugs: slugs, Since: since, RowLimit: limit})
	if digest.Usage, err = tx.UsageSince(slugs, since); err != nil {
		return digest, err
	}

	if digest.Notes, err = tx.notesSince(slugs, since, limit); err != nil {
		return digest, err
	}

	digest.Since = since
	digest.Until = now
	digest.Landed = landed.group()
	digest.Done = done.group()
	var waits reports.DigestGroup
	// heldWith counts the tasks that a budget holds back, beside the one on which it is shown.
	heldWith := 0
	for _, row := range stops {
		waits.Count = row.RecentCount
		digest.Waiting = row.WaitingCount
		if row.Recent {
			wait := workflow.Waiting{
				Reason: workflow.Wait(row.Reason), Project: row.Slug, StageTitle: row.StageTitle, Profile: row.RouteProfile, Holder: row.ClaimHolder, Question: row.Question,
				Flags: row.WaitingFlags, Held: row.Held,
			}
			waits.Tasks = append(waits.Tasks, reports.DigestTask{
				ID: row.ID, Ref: workflow.NewTaskRef(row.Slug, row.Number), Title: row.Title, DryRun: row.DryRun, CostUSD: row.CostUSD, UnknownCosts: row.UnknownCosts, Time: row.Since,
				Reason: row.Reason, Detail: wait.Why(),
			})
			heldWith += max(row.Held-1, 0)
		}
	}
	digest.Stopped = cancelled.group().With(waits, limit)
	digest.Stopped.Count += heldWith
	digest.Stopped.Alike = heldWith
	digest.Running.Tasks = convert(running, func(row db.ListRunningRow) reports.DigestTask {
		return reports.DigestTask{
			ID: row.ID, Ref: workflow.NewTaskRef(row.Slug, row.Number), Title: row.Title, DryRun: row.DryRun, CostUSD: row.CostUSD, UnknownCosts: row.UnknownCosts, Time: orZero(row.ClaimedAt),
			Detail: reports.DescribeClaim(row.ClaimHolder, row.Kind, row.Status, row.StageTitle),
		}
	})
	if len(running) > 0 {
		digest.Running.Count = running[0].Total
	}
	digest.Flaky = flakyGroup(flaky)
	return digest, nil
}

func flakyGroup(rows []db.ListFlakySinceRow) reports.DigestGroup {
	group := reports.DigestGroup{Tasks: []reports.DigestTask{}}
	for _, row := range rows {
		group.Count = row.Total
		group.Tasks = append(group.Tasks, reports.DigestTask{
			ID: row.ID, Ref: workflow.NewTaskRef(row.Slug, row.Number), Title: row.Title, DryRun: row.DryRun, CostUSD: row.CostUSD, UnknownCosts: row.UnknownCosts, Time: row.SeenAt,
			Detail: reports.DescribeFlaky(row.Names),
		})
	}
	return group
}

// closedSince holds the tasks that closed in one way, once its queries have been flushed.
type closedSince struct {
	lane  workflow.Lane
	count int
	rows  []db.ListClosedSinceRow
}

func (tx *Tx) queueClosedSince(slugs []string, lane workflow.Lane, landed bool, since time.Time, limit int) *closedSince {
	closed := &closedSince{lane: lane}
	queueFetch(tx, &closed.count, (*db.Queries).CountClosedSince, db.CountClosedSinceParams{Slugs: slugs, Lane: lane, Landed: landed, Since: since})
	queueFetch(tx, &closed.rows, (*db.Queries).ListClosedSince, db.ListClosedSinceParams{Slugs: slugs, Lane: lane, Landed: landed, Since: since, RowLimit: limit})
	return closed
}

func (c *closedSince) group() reports.DigestGroup {
	return reports.DigestGroup{Count: c.count, Tasks: convert(c.rows, func(row db.ListClosedSinceRow) reports.DigestTask {
		task := reports.DigestTask{ID: row.ID, Ref: workflow.NewTaskRef(row.Slug, row.Number), Title: row.Title, DryRun: row.DryRun, CostUSD: row.CostUSD, UnknownCosts: row.UnknownCosts, Time: row.ClosedAt}
		task.Flags = row.Flags
		task.Reverted = row.Reverted
		task.Summary = reports.SummaryLine(row.Summary, row.Title)
		task.Size = reports.Size{Files: row.Files, Added: row.Added, Deleted: row.Deleted}
		task.Notes = row.Notes
		return task.ClosedBy(c.lane, row.ActorName, row.Body)
	})}
}

// SeenAt returns the time up to which a person has marked what happened as seen, or nil if they never have.
func (tx *Tx) SeenAt(personID int64) (*time.Time, error) {
	seenAt, err := fetch(tx, (*db.Queries).FindSeenAt, personID)
	if err != nil {
		return nil, orMissing(err, nil)
	}
	return &seenAt, nil
}

// SaveSeenAt moves that time forward, but not past the present.
func (tx *Tx) SaveSeenAt(personID int64, seenAt time.Time) {
	queueExec(tx, (*db.Queries).PutSeenAt, db.PutSeenAtParams{PersonID: personID, SeenAt: seenAt})
}

// DigestIsDue reports whether the daily digest's hour has come. It takes no lock.
func (tx *Tx) DigestIsDue() (bool, error) {
	return fetch(tx, noArgs((*db.Queries).DigestIsDue), none{})
}

// QueueDigest queues a digest for one destination. The job holds it whole, so that each retry says the same.
func (tx *Tx) QueueDigest(to notify.Destination, digest reports.Digest) {
	tx.QueueDelivery(Delivery{Destination: to.ID, Notice: digest.Notice(), Digest: &digest, Projects: to.Reach()})
}
