package connect_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"sayso/agent/llm"
	"sayso/agent/llm/connect"
	"sayso/agent/llm/scripted"
	"sayso/config"
)

var (
	apis  = []string{config.APIChat, config.APIResponses, config.APIAnthropic}
	tools = []llm.ToolSpec{
		{Name: "read", Description: "Read a file.", Parameters: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"},"limit":{"type":"integer"}}}`)},
		{Name: "list", Description: "List files.", Parameters: json.RawMessage(`{"type":"object"}`)},
	}
)

func eachAPI(t *testing.T, test func(t *testing.T, api string)) {
	for _, api := range apis {
		t.Run(api, func(t *testing.T) { test(t, api) })
	}
}

// serve starts a scripted server, and fails the test if it ever refuses a request.
func serve(t *testing.T, api string, replies ...scripted.Reply) (*scripted.Server, config.Endpoint) {
	t.Helper()
	server, err := scripted.Start(replies...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		server.Close()
		if refused := server.Refused(); len(refused) > 0 {
			t.Errorf("the server refused: %q", refused)
		}
	})
	return server, config.Endpoint{BaseURL: server.URL(), API: api, Model: "m"}
}

func handle(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

type transport func(*http.Request) io.Reader

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(f(r))}, nil
}

// inMemory answers every request without a socket, for a fake clock, fuzzing and benchmarks.
func inMemory(tb testing.TB, api string, body transport) config.Endpoint {
	sockets := http.DefaultTransport
	http.DefaultTransport = body
	tb.Cleanup(func() { http.DefaultTransport = sockets })
	return config.Endpoint{BaseURL: "http://127.0.0.1:1/v1", API: api, Model: "m"}
}

func asking(messages ...llm.Message) llm.Request {
	return llm.Request{System: "Be brief.", Tools: tools, Messages: append([]llm.Message{llm.Text(llm.User, "hi")}, messages...)}
}

// shown is what the deltas of a reply added up to.
type shown struct{ text, reasoning, calling string }

func stream(t *testing.T, client llm.Client, request llm.Request) (llm.Reply, shown, error) {
	var s shown
	reply, err := client.Stream(t.Context(), request, func(d llm.Delta) {
		s.text, s.reasoning = s.text+d.Text, s.reasoning+d.Reasoning
		if d.Calling != "" {
			s.calling = d.Calling
		}
	})
	return reply, s, err
}

func mustStream(t *testing.T, client llm.Client, request llm.Request) llm.Reply {
	t.Helper()
	reply, s, err := stream(t, client, request)
	if err != nil {
		t.Fatal(err)
	}
	if s.text != reply.Message.Text() || s.reasoning != reply.Message.Reasoning() {
		t.Errorf("the deltas gave %q, but the reply is %q and %q", s, reply.Message.Text(), reply.Message.Reasoning())
	}
	return reply
}

// play returns a client whose server sends body once.
func play(t *testing.T, api, body string) llm.Client {
	_, e := serve(t, api, scripted.Reply{Raw: body})
	return connect.New(e, nil)
}

// answered returns a reply as a resumed session has it: with ids, through JSON, and followed by results.
func answered(t *testing.T, reply llm.Reply, step int) []llm.Message {
	t.Helper()
	messages := []llm.Message{reply.Message}
	for i, call := range reply.Message.Calls() {
		call.ID = fmt.Sprintf("s%04dc%03d", step, i)
		messages = append(messages, result(call.ID, "output of "+call.Name))
	}
	logged, err := json.Marshal(messages)
	var resumed []llm.Message
	if err := errors.Join(err, json.Unmarshal(logged, &resumed)); err != nil {
		t.Fatal(err)
	}
	return resumed
}

func result(id, output string) llm.Message {
	return llm.Message{Role: llm.Tool, Parts: []llm.Part{{Type: llm.ResultPart, Result: &llm.Result{CallID: id, Output: output}}}}
}

func calling(ids ...string) llm.Message {
	m := llm.Message{Role: llm.Assistant}
	for _, id := range ids {
		m.Parts = append(m.Parts, llm.Part{Type: llm.CallPart, Call: &llm.Call{ID: id, ServerID: "functions.read:0", Name: "read", Arguments: json.RawMessage(`{}`)}})
	}
	return m
}

func picture() llm.Message {
	return llm.Message{Role: llm.User, Parts: []llm.Part{{Type: llm.ImagePart, Image: &llm.Image{MediaType: "image/png", Data: []byte("PNG")}}}}
}

// callsOf writes a reply's calls as name{arguments}, or name!what was malformed.
func callsOf(reply llm.Reply) string {
	var calls []string
	for _, call := range reply.Message.Calls() {
		if call.Malformed != "" {
			calls = append(calls, call.Name+"!"+call.Malformed)
		} else {
			calls = append(calls, call.Name+string(call.Arguments))
		}
	}
	return strings.Join(calls, " ")
}

func sse(events ...string) string { return "data: " + strings.Join(events, "\n\ndata: ") + "\n\n" }

func delta(fields string) string { return `{"choices":[{"delta":{` + fields + `}}]}` }

func says(text string) string {
	quoted, _ := json.Marshal(text)
	return delta(`"content":` + string(quoted))
}

func finish(reason string) string {
	return `{"choices":[{"delta":{},"finish_reason":"` + reason + `"}]}`
}

func lastRequest(server *scripted.Server) scripted.Request {
	requests := server.Requests()
	return requests[len(requests)-1]
}

// holds checks text for each of the pieces, or for its absence if it starts with "!".
func holds(t *testing.T, text string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if bare, absent := strings.CutPrefix(piece, "!"); strings.Contains(text, bare) == absent {
			t.Errorf("want %s in\n%s", piece, text)
		}
	}
}

func faultOf(t *testing.T, err error, kind llm.ErrorKind) *llm.Error {
	t.Helper()
	fault, ok := errors.AsType[*llm.Error](err)
	if !ok || fault.Kind != kind {
		t.Fatalf("got %#v, want an error of kind %s", err, kind)
	}
	return fault
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}
