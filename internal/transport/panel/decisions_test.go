package panel_test

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cmp"

	"github.com/batonqueue/baton/internal/account"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/testing/telegramtest"
	"github.com/batonqueue/baton/internal/workflow"
)

// decisionScenes bring a new task of the world's project to each state in which a person decides something.
var decisionScenes = map[string]func(w *World){
	"a draft": func(w *World) {
		Do(w, w.Queue.CreateTask, w.Person, `{"project": %q, "title": "Draft", %s}`, w.Slug(), OneStage)
	},
	"a plan": func(w *World) {
		Do(w, w.Queue.PlanTask, w.Person, `{"task": %d}`, Do(w, w.Queue.CreatePlan, w.Person, `{"project": %q, "prompt": "Do it."}`, w.Slug()).Task.ID)
		w.SubmitPlan(w.ClaimPlan(), `[{"title": "One", "spec": "Do it.", "acceptance": "It works.", "stages": [{"title": "Build"}]}]`)
	},
	"a review by an agent": func(w *World) { w.Task(TwoStages); w.Work() },
	"the last attempt": func(w *World) {
		w.Configure(`"max_attempts": 2`)
		w.Task(OneStage)
		w.SendBack(w.Work())
		w.Work()
	},
	"a human stage": func(w *World) {
		w.Task(`"stages": [{"title": "a"}, {"title": "b", "review_mode": "human"}, {"title": "c"}]`)
		w.Accept(w.Work())
		w.Work()
	},
	"a question":     func(w *World) { w.Task(OneStage); w.Ask(w.Claim(), "Which?", "This", "That") },
	"a failing base": func(w *World) { w.Task(OneStage); w.BlameBase(w.Worker, w.Claim()) },
	"flags":          func(w *World) { w.TaskHeldFor(WeakenedTest()) },
	"a repair":       func(w *World) { w.TaskThatIs(RepairInReview) },
	"a landed task":  func(w *World) { w.TaskThatIs(OnTheBase) },
}

// meanwhile is a move that someone else makes between a person's reading and their decision. It returns an error where it cannot be made.
type meanwhile func(w *World, colleague Caller, task *workflow.Task) error

func tried[R any](_ R, err error) error { return err }

func onStage[A, R any](call func(*World) UseCase[A, R], byAgent bool, members string) meanwhile {
	return func(w *World, as Caller, task *workflow.Task) error {
		stage := cmp.Or(task.Current(), task.Stages[0])
		if byAgent {
			as = w.Reviewer
		}
		return tried(Try(w, call(w), as, `{"stage": %d, %s}`, stage.ID, strings.ReplaceAll(members, "ATTEMPT", fmt.Sprint(stage.Attempt))))
	}
}

func movesMeanwhile() map[string]meanwhile {
	accept := func(w *World) UseCase[workflow.AcceptArgs, workflow.StageResult] { return w.Queue.Accept }
	rework := func(w *World) UseCase[workflow.ReworkArgs, workflow.StageResult] { return w.Queue.Rework }
	answer := func(w *World) UseCase[workflow.UnblockArgs, workflow.StageResult] { return w.Queue.Unblock }
	retry := func(w *World) UseCase[workflow.RetryArgs, workflow.StageResult] { return w.Queue.Retry }
	cancel := func(w *World) UseCase[workflow.CancelStageArgs, workflow.StageResult] { return w.Queue.CancelStage }
	sendBack := onStage(rework, false, `"attempt": ATTEMPT, "remarks": "Theirs."`)
	return map[string]meanwhile{
		"a colleague accepts":    onStage(accept, false, `"attempt": ATTEMPT`),
		"an agent accepts":       onStage(accept, true, `"attempt": ATTEMPT`),
		"a colleague sends back": sendBack,
		"an agent sends back":    onStage(rework, true, `"attempt": ATTEMPT, "remarks": "It is wrong."`),
		"a colleague answers":    onStage(answer, false, `"answer": "Theirs."`),
		"a colleague retries":    onStage(retry, false, `"remarks": "Theirs."`),
		"a stage is cancelled":   onStage(cancel, false, `"reason": "Theirs."`),
		"a new attempt comes": func(w *World, as Caller, task *workflow.Task) error {
			err := sendBack(w, as, task)
			if stage := w.Get(task).Current(); err == nil && stage.Kind == workflow.WorkStage {
				w.Work()
			}
			return err
		},
		"another question is asked": func(w *World, as Caller, task *workflow.Task) error {
			err := onStage(answer, false, `"answer": "Theirs."`)(w, as, task)
			if err == nil {
				w.Ask(w.Claim(), "And which now?", "This", "That")
			}
			return err
		},
		"the title is changed": func(w *World, as Caller, task *workflow.Task) error {
			return tried(Try(w, w.Queue.UpdateTask, as, `{"task": %d, "title": "Theirs"}`, task.ID))
		},
		"it is queued": func(w *World, as Caller, task *workflow.Task) error {
			return tried(Try(w, w.Queue.ReadyTask, as, `{"task": %d}`, task.ID))
		},
		"it is rolled back": func(w *World, as Caller, task *workflow.Task) error {
			return tried(Try(w, w.Queue.Rollback, as, `{"stage": %d, "remarks": "Theirs."}`, task.Stages[0].ID))
		},
		"it is cancelled": func(w *World, as Caller, task *workflow.Task) error {
			return tried(Try(w, w.Queue.CancelTask, as, `{"task": %d}`, task.ID))
		},
		"it is reopened": func(w *World, as Caller, task *workflow.Task) error {
			return tried(Try(w, w.Queue.Reopen, as, `{"task": %d, "reason": "Theirs."}`, task.ID))
		},
	}
}

