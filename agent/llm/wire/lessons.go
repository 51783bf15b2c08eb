package wire

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"sayso/agent/llm"
)

// leastOutput is the lowest output limit under which a reply is still worth asking for.
const leastOutput = 1024

// lessons are what a server's refusals have taught.
type lessons struct {
	// complaints are kept under the first of the words that were asked about.
	complaints map[string]string
	// The server refused signed reasoning, or an image, somewhere before these messages.
	// Unless they are left out, every later request fails too. The model gets imageNote for each image.
	staleBefore, imagesBefore int
	imageNote                 string
	// The server's limits, or zero, and the tools whose schemas it refused.
	maxOutput, maxTools int
	refusedTools        []string
	// notices wait for the next reply.
	notices []string
}

func (l lessons) copyFor(r llm.Request) *lessons {
	l.complaints = maps.Clone(l.complaints)
	l.refusedTools = slices.Clone(l.refusedTools)
	l.notices = slices.Clone(l.notices)
	// A history that has become shorter is another history.
	if max(l.staleBefore, l.imagesBefore) > len(r.Messages) {
		l.staleBefore = 0
		l.imagesBefore = 0
	}
	return &l
}

func (l *lessons) notify(format string, args ...any) {
	l.notices = append(l.notices, fmt.Sprintf(format, args...))
}

// learn reports whether a refusal calls for a different attempt. Each lesson can be learnt only once
// for a request, or only towards a smaller figure, so the attempts come to an end.
func (l *lessons) learn(a *Attempt, fault *llm.Error, body string) bool {
	body = strings.ToLower(body)
	if limit := numberIn(body, outputPattern); limit >= leastOutput && (a.MaxOutput == 0 || limit < a.MaxOutput) {
		l.maxOutput = limit
		if fault.Kind == llm.Quota {
			l.notify("The account's credit covers only %d tokens a reply, so replies are limited to that.", limit)
		}
		return true
	}
	if fault.Kind != llm.Refused && fault.Kind != llm.Overflow {
		return false
	}
	if fault.Status == http.StatusRequestEntityTooLarge {
		return l.shedImages(a)
	}
	signed := slices.ContainsFunc(a.Turns, func(t Turn) bool { return t.Opaque != nil })
	if signed && mentions(body, "invalid `signature`", "invalid signature", "signature is not valid", "corrupted thought signature",
		"cannot be modified", "invalid_encrypted_content", "could not be verified", "required following item", "items are not persisted") {
		l.staleBefore = len(a.messages)
		return true
	}
	if fault.Kind == llm.Refused && l.shedTools(a, body) {
		return true
	}
	if slices.ContainsFunc(a.Turns, Turn.hasImages) && mentions(body, "image", "multimodal", "vision") {
		l.imagesBefore = len(a.messages)
		l.imageNote = imageRefused
		l.notify("The model did not get the images, as the server refused them: %s", fault.Said)
		return true
	}
	for _, words := range a.asked {
		if mentions(body, words...) {
			if l.complaints == nil {
				l.complaints = map[string]string{}
			}
			l.complaints[words[0]] = body
			return true
		}
	}
	return false
}

// shedImages makes a request smaller by the images that the model has seen, or else by those that a tool
// has just given. One that the user has just attached is never dropped: their prompt would make no sense.
func (l *lessons) shedImages(a *Attempt) bool {
	seen := len(a.messages)
	for seen > 0 && a.messages[seen-1].Role != llm.Assistant {
		seen--
	}
	switch last := len(a.Turns) - 1; {
	case slices.ContainsFunc(a.Turns[:last], Turn.hasImages) && l.imagesBefore < seen:
		l.imagesBefore = seen
		l.notify("Earlier images are left out, as the request was larger than the server takes.")
	case a.Turns[last].hasImages() && len(a.Turns[last].Images) == 0:
		l.imagesBefore = len(a.messages)
		l.notify("The model did not get the images that it read, as the request was larger than the server takes.")
	default:
		return false
	}
	l.imageNote = imageTooLarge
	return true
}

func mentions(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
