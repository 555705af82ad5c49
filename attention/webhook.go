package attention

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
)

// webhook posts each alert as JSON.
type webhook struct{ url string }

func (webhook) Name() string    { return "webhook" }
func (webhook) Reachable() bool { return true }

func (w webhook) Send(ctx context.Context, alert Alert) (string, error) {
	body, err := json.Marshal(alert)
	if err != nil {
		return "", notSent(err)
	}
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.url, bytes.NewReader(body))
	if err != nil {
		return "", notSent(withoutAddress(err))
	}
	request.Header.Set("Content-Type", "application/json")
	// A kept connection that has gone stale would leave it unknown whether the alert arrived.
	request.Close = true

	// The owner named one address, so a redirect is not followed.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		if err = withoutAddress(err); !connected.Load() {
			err = notSent(err)
		}
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode < http.StatusMultipleChoices {
		return "", nil
	}
	err = fmt.Errorf("the server answered %d; check attention.webhookUrl", response.StatusCode)
	// After any other 5xx, the server or the one behind it may have acted.
	if response.StatusCode < http.StatusInternalServerError || response.StatusCode == http.StatusServiceUnavailable {
		err = notSent(err)
	}
	return "", err
}

// withoutAddress keeps the webhook's address, which often holds a key, out of logs.
func withoutAddress(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
