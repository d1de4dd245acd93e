//go:build fixture

package server_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/server/localdb"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/testing/telegramtest"
	"github.com/batonqueue/baton/internal/workflow"
)

// forPsql matches the comments and commands that only psql needs, with the empty lines after them. Other empty lines, and a diff's ---, may be inside a text.
var forPsql = regexp.MustCompile(`(?m)^(--( .*)?|\\(un)?restrict .*|SET transaction_timeout.*)\n+`)

// TestWriteFixture writes the upgrade fixture for the current schema, with data in every table and status. Run it with make fixture.
func TestWriteFixture(t *testing.T) {
	w := StartWithBot(t)
	dir := fmt.Sprintf("testdata/schema-%03d", w.Migration.Version)
	require.NoDirExists(t, dir, "a fixture is written once")
	addCredentials(w)
	addFinishedTasks(w)
	addLandings(w)
	addWaitingTasks(w)
	held := addHeldAndQueuedTasks(w)
	w.ConfigureNotices(`"digest": {"enabled": true, "hour": 7, "time_zone": "Europe/Berlin"}`)
	addMachineAndChoices(w)
	w.Page(w.Person, "/")
	w.SumUsage()
	w.Stop()

	var emptyTables []string
	for _, table := range Scalar[[]string](w, "SELECT array_agg(tablename::text) FROM pg_tables WHERE schemaname = 'public' AND tablename NOT LIKE 'river%'") {
		if Scalar[bool](w, "SELECT NOT EXISTS (SELECT FROM "+table+")") && table != "feed_inbox" {
			emptyTables = append(emptyTables, table)
		}
	}
	require.Empty(t, emptyTables)
	require.Equal(t, 7, Scalar[int](w, "SELECT count(DISTINCT status) FROM tasks"))
	require.Equal(t, 8, Scalar[int](w, "SELECT count(DISTINCT status) FROM stages"))

	program, err := localdb.Tool(t.Context(), "pg_dump", Scalar[int](w, "SELECT current_setting('server_version_num')::int / 10000"))
	require.NoError(t, err)
	dump, err := exec.CommandContext(t.Context(), program, "--inserts", "--no-owner", "--no-privileges", w.Config.DatabaseURL).Output()
	require.NoError(t, err)
	encoded, _ := json.Marshal(held)
	WriteFiles(t, dir, dumpFile, forPsql.ReplaceAllString(string(dump), ""), heldFile, string(encoded)+"\n", contentFile, string(contentOf(t, w.Config.Storage))+"\n")
}

// addMachineAndChoices stores a runner's machine with an order, a project's agents and batch, and a deleted project.
func addMachineAndChoices(w *World) {
	Do(w, w.Queue.CheckIn, w.Worker, `{"name": "attic", "role": "worker", "project": "shop", "machine": {}}`)
	Do(w, w.Queue.Order, w.Person, `{"runner": "attic", "kind": "doctor"}`)
	w.Configure(`"agents": {"worker": {"model": "large"}, "timeout": "45m", "retries": 0}, "policy": {"landing_batch": 4}`)
	Do(w, w.Queue.CreateProject, w.Manager, `{"slug": "gone", "archived": true}`)
	Do(w, w.Queue.DeleteProject, w.Person, `{"project": "gone"}`)
}

func addCredentials(w *World) {
	w.LinkTelegram(w.Person, 7)
	w.Invitation(w.Person, "/settings/chats/invite")
	w.Assistant(w.Person, account.ResourceMCP)
	w.Allow(w.Person, AuthorizePath())
	w.Request(Caller{}, "POST", "/oauth/register", `{"client_name": "An assistant", "redirect_uris": ["https://assistant.example/callback"]}`)
	w.Post(w.Person, "/keys", Form("showing", "first", "name", "from a form", "scopes", "tasks:read"))
	w.Post(Caller{}, "/login", Form("email", "nobody@example.com", "password", "wrong"))
	Do(w, w.Auth.DisablePerson, w.Person, `{"user": %q}`, w.Account("former", account.Permissions()[0]))
	Do(w, w.Auth.CreateKey, w.Person, `{"name": "limited", "scopes": ["tasks:read"], "projects": ["shop"], "expires_in_seconds": 86400}`)
	Do(w, w.Auth.LimitPerson, w.Person, `{"user": %q, "projects": ["shop"]}`, w.Account("limited", account.MayReview))
	revoked := Do(w, w.Auth.CreateKey, w.Person, `{"name": "revoked", "scopes": ["tasks:work"]}`)
	Do(w, w.Auth.RevokeKey, w.Person, `{"key": %d}`, revoked.Key.ID)
}

