// Package contextrepo implements baton sync, and the same for a runner that is asked from the panel.
// It records how tasks were done in a git repository of its own, apart from the code.
package contextrepo

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/batonqueue/baton/internal/client/taskfile"
	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/inputs"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/reports"
)

// Repo is a context repository. It has a folder for each task, named <project>/<number>.
type Repo struct{ git git.Client }

// DirBeside returns the usual directory of the context repository for the code in codeDir.
func DirBeside(codeDir string) string { return codeDir + "-context" }

// Exists reports whether dir holds a repository.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ".git"))
	return err == nil
}

// Open opens the repository in dir, and creates it if dir is absent or empty. env is the environment of its git commands.
func Open(dir string, env []string) (Repo, error) {
	client := git.Client{Dir: dir, Env: env}
	if !Exists(dir) {
		if err := create(client); err != nil {
			return Repo{}, err
		}
	}
	committer, err := client.WithIdentity()
	return Repo{git: committer}, err
}

func create(client git.Client) error {
	if err := os.MkdirAll(client.Dir, 0o755); err != nil {
		return err
	}
	entries, err := os.ReadDir(client.Dir)
	if err != nil {
		return err
	}
	if len(entries) > 0 {
		return fmt.Errorf("%s has files and is no git repository; choose another --context", client.Dir)
	}
	_, err = client.Run("init", "--quiet", "--initial-branch", "main")
	return err
}

// Record commits a task's plan, prompts, reviews and journal, and reports whether any had changed.
func (r Repo) Record(m *machine.Machine, history inputs.TaskHistory) (changed bool, err error) {
	files, err := filesOf(m, history)
	if err != nil {
		return false, err
	}
	task := history.Task
	folder := fmt.Sprintf("%s/%d", task.Project, task.Number)
	for name, text := range files {
		path := filepath.Join(r.git.Dir, folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return false, err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return false, err
		}
	}
	if _, err := r.git.Run("add", "--force", "--", folder); err != nil {
		return false, err
	}
	staged, err := r.git.Run("diff", "--cached", "--name-only", "--", folder)
	if err != nil || staged == "" {
		return false, err
	}
	message := fmt.Sprintf("Record %s, which is %s", task.Ref, task.Status)
	if _, err := r.git.Run("commit", "--quiet", "--message", message, "--", folder); err != nil {
		return false, err
	}
	return true, nil
}

// filesOf returns the text of each file in a task's folder, by its path there. The prompts are those of this machine's runs.
func filesOf(m *machine.Machine, history inputs.TaskHistory) (map[string]string, error) {
	plan, err := taskfile.Format(history.Task.Plan())
	if err != nil {
		return nil, err
	}
	var journal bytes.Buffer
	for _, entry := range history.Journal {
		if err := json.NewEncoder(&journal).Encode(entry); err != nil {
			return nil, err
		}
	}
	report := reports.TaskReport{Task: history.Task, Journal: history.Journal}
	files := map[string]string{
		"plan.yaml":     plan,
		"reviews.md":    "# Reports and reviews\n" + report.History(),
		"journal.jsonl": journal.String(),
	}
	runs, err := m.State.Runs().ListForTask(history.Task.Ref)
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		if run.Prompt != "" && run.TaskID == history.Task.ID {
			name := fmt.Sprintf("prompts/%s-%s.md", run.StartedAt.UTC().Format("20060102-150405.000"), run.Kind)
			files[name] = run.Prompt
		}
	}
	return files, nil
}
