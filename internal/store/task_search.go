package store

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/workflow"
)

var escapeLike = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// indexedWords is how many words of a search the trigram index is asked for. The others only filter what it finds.
const indexedWords = 3

// likePatterns returns a pattern for each word, the longest first, since those narrow a search most.
func likePatterns(words []string) []string {
	patterns := convert(words, func(word string) string { return "%" + escapeLike.Replace(word) + "%" })
	slices.SortStableFunc(patterns, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return patterns
}

// closedLanes returns those lanes of closed tasks that the filters let through.
func closedLanes(args *workflow.ListTasksArgs) []string {
	return slices.DeleteFunc([]string{string(workflow.LaneDone), string(workflow.LaneCancelled)}, func(lane string) bool {
		return orZero(args.WaitingForPerson) || args.Status != "" && string(args.Status) != lane
	})
}

// pageAndTotal returns the ids for a page of tasks, newest first and one more than its limit, and how many match on all pages.
// The tasks in named are counted and not listed.
func (tx *Tx) pageAndTotal(slugs []string, args *workflow.ListTasksArgs, before int64, named []int64) (ids []int64, total workflow.TaskTotal, err error) {
	if args.Query == "" {
		var counts db.CountTasksRow
		lanes := closedLanes(args)
		queueFetch(tx, &counts, (*db.Queries).CountTasks, db.CountTasksParams{
			Slugs: slugs, Status: string(args.Status), Waiting: args.WaitingForPerson, SplitClosed: len(lanes) == 1,
		})
		ids, err = tx.matchingTasks(slugs, args, before, args.Limit+1)
		total.Total = counts.OpenMatching
		for _, lane := range lanes {
			if lane == string(workflow.LaneCancelled) {
				total.Total += counts.Cancelled
			} else {
				total.Total += counts.Created - counts.Open - counts.Cancelled
			}
		}
		return ids, total, err
	}

	isNamed := func(id int64) bool { return slices.Contains(named, id) }
	ids, err = tx.matchingTasks(slugs, args, math.MaxInt64, workflow.MaxCountedMatches+1)
	ids = slices.DeleteFunc(ids, isNamed)
	count := len(ids) + len(named)
	total = workflow.TaskTotal{Total: int64(min(count, workflow.MaxCountedMatches)), TotalCapped: count > workflow.MaxCountedMatches}
	if err == nil && before != math.MaxInt64 {
		ids, err = tx.matchingTasks(slugs, args, before, args.Limit+1+len(named))
	}
	return slices.DeleteFunc(ids, isNamed), total, err
}

// namedTasks returns the tasks that a search names by their number, newest first. It returns no more than a page holds.
func (tx *Tx) namedTasks(slugs []string, args *workflow.ListTasksArgs) ([]int64, error) {
	project, number := args.NamedTask()
	if number <= 0 {
		return nil, nil
	}
	return fetch(tx, (*db.Queries).NumberedTaskIDs, db.NumberedTaskIDsParams{
		Project: project, Number: number, Slugs: slugs, Status: string(args.Status), Waiting: args.WaitingForPerson, RowLimit: args.Limit,
	})
}

// matchingTasks reads all open tasks, and of the closed ones only what an index leads to. It returns at most limit ids, the newest first.
func (tx *Tx) matchingTasks(slugs []string, args *workflow.ListTasksArgs, before int64, limit int) ([]int64, error) {
	var open, closed []int64
	patterns := likePatterns(args.Words())
	lanes := closedLanes(args)
	if !args.Status.Closed() {
		queueFetch(tx, &open, (*db.Queries).OpenTaskIDs, db.OpenTaskIDsParams{
			BeforeID: before, Slugs: slugs, Status: string(args.Status), Waiting: args.WaitingForPerson, Patterns: patterns, RowLimit: limit,
		})
	}
	if len(patterns) == 0 {
		queueFetch(tx, &closed, (*db.Queries).ClosedTaskIDs, db.ClosedTaskIDsParams{BeforeID: before, Slugs: slugs, Lanes: lanes, RowLimit: limit})
	} else if len(lanes) > 0 {
		var indexed [indexedWords]string
		copied := copy(indexed[:], patterns)
		others := patterns[copied:]
		queueExec(tx, noArgsExec((*db.Queries).PlanForEachValue), none{})
		queueFetch(tx, &closed, (*db.Queries).SearchClosedTasks, db.SearchClosedTasksParams{
			BeforeID: before, Slugs: slugs, Lanes: lanes, First: indexed[0], Second: indexed[1], Third: indexed[2], Others: others, RowLimit: limit,
		})
	}
	err := tx.Flush()
	ids := slices.Concat(open, closed)
	slices.Sort(ids)
	slices.Reverse(ids)
	return ids[:min(len(ids), limit)], err
}
