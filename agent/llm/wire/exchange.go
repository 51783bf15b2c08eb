package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	openai "github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"sayso/agent/llm"
)

// Stream is the events of one reply, as go-openai gives them.
type Stream interface {
	// RecvRaw returns an event's JSON, which is valid until the next call, or io.EOF at [DONE].
	RecvRaw() ([]byte, error)
	Close() error
}

// doer is an openai.HTTPDoer. It is given only a path: the Server adds the address and the key.
type doer func(*http.Request) (*http.Response, error)

func (d doer) Do(request *http.Request) (*http.Response, error) { return d(request) }

func (d doer) client() *openai.Client {
	return openai.NewClientWithConfig(openai.ClientConfig{HTTPClient: d})
}

// OpenAI returns a client for one streaming call. Its reader gets the events framed anew,
// as by itself it takes a cut stream for a finished one and loses most errors.
func (a *Attempt) OpenAI(overlay Overlay) *openai.Client {
	return doer(func(request *http.Request) (*http.Response, error) {
		body := make([]byte, request.ContentLength)
		_, _ = io.ReadFull(request.Body, body) // It is in memory.
		events, err := a.post(request, body, overlay)
		if err != nil {
			return nil, err
		}
		return &http.Response{StatusCode: http.StatusOK, Body: events}, nil
	}).client()
}

// Post opens a stream at a path below the base URL, for an API that go-openai does not speak.
func (a *Attempt) Post(ctx context.Context, path string, value any) (Stream, error) {
	body, err := json.Marshal(value)
	if err != nil {
		return nil, unwritable(err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, path, nil)
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"text/event-stream"}}
	return a.post(request, body, Overlay{})
}

func (a *Attempt) post(request *http.Request, body []byte, overlay Overlay) (events *framer, err error) {
	if body, err = overlay.apply(body); err == nil {
		body, err = ownFields(a.Body).apply(body)
	}
	if err != nil {
		return nil, unwritable(err)
	}
	// With this, Go sends the request again by itself if a kept connection has died. Nil is not sent.
	request.Header["Idempotency-Key"] = nil
	err = a.server.send(request, body, func(response io.ReadCloser) (err error) {
		a.dog.ReadCloser = &pacedBody{ReadCloser: response}
		events, err = newFramer(a.dog, a.server)
		return err
	})
	a.accepted = err == nil
	return events, err
}

// ownFields returns the top-level fields that the settings lay over every request.
func ownFields(body map[string]json.RawMessage) Fields {
	fields := Fields{}
	for name, value := range body {
		fields[gjson.Escape(name)] = value
		if bytes.Equal(value, []byte("null")) {
			fields[gjson.Escape(name)] = nil
		}
	}
	return fields
}

func unwritable(err error) error {
	return &llm.Error{Kind: llm.Refused, Cause: fmt.Sprintf("the request cannot be written: %v", err)}
}