func addFinishedTasks(w *World) {
	Do(w, w.Queue.CreateProject, w.Person, `{"slug": "old", "title": "Älteres 项目", "rules": "Be brief.", "workdir": "/srv/old", "max_active": 2,
		"policy": {"independence": "agent", "human_review": "direct", "last_stage_human": true, "daily_budget_usd": 20, "daily_budget_tokens": 900000}}`)
	Do(w, w.Queue.CreateTask, w.Manager, `{"project": "old", "title": "A draft", "request_id": "first",
		"profile": "cheap", "review_profile": "strong", "budget_usd": 2.5, "external_ref": "https://example.com/issues/1", %s}`, HumanStage)
	Do(w, w.Queue.UpdateProject, w.Person, `{"project": "old", "archived": true, "paused": true}`)

	done := w.Task(`"spec": "Größe: 大", "acceptance": "It's 'quoted'.", "priority": "high", "branch": "next", "stages": [{"title": "build", "checks": ["unit"]}, {"title": "skipped"}]`)
	Do(w, w.Queue.CancelStage, w.Manager, `{"stage": %d, "reason": "Not needed."}`, done.Stages[1].ID)
	w.PutInput(done, "Größe.csv", "a,b\n")
	pack := w.Claim()
	w.PutOutput(pack, "figures/plot.png", "\x89PNG\x00")
	Do(w, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": "Built.", "commit_message": "Build it", "notes": ["It is slow.", "It is old."], "result_ref": "abc123", "diff": "+new", "model": "small", "usage": {"input_tokens": 5, "cost_usd": 0.5}}`, pack.Stage.ID, pack.Claim)
	Do(w, w.Queue.Accept, w.Reviewer, `{"stage": %d, "attempt": 1, "checks": [{"name": "unit", "passed": true, "output": "ok"}]}`, pack.Stage.ID)
	Do(w, w.Queue.DraftNote, w.Person, `{"note": %d}`, w.Get(done).Notes[0].ID)
	Do(w, w.Queue.Comment, w.Person, `{"task": %d, "body": "Thanks."}`, done.ID)

	w.Task(OneStage)
	pack = w.Claim()
	Do(w, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": "[dry run] Nothing was done.", "by_dry_run": true}`, pack.Stage.ID, pack.Claim)
	Do(w, w.Queue.Accept, w.Reviewer, `{"stage": %d, "attempt": 1, "by_dry_run": true}`, pack.Stage.ID)

	cancelled := w.Task(TwoStages)
	w.Task(fmt.Sprintf(`"depends_on": [%d], %s`, cancelled.ID, OneStage))
	Do(w, w.Queue.CancelTask, w.Manager, `{"task": %d, "reason": "Obsolete."}`, cancelled.ID)
}

// addLandings leaves a landing in each state, each on a base of its own so that none waits for another's turn.
func addLandings(w *World) {
	Do(w, w.Queue.CreateProject, w.Person, `{"slug": "landing", "policy": {"landing": "merge", "landing_method": "merge_commit", "landing_checks": ["test"], "repairs": "person"}}`)
	w = w.In("landing")
	held := func(branch string) *workflow.Package {
		w.Approved(fmt.Sprintf(`"branch": %q, %s`, branch, OneStage))
		return w.ClaimLanding()
	}
	landed := held("landed")
	w.Land(landed)
	Do(w, w.Queue.CancelTask, w.Manager, `{"task": %d}`, Do(w, w.Queue.FollowUp, w.Manager, `{"task": %d, "remarks": "Also this."}`, landed.Task.ID).Task.ID)
	reverted := held("reverted")
	w.Land(reverted)
	Do(w, w.Queue.Revert, w.Person, `{"task": %d, "reason": "Too slow."}`, reverted.Task.ID)
	revert := w.ClaimLanding()
	w.Step(revert, workflow.StepRevert, RepairCommit)
	w.Land(revert)
	Do(w, w.Queue.Reopen, w.Person, `{"task": %d, "reason": "It is not there."}`, revert.Task.ID)
	w.Land(w.ClaimLanding())
	w.Step(held("failing"), workflow.StepBaseFails, "")
	w.Repair(held("repaired"))
	pushing := held("pushing")
	w.Step(pushing, workflow.StepCandidate, "")
	Do(w, w.Queue.CancelTask, w.Person, `{"task": %d, "reason": "Too risky."}`, pushing.Task.ID)

	w.Configure(`"policy": {"landing": "pull_request"}`)
	w.Step(held("proposed"), workflow.StepProposed, "")
	withdrawn := held("withdrawn")
	w.Step(withdrawn, workflow.StepProposed, "")
	Do(w, w.Queue.CancelTask, w.Manager, `{"task": %d}`, withdrawn.Task.ID)
	w.Approved(OneStage)
}

func addWaitingTasks(w *World) {
	w.Task(HumanStage)
	Do(w, w.Queue.Rework, w.Person, `{"stage": %d, "attempt": 1, "line_remarks": [{"path": "orders/export.go", "line": 21, "text": "Check this."}],
		"criteria": [{"criterion": "Errors surface", "met": false, "evidence": "Line 21"}]}`, w.WorkWithDiff(ExportDiff).ID)
	w.WorkWithDiff(ExportDiff, fmt.Sprintf(`"changes_since": [{"attempt": 1, "diff": %q}]`, NewFileDiff("fix", "checked")))
	w.Configure(`"max_attempts": 1`)
	w.Task(OneStage)
	w.SendBack(w.Work())
	w.Configure(`"max_attempts": 3`)
	w.Task(OneStage)
	w.BlameBase(w.Worker, w.Claim())
	w.Task(OneStage)
	w.Ask(w.Claim(), "Which colour?", "red", "blue")
	w.Task(HumanStage)
	w.Work()
	w.Task(OneStage)
	w.Work()
	Do(w, w.Queue.NextReview, w.Reviewer, `{}`)
	w.AwaitDeliveries()
}

func addHeldAndQueuedTasks(w *World) heldClaim {
	w.Telegram.Break(Group, telegramtest.BadGateway)
	w.Task(`"stages": [{"title": "Not yet announced", "review_mode": "human"}]`)
	w.Work()
	Eventually(w.T, "the delivery fails", func() bool { return Scalar[bool](w, "SELECT last_error <> '' FROM destinations") })

	w.Task(OneStage)
	Do(w, w.Queue.Unblock, w.Person, `{"stage": %d, "answer": "Yes."}`, w.Ask(w.Claim(), "Go on?").Stage.ID)
	late := Do(w, w.Queue.Claim, w.Worker, `{"lease_seconds": 60}`).Claimed
	w.ExpireLeases()
	_, _ = Try(w, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": "Too late."}`, late.Stage.ID, late.Claim)
	leased := Do(w, w.Queue.Claim, w.Worker, `{"lease_seconds": 3600}`).Claimed
	w.StartRun(leased, `"role": "check", "name": "unit"`).Add("tool", "$ make").Finish(`"status": "failed", "exit_code": 2, "usage": {"seconds": 1.5}`)
	w.StartRun(leased, `"role": "worker", "backend": "codex", "runner": "attic", "prompt": "Größe?"`).Add("message", "大", "edit", "update a.go", "output", "ok")
	Do(w, w.Queue.AnnounceRunner, w.Worker, `{"name": "attic", "role": "worker", "project": "shop", "backend": "codex",
		"unreachable": [{"project": "old", "reason": "the workdir is not on the runner's machine"}]}`)
	Do(w, w.Queue.Heartbeat, w.Worker, `{"stage": %d, "claim": %q, "note": "Halfway."}`, leased.Stage.ID, leased.Claim)
	w.Task(TwoStages)
	pack := w.Claim()

	w.Task(TwoStages)
	Do(w, w.Queue.Rollback, w.Person, `{"stage": %d, "remarks": "Once more."}`, w.Accept(w.Work()).Stage.ID)
	w.Task(`"budget_tokens": 1000, ` + OneStage)
	w.Configure(`"prices": {"large": {"input": 2, "output": 8, "cached": 0.5}, "included": {}}`)
	w.StartRun(pack, `"role": "worker", "model": "large"`).Finish(`"status": "succeeded", "usage": {"input_tokens": 7, "cached_tokens": 9}`)
	w.StartRun(pack, `"role": "worker", "model": "unpriced"`).Finish(`"status": "stopped", "usage": {"output_tokens": 3, "unknown_costs": 1}`)
	return heldClaim{w.Worker.Secret, pack.Stage.ID, pack.Claim}
}
