package llm

import (
	"context"
	"encoding/json"
)

// Client speaks one wire API to one model.
type Client interface {
	// Stream makes one attempt, calling onDelta as pieces arrive. A reply that
	// was cut off is an error, never a short Reply. Server faults are *Error.
	Stream(ctx context.Context, request Request, onDelta func(Delta)) (Reply, error)
}

// Request is everything a model is given for one step.
type Request struct {
	System string
	Tools  []ToolSpec
	// Preamble starts the first message. It holds what differs from folder to folder, so that a server's cache of System and Tools serves them all.
	Preamble string
	Messages []Message
	// CacheKey is stable for a session, for servers that route their prompt cache by one.
	CacheKey string
	// PrefixStart is the index of the first message written under this system prompt, tool list
	// and history. Reasoning that is signed over its prefix is not sent back for earlier ones.
	PrefixStart int
}

// ToolSpec describes a tool to the model.
type ToolSpec struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// Delta is a piece of a reply in flight.
type Delta struct {
	Text, Reasoning string
	// Calling names the tool whose arguments are arriving, and ArgumentBytes counts them so far.
	Calling       string
	ArgumentBytes int
	// Path is the file that the call is about, once the start of its arguments has named one.
	Path string
}

// Reply is a model's finished answer.
type Reply struct {
	Message Message
	Usage   Usage
	// Truncated is set when the model ran into its output limit.
	Truncated bool
	// Unfinished is set when the reply has no calls and yet is no answer. It must not end a turn as a success.
	Unfinished *Unfinished
	// Notices tell the user, once each, what was left out or lowered for the server to take the request.
	Notices []string
}

// Unfinished gives the user the Cause, and the model a Prompt with which to ask it again.
type Unfinished struct {
	Cause, Prompt string
	// Paused is set when the text so far is the start of the answer.
	Paused bool
}

// Usage is what the server counted. Zero means that it did not say.
type Usage struct {
	// InputTokens is the whole prompt, cached tokens included.
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
	CachedTokens int `json:"cached_tokens,omitempty"`
	// Cost is in US dollars.
	Cost float64 `json:"cost,omitempty"`
}

// Add returns the sum of two usages.
func (u Usage) Add(v Usage) Usage {
	return Usage{u.InputTokens + v.InputTokens, u.OutputTokens + v.OutputTokens, u.CachedTokens + v.CachedTokens, u.Cost + v.Cost}
}
