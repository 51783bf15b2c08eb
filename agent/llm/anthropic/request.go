// Package anthropic speaks Anthropic's Messages API, with prompt caching.
package anthropic

import (
	"context"
	"encoding/json"
	"io"
	"strings"

	"sayso/agent/llm"
	"sayso/agent/llm/wire"
	"sayso/config"
)

const (
	// The API demands a limit. This is for a model of no known family; one that allows less names its own in an error.
	defaultMaxOutput = 32000
	usualWindow      = 200_000
	leastBudget      = 1024
	adaptive         = "adaptive"
	ephemeral        = `{"type":"ephemeral"}`
)

// New returns a client that records its traffic in debug, unless that is nil.
func New(e config.Endpoint, debug io.Writer) llm.Client {
	return wire.NewClient(wire.API{Name: config.APIAnthropic, Open: open, NewDecoder: newDecoder}, e, debug)
}

type request struct {
	Model     string       `json:"model"`
	Stream    bool         `json:"stream"`
	MaxTokens int          `json:"max_tokens"`
	Thinking  thinking     `json:"thinking,omitzero"`
	Output    outputConfig `json:"output_config,omitzero"`
	Tools     []tool       `json:"tools,omitempty"`
	System    []block      `json:"system,omitempty"`
	Messages  []message    `json:"messages"`
}

type tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"input_schema"`
	// Without Eager the server is silent until a long argument is whole, which looks like a stall.
	Eager bool `json:"eager_input_streaming,omitempty"`
}

type outputConfig struct {
	Effort string `json:"effort"`
}

type thinking struct {
	Type    string `json:"type"`
	Display string `json:"display,omitempty"`
	Budget  int    `json:"budget_tokens,omitempty"`
}

type message struct {
	Role string `json:"role"`
	// Content is a list of blocks, and of thoughts as the JSON that the server signed.
	Content any `json:"content"`
}

type block struct {
	Type         string          `json:"type"`
	Text         string          `json:"text,omitempty"`
	Source       *source         `json:"source,omitempty"`
	ID           string          `json:"id,omitempty"`
	Name         string          `json:"name,omitempty"`
	Input        json.RawMessage `json:"input,omitempty"`
	CallID       string          `json:"tool_use_id,omitempty"`
	Output       any             `json:"content,omitempty"` // A string, or blocks.
	Failed       bool            `json:"is_error,omitempty"`
	CacheControl json.RawMessage `json:"cache_control,omitempty"`
}

type source struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

func open(ctx context.Context, a *wire.Attempt) (wire.Stream, error) {
	var mark json.RawMessage
	if !a.Complained("cache_control") {
		mark = json.RawMessage(ephemeral)
	}
	r := request{Model: a.Model, Stream: true, MaxTokens: maxOutput(a), Messages: messages(a.Turns, mark)}
	if strings.TrimSpace(a.System) != "" {
		r.System = []block{{Type: "text", Text: a.System, CacheControl: mark}}
	}
	eager := len(a.Tools) > 0 && !a.Complained("eager_input_streaming")
	for _, spec := range a.Tools {
		r.Tools = append(r.Tools, tool{spec.Name, spec.Description, spec.Parameters, eager})
	}
	if r.Thinking = thinkingFor(a, r.MaxTokens); r.Thinking.Type == adaptive {
		r.Output.Effort = a.Effort
	}
	return a.Post(ctx, "/messages", r)
}

func thinkingFor(a *wire.Attempt, limit int) thinking {
	// Without display, newer models send their reasoning, and their notes between calls, signed but empty.
	shown := thinking{Type: adaptive, Display: "summarized"}
	switch a.Effort {
	case "none":
		return thinking{Type: "disabled"}
	case "":
		if a.Family.Thinks && !a.Complained("thinking", adaptive, "display") {
			return shown
		}
		return thinking{}
	}
	if a.Complained("display") {
		shown.Display = ""
	}
	switch {
	case !a.Complained(adaptive, "support the effort", "output_config: extra"):
		return shown
	case limit > leastBudget:
		return thinking{Type: "enabled", Budget: budget(a.Effort, limit)}
	}
	return thinking{}
}

func maxOutput(a *wire.Attempt) int {
	if a.MaxOutput > 0 {
		return a.MaxOutput
	}
	limit := defaultMaxOutput
	if a.Family.MaxOutput > 0 && !a.Complained("max_tokens") {
		limit = a.Family.MaxOutput
	}
	if a.ContextWindow > 0 && a.ContextWindow < usualWindow {
		return max(1, min(limit, a.ContextWindow/4))
	}
	return limit
}

// budget stands in for the effort on models that think only by a number of tokens.
func budget(effort string, limit int) int {
	share := 2
	switch effort {
	case "minimal", "low":
		share = 16
	case "medium":
		share = 4
	}
	return max(leastBudget, limit/share)
}

func messages(turns []wire.Turn, mark json.RawMessage) (out []message) {
	for i, turn := range turns {
		if turn.Assistant {
			out = append(out, assistant(turn))
			continue
		}
		blocks := user(turn)
		// The last turn's mark writes the cache. The one before finds the previous request's entry,
		// which after many calls lies further back than the server looks by itself.
		if i >= len(turns)-3 {
			blocks[len(blocks)-1].CacheControl = mark
		}
		out = append(out, message{"user", blocks})
	}
	return out
}

func user(turn wire.Turn) (blocks []block) {
	for _, result := range turn.Results {
		b := block{Type: "tool_result", CallID: result.CallID, Output: result.Output, Failed: result.Failed}
		if len(result.Images) > 0 {
			b.Output = content(result.Images, result.Output)
		}
		blocks = append(blocks, b)
	}
	return append(blocks, content(turn.Images, turn.Text)...)
}

func content(images []llm.Image, text string) (blocks []block) {
	for _, image := range images {
		blocks = append(blocks, block{Type: "image", Source: &source{"base64", image.MediaType, image.Data}})
	}
	if text != "" {
		blocks = append(blocks, block{Type: "text", Text: text})
	}
	return blocks
}

func assistant(turn wire.Turn) message {
	var blocks []any
	// The server refuses a message that ends in thinking.
	end := 0
	for _, slot := range turn.Layout() {
		switch {
		// A signature covers everything before its block, so under a new prefix it is void.
		case slot.Thought != nil && !turn.OldPrefix:
			blocks = append(blocks, slot.Thought)
		case slot.Call != nil:
			blocks = append(blocks, block{Type: "tool_use", ID: slot.Call.ID, Name: slot.Call.Name, Input: slot.Call.Arguments})
			end = len(blocks)
		case strings.TrimSpace(slot.Text) != "":
			blocks = append(blocks, block{Type: "text", Text: slot.Text})
			end = len(blocks)
		}
	}
	return message{"assistant", blocks[:end]}
}
