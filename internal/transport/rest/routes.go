package rest

import (
	"context"
	"net/http"
	"regexp"

	"github.com/batonqueue/baton/internal/support/access"
)

// routes returns every operation of the API. Both the router and the OpenAPI document are built from this list.
func (a *api) routes() []route {
	q := a.queue
	return []route{
		get("/projects", "listProjects", "List projects", q.Projects),
		create("/projects", "createProject", "Create a project", q.CreateProject),
		get("/projects/{slug}", "getProject", "Read a project", q.Project),
		patch("/projects/{slug}", "updateProject", "Change, pause or archive a project", q.UpdateProject),
		post("/projects/{slug}/rules", "addRule", "Add one rule to a project's rules, as a person", q.AddRule),
		get("/projects/{slug}/history", "getProjectHistory", "Read who changed a project and how, newest first", q.ProjectHistory),
		post("/pause", "pause", "Pause all projects, or resume those that were paused so", q.Pause),
		remove("/projects/{slug}", "deleteProject", "Delete an archived project with its tasks and journal", q.DeleteProject),

		get("/tasks", "listTasks", "List tasks, newest first", q.Tasks),
		create("/tasks", "createTask", "Create a task; if none is created, the answer is 200", q.CreateTask),
		create("/tasks/batch", "createTasks", "Create several tasks, either all or none", q.CreateTasks),
		create("/plans", "createPlan", "Create a draft from a request; add its files, and then have it planned", q.CreatePlan),
		post("/tasks/{task}/plan", "planTask", "Have a runner's planner write a draft's spec and stages, or write them again", q.PlanTask),
		post("/tasks/{task}/planned", "submitPlan", "Hand in the plan, under your claim on the plan stage", q.SubmitPlan),
		get("/tasks/{task}", "getTask", "Read a task with its stages and newest journal entries", q.Task),
		patch("/tasks/{task}", "updateTask", "Edit a task", q.UpdateTask),
		post("/tasks/{task}/ready", "readyTask", "Put a draft in the queue", q.ReadyTask),
		post("/tasks/{task}/cancel", "cancelTask", "Cancel a task", q.CancelTask),
		create("/tasks/{task}/follow-up", "followUp", "Queue a task that changes the work of one that is done", q.FollowUp),
		create("/tasks/{task}/revert", "revertTask", "Queue a task that takes a landed one off the base, as a person; if none is created, the answer is 200", q.Revert),
		post("/tasks/{task}/reopen", "reopenTask", "Have a task land again that was called landed and is not on the base, as a person", q.Reopen),
		create("/notes/{note}/draft", "draftNote", "Turn a note into a draft, as a person; if it has one, the answer is 200", q.DraftNote),
		create("/tasks/{task}/comments", "comment", "Add a comment to the journal", q.Comment),
		get("/tasks/{task}/journal", "getJournal", "Read the journal, oldest first", q.Journal),
		get("/tasks/{task}/diff", "getDiff", "Read what a stage, its latest attempt or the whole task changed", q.Diff),
		get("/tasks/{task}/status", "getStatus", "Read a task's progress in one document", q.Status),

		post("/files/{file}/note", "noteFile", "Tell people what could not be read of an input", q.NoteFile),
		get("/tasks/{task}/files", "listFiles", "List a task's inputs and outputs, oldest first", q.Files),
		a.uploadRoute(),
		a.downloadRoute(),
		remove(filePath, "deleteFile", "Delete an input, or under its claim an output", q.DeleteFile),
		a.bundleRoute(),
		remove(bundlePath, "deleteBundle", "Take one of a task's workdir_bundles from its inputs", q.DeleteBundle),

		get("/digest", "getDigest", "Read what landed, finished and stopped in a period, what is running, and the cost", q.Digest),
		get("/usage", "getUsage", "Read cost and tokens by day, project, agent or model", q.Usage),
		get("/queue", "getQueue", "List the active stages in the order of claiming", q.Queue),
		post("/claims", "claim", "Claim the next stage to work on", q.Claim),
		post("/reviews", "reserveReview", "Reserve the next stage to judge", q.NextReview),
		post("/stages/{id}/heartbeat", "heartbeat", "Renew a claim's lease", q.Heartbeat),
		post("/stages/{id}/report", "report", "Hand in the work for review", q.Report),
		post("/stages/{id}/block", "block", "Ask a person a question", q.Block),
		post("/stages/{id}/unblock", "unblock", "Answer the question, as a person", q.Unblock),
		post("/stages/{id}/base-fails", "baseFails", "End a claim or a review with a wait, because the base fails the same checks", q.BaseFails),
		post("/stages/{id}/base-moved", "baseMoved", "Say where a waiting stage's base is now, so that it tries again", q.BaseMoved),
		post("/stages/{id}/retry", "retry", "End a wait for the base, as a person", q.Retry),
		post("/stages/{id}/release", "release", "End a claim with no result", q.Release),
		post("/stages/{id}/redirect", "redirect", "Stop a stage's holder, and tell the next one what to do instead", q.Redirect),
		post("/stages/{id}/accept", "accept", "Accept an attempt", q.Accept),
		post("/stages/{id}/rework", "rework", "Send an attempt back", q.Rework),
		post("/stages/{id}/cancel", "cancelStage", "Skip a stage", q.CancelStage),
		post("/stages/{id}/rollback", "rollback", "Reopen an accepted stage, as a person", q.Rollback),
		post("/stages/{id}/landing", "land", "Record a step of a landing", q.Land),
		get("/landings", "listLandings", "List the landings that runners have to watch", q.Landings),
		get("/base-waits", "listBaseWaits", "List the stages that wait for their base", q.BaseWaits),

		get("/tasks/{task}/runs", "listRuns", "List the programs that runners started for a task, oldest first", q.Runs),
		create("/stages/{id}/runs", "startRun", "Record a program that you started under your claim", q.StartRun),
		get("/runs/{run}", "getRun", "Read a run with its prompt and checks", q.ReadRun),
		a.runEventsRoute(),
		post(runEventsPath, "appendRunEvents", "Add a numbered chunk of events to your run", q.AppendEvents),
		post("/runs/{run}/finish", "finishRun", "Say how your run ended", q.FinishRun),
		get("/runners", "listRunners", "List runners with what they play and hold", q.Runners),
		post("/runners/check-ins", "checkInRunner", "Tell of a runner's machine, and take its orders", q.CheckIn),
		post("/runners/orders", "orderRunner", "Have a runner run doctor, or sync or push a project's repositories, as a person", q.Order),
		post("/runners", "announceRunner", "Say that a runner plays a role", q.AnnounceRunner),

		a.eventsRoute(),
		get("/me", "getMe", "Describe the caller", q.Me),
		get("/keys", "listKeys", "List keys", a.auth.Keys),
		create("/keys", "createKey", "Create a key", a.auth.CreateKey),
		remove("/keys/{key}", "revokeKey", "Revoke a key and release its claims", a.auth.RevokeKey),
		get("/users", "listUsers", "List people", a.auth.People),
		patch("/users/{user}", "limitUser", "Limit a person to projects, or lift the limit", a.auth.LimitPerson),
		post("/users/{user}/disable", "disableUser", "Disable a person, and end their sign-ins and grants", a.auth.DisablePerson),
		get("/settings/notifications", "getNoticeSettings", "Read where notices go, without secrets", q.NoticeSettings),
		newRoute(http.MethodPut, http.StatusOK, "/settings/notifications", "setNoticeSettings", "Change where notices go", q.UpdateNoticeSettings),
		post("/settings/notifications/test", "testNotices", "Send a test to every destination, and wait for the answers", a.deliveries.Test),
	}
}

