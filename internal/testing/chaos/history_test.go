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

// kindRead is the one step that is no move.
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
	// gated is a key's verdict on a human stage.
	needsPerson bool

	refused workflow.Reason
	expires time.Time
	seen    phase
}

type createdTask struct {
	id int64
	// A doomed task may be cancelled, so none depends on it.
	cancellable bool
}

// history is all that the clients were told.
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

func (h *history) open() []createdTask {
	return slices.DeleteFunc(slices.Clone(h.tasks), func(task createdTask) bool { return h.streams[0].hasClosed(task.id) })
}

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
