package forge

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/support/texts"
)

const (
	callTimeout = 2 * time.Minute
	maxAnswer   = 64 << 20
	shownChars  = 400
)

// transport carries the requests of all three client libraries. It alone holds the token, and it turns every answer but a success
// into one of this package's errors. So no library follows a redirect, waits for a rate limit or quotes the token.
type transport struct {
	token, tokenName string
	kept             keptAnswers
}

func newTransport(r Repository, token string) (*transport, error) {
	token = strings.TrimSpace(token)
	if token == "" || strings.ContainsFunc(token, func(c rune) bool { return unicode.IsSpace(c) || unicode.IsControl(c) }) {
		return nil, refuse("%s must be a token: one word, and not empty", r.TokenName())
	}
	return &transport{token: token, tokenName: r.TokenName()}, nil
}

// RoundTrip reads the whole answer, so that a connection that breaks halfway is a temporary failure too.
// It asks for what it has read before only if that has changed, and otherwise gives the earlier answer again.
func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+t.token)
	earlier := t.kept.find(request)
	if earlier.header != nil {
		request.Header.Set("If-None-Match", earlier.header.Get("ETag"))
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, t.networkError(request, err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err != nil {
		return nil, t.networkError(request, err)
	}
	complete := *response
	switch {
	case response.StatusCode == http.StatusNotModified && earlier.header != nil:
		answer = earlier.body
		complete.StatusCode = http.StatusOK
		complete.ContentLength = int64(len(answer))
		complete.Header = earlier.header.Clone()
		maps.Copy(complete.Header, response.Header)
	case response.StatusCode >= http.StatusMultipleChoices:
		return nil, t.statusError(request, response, string(answer))
	}
	t.kept.keep(request, keptAnswer{header: complete.Header.Clone(), body: answer})
	complete.Body = io.NopCloser(bytes.NewReader(answer))
	return &complete, nil
}

func (t *transport) networkError(request *http.Request, err error) error {
	message := describe(request) + ": " + t.quote(err.Error())
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return &RefusalError{Message: message}
	}
	return &TemporaryError{Message: message}
}

func (t *transport) statusError(request *http.Request, response *http.Response, answer string) error {
	status := response.StatusCode
	if rateLimited(response, answer) {
		return &RateLimitError{Wait: rateLimitWait(response)}
	}
	message := fmt.Sprintf("%s: %d %s: %s", describe(request), status, http.StatusText(status), t.quote(answer))
	switch {
	case status >= http.StatusInternalServerError || status == http.StatusRequestTimeout:
		return &TemporaryError{Message: message}
	case status < http.StatusBadRequest:
		target := t.quote(response.Header.Get("Location"))
		message = fmt.Sprintf("%s: redirected to %s: if the repository moved, give the remote its new address", describe(request), target)
	case status == http.StatusUnauthorized:
		message += fmt.Sprintf(" (%s is wrong or has expired)", t.tokenName)
	case status == http.StatusForbidden:
		message += fmt.Sprintf(" (%s has no permission for this)", t.tokenName)
	case status == http.StatusNotFound:
		message += fmt.Sprintf(" (it does not exist, or %s has no access to it)", t.tokenName)
	}
	return &RefusalError{Status: status, Message: message}
}

// rateLimited recognises a 429, and the 403 with which GitHub answers at its primary and secondary limits.
// A secondary limit need not set any header, and is then known only by the documentation that it links.
func rateLimited(response *http.Response, answer string) bool {
	if response.StatusCode != http.StatusForbidden {
		return response.StatusCode == http.StatusTooManyRequests
	}
	return response.Header.Get("X-RateLimit-Remaining") == "0" || response.Header.Get("Retry-After") != "" ||
		strings.Contains(answer, "secondary-rate-limits") || strings.Contains(answer, "#abuse-rate-limits")
}

// rateLimitWait returns the wait that an answer names, or else the minute that GitHub recommends.
func rateLimitWait(response *http.Response) time.Duration {
	if pause, ok := retry.Asked(response.Header, forgeTime(response)); ok {
		return max(pause, time.Second)
	}
	for _, prefix := range []string{"X-RateLimit-", "RateLimit-"} {
		reset, err := strconv.ParseInt(response.Header.Get(prefix+"Reset"), 10, 64)
		if err == nil && response.Header.Get(prefix+"Remaining") == "0" {
			return max(time.Unix(reset, 0).Sub(forgeTime(response)), time.Second)
		}
	}
	return time.Minute
}

// forgeTime returns when an answer was sent by the forge's own clock, which may differ from this machine's.
func forgeTime(response *http.Response) time.Time {
	if sent, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		return sent
	}
	return time.Now()
}

func describe(request *http.Request) string {
	return request.Method + " " + request.URL.Scheme + "://" + request.URL.Host + request.URL.EscapedPath()
}

// quote makes a forge's text fit for an error: one short line without the token.
func (t *transport) quote(text string) string {
	return texts.Excerpt(texts.OneLine(strings.ReplaceAll(text, t.token, "[secret]")), shownChars)
}

// call runs one operation within the timeout, and returns its failure without the wrapping that the libraries add.
func call[T any](ctx context.Context, t *transport, operation func(context.Context) (T, error)) (T, error) {
	limited, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	result, err := operation(limited)
	var (
		none      T
		rateLimit *RateLimitError
		temporary *TemporaryError
		refusal   *RefusalError
	)
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		return none, ctx.Err()
	case limited.Err() != nil:
		return none, &TemporaryError{Message: fmt.Sprintf("the forge did not answer within %s", callTimeout)}
	case errors.Is(err, ErrNotFound):
		return none, ErrNotFound
	case errors.As(err, &rateLimit):
		return none, rateLimit
	case errors.As(err, &temporary):
		return none, temporary
	case errors.As(err, &refusal):
		return none, refusal
	}
	return none, refuse("cannot use the forge's API (check the forge's kind and web address): %s", t.quote(err.Error()))
}
