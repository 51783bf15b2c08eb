// Package llm says what a conversation with a model is, apart from any wire
// format. The packages below it each speak one API.
package llm

import (
	"encoding/json"
	"slices"
	"strings"
)

// Role says who a message is from.
type Role string

// The roles. A tool message holds one result.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Message is one entry of the conversation. Its JSON form is part of the session log.
type Message struct {
	Role  Role   `json:"role"`
	Parts []Part `json:"parts"`
	// Origin names the server and model that wrote an assistant message.
	// Reasoning and Opaque go back to that origin only.
	Origin string `json:"origin,omitempty"`
	// Opaque is what the server wants back unchanged, such as signatures.
	// Only the wire package that made it looks inside.
	Opaque json.RawMessage `json:"opaque,omitempty"`
}

// PartType says which fields of a Part are set.
type PartType string

// The kinds of part.
const (
	TextPart      PartType = "text"
	ReasoningPart PartType = "reasoning"
	ImagePart     PartType = "image"
	CallPart      PartType = "call"
	ResultPart    PartType = "result"
)

// Part is one piece of a message's content.
type Part struct {
	Type   PartType `json:"type"`
	Text   string   `json:"text,omitempty"`
	Image  *Image   `json:"image,omitempty"`
	Call   *Call    `json:"call,omitempty"`
	Result *Result  `json:"result,omitempty"`
}

// Image is a picture attached by the user, or read by a tool.
type Image struct {
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

// Call is the model's request to use a tool.
type Call struct {
	// ID is sayso's own: unique in a session, and nine letters and digits, which every server accepts.
	// A client leaves it empty in a reply.
	ID string `json:"id"`
	// ServerID is the id that the server gave, which may be empty or repeated.
	ServerID string `json:"server_id,omitempty"`
	Name     string `json:"name"`
	// Arguments is always a JSON object, as some servers refuse a history with anything else.
	Arguments json.RawMessage `json:"arguments"`
	// Malformed holds what the model sent when that was not an object. Such a call must not run.
	Malformed string `json:"malformed,omitempty"`
}

// Result answers the call whose ID it names.
type Result struct {
	CallID string  `json:"call_id"`
	Output string  `json:"output"`
	Failed bool    `json:"failed,omitempty"`
	Images []Image `json:"images,omitempty"`
}

// Text makes a message that holds only text.
func Text(role Role, text string) Message {
	return Message{Role: role, Parts: []Part{{Type: TextPart, Text: text}}}
}

// Text returns the message's text parts, joined.
func (m Message) Text() string { return m.join(TextPart) }

// Reasoning returns the message's reasoning parts, joined.
func (m Message) Reasoning() string { return m.join(ReasoningPart) }

// Calls returns the message's tool calls, in order.
func (m Message) Calls() []*Call {
	var calls []*Call
	for _, part := range m.Parts {
		if part.Call != nil {
			calls = append(calls, part.Call)
		}
	}
	return calls
}

// HasImages reports whether the message, or a result in it, holds an image.
func (m Message) HasImages() bool {
	return slices.ContainsFunc(m.Parts, func(p Part) bool { return p.Image != nil || p.Result != nil && len(p.Result.Images) > 0 })
}

func (m Message) join(kind PartType) string {
	var texts []string
	for _, part := range m.Parts {
		if part.Type == kind {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "")
}
