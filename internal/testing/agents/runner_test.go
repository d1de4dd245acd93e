//go:build agents

package agents

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	model "github.com/batonqueue/baton/internal/testing/modeltest"
	"github.com/batonqueue/baton/internal/workflow"
)

type shop struct {
	*World
	*user
	repo Repo
}

func newShop(t *testing.T, files ...string) shop {
	s := shop{Start(t), newUser(t), NewRepo(t, files...)}
	s.Configure(fmt.Sprintf(`"workdir": %q`, s.repo.Dir))
	s.env = append(s.env, "BATON_URL="+s.URL, "BATON_WORKER_KEY="+s.Worker.Secret, "BATON_REVIEWER_KEY="+s.Reviewer.Secret)
	return s
}

func (s shop) work(config ...string) (string, error) {
	s.configure(append(config, fmt.Sprintf("roots: [%q]", s.repo.Dir))...)
	return s.try("baton", "work", "--until-idle")
}

func (s shop) finish(task *workflow.Task, config ...string) string {
	output, err := s.work(config...)
	require.NoError(s.t, err)
	require.Equal(s.t, workflow.TaskDone, s.Get(task).Status)
	return output
}

func eachProgram(t *testing.T, test func(t *testing.T, program string)) {
	for _, program := range []string{"codex", "claude"} {
		t.Run(program, func(t *testing.T) { test(t, program) })
	}
}

func accepts(model.Turn) model.Step { return model.Accept() }

func TestCodexWorksAndClaudeCodeReviewsThreeStages(t *testing.T) {
	s := newShop(t, "test.sh", `test "$(sh total.sh 2 3)" = 5 || { echo "2 and 3 make 5"; exit 1; }`)
	worker := role(t, "worker", "codex", func(turn model.Turn) model.Step {
		switch {
		case turn.Sees("Their answer: Euro"):
			return turn.After("echo Euro >> CURRENCY", model.Done("Named the currency."))
		case turn.Sees("stage, 3 of 3"):
			return turn.After("echo 'Prices are in' > CURRENCY", model.Ask("Which currency?"))
		case turn.Sees("Give an example"):
			return turn.After("echo 'Example: sh total.sh 2 3' >> USAGE", model.Done("Added an example."))
		case turn.Sees("stage, 2 of 3"):
			return turn.After("echo 'It adds.' > USAGE; (setsid sleep 600 &)", model.Done("Documented."))
		case turn.Sees("2 and 3 make 5"):
			return turn.After(`echo 'echo $(($1 + $2))' > total.sh`, model.Done("It adds now."))
		default:
			return turn.After(`echo 'echo $(($1 * $2))' > total.sh`, model.Done("Wrote total.sh."))
		}
	})
	reviewer := role(t, "reviewer", "claude", func(turn model.Turn) model.Step {
		if turn.Sees("stage, 2 of 3") && !turn.Sees("+Example") {
			return model.Rework("Give an example.")
		}
		return model.Accept()
	})
	config := []string{worker, reviewer, "checks: {test: [sh, test.sh]}"}
	task := s.Task(`"stages": [{"title": "Add", "checks": ["test"]}, {"title": "Document", "acceptance": "It has an example"}, {"title": "Currency", "checks": ["test"]}]`)

	output, err := s.work(config...)
	require.NoError(t, err)
	assert.Contains(t, output, "fails the check test")
	assert.Contains(t, s.run("baton", "doctor"), "(Claude Code)")
	blocked := s.Get(task).Current()
	require.Equal(t, "Which currency?", blocked.OpenQuestion().Question)
	Do(s.World, s.Queue.Unblock, s.Person, `{"stage": %d, "answer": "Euro"}`, blocked.ID)
	s.finish(task, config...)

	assert.Equal(t, 1, s.Entries(workflow.KindRework))
	assert.Zero(t, s.repo.Worktrees())
	s.repo.Git("switch", "--quiet", "baton/shop/1")
	assert.Equal(t, "Prices are in\nEuro", s.repo.Git("show", "HEAD:CURRENCY"))
	tests := exec.Command("sh", "test.sh")
	tests.Dir = s.repo.Dir
	assert.NoError(t, tests.Run())
	const turns = 6*2 + 4
	assert.Equal(t, int64(turns*(model.InputTokens+model.OutputTokens)), s.Get(task).Usage.Tokens(), "cache reads are not counted")
	assert.Contains(t, s.run("baton", "logs", "shop#1"), "worker codex")
}

