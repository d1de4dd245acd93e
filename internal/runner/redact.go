package runner

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/joho/godotenv"

	"github.com/batonqueue/baton/internal/runner/config"
)

// redactor is safe for use by several goroutines.
type redactor struct {
	mu       sync.Mutex
	secrets  []string
	replacer atomic.Pointer[strings.Replacer]
}

func (r *redactor) add(secrets []string) {
	// A shorter value would match ordinary text.
	const minLength = 8
	r.mu.Lock()
	defer r.mu.Unlock()
	r.secrets = slices.DeleteFunc(append(r.secrets, secrets...), func(secret string) bool { return len(secret) < minLength })
	// Longest first, since one may start with another.
	slices.SortFunc(r.secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	r.secrets = slices.Compact(r.secrets)
	var pairs []string
	for _, secret := range r.secrets {
		pairs = append(pairs, secret, "[secret]")
	}
	r.replacer.Store(strings.NewReplacer(pairs...))
}

// addFromFile takes the secrets of a file, if it is a small one of NAME=value lines.
func (r *redactor) addFromFile(path string) {
	const maxBytes = 64 << 10
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= maxBytes {
		values, _ := godotenv.Read(path)
		r.add(config.Environment(values).LikelySecrets())
	}
}

// Redact replaces the secrets that the machine knows of.
func (m *Machine) Redact(text string) string { return m.redactor.replacer.Load().Replace(text) }

// redactedError is for an error that quotes a provider, which may quote the key.
type redactedError struct {
	error
	machine *Machine
}

func (r redactedError) Error() string { return r.machine.Redact(r.error.Error()) }

func (r redactedError) Unwrap() error { return r.error }
