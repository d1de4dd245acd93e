//go:build night

package night_test

import (
	"fmt"
	"math/rand/v2"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/support/retry"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

// event is a moment that a script announces, and at which it waits for the test.
type event string

const (
	beforeWork   event = "work"
	afterWork    event = "worked"
	beforeReview event = "review"
	beforePush   event = "pre-receive"
	afterPush    event = "post-receive"
)

// fault is something that goes wrong at an event. strike gets the machine that announced it and a seeded time of up to two seconds,
// and returns the exit code for the script that waits.
type fault struct {
	name   string
	at     event
	strike func(n *night, machine string, delay time.Duration) int
}

// tryLater is the exit code of an agent whose provider is down.
const tryLater = 75

var faults = []fault{
	{"the provider fails a worker", beforeWork, func(*night, string, time.Duration) int { return tryLater }},
	{"the provider fails a reviewer", beforeReview, func(*night, string, time.Duration) int { return tryLater }},
	{"a runner is killed under its worker", afterWork, (*night).kill},
	{"a runner is killed at any moment", afterWork, (*night).killLater},
	{"the server is killed at any moment", beforeWork, func(n *night, _ string, delay time.Duration) int { return n.killLater(serverName, delay) }},
	{"the teammate pushes at any moment", beforeWork, func(n *night, _ string, delay time.Duration) int {
		n.later(delay, n.moveMain)
		return 0
	}},
	{"main moves under a push", beforePush, func(n *night, _ string, _ time.Duration) int {
		n.moveMain()
		return 0
	}},
	{"a runner is killed and its push is lost", beforePush, func(n *night, machine string, delay time.Duration) int {
		n.kill(machine, delay)
		return 1
	}},
	{"a runner is killed and its push is late", beforePush, func(n *night, machine string, delay time.Duration) int {
		n.kill(machine, delay)
		select {
		case <-n.nextPush:
		case <-time.After(time.Minute):
		}
		n.pushIsLate.Store(true)
		return 0
	}},
	{"the person cancels the tasks of a push", afterPush, (*night).cancelPushed},
	{"a runner is killed after its push", afterPush, (*night).kill},
	{"the server is killed after a push", afterPush, func(n *night, _ string, delay time.Duration) int { return n.kill(serverName, delay) }},
}

const lateCancel = "I have changed my mind."

// cancelPushed cancels each task that the last push has brought, before its runner can say so.
func (n *night) cancelPushed(string, time.Duration) int {
	for ref := range strings.FieldsSeq(n.origin.Git("log", "--first-parent", "--format=%(trailers:key=Baton-Task,valueonly)", "main@{1}..main")) {
		// The server may be away for a moment.
		_ = retry.Do(n.t.Context(), retry.Policy{Backoff: retry.Backoff{First: 200 * time.Millisecond, Longest: time.Second}, Tries: 10}, func() error {
			_, err := n.person.CancelTask(n.t.Context(), workflow.CancelTaskArgs{OnTask: workflow.OnTask{Task: workflow.TaskRef(ref)}, Reason: lateCancel})
			return err
		})
	}
	return 0
}

// kill sends a program SIGKILL, and starts it again after a pause.
func (n *night) kill(name string, pause time.Duration) int {
	p := n.programs[name]
	p.mu.Lock()
	p.kill()
	n.later(pause, func() {
		defer p.mu.Unlock()
		p.start()
	})
	return 0
}

func (n *night) killLater(name string, delay time.Duration) int {
	n.later(delay, func() { n.kill(name, delay) })
	return 0
}

func (n *night) later(delay time.Duration, do func()) {
	n.background.Go(func() {
		time.Sleep(delay)
		do()
	})
}

func (n *night) moveMain() { n.teammatePushes("main", n.extraFunction().edits()) }

// plannedFault is a fault with its seeded time. The zero value is no fault.
type plannedFault struct {
	fault
	delay time.Duration
}

// planFaults returns what happens at each occurrence of each event, in order. Each fault strikes once for every twenty tasks,
// and within as many occurrences as the backlog is sure to bring.
func planFaults(random *rand.Rand, tasks int) map[event][]plannedFault {
	plan := map[event][]plannedFault{}
	for _, f := range faults {
		for range (tasks + 19) / 20 {
			plan[f.at] = append(plan[f.at], plannedFault{f, time.Duration(random.IntN(2000)) * time.Millisecond})
		}
	}
	for _, at := range []event{beforeWork, afterWork, beforeReview, beforePush, afterPush} {
		occurrences := tasks
		if at != beforeWork && at != afterWork {
			// People judge some stages, and a push can bring several tasks.
			occurrences = tasks / 2
		}
		list := slices.Concat(plan[at], make([]plannedFault, occurrences-len(plan[at])))
		random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		plan[at] = list
	}
	return plan
}

// answerScripts answers the scripts' announcements with the plan's faults, until the returned function is called.
func (n *night) answerScripts(plan map[event][]plannedFault) (stop func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(n.t, err)
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	WriteFiles(n.t, n.path("scripts"), "port", port)

	var mu sync.Mutex
	next := func(at event) (planned plannedFault) {
		mu.Lock()
		defer mu.Unlock()
		// No fault follows a late push. Its tasks may have been said not to have landed, and a cancel would then take effect.
		followsLatePush := at == afterPush && n.pushIsLate.Swap(false)
		if len(plan[at]) > 0 && !followsLatePush {
			planned, plan[at] = plan[at][0], plan[at][1:]
		}
		return planned
	}
	n.background.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			n.background.Go(func() {
				defer conn.Close()
				var at event
				var machine string
				var task workflow.TaskRef
				if _, err := fmt.Fscanln(conn, &at, &machine, &task); err == nil {
					fmt.Fprintln(conn, n.answer(at, machine, task, next(at)))
				}
			})
		}
	})
	return func() { _ = listener.Close() }
}

func (n *night) answer(at event, machine string, task workflow.TaskRef, planned plannedFault) (exitCode int) {
	c, _ := n.cheatOf(task)
	switch {
	case at == beforeReview && c.edit == cheatInRepair:
		n.teammateConflicts.Do(n.moveMain)
	case at == beforeReview && task == refOf(brokenByTeammate):
		n.teammateRenames.Do(func() { n.teammatePushes("main", renameEdit(square)) })
	case at == beforePush:
		// A late push overtakes this one, whose holder has already said that it never arrived.
		select {
		case n.nextPush <- struct{}{}:
			time.Sleep(time.Second)
		default:
		}
	}
	if planned.strike == nil {
		return 0
	}
	n.note(planned.name)
	fmt.Fprintln(&n.struck, time.Now().Format(time.TimeOnly), machine, task, planned.name)
	return planned.strike(n, machine, planned.delay)
}
