package runner

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"

	"github.com/batonqueue/baton/internal/machine/agent"
	"github.com/batonqueue/baton/internal/workflow"
)

// keptAnswer is an agent's answer, stored from the end of its run until the server has the move that it leads to. If the claim ends
// first, the next claim of the stage on this machine goes on from the answer, and no agent is paid for it again.
type keptAnswer struct {
	Answer json.RawMessage `json:"answer"`
	// Retries is how often the worker had been run again for failing checks.
	Retries int `json:"retries"`
	// Used is what the job had used under Claim, which the server may not have heard.
	Claim string             `json:"claim"`
	Used  workflow.WithUsage `json:"used"`
	// Signature is the result of [stageAgent.sign].
	Signature []byte `json:"signature"`
}

func (a *stageAgent) keptAnswerPath() string {
	return filepath.Join(a.machine.State.Runs().TaskDir(a.target.Subject), string(a.claim.role.key.Role)+"-answer.json")
}

// sign returns a signature of the answer and of what it answers: the task's texts and comments, the stage's attempt with its questions and report,
// the accepted stages, and the checkout that holds the work. An answer whose signature differs is out of date, or is forged by an
// agent, which does not have the role's key.
func (a *stageAgent) sign(kept keptAnswer) []byte {
	task, stage := a.claim.pack.Task, a.claim.pack.Stage
	kept.Signature = nil
	mac := hmac.New(sha256.New, []byte(a.claim.role.key.Secret))
	_ = json.NewEncoder(mac).Encode([]any{ //nolint:errchkjson // The values are plain data.
		kept, a.claim.profile.isDryRun(), task.Title, task.Spec, task.Acceptance, a.claim.pack.Accepted, a.checkoutPreparedAt,
		stage.ID, stage.StagePlan, stage.Attempt, stage.Questions, stage.ReworkRemarks, stage.ReportedAt, a.claim.commentsOfOthers(),
	})
	return mac.Sum(nil)
}

// keepAnswer stores the answer. A job that cannot store it goes on without, since the move will probably succeed.
func (a *stageAgent) keepAnswer(answer agent.Answer) {
	kept := keptAnswer{Retries: a.retries, Claim: a.claim.pack.Claim, Used: a.claim.withUsage()}
	kept.Answer, _ = json.Marshal(answer)
	kept.Signature = a.sign(kept)
	content, _ := json.Marshal(kept)
	if err := maybe.WriteFile(a.keptAnswerPath(), content, 0o600); err != nil {
		a.claim.say("cannot keep a copy of its answer: %v", err)
	}
}

// resumeAnswer reads into answer what an earlier claim kept, and reports whether there is one that still holds.
func (a *stageAgent) resumeAnswer(answer agent.Answer) bool {
	var kept keptAnswer
	content, _ := os.ReadFile(a.keptAnswerPath())
	if err := json.Unmarshal(content, &kept); err != nil {
		return false
	}
	if !hmac.Equal(kept.Signature, a.sign(kept)) {
		return false
	}
	if err := agent.Read(string(kept.Answer), answer); err != nil {
		return false
	}
	a.retries = kept.Retries
	a.claim.model = kept.Used.Model
	if kept.Claim != a.claim.pack.Claim {
		a.claim.reportLate(kept.Claim, kept.Used)
	}
	a.claim.say("goes on from the answer that an earlier run could not hand in")
	return true
}

// forgetAnswer deletes the kept answer, if there is one.
func (a *stageAgent) forgetAnswer() {
	if err := os.Remove(a.keptAnswerPath()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		a.claim.say("cannot delete the copy of its answer: %v", err)
	}
}