// decision is one button of a form, with what a browser would send.
type decision struct {
	action string
	values url.Values
}

var (
	anyForm     = regexp.MustCompile(`(?s)<form[^>]* method="post".*?</form>`)
	formAction  = regexp.MustCompile(`action="([^"]+)"`)
	hiddenField = regexp.MustCompile(`<input type="hidden" name="([^"]+)" value="([^"]*)"`)
	// restsOnNothing matches the forms that decide nothing about what the page showed.
	restsOnNothing = regexp.MustCompile(`^/tasks/\d+/(comments|cancel|files.*|notes.*)$|^/logout$`)
)

func decisionsOn(w *World, task *workflow.Task) (decisions []decision) {
	for _, form := range anyForm.FindAllString(w.Page(w.Person, fmt.Sprint("/tasks/", task.ID)).Text(), -1) {
		values := Form("text", "Mine.")
		for _, field := range hiddenField.FindAllStringSubmatch(form, -1) {
			values.Add(field[1], field[2])
		}
		for _, action := range formAction.FindAllStringSubmatch(form, -1) {
			if !restsOnNothing.MatchString(action[1]) {
				decisions = append(decisions, decision{action[1], values})
			}
		}
	}
	return decisions
}

func TestEveryDecisionAppliesToWhatWasShownOrIsRefused(t *testing.T) {
	t.Parallel()
	for name, play := range decisionScenes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			world := StartWithBot(t)
			const telegramUser = 7
			world.LinkTelegram(world.Person, telegramUser)
			colleague := world.SignIn(world.Account("colleague", account.Permissions()...))
			projects := 0
			fresh := func() (*World, *workflow.Task) {
				projects++
				w := world.In(Do(world, world.Queue.CreateProject, world.Manager, `{"slug": "p%d"}`, projects).Project.Slug)
				play(w)
				return w, Do(w, w.Queue.Task, w.Person, `{"task": "p%d#1"}`, projects).Task
			}
			moves := func() int { return Scalar[int](world, "SELECT count(*) FROM journal") }

			outdated := 0
			w, task := fresh()
			for moveName, move := range movesMeanwhile() {
				decisions := decisionsOn(w, task)
				require.NotEmpty(t, decisions)
				message := buttonsAbout(w, task)
				if move(w, colleague, task) != nil {
					continue
				}
				before := moves()
				for _, made := range decisions {
					assert.NotEqual(t, "ok", w.Post(w.Person, made.action, made.values).Outcome(), "%s after %s", made.action, moveName)
					outdated++
				}
				for button := range message.Buttons {
					w.Tap(telegramUser, message, button)
				}
				require.Equal(t, before, moves(), "an outdated decision was carried out after %s", moveName)
				w, task = fresh()
			}
			assert.NotZero(t, outdated)

			for i := range decisionsOn(w, task) {
				w, task := fresh()
				made := decisionsOn(w, task)[i]
				Do(w, w.Queue.Comment, colleague, `{"task": %d, "body": "Only a comment."}`, task.ID)
				assert.Equal(t, "ok", w.Post(w.Person, made.action, made.values).Outcome(), "%s after a comment", made.action)
			}
		})
	}
}

// buttonsAbout returns the message that offers a decision on the task, or one with no buttons if it waits for none.
func buttonsAbout(w *World, task *workflow.Task) (found telegramtest.Message) {
	if !task.WaitingForPerson {
		return found
	}
	Eventually(w.T, "the notice arrives", func() bool {
		for _, message := range w.Telegram.Messages(Group) {
			if strings.Contains(message.Text, string(task.Ref)) {
				found = message
			}
		}
		return found.Text != ""
	})
	found.Buttons = slices.DeleteFunc(slices.Clone(found.Buttons), func(button telegramtest.Button) bool { return button.Data == "" })
	return found
}
