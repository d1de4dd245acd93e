package workflow

// This file has the question about secrets that a task's work adds, and what its answer allows.

// The options of a question about secrets. Any answer but AnswerAllowSecret leaves them forbidden.
const (
	AnswerRemoveSecret = "Take it out"
	AnswerAllowSecret  = "Allow it for this task"
)

// MaxSecrets is how many secrets one question can ask about.
const MaxSecrets = 500

const maxFingerprintChars = 64

// question returns the question that a block asks. The server words the options of one about secrets, so that no caller can pass off
// the answer that allows them as something else.
func (a *BlockArgs) question() Question {
	if len(a.Secrets) == 0 {
		return Question{Question: a.Question, Options: a.Options, Fault: a.Fault}
	}
	return Question{Question: a.Question, Options: []string{AnswerRemoveSecret, AnswerAllowSecret}, Secrets: a.Secrets}
}

func (q *Question) allowsSecrets(answer string) bool {
	return len(q.Secrets) > 0 && IsOption(answer, AnswerAllowSecret)
}

// mayAllowSecrets refuses an answer that would allow secrets, unless the actor could decide a human stage.
func (m *Move) mayAllowSecrets(stage *Stage, answer string) error {
	question := stage.OpenQuestion()
	if question == nil || !question.allowsSecrets(answer) {
		return nil
	}
	return requireHumanReviewer(m.Actor, m.Project.Policy, "allow a secret")
}

// AllowedSecrets returns the fingerprints of the secrets that people have allowed, in any of the task's stages.
func (t *Task) AllowedSecrets() (fingerprints []string) {
	for _, stage := range t.Stages {
		for _, question := range stage.Questions {
			if question.Allowed {
				fingerprints = append(fingerprints, question.Secrets...)
			}
		}
	}
	return fingerprints
}
