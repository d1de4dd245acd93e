package store

import (
	"context"

	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/workflow"
)

// QueueComments fills in the package's comments at the next flush, so that they cost a claim no round trip.
func (tx *Tx) QueueComments(pack *workflow.Package) {
	read := func(q *db.Queries, ctx context.Context, params db.ClaimCommentsParams) (result workflow.ClaimComments, err error) {
		rows, err := q.ClaimComments(ctx, params)
		result.Comments = convert(rows, func(row db.ClaimCommentsRow) workflow.ClaimComment {
			result.EarlierComments = row.Total - len(rows)
			return workflow.ClaimComment{
				ID: row.ID, Kind: row.Kind, ActorType: row.ActorType, ActorName: row.ActorName, Position: row.Position, Body: row.Body, CreatedAt: row.CreatedAt,
			}
		})
		return result, err
	}
	queueFetch(tx, &pack.ClaimComments, read, db.ClaimCommentsParams{
		TaskID: pack.Task.ID, StageID: pack.Stage.ID, Attempt: pack.Stage.Attempt, RowLimit: workflow.MaxClaimComments, ByteLimit: workflow.MaxClaimCommentBytes,
	})
}
