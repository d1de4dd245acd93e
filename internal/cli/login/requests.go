package login

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// discoverResource asks the server what it calls its API, since the person may know it by another name.
func discoverResource(ctx context.Context, server string) (string, error) {
	var metadata struct{ Resource string }
	err := exchange(ctx, http.MethodGet, server, "/.well-known/oauth-protected-resource/api", nil, &metadata)
	return metadata.Resource, err
}

func (l *Login) revoke(ctx context.Context) error {
	return exchange(ctx, http.MethodPost, l.Server, "/oauth/revoke", url.Values{"token": {l.Token.RefreshToken}}, &struct{}{})
}

func exchange(ctx context.Context, method, server, path string, form url.Values, result any) error {
	request, err := http.NewRequestWithContext(ctx, method, server+path, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := (&http.Client{Timeout: requestTimeout}).Do(request)
	if err != nil {
		return unreachable(server, errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || json.NewDecoder(response.Body).Decode(result) != nil {
		return unreachable(server, fmt.Errorf("something else answered %s", response.Status))
	}
	return nil
}
