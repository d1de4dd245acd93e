//go:build chaos

package chaos_test

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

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
	capped            bool
	// needsPerson marks a key's verdict on a human stage, which must be refused.
	needsPerson bool

	refused workflow.Reason
	expires time.Time
	seen    phase
}

type createdTask struct {
	id int64
	// cancellable marks a task that managers may cancel. No other task depends on such a task.
	cancellable bool
}

// history records every answer that the clients got, for checking against the model.
type history struct {
	streams                [2]stream
	honouredAReleasedClaim atomic.Bool

	mu           sync.Mutex
	steps        []step
	tasks        []createdTask
	creating     int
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
	return h.creating == 0 && len(h.open()) == 0
}

func (h *history) anyOpenTask(random *rand.Rand) (createdTask, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if open := h.open(); len(open) > 0 {
		return open[random.IntN(len(open))], true
	}
	return createdTask{}, false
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
	mu      sync.Mutex
	entries []workflow.Entry
	closed  sync.Map
}

func (s *stream) add(entry workflow.Entry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries = append(s.entries, entry)
	if entry.StageID == nil && (entry.Kind == workflow.KindDone || entry.Kind == workflow.KindCancel) {
		s.closed.Store(entry.TaskID, true)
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
