package service

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"time"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/support/seal"
)

const (
	// FormMemory is how long a form that was carried out is known again.
	FormMemory = 24 * time.Hour
	// formPatience is how long a repeat waits for the first submit. One that takes longer was cut off by a crash.
	formPatience     = 30 * time.Second
	formPollInterval = 50 * time.Millisecond
)

// FormKey finds and encrypts one result of a form in the panel. It is made of a secret that only a browser has,
// so neither the database nor the server's own key opens a result.
type FormKey struct {
	id  []byte
	box seal.Box
}

// NewFormKey derives a key from a text that holds at least 128 random bits.
func NewFormKey(secret string) FormKey {
	id := sha256.Sum256([]byte("id " + secret))
	key := sha256.Sum256([]byte("key " + secret))
	// A key of this length is never refused.
	box, _ := seal.New(base64.StdEncoding.EncodeToString(key[:]))
	return FormKey{id[:], box}
}

// ID names the form as a request id. It opens no result.
func (k FormKey) ID() string { return base64.StdEncoding.EncodeToString(k.id) }

// StartForm reports whether the caller is the first, on any replica, to send this form.
// If so, it has to follow up with [Service.SaveFormResult] or [Service.ForgetForm].
func (s *Service) StartForm(ctx context.Context, key FormKey) (first bool, err error) {
	return store.WriteResult(ctx, s.store, func(tx *store.Tx) (bool, error) { return tx.StartForm(key.id, FormMemory) })
}

// ForgetForm lets a form that was refused be sent again.
func (s *Service) ForgetForm(ctx context.Context, key FormKey) error {
	return s.store.Write(ctx, func(tx *store.Tx) error {
		tx.DeleteFormResult(key.id)
		return nil
	})
}

// SaveFormResult keeps result, as encrypted JSON, for the lifetime.
func (s *Service) SaveFormResult(ctx context.Context, key FormKey, result any, lifetime time.Duration) error {
	encoded, err := json.Marshal(result)
	if err != nil {
		return err
	}
	sealed, err := key.box.Seal(string(encoded))
	if err != nil {
		return err
	}
	return s.store.Write(ctx, func(tx *store.Tx) error {
		tx.SaveFormResult(key.id, sealed, lifetime)
		return nil
	})
}

// FormResult decodes a saved result into result, and reports whether there is one.
// While the form is being carried out it waits, and holds no connection.
func (s *Service) FormResult(ctx context.Context, key FormKey, result any) (found bool, err error) {
	deadline := time.Now().Add(formPatience)
	for time.Now().Before(deadline) {
		var sealed []byte
		var running bool
		err := s.store.Read(ctx, func(tx *store.Tx) (err error) {
			sealed, running, err = tx.FormResult(key.id)
			return err
		})
		if err != nil || sealed == nil && !running {
			return false, err
		}
		if sealed != nil {
			encoded, err := key.box.Open(sealed)
			if err != nil {
				return false, err
			}
			return true, json.Unmarshal([]byte(encoded), result)
		}
		if err := retry.Sleep(ctx, formPollInterval); err != nil {
			return false, err
		}
	}
	return false, refusal.New(refusal.Conflict, "this form was sent before, and Baton cannot tell whether it was saved; look before you send it again")
}
