// Package webhook posts notices as JSON, signed as Standard Webhooks specifies.
package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/reports"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

// Notifier sends notices to webhooks. It implements [notify.Notifier].
type Notifier struct{}

// Payload is the JSON body of a webhook request.
type Payload struct {
	Type      workflow.NoticeEvent `json:"type"`
	Timestamp time.Time            `json:"timestamp"`
	Data      Data                 `json:"data"`
}

// Data is the content of a notice. It is separate from [notify.Message] because receivers rely on its JSON form.
type Data struct {
	Reason    workflow.Wait          `json:"reason,omitempty"`
	Headline  string                 `json:"headline"`
	Task      *notify.TaskMention    `json:"task,omitempty"`
	Stage     *notify.StageMention   `json:"stage,omitempty"`
	Excerpt   string                 `json:"excerpt"`
	Checks    []workflow.CheckResult `json:"checks,omitempty"`
	Unchecked []string               `json:"unchecked,omitempty"`
	Options   []string               `json:"options,omitempty"`
	Flags     []flags.Flag           `json:"flags,omitempty"`
	Landing   *workflow.Landing      `json:"landing,omitempty"`
	URL       string                 `json:"url"`
	Digest    *reports.Digest        `json:"digest,omitempty"`
}

// client follows no redirects, because a redirect would hand a signed message to an address that no admin chose.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Send posts the envelope's message to its webhook. Any status of 300 or above is a failure, and 410 Gone is a final one.
// The returned ref is always "", since a webhook's message cannot be rewritten.
func (Notifier) Send(ctx context.Context, envelope notify.Envelope) (string, error) {
	request, err := signedRequest(ctx, envelope)
	if err != nil {
		return "", notify.WithoutURL(err)
	}
	response, err := client.Do(request)
	if err != nil {
		return "", notify.WithoutURL(err)
	}
	defer response.Body.Close()
	if status := response.StatusCode; status >= http.StatusMultipleChoices {
		pause, _ := retry.Asked(response.Header, time.Now())
		return "", &notify.Failure{
			Answer:     fmt.Sprint(status, " ", http.StatusText(status)),
			Final:      status == http.StatusGone,
			RetryAfter: pause,
		}
	}
	return "", nil
}

// signedRequest builds the POST for an envelope. Its webhook-id is the same on every retry, so a receiver can drop duplicates.
func signedRequest(ctx context.Context, envelope notify.Envelope) (*http.Request, error) {
	m := envelope.Message
	notice := m.Notice
	data := Data{
		Reason:    notice.Wait,
		Headline:  m.Headline,
		Task:      m.Task,
		Stage:     m.Stage,
		Excerpt:   m.Excerpt,
		Checks:    m.Checks,
		Unchecked: m.Unchecked,
		Options:   m.Options,
		Flags:     m.Flags,
		Landing:   m.Landing,
		URL:       m.URL,
		Digest:    m.Digest,
	}
	body, err := json.Marshal(Payload{Type: notice.Event, Timestamp: notice.Time(), Data: data})
	if err != nil {
		return nil, err
	}
	key, _ := notify.WebhookKey(envelope.Secret)
	signer, err := standardwebhooks.NewWebhookRaw(key)
	if err != nil {
		return nil, err
	}
	id := fmt.Sprintf("msg_%d_%d_%d_%s", envelope.To.ID, notice.TaskID, notice.Moment, notice.Event)
	now := time.Now()
	signature, err := signer.Sign(id, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, envelope.To.Address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, nil
}
