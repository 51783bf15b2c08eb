package wire

import (
	"maps"
	"slices"
	"strings"

	"sayso/agent/llm"
	"sayso/config"
)

// Attempt is one request: what an API shapes it from, and the way to send it.
type Attempt struct {
	config.Endpoint
	System, CacheKey string
	Tools            []llm.ToolSpec
	Turns            []Turn

	lessons  *lessons
	asked    [][]string
	messages int
	server   *Server
	dog      *watchdog
	// accepted is set once the server has begun a reply.
	accepted bool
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
	// The server refused signed reasoning, or an image, somewhere before these messages.
	// Unless they are left out, every later request fails too.
	staleBefore, imagesBefore int
}

func (l lessons) copyFor(r llm.Request) *lessons {
	l.complaints = maps.Clone(l.complaints)
	// A history that has become shorter is another history.
	if max(l.staleBefore, l.imagesBefore) > len(r.Messages) {
		l.staleBefore, l.imagesBefore = 0, 0
	}
	return &l
}

// learn reports whether a refusal calls for a different attempt.
func (l *lessons) learn(a *Attempt, kind llm.ErrorKind, refusal string) bool {
	if kind != llm.Refused && kind != llm.Overflow {
		return false
	}
	refusal = strings.ToLower(refusal)
	signed := slices.ContainsFunc(a.Turns, func(t Turn) bool { return t.Opaque != nil })
	if signed && mentions(refusal, "invalid `signature`", "invalid signature", "signature is not valid", "corrupted thought signature",
		"cannot be modified", "invalid_encrypted_content", "could not be verified", "required following item", "items are not persisted") {
		l.staleBefore = a.messages
		return true
	}
	pictured := slices.ContainsFunc(a.Turns, func(t Turn) bool { return len(t.Images) > 0 })
	if pictured && mentions(refusal, "image", "multimodal", "vision") {
		l.imagesBefore = a.messages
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
