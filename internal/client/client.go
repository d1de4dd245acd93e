// Package client calls a Baton server over REST. It sends a request again only when that cannot act twice.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/transport/arguments"
	"github.com/batonqueue/baton/internal/transport/problem"
	"github.com/batonqueue/baton/internal/workflow"
)

// responseTimeout limits one request. It is longer than any wait that a caller can ask the server for.
const responseTimeout = (workflow.MaxWaitSeconds + 40) * time.Second

var requestBackoff = retry.Backoff{First: 100 * time.Millisecond, Longest: 2 * time.Second}

// Client calls one server with one credential. It returns the server's refusals as [refusal.Error]s,
// and a server that cannot be reached as one with the reason [refusal.Unavailable].
type Client struct {
	// RetryFor is how long a call is retried while the server is unavailable, fails or limits its rate.
	RetryFor time.Duration

	base  string
	token func(context.Context) (string, error)
	http  *http.Client
}

// ParseURL checks a server's address and returns it with no slash at the end.
func ParseURL(address string) (string, error) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" || parsed.User != nil {
		return "", refusal.New(refusal.Invalid, "the server's address must look like http://127.0.0.1:8080")
	}
	return strings.TrimRight(parsed.String(), "/"), nil
}

// New returns a client of the server at address.
func New(address, token string) (*Client, error) {
	return NewWithTokens(address, func(context.Context) (string, error) { return strings.TrimSpace(token), nil })
}

// NewWithTokens is [New] for a credential that changes. It calls token before each request.
func NewWithTokens(address string, token func(context.Context) (string, error)) (*Client, error) {
	base, err := ParseURL(address)
	if err != nil {
		return nil, err
	}
	// Following a redirect would turn a POST into a GET.
	noRedirects := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{RetryFor: time.Second, base: base, token: token, http: &http.Client{CheckRedirect: noRedirects}}, nil
}

// URL returns the server's address, with no slash at the end.
func (c *Client) URL() string { return c.base }

// idempotency says whether a request is safe to send twice: it changes nothing more, or the server recognises it as a retry.
type idempotency bool

const (
	idempotent    idempotency = true
	notIdempotent idempotency = false
)

// call makes a request and decodes its result. It retries for up to the client's RetryFor, as far as [mayRetry] allows.
func call[R any](ctx context.Context, c *Client, kind idempotency, method, path string, args access.Request) (result R, err error) {
	deadline := time.Now().Add(c.RetryFor)
	triesAgain := func(err error) bool { return mayRetry(err, kind) && !time.Now().After(deadline) }
	policy := retry.Policy{Backoff: requestBackoff, If: triesAgain}
	err = retry.Do(ctx, policy, func() error { return c.callOnce(ctx, method, path, args, &result) })
	return result, err
}

// mayRetry reports whether a failed request may be sent again. Any request may if it never connected or was rate limited,
// since the server did not act on it. After another outage only an idempotent one may.
func mayRetry(err error, kind idempotency) bool {
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return true
	}
	return refusal.ReasonOf(err) == refusal.RateLimited || IsTemporary(err) && kind == idempotent
}

// internalError is the reason in the answer of a server that failed on a request.
const internalError refusal.Reason = "internal"

// IsTemporary reports whether err says nothing against the request, so that a later try may succeed: the server is unavailable,
// limits the rate, or has failed.
func IsTemporary(err error) bool {
	reason := refusal.ReasonOf(err)
	return reason == refusal.Unavailable || reason == refusal.RateLimited || reason == internalError
}

func (c *Client) callOnce(ctx context.Context, method, path string, args access.Request, result any) error {
	ctx, cancel := context.WithTimeout(ctx, responseTimeout)
	defer cancel()
	response, err := c.send(ctx, method, path, args)
	if err != nil {
		return err
	}
	return c.decode(response, result)
}

// decode reads a successful answer into result, and closes it.
func (c *Client) decode(response *http.Response, result any) error {
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(result); err != nil {
		return c.unavailable(fmt.Errorf("read its answer: %w", err))
	}
	return nil
}

// send sends one request, with args in the query of a GET and otherwise as JSON. It returns a response only if it is a success,
// and the caller must then close its body.
func (c *Client) send(ctx context.Context, method, path string, args access.Request) (*http.Response, error) {
	var body bytes.Buffer
	if method == http.MethodGet {
		path += "?" + query(args).Encode()
	} else {
		encoder := json.NewEncoder(&body)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(args); err != nil {
			return nil, err
		}
	}
	if body.Len() > workflow.MaxRequestBytes {
		return nil, workflow.RequestTooLarge()
	}
	request, err := http.NewRequestWithContext(ctx, method, c.base+"/api/v1"+path, &body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	return c.do(request)
}

// do sends a request with the client's credential, and returns as [Client.send] does.
func (c *Client) do(request *http.Request) (*http.Response, error) {
	token, err := c.token(request.Context())
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+token)

	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.unavailable(errors.Unwrap(err))
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response, nil
	}
	defer response.Body.Close()
	var refused problem.Problem
	err = json.NewDecoder(response.Body).Decode(&refused)
	if err != nil || refused.Reason == "" {
		return nil, c.unavailable(fmt.Errorf("something else answered %s", response.Status))
	}
	return nil, refused.Refusal()
}

func (c *Client) unavailable(cause error) error {
	return &refusal.Error{Reason: refusal.Unavailable, Detail: fmt.Sprintf("cannot reach Baton at %s: %v", c.base, cause), Cause: cause}
}

// query encodes the fields of args that are not zero.
func query(args access.Request) url.Values {
	values := url.Values{}
	fields := reflect.ValueOf(args).Elem()
	for _, field := range arguments.Fields(fields.Type()) {
		if value := fields.FieldByIndex(field.Index); !value.IsZero() {
			values.Set(field.Name, fmt.Sprint(reflect.Indirect(value)))
		}
	}
	return values
}
