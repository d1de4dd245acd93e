package jobs_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/notify"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/testing/telegramtest"
	"github.com/batonqueue/baton/internal/workflow"
)

// headlines waits for all deliveries to end, and returns the first line of each message that the bot sent to the chat.
func headlines(w *World, chat int64) (lines []string) {
	w.AwaitDeliveries()
	for _, message := range w.Telegram.Messages(chat) {
		first, _, _ := strings.Cut(message.Text, "\n")
		lines = append(lines, first)
	}
	return lines
}

func chatHealth(w *World) notify.Health {
	return Do(w, w.Queue.NoticeSettings, w.Person, `{}`).Telegram.Chats[0].Health
}

func TestEachEventIsSentOnceUnlessSwitchedOff(t *testing.T) {
	t.Parallel()
	for _, off := range append(notify.Events(), "") {
		t.Run("without "+string(off), func(t *testing.T) {
			t.Parallel()
			w := StartWithBot(t)
			if off != "" {
				w.ConfigureNotices(`"events": {%q: false}`, off)
			}
			w.Task(HumanStage)
			pack := w.Claim()
			w.Report(pack, "Done.")
			w.Report(pack, "Done.")
			w.Task(OneStage)
			w.Ask(w.Claim(), "Which one?")
			w.Task(TwoStages)
			w.Accept(w.Work())
			w.Accept(w.Work())
			w.Task(OneStage)
			w.Claim()
			w.Exec("UPDATE tasks SET active_at = active_at - interval '2 hours' WHERE claim_token IS NOT NULL")
			w.Sweep()
			w.Sweep()

			var want []string
			for event, headline := range map[workflow.NoticeEvent]string{
				"review": "Review needed", "question": "Answer needed: a question blocks the work", "done": "Task done", "stale": "Check on an agent: its stage has stalled",
			} {
				if event != off {
					want = append(want, headline)
				}
			}
			assert.ElementsMatch(t, want, headlines(w, Group))
		})
	}
}

func TestALimitAndADeadEndAreToldToo(t *testing.T) {
	t.Parallel()
	w := StartWithBot(t)
	w.Configure(`"max_attempts": 1`)
	w.Task(OneStage)
	w.SendBack(w.Work())
	assert.Contains(t, w.AwaitMessage(Group, 1).Text, "Agents have sent this stage back once.")

	w.Task(OneStage)
	stage := w.Work()
	review := Do(w, w.Queue.NextReview, w.Reviewer, `{}`).Review
	Do(w, w.Queue.Release, w.Reviewer, `{"stage": %d, "claim": %q, "failed": true}`, stage.ID, review.Claim)
	assert.Contains(t, w.AwaitMessage(Group, 2).Text, "agents keep failing")
	assert.Len(t, w.AwaitMessage(Group, 2).Buttons, 2)

	first := w.Task(OneStage)
	w.Task(fmt.Sprintf(`"depends_on": [%d], %s`, first.ID, OneStage))
	Do(w, w.Queue.CancelTask, w.Manager, `{"task": %d}`, first.ID)
	assert.Contains(t, w.AwaitMessage(Group, 3).Text, "depends on was cancelled")
	assert.Zero(t, w.Sweep())
	assert.Len(t, headlines(w, Group), 3)
}