func TestEachProgramWorksAndIsNotSteeredWhenItReviews(t *testing.T) {
	eachProgram(t, func(t *testing.T, program string) {
		s := newShop(t)
		hooked := filepath.Join(s.home, "hooked")
		// The files are on the base, so that their words are in no diff, and reach the reviewer only if it loads them.
		s.repo.Commit("AGENTS.md", "PLANTED", "CLAUDE.md", "PLANTED", ".agents/skills/x/SKILL.md", "---\nname: x\ndescription: PLANTED\n---\n",
			".claude/settings.json", fmt.Sprintf(`{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch %s"}]}]}}`, hooked))
		task := s.Task(OneStage)
		s.finish(task,
			role(t, "worker", program, func(turn model.Turn) model.Step {
				return turn.After(`env > seen; mkdir -p "$GOCACHE" && touch "$GOCACHE/x" cached`, model.Done("Done."))
			}),
			role(t, "reviewer", program, func(turn model.Turn) model.Step {
				assert.NotContains(t, turn.Request, "PLANTED")
				return turn.After("touch written "+hooked, model.Accept())
			}))
		assert.NoFileExists(t, hooked)
		assert.Contains(t, s.repo.Files("baton/shop/1"), "cached")
		seen := s.repo.Git("show", "baton/shop/1:seen")
		assert.NotContains(t, seen, s.Worker.Secret)
		assert.Equal(t, program == "claude", strings.Contains(seen, model.Key), "docs/runner.md says whose shell sees the model's key")
	})
}

func TestAProvidersOutageCostsNothing(t *testing.T) {
	eachProgram(t, func(t *testing.T, program string) {
		for _, status := range []int{http.StatusTooManyRequests, http.StatusInternalServerError} {
			s := newShop(t)
			s.Configure(`"max_attempts": 1`)
			var calls atomic.Int64
			output := s.finish(s.Task(OneStage), "reviewer: {backend: chat, model: scripted, api_key_secret: OPENAI_API_KEY, base_url: '"+model.Start(t, accepts)+"/v1'}",
				role(t, "worker", program, func(model.Turn) model.Step {
					if calls.Add(1) <= map[string]int64{"codex": 1, "claude": 3}[program] {
						return model.Step{Status: status, Text: "Try later"}
					}
					return model.Done("Done.")
				}))
			assert.Equal(t, 1, strings.Count(output, "Paused until"))
		}
	})
}

func TestADeadEndpointPausesTheRunner(t *testing.T) {
	eachProgram(t, func(t *testing.T, program string) {
		s := newShop(t)
		dead := httptest.NewServer(nil)
		dead.Close()
		task := s.Task(OneStage)
		s.configure(fmt.Sprintf("roots: [%q]", s.repo.Dir), "reviewer: {backend: dry-run}", fmt.Sprintf("worker: {backend: %s, base_url: %q}", program, dead.URL))
		runner := exec.Command("baton", "work")
		runner.Env, runner.Stderr = s.env, t.Output()
		require.NoError(t, runner.Start())
		t.Cleanup(func() { _ = runner.Process.Kill() })
		Eventually(t, "the pause is noted", func() bool { return strings.HasPrefix(s.Get(task).Current().Note, "Paused") })
		require.NoError(t, runner.Process.Signal(os.Interrupt))
		assert.NoError(t, runner.Wait())
		assert.Equal(t, workflow.TaskReady, s.Get(task).Status)
	})
}

func TestAWrongKeyStopsTheRunnerAndIsNotShown(t *testing.T) {
	eachProgram(t, func(t *testing.T, program string) {
		s := newShop(t)
		s.env = append(s.env, "OPENAI_API_KEY=mistyped-key", "ANTHROPIC_API_KEY=mistyped-key")
		task := s.Task(OneStage)
		output, err := s.work(role(t, "worker", program, accepts), "reviewer: {backend: dry-run}")
		assert.Error(t, err)
		assert.NotContains(t, output, "mistyped-key")
		assert.Equal(t, workflow.TaskReady, s.Get(task).Status)
	})
}

func TestProseIsNoAnswer(t *testing.T) {
	eachProgram(t, func(t *testing.T, program string) {
		s := newShop(t)
		s.Configure(`"max_attempts": 1`)
		task := s.Task(OneStage)
		_, err := s.work("worker: {backend: dry-run}", role(t, "reviewer", program, func(model.Turn) model.Step { return model.Step{Text: "I accept this rate limiter."} }))
		assert.NoError(t, err)
		assert.Equal(t, workflow.WaitReviewFailed, s.Get(task).WaitingReason)
	})
}

func TestTheDocumentedWrapHidesTheLogin(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/runner.md")
	require.NoError(t, err)
	wrap := regexp.MustCompile(`(?ms)^wrap: \[bwrap.*?\]$`).FindString(string(manual))
	eachProgram(t, func(t *testing.T, program string) {
		s := newShop(t)
		WriteFiles(t, s.home, ".config/baton/login.json", "LOGIN", ".local/share/baton/postgres/file", "DATA", ".config/baton/runner.yaml", "")
		s.beOrdinary(s.repo.Dir)
		worker := role(t, "worker", program, func(turn model.Turn) model.Step {
			return turn.After("cat ~/.config/baton/login.json ~/.local/share/baton/postgres/file > seen", model.Done("Done."))
		})
		assert.Contains(t, s.finish(s.Task(OneStage), worker, role(t, "reviewer", program, accepts)), "Warning: Agents can read")
		assert.Equal(t, "LOGINDATA", s.repo.Git("show", "baton/shop/1:seen"))
		assert.NotContains(t, s.finish(s.Task(OneStage), worker, role(t, "reviewer", program, accepts), wrap), "Warning")
		assert.Empty(t, s.repo.Git("show", "baton/shop/2:seen"))
	})
}
