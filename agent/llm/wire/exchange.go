package wire

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"

	openai "github.com/sashabaranov/go-openai"
)

// Events is the stream of one reply.
type Events interface {
	// Next returns an event's data, which is valid until the next call, or io.EOF.
	Next() ([]byte, error)
	Close() error
}

// Exchange is one request and its response.
type Exchange struct {
	server *Server
	body   []byte
	dog    *watchdog
	// accepted is set once the server has begun a reply; complaint holds its words if it refused.
	accepted  bool
	complaint string
}

// Post opens a stream at a path below the base URL, for an API that go-openai does not speak.
func (x *Exchange) Post(ctx context.Context, path string) (Events, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "text/event-stream")
	return x.send(request)
}

// send completes a request that has only a path, and frames the response.
func (x *Exchange) send(template *http.Request) (events *framer, err error) {
	err = x.server.tryV1(func(base url.URL) error {
		request := template.Clone(template.Context())
		request.URL = below(base, template.URL.Path)
		request.ContentLength = int64(len(x.body))
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(x.body)), nil }
		request.Body, _ = request.GetBody()
		// With this, Go sends the request again by itself if a kept connection has died. Nil is not sent.
		request.Header["Idempotency-Key"] = nil
		response, err := x.server.do(request, x.body) //nolint:bodyclose // The framer closes it.
		if err == nil {
			events, err = newFramer(x.dog.feedFrom(response.Body), x.server)
		}
		return err
	})
	if refusal, ok := errors.AsType[*serverError](err); ok {
		x.complaint = string(refusal.body)
	}
	x.accepted = err == nil
	return events, err
}

// OpenAI returns a go-openai client whose one streaming call runs through this exchange.
// Give that call an empty request, and its stream to FromOpenAI.
//
// The library's types cannot carry signatures or vendors' fields, its checks refuse models that work,
// and its reader takes a cut stream for a finished one and loses errors. So the exchange puts in
// its own body, and hands the reader events in a form that it passes on untouched.
func (x *Exchange) OpenAI() *openai.Client {
	settings := openai.DefaultConfig("")
	settings.BaseURL, settings.HTTPClient = "", doer{x}
	return openai.NewClientWithConfig(settings)
}

type doer struct{ exchange *Exchange }

func (d doer) Do(request *http.Request) (*http.Response, error) {
	events, err := d.exchange.send(request)
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: &reframer{framer: events}}, nil
}

// shield goes before each event, so that go-openai sees neither an error nor [DONE] in it.
const shield = "="

// reframer writes each event as one line.
type reframer struct {
	*framer
	line bytes.Buffer
}

func (r *reframer) Read(p []byte) (int, error) {
	if r.line.Len() == 0 {
		event, err := r.Next()
		if err != nil {
			return 0, err
		}
		r.line.WriteString("data:" + shield)
		r.line.Write(event)
		r.line.WriteByte('\n')
	}
	return r.line.Read(p)
}

// OpenAIStream is a go-openai stream of any API.
type OpenAIStream interface {
	RecvRaw() ([]byte, error)
	Close() error
}

// FromOpenAI returns the events of a stream that an OpenAI client opened.
func FromOpenAI(stream OpenAIStream, err error) (Events, error) {
	if err != nil {
		return nil, err
	}
	return openAIEvents{stream}, nil
}

type openAIEvents struct{ OpenAIStream }

func (e openAIEvents) Next() ([]byte, error) {
	event, err := e.RecvRaw()
	return bytes.TrimPrefix(event, []byte(shield)), err
}