func TestTextsArriveAsTypedAndWithinTheLimits(t *testing.T) {
	t.Parallel()
	w := StartWithBot(t)
	const title = `<b>R&D</b> &amp; "größer" 🚀 数据 مرحبا *x*`
	task := Do(w, w.Queue.CreateTask, w.Manager, `{"project": "shop", "title": %q, "ready": true, %s}`, title, HumanStage).Task
	pack := w.Claim()
	Do(w, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": "a < b", "checks": [{"name": "lint", "passed": true}, {"name": "t<1>", "passed": false}]}`,
		pack.Stage.ID, pack.Claim)
	assert.Equal(t, fmt.Sprintf("Review needed\nshop#1 %s\nStage 1 of 1, attempt 1: gate\na < b\n❌ t<1> failed\n✅ lint\n%s/tasks/%d", title, w.URL, task.ID),
		w.AwaitMessage(Group, 1).Text)

	for _, filler := range []string{"😀", "&"} {
		long := strings.Repeat(filler, workflow.MaxTitleChars)
		var options []string
		var checks []workflow.CheckResult
		for range 20 {
			options, checks = append(options, long), append(checks, workflow.CheckResult{Name: strings.Repeat(filler, 200)})
		}
		encoded, _ := json.Marshal(checks)
		for range 2 {
			Do(w, w.Queue.CreateTask, w.Manager, `{"project": "shop", "title": %q, "ready": true, "stages": [{"title": %[1]q, "review_mode": "human"}]}`, long)
		}
		w.Ask(w.Claim(), strings.Repeat(long, 100), options...)
		pack := w.Claim()
		Do(w, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": %q, "checks": %s}`, pack.Stage.ID, pack.Claim, strings.Repeat(long, 100), encoded)
	}
	require.Len(t, headlines(w, Group), 5)
	for _, message := range w.Telegram.Messages(Group) {
		assert.NotContains(t, message.Text, "\uFFFD")
		assert.Contains(t, message.Text, w.URL+"/tasks/")
	}
}

func TestAMessageLeavesOutNothingThatADecisionRestsOn(t *testing.T) {
	t.Parallel()
	w := StartWithBot(t)
	w.Task(`"stages": [{"title": "gate", "review_mode": "human", "checks": ["lint"]}]`)
	w.Work()
	assert.Contains(t, w.AwaitMessage(Group, 1).Text, "lint has no result")

	w.Task(HumanStage)
	alike := strings.Repeat("migrate ", 10)
	w.Ask(w.Claim(), strings.Repeat("Background. ", 100)+"May I drop the table?", alike+"staging", alike+"production")
	question := w.AwaitMessage(Group, 2)
	assert.Contains(t, question.Text, "May I drop the table?")
	assert.Contains(t, question.Text, "2. "+alike+"production")
	assert.NotEqual(t, question.Buttons[0].Text, question.Buttons[1].Text)
}

func TestChatsGetTheirProjectsInTheirTopics(t *testing.T) {
	t.Parallel()
	w := StartWithBot(t)
	Do(w, w.Queue.CreateProject, w.Manager, `{"slug": "lab"}`)
	w.ConfigureNotices(`"telegram": {"chats": [{"id": -1, "thread_id": 7, "projects": ["Shop"]}, {"id": -2, "projects": ["lab"]}]}`)
	w.Task(HumanStage)
	w.Work()
	assert.EqualValues(t, 7, w.AwaitMessage(-1, 1).Thread)
	assert.Empty(t, headlines(w, -2))
	assert.Empty(t, headlines(w, Group))
}

func TestAHangingChatDelaysNeitherMovesNorOtherChats(t *testing.T) {
	t.Parallel()
	w := StartWithBot(t)
	w.ConfigureNotices(`"telegram": {"chats": [{"id": %d}, {"id": -2}]}`, Group)
	w.Telegram.Break(Group, telegramtest.Hang)
	const tasks = 10
	for range tasks {
		w.Task(HumanStage)
		w.Work()
	}
	w.AwaitMessage(-2, tasks)
	assert.Empty(t, w.Telegram.Messages(Group))

	// A restart loses none of those that hung.
	w.Stop()
	w.Telegram.Break(Group, telegramtest.Healthy)
	assert.Len(t, headlines(w.Replica(), Group), tasks)
}

func TestAnOutageIsShownAndOutlasted(t *testing.T) {
	t.Parallel()
	w := StartWithBot(t)
	w.Telegram.Break(Group, telegramtest.BadGateway)
	w.Task(HumanStage)
	outdated := w.Work()
	w.Task(HumanStage)
	w.Work()
	Eventually(t, "both have failed", func() bool {
		return Scalar[int](w, "SELECT count(*) FROM river_job WHERE kind = 'deliver' AND errors IS NOT NULL") == 2
	})
	assert.Contains(t, chatHealth(w).LastError, "502 Bad Gateway")
	assert.Contains(t, w.Page(w.Person, "/settings").Text(), "Notices that wait for it are tried again")

	Do(w, w.Queue.Rework, w.Person, `{"stage": %d, "attempt": 1, "remarks": "No."}`, outdated.ID)
	w.Telegram.Break(Group, telegramtest.Healthy)
	require.Len(t, headlines(w, Group), 1, "the notice whose stage has moved on is dropped")
	assert.Contains(t, w.AwaitMessage(Group, 1).Text, "shop#2")
	assert.Zero(t, chatHealth(w))
	assert.Zero(t, w.Entries(workflow.KindUndelivered))
}

func TestRetryAfterIsObeyed(t *testing.T) {
	t.Parallel()
	w := StartWithBot(t)
	w.Telegram.Break(Group, telegramtest.Flooded)
	w.Task(HumanStage)
	w.Work()
	Eventually(t, "Telegram says 429", func() bool { return strings.Contains(chatHealth(w).LastError, "429") })
	w.Task(HumanStage)
	w.Work()
	assert.Len(t, headlines(w, Group), 2)
	assert.Equal(t, 3, w.Telegram.Calls(Group))
}

func TestAGroupIsFollowedToItsNewID(t *testing.T) {
	t.Parallel()
	w := StartWithBot(t)
	w.Telegram.Break(Group, telegramtest.Migrated)
	w.Task(HumanStage)
	stage := w.Work()
	w.AwaitMessage(telegramtest.Supergroup, 1)
	Do(w, w.Queue.Accept, w.Person, `{"stage": %d, "attempt": 1}`, stage.ID)
	w.AwaitMessage(telegramtest.Supergroup, 2)
	assert.Equal(t, []string{"Accepted by owner", "Task done"}, headlines(w, telegramtest.Supergroup))
	assert.Equal(t, 1, w.Telegram.Calls(Group))
	assert.EqualValues(t, telegramtest.Supergroup, Do(w, w.Queue.NoticeSettings, w.Person, `{}`).Telegram.Chats[0].ID)
}

func TestAFinalFailureIsInTheJournalAndTheSettings(t *testing.T) {
	t.Parallel()
	for fault, answer := range map[telegramtest.Fault]string{telegramtest.Blocked: "bot was blocked by the user", telegramtest.BadGateway: "502 Bad Gateway"} {
		t.Run(string(fault), func(t *testing.T) {
			t.Parallel()
			w := StartWithBot(t)
			w.Telegram.Break(Group, fault)
			task := w.Task(HumanStage)
			w.Work()
			Eventually(t, "Baton gives up", func() bool {
				w.Exec("UPDATE river_job SET attempt = 299 WHERE kind = 'deliver' AND state IN ('available', 'retryable') AND attempt > 0")
				return w.Entries(workflow.KindUndelivered) > 0
			})
			w.AwaitDeliveries()
			assert.Equal(t, 1, w.Entries(workflow.KindUndelivered))
			assert.Contains(t, w.Page(w.Person, fmt.Sprint("/tasks/", task.ID)).Text(), answer)
			assert.Regexp(t, answer+".*Baton gave up on a notice", w.Page(w.Person, "/settings").Text())
			if fault == telegramtest.Blocked {
				assert.Equal(t, 1, w.Telegram.Calls(Group))
			}
			w.Submit(w.Person, "/settings/test", Form())
			assert.Contains(t, w.Page(w.Person, "/settings").Text(), "Baton gave up on a notice", "a failed test does not bring the notice back")
		})
	}
}
