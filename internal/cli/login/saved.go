package login

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
	"golang.org/x/oauth2"

	"github.com/batonqueue/baton/internal/support/refusal"
)

// Login is a person's grant on one server.
type Login struct {
	Server string        `json:"server"`
	Token  *oauth2.Token `json:"token"`
}

// Path returns the file in which the login is saved.
func Path() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "baton", "login.json"), err
}

// Load reads the saved login. It returns nil and no error when nobody is logged in.
func Load() (*Login, error) {
	path, err := Path()
	if err != nil {
		return nil, nil //nolint:nilerr // With no home directory there is no login.
	}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var saved Login
	if err := json.Unmarshal(content, &saved); err != nil || saved.Token == nil {
		return nil, refusal.New(refusal.Unauthenticated, "%s is damaged; run 'baton login'", path)
	}
	return &saved, nil
}

func (l *Login) save() error {
	path, err := Path()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	content, _ := json.Marshal(l)
	return maybe.WriteFile(path, content, 0o600)
}

// AccessToken returns a valid access token for the login's server, and refreshes and saves it if it has expired.
// It reads the file each time, since another process may have refreshed it.
func (l *Login) AccessToken(ctx context.Context) (string, error) {
	latest, err := Load()
	if err != nil {
		return "", err
	}
	if latest == nil || latest.Server != l.Server {
		return "", refusal.New(refusal.Unauthenticated, "the login has ended; run 'baton login'")
	}
	if latest.Token.Valid() {
		return latest.Token.AccessToken, nil
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	latest.Token, err = oauthConfig(l.Server).TokenSource(ctx, latest.Token).Token()
	if err != nil {
		return "", tokenError(l.Server, err)
	}
	return latest.Token.AccessToken, latest.save()
}

// Logout deletes the saved login and revokes its grant. The file is gone even if the server cannot be reached.
func (l *Login) Logout(ctx context.Context) error {
	path, _ := Path()
	if err := os.Remove(path); err != nil {
		return err
	}
	if err := l.revoke(ctx); err != nil {
		return fmt.Errorf("%w; the login is forgotten here, but not revoked: disconnect it on the panel's account page", err)
	}
	return nil
}