type useCase[A, R any] = func(context.Context, access.Actor, A) (R, error)

func get[A access.Request, R any](path, id, summary string, call useCase[A, R]) route {
	return newRoute(http.MethodGet, http.StatusOK, path, id, summary, call)
}

func post[A access.Request, R any](path, id, summary string, call useCase[A, R]) route {
	return newRoute(http.MethodPost, http.StatusOK, path, id, summary, call)
}

func create[A access.Request, R any](path, id, summary string, call useCase[A, R]) route {
	return newRoute(http.MethodPost, http.StatusCreated, path, id, summary, call)
}

func patch[A access.Request, R any](path, id, summary string, call useCase[A, R]) route {
	return newRoute(http.MethodPatch, http.StatusOK, path, id, summary, call)
}

func remove[A access.Request, R any](path, id, summary string, call useCase[A, R]) route {
	return newRoute(http.MethodDelete, http.StatusOK, path, id, summary, call)
}

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

func pathNames(path string) []string {
	var names []string
	for _, match := range pathParameter.FindAllStringSubmatch(path, -1) {
		names = append(names, match[1])
	}
	return names
}

// argumentOf returns the argument that a path parameter fills.
func argumentOf(parameter string) string {
	switch parameter {
	case "slug":
		return "project"
	case "id":
		return "stage"
	default:
		return parameter
	}
}
