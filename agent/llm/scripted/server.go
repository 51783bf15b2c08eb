// Package scripted is a model server on loopback that answers from a script, for tests and the demo.
// It speaks chat completions, Responses and Anthropic Messages, and like the real servers it
// answers 400 to a request that breaks the API's rules.
package scripted

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Model is the name in the server's list of models. It answers to any name.
const Model = "scripted"

// Reply is the answer to one request.
type Reply struct {
	Text, Reasoning string
	Calls           []Call
	// Pace is the time between pieces.
	Pace time.Duration
	// Hold lets the reasoning and text go out, and keeps the rest until it can be received from.
	Hold <-chan struct{}
	// InputTokens is the usage to report. Zero means a quarter of the request's bytes.
	InputTokens int
	// Status, from 300 up, makes the reply an error whose body is Raw, or else holds Text as its message.
	Status int
	// Raw is a whole body, sent in place of the text and calls.
	Raw     string
	Headers map[string]string
	// Cut ends the stream with no finish, halfway through the last call's arguments if there is a call.
	Cut bool
	// Truncated finishes the reply as one that ran into the output limit.
	Truncated bool
	// Finish replaces the API's word for why the reply ended. On Responses it is the reason for an incomplete one.
	Finish string
}

// Call is a tool call. Arguments are sent as they are, valid or not.
type Call struct{ Name, Arguments string }

// Server is a running scripted model.
type Server struct {
	url    string
	http   *http.Server
	answer func(Request) Reply
	ids    atomic.Int64
	window atomic.Int64

	mu       sync.Mutex
	script   []Reply
	requests []Request
	refused  []string
}

// Start serves the replies in order, one a request, and "Done." once they are used up.
func Start(replies ...Reply) (*Server, error) {
	return start(&Server{script: slices.Clone(replies), answer: func(Request) Reply { return Reply{Text: "Done."} }})
}

// StartFunc serves what answer returns. Requests that overlap call it concurrently.
func StartFunc(answer func(Request) Reply) (*Server, error) {
	return start(&Server{answer: answer})
}

func start(s *Server) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("starting the scripted model: %w", err)
	}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/chat/completions", s.handler(readChat, writeChat))
	mux.Handle("POST /v1/responses", s.handler(readResponses, writeResponses))
	mux.Handle("POST /v1/messages", s.handler(readAnthropic, writeAnthropic))
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, object{"object": "list", "data": []object{{"id": Model, "object": "model", "context_length": s.window.Load()}}})
	})
	s.url = "http://" + listener.Addr().String() + "/v1"
	s.http = &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	go func() { _ = s.http.Serve(listener) }() // Serve ends with an error when Close is called.
	return s, nil
}

// URL returns the base URL, which ends in /v1.
func (s *Server) URL() string { return s.url }

// Close stops the server and ends the replies in flight.
func (s *Server) Close() { _ = s.http.Close() }

// SetWindow gives the model a context window in the server's list. At first it has none.
func (s *Server) SetWindow(tokens int64) { s.window.Store(tokens) }

// Add puts more replies at the end of the script.
func (s *Server) Add(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, replies...)
}

// Requests returns every request for a reply so far, refused ones too.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Forget drops the requests so far, which a long run would otherwise hold in memory.
func (s *Server) Forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = nil
}

// Refused returns the rule that each refused request broke. Those use up no reply.
func (s *Server) Refused() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.refused)
}

func (s *Server) handler(read func(*Request) error, write func(*stream)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		request := Request{Body: body, Header: r.Header}
		fault := read(&request)
		reply, scripted := s.record(request, fault)
		if !scripted {
			reply = s.answer(request)
		}
		if reply.InputTokens == 0 {
			reply.InputTokens = len(body) / 4
		}
		out := &stream{Reply: reply, w: w, ctx: r.Context(), ids: &s.ids}
		out.serve(write)
	}
}

// record notes a request and returns the reply that the rules or the script have for it, if any.
func (s *Server) record(request Request, fault error) (Reply, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	if fault != nil {
		s.refused = append(s.refused, fault.Error())
		return Reply{Status: http.StatusBadRequest, Text: fault.Error()}, true
	}
	if len(s.script) == 0 {
		return Reply{}, false
	}
	reply := s.script[0]
	s.script = s.script[1:]
	return reply, true
}

func writeJSON(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // A client that has left needs no answer.
}
