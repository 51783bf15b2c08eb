package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sayso/agent/llm"
	"sayso/config"
)

// Attempt is what an API shapes a request from.
type Attempt struct {
	config.Endpoint
	System, CacheKey string
	Tools            []llm.ToolSpec
	Turns            []Turn

	lessons  *lessons
	asked    [][]string
	messages int
}

func newAttempt(e config.Endpoint, r llm.Request, origin string, known *lessons) *Attempt {
	a := &Attempt{Endpoint: e, System: r.System, CacheKey: r.CacheKey, Tools: r.Tools, lessons: known, messages: len(r.Messages)}
	a.Turns = history(r, origin, known.staleBefore)
	for i, turn := range a.Turns {
		// Otherwise one picture would make every later request to a text-only model fail.
		if len(turn.Images) > 0 && a.Complained("image", "multimodal", "vision") {
			a.Turns[i].Images, a.Turns[i].Text = nil, paragraphs(turn.Text, imageLeftOut)
		}
	}
	return a
}

// Complaint returns the error, in lower case, with which this server once refused a request in any
// of these words, or "". Asking is also a promise: if this request is refused in those words,
// the next attempt gets the other answer. So ask only where the answer changes the request.
func (a *Attempt) Complaint(words ...string) string {
	said := a.lessons.complaints[words[0]]
	if said == "" {
		a.asked = append(a.asked, words)
	}
	return said
}

// Complained reports whether there is a Complaint.
func (a *Attempt) Complained(words ...string) bool { return a.Complaint(words...) != "" }

// lessons are what a server's refusals have taught.
type lessons struct {
	// complaints are kept under the first of the words that were asked about.
	complaints map[string]string
	// staleBefore is the index of the first message whose signed reasoning the server has not refused.
	staleBefore int
}

func (l lessons) copyFor(r llm.Request) *lessons {
	l.complaints = maps.Clone(l.complaints)
	if l.staleBefore > len(r.Messages) {
		l.staleBefore = 0
	}
	return &l
}

// learn reports whether a refusal calls for a different attempt.
func (l *lessons) learn(a *Attempt, refusal string) bool {
	refusal = strings.ToLower(refusal)
	signed := slices.ContainsFunc(a.Turns, func(t Turn) bool { return t.Opaque != nil })
	if signed && mentions(refusal, "invalid `signature`", "invalid signature", "signature is not valid", "corrupted thought signature",
		"cannot be modified", "invalid_encrypted_content", "could not be verified", "required following item", "items are not persisted") {
		l.staleBefore = a.messages
		return true
	}
	for _, words := range a.asked {
		if mentions(refusal, words...) {
			if l.complaints == nil {
				l.complaints = map[string]string{}
			}
			l.complaints[words[0]] = refusal
			return true
		}
	}
	return false
}

func mentions(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// Body is a request's top-level fields, each a value for encoding/json.
type Body map[string]any

// encode lays the user's fields over the body and writes it with its keys in order.
func (b Body) encode(e config.Endpoint) ([]byte, error) {
	b["model"], b["stream"] = e.Model, true
	for name, value := range e.Body {
		b[name] = value
		if string(value) == "null" {
			delete(b, name)
		}
	}
	encoded, err := marshal(b)
	if err != nil {
		return nil, fmt.Errorf("writing the request: %w", err)
	}
	return encoded, nil
}

// marshal leaves <, > and & as they are, since code is full of them.
func marshal(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}
