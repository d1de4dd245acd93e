//go:build chaos

package chaos_test

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/testing/telegramtest"
	"github.com/batonqueue/baton/internal/workflow"
)

// kindRead is the kind of a step that reads a task. Every other step is a move.
const kindRead workflow.EntryKind = "read"

// step is one request, from its first try to its answer.
type step struct {
	client       int
	began, ended time.Time

	kind              workflow.EntryKind
	task, stage       int64
	position, attempt int
	claim, text       string
	project           string
	// needsPerson marks a key's verdict on a human stage, which must be refused.
	needsPerson bool
	// claimedAt is when the claim was granted. forced marks a person's release of it by that time.
	claimedAt time.Time
	forced    bool
	// question is the text of the question that was asked or answered, and questionNumber its number.
	question       string
	questionNumber int
	// attached is the text of a file, a run or an event. An event is the chunk'th of its run.
	attached   string
	run, chunk int64

	// used is what the moves under the claim report.
	used workflow.WithUsage
	// disturbedBy says how the claim was meant to end before its move.
	disturbedBy string

	refused refusal.Reason
	expires time.Time
	seen    phase
}

type createdTask struct {
	id      int64
	project string
	// cancellable marks a task that managers may cancel. No other task depends on such a task.
	cancellable bool
	// cancelledWhenHeld marks such a task that is cancelled only once a claim on it has spent something.
	cancelledWhenHeld bool
	// cancelledInPush marks a task that is cancelled while it lands. No other task depends on such a task either.
	cancelledInPush bool
}

// history records every answer that the clients got, for checking against the model.
type history struct {
	streams                [2]stream
	honouredAReleasedClaim atomic.Bool
	base                   base
	wallet                 wallet

	mu       sync.Mutex
	steps    []step
	tasks    []createdTask
	creating int
	// reopening counts the rollbacks that are under way or were made.
	reopening    int
	ending       bool
	messagesRead int
}

func (h *history) add(client int, began time.Time, s step) {
	h.mu.Lock()
	defer h.mu.Unlock()
	s.client, s.began, s.ended = client, began, time.Now()
	h.steps = append(h.steps, s)
}

// open returns the created tasks that have not closed. The caller holds the lock.
func (h *history) open() []createdTask {
	return slices.DeleteFunc(slices.Clone(h.tasks), func(task createdTask) bool { return h.streams[0].hasClosed(task.id) })
}

// beginCreating reports whether another task may be created. If so, it counts one as under way until [history.created] is called.
func (h *history) beginCreating(limit int) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.ending || len(h.open()) >= limit {
		return false
	}
	h.creating++
	return true
}

func (h *history) created(task createdTask) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.tasks, h.creating = append(h.tasks, task), h.creating-1
}

// createdAs returns what a task was created as, or the zero value while its creator has had no answer.
func (h *history) createdAs(id int64) createdTask {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, task := range slices.Backward(h.tasks) {
		if task.id == id {
			return task
		}
	}
	return createdTask{}
}

func (h *history) stopCreating() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.ending = true
}

func (h *history) isEnding() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.ending
}

func (h *history) allClosed() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.creating == 0 && h.reopening == int(h.streams[0].reopened.Load()) && len(h.open()) == 0
}

func (h *history) anyOpenTask(random *rand.Rand) (createdTask, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if open := h.open(); len(open) > 0 {
		return open[random.IntN(len(open))], true
	}
	return createdTask{}, false
}

// anyRecentMove returns one of the latest moves that were acknowledged.
func (h *history) anyRecentMove(random *rand.Rand) (step, bool) {
	const latest = 150
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.steps) == 0 {
		return step{}, false
	}
	s := h.steps[len(h.steps)-1-random.IntN(min(latest, len(h.steps)))]
	return s, s.refused == "" && !h.ending
}

// countReopening adds to the rollbacks that the run has to wait for. It adds none, and returns false, once the run is ending.
func (h *history) countReopening(change int) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if change > 0 && h.ending {
		return false
	}
	h.reopening += change
	return true
}

func (h *history) nextMessage(all []telegramtest.Message) (telegramtest.Message, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.messagesRead >= len(all) {
		return telegramtest.Message{}, false
	}
	h.messagesRead++
	return all[h.messagesRead-1], true
}

// stream is what one follower of the events received.
type stream struct {
	mu       sync.Mutex
	entries  []workflow.Entry
	closed   sync.Map
	reopened atomic.Int64
}

func (s *stream) add(entry workflow.Entry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries = append(s.entries, entry)
	if entry.StageID == nil && (entry.Kind == workflow.KindDone || entry.Kind == workflow.KindCancel) {
		s.closed.Store(entry.TaskID, true)
	}
	if entry.Kind == workflow.KindRollback {
		s.closed.Delete(entry.TaskID)
		s.reopened.Add(1)
	}
}

func (s *stream) hasClosed(task int64) bool {
	_, closed := s.closed.Load(task)
	return closed
}

func (s *stream) received() []workflow.Entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.entries)
}
