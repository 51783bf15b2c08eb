package scripted

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"sync/atomic"
	"time"
	"unicode/utf8"
)

const (
	textPiece     = 16
	argumentPiece = 128
)

// object is a JSON object. Replies are built from these, not from the client's types, so that each checks the other.
type object map[string]any

// stream is one reply on its way out.
type stream struct {
	Reply
	w   http.ResponseWriter
	ctx context.Context
	ids *atomic.Int64
	// ended silences whatever follows a cut.
	ended bool
}

func (s *stream) serve(write func(*stream)) {
	status := cmp.Or(s.Status, http.StatusOK)
	if status == http.StatusOK {
		s.w.Header().Set("Content-Type", "text/event-stream")
	}
	for name, value := range s.Headers {
		s.w.Header().Set(name, value)
	}
	switch {
	case s.Raw != "":
		s.w.WriteHeader(status)
		s.send(s.Raw)
		s.hold()
	case status != http.StatusOK:
		writeJSON(s.w, status, object{"error": object{"message": cmp.Or(s.Text, http.StatusText(status))}})
	default:
		write(s)
	}
}

func (s *stream) send(text string) {
	if s.ended {
		return
	}
	_, err := io.WriteString(s.w, text)
	s.ended = err != nil || http.NewResponseController(s.w).Flush() != nil
}

func (s *stream) data(value object) {
	encoded, _ := json.Marshal(value) // Objects hold only strings, numbers and each other.
	s.send("data: " + string(encoded) + "\n\n")
}

// event sends data under a name, as Responses and Anthropic do.
func (s *stream) event(name string, value object) {
	value["type"] = name
	s.send("event: " + name + "\n")
	s.data(value)
}

// pieces yields text in whole characters, at the reply's pace.
func (s *stream) pieces(text string, size int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" && !s.ended {
			n := min(size, len(text))
			for n < len(text) && !utf8.RuneStart(text[n]) {
				n++
			}
			if !yield(text[:n]) {
				return
			}
			text = text[n:]
			if s.Pace > 0 {
				select {
				case <-time.After(s.Pace):
				case <-s.ctx.Done():
					s.ended = true
				}
			}
		}
	}
}

// hold stands between the text and the calls.
func (s *stream) hold() {
	if s.Hold != nil {
		select {
		case <-s.Hold:
		case <-s.ctx.Done():
			s.ended = true
		}
	}
	s.ended = s.ended || s.Cut && len(s.Calls) == 0
}

// arguments sends the arguments of call i through emit, and makes the cut if it falls there.
func (s *stream) arguments(i int, emit func(string)) {
	text := s.Calls[i].Arguments
	cut := s.Cut && i == len(s.Calls)-1
	if cut {
		text = text[:len(text)/2]
	}
	for piece := range s.pieces(text, argumentPiece) {
		emit(piece)
	}
	s.ended = s.ended || cut
}

func (s *stream) id(prefix string) string { return fmt.Sprint(prefix, s.ids.Add(1)) }

func (s *stream) outputTokens() int {
	size := len(s.Text) + len(s.Reasoning)
	for _, call := range s.Calls {
		size += len(call.Name) + len(call.Arguments)
	}
	return size/4 + 1
}

// finish picks the API's word for how the reply ended.
func (s *stream) finish(stop, calls, length string) string {
	switch {
	case s.Finish != "":
		return s.Finish
	case s.Truncated:
		return length
	case len(s.Calls) > 0:
		return calls
	}
	return stop
}
