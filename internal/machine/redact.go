package machine

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/joho/godotenv"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/batonqueue/baton/internal/leaks"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/workflow"
)

// learnFromFile learns the values that look like secrets in a file of NAME=value lines, or in each such file of a directory.
// It skips a large or unreadable file.
func (m *Machine) learnFromFile(path string) {
	const maxBytes = 64 << 10
	var found []string
	for _, name := range filesIn(path) {
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && info.Size() <= maxBytes {
			found = append(found, secretsIn(name)...)
		}
	}
	m.finder.Know(found...)
}

// secretsIn returns the values that look like secrets in a file of NAME=value lines. One that is named like .env may have other lines too.
// Any other file must have only such lines, since it may be code, whose assignments are no secrets.
func secretsIn(path string) (secrets []string) {
	content, _ := os.ReadFile(path)
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(content))
	values, err := godotenv.Unmarshal(text)
	if err == nil {
		return config.Environment(values).LikelySecrets()
	}
	if !strings.HasPrefix(filepath.Base(path), ".env") && filepath.Ext(path) != ".env" {
		return nil
	}
	for line := range strings.Lines(text) {
		values, _ := godotenv.Unmarshal(line)
		secrets = append(secrets, config.Environment(values).LikelySecrets()...)
	}
	return secrets
}

// Redact returns text with each secret that the machine knows of or recognises replaced by "[secret]".
func (m *Machine) Redact(text string) string { return m.finder.Redact(text) }

// redactTexts redacts every text in a value, such as an agent's answer, however deep it lies.
func redactTexts(value reflect.Value, stream *leaks.Stream) {
	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		redactTexts(value.Elem(), stream)
	case reflect.Struct:
		for _, field := range value.Fields() {
			redactTexts(field, stream)
		}
	case reflect.Slice:
		for i := range value.Len() {
			redactTexts(value.Index(i), stream)
		}
	case reflect.String:
		if value.CanSet() {
			value.SetString(stream.Redact(value.String()))
		}
	default:
	}
}

// redactedError wraps an error and redacts its message. It is for errors that quote a provider, which may quote the key.
type redactedError struct {
	error
	machine *Machine
}

func (r redactedError) Error() string { return r.machine.Redact(r.error.Error()) }

func (r redactedError) Unwrap() error { return r.error }

// HoldsSecret reports whether a file's name or content has a secret that is not allowed, as it is and not compressed.
func (m *Machine) HoldsSecret(name string, content io.Reader, allowance *leaks.Allowance) (bool, error) {
	found, err := m.finder.Find(name, content)
	return slices.ContainsFunc(found, func(secret leaks.Secret) bool { return !allowance.Allows(secret) }), err
}

// AllowanceOf returns the allowance of a task for which people have allowed the secrets with these fingerprints.
func AllowanceOf(task *workflow.Task, fingerprints []string) *leaks.Allowance {
	return leaks.NewAllowance(fmt.Sprint("task ", task.ID, " of ", task.CreatedAt.Unix()), fingerprints)
}

// LearnSecrets adds the stored secrets, and those of the files that the config copies from the workdir, to the ones that the machine
// knows. A machine learns those as it runs agents, so this is for work that is handed on by one that may have run none.
// It goes on after a secret that cannot be read.
func (m *Machine) LearnSecrets(workdir string) error {
	storedErr := m.learnStoredSecrets()
	copiedErr := m.learnCopiedSecrets(workdir)
	return errors.Join(storedErr, copiedErr)
}

func (m *Machine) learnStoredSecrets() error {
	names, failures := m.Secrets.Names()
	for _, name := range names {
		value, err := m.Secrets.Get(name)
		failures = errors.Join(failures, err)
		m.finder.Know(value)
	}
	return failures
}

func (m *Machine) learnCopiedSecrets(workdir string) error {
	if workdir == "" || len(m.Config.Copy) == 0 {
		return nil
	}
	paths, err := m.namedByCopy(workdir)
	if err != nil {
		return err
	}
	for _, path := range paths {
		m.learnFromFile(filepath.Join(workdir, path))
	}
	return nil
}

// namedByCopy returns the paths in the workdir that the config's copy names: all that a checkout gets, and the matches of plain globs.
// Those add what git does not list, which is tracked files and the files of a workdir outside git.
func (m *Machine) namedByCopy(workdir string) (paths []string, err error) {
	// A workdir that does not open as a repository has no checkouts, but its task can still have a report.
	repo, openErr := m.Workspace().Open(workdir)
	for _, pattern := range m.Config.Copy {
		matches, err := fs.Glob(os.DirFS(workdir), filepath.ToSlash(filepath.Clean(pattern)))
		if err != nil {
			return nil, err
		}
		paths = append(paths, matches...)
		if openErr != nil {
			continue
		}
		copied, err := repo.MatchInWorkdir(pattern)
		if err != nil {
			return nil, err
		}
		paths = append(paths, copied...)
	}
	return paths, nil
}
