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

// searchedWords returns the texts of a task that a search looks in.
func searchedWords(task *workflow.Task) string {
	titles := convert(task.WorkStages(), func(stage *workflow.Stage) string { return stage.Title })
	return strings.Join(append([]string{task.Title, task.Spec}, titles...), "\n")
}

// openLanes returns those lanes of open tasks that the filters let through.
func openLanes(args *workflow.ListTasksArgs) (lanes []string) {
	for _, lane := range []workflow.Lane{workflow.LaneDraft, workflow.LaneWaiting, workflow.LaneWork, workflow.LaneReview, workflow.LaneHeld, workflow.LanePerson} {
		isWanted := args.WaitingForPerson == nil || *args.WaitingForPerson == (lane == workflow.LanePerson)
		if isWanted && !args.Status.Closed() {
			lanes = append(lanes, string(lane))
		}
	}
	return lanes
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

// namedTasks returns the tasks that a search names by their number, newest first.
func (tx *Tx) namedTasks(slugs []string, args *workflow.ListTasksArgs) ([]int64, error) {
	project, number := args.NamedTask()
	if number <= 0 {
		return nil, nil
	}
	return fetch(tx, (*db.Queries).NumberedTaskIDs, db.NumberedTaskIDsParams{
		Project: project, Number: number, Slugs: slugs, Status: string(args.Status), Waiting: args.WaitingForPerson,
	})
}

// matchingTasks returns at most limit ids of the tasks that match, the newest first.
func (tx *Tx) matchingTasks(slugs []string, args *workflow.ListTasksArgs, before int64, limit int) ([]int64, error) {
	if patterns := likePatterns(args.Words()); len(patterns) > 0 {
		var indexed [indexedWords]string
		copied := copy(indexed[:], patterns)
		queueExec(tx, noArgsExec((*db.Queries).PlanForEachValue), none{})
		return fetch(tx, (*db.Queries).SearchTasks, db.SearchTasksParams{
			BeforeID: before, Slugs: slugs, Lanes: append(openLanes(args), closedLanes(args)...), Status: string(args.Status),
			First: indexed[0], Second: indexed[1], Third: indexed[2], Others: patterns[copied:], RowLimit: limit,
		})
	}
	var open []int64
	if !args.Status.Closed() {
		queueFetch(tx, &open, (*db.Queries).OpenTaskIDs, db.OpenTaskIDsParams{
			BeforeID: before, Slugs: slugs, Status: string(args.Status), Waiting: args.WaitingForPerson, RowLimit: limit,
		})
	}
	closed, err := fetch(tx, (*db.Queries).ClosedTaskIDs, db.ClosedTaskIDsParams{BeforeID: before, Slugs: slugs, Lanes: closedLanes(args), RowLimit: limit})
	ids := slices.Concat(open, closed)
	slices.Sort(ids)
	slices.Reverse(ids)
	return ids[:min(len(ids), limit)], err
}
