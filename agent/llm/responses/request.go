// Package responses speaks OpenAI's Responses API, with nothing stored on the server.
package responses

import (
	"context"
	"encoding/json"
	"io"
	"slices"

	openai "github.com/sashabaranov/go-openai"

	"sayso/agent/llm"
	"sayso/agent/llm/wire"
	"sayso/config"
)

// New returns a client that records its traffic in debug, unless that is nil.
func New(e config.Endpoint, debug io.Writer) llm.Client {
	return wire.NewClient(wire.API{Name: config.APIResponses, Open: open, Body: body, NewDecoder: newDecoder}, e, debug)
}

func open(ctx context.Context, x *wire.Exchange) (wire.Events, error) {
	return wire.FromOpenAI(x.OpenAI().CreateResponseStream(ctx, openai.CreateResponseRequest{}))
}

type tool struct {
	Type string `json:"type"`
	llm.ToolSpec
	// Strict is on unless it is sent, and would make every optional argument required.
	Strict bool `json:"strict"`
}

type reasoning struct {
	Effort  string `json:"effort,omitempty"`
	Summary string `json:"summary,omitempty"`
}

type item struct {
	Type      string `json:"type"`
	ID        string `json:"id,omitempty"`
	Role      string `json:"role,omitempty"`
	Phase     string `json:"phase,omitempty"`
	Status    string `json:"status,omitempty"`
	Content   []part `json:"content,omitempty"`
	CallID    string `json:"call_id,omitempty"`
	Name      string `json:"name,omitempty"`
	Arguments string `json:"arguments,omitempty"`
	Output    string `json:"output,omitempty"`
}

type part struct {
	Type        string          `json:"type"`
	Text        string          `json:"text,omitempty"`
	Image       string          `json:"image_url,omitempty"`
	Annotations json.RawMessage `json:"annotations,omitempty"`
}

func body(a *wire.Attempt) wire.Body {
	b := wire.Body{"input": input(a), "store": false}
	if a.System != "" {
		b["instructions"] = a.System
	}
	if len(a.Tools) > 0 {
		tools := make([]tool, len(a.Tools))
		for i, spec := range a.Tools {
			tools[i] = tool{Type: "function", ToolSpec: spec}
		}
		b["tools"] = tools
	}
	if a.MaxOutput > 0 && !a.Complained("max_output_tokens") {
		b["max_output_tokens"] = a.MaxOutput
	}
	if a.CacheKey != "" && !a.Complained("prompt_cache_key") {
		b["prompt_cache_key"] = a.CacheKey
	}
	// Models that do not reason refuse these two, and accounts that are not verified the summary.
	if !a.Complained("encrypted content is not supported", `"include"`, "'include'") {
		b["include"] = []string{"reasoning.encrypted_content"}
	}
	r := reasoning{Effort: a.Effort}
	if a.Effort != "none" && !a.Complained("reasoning.summary", "reasoning summar", "'reasoning", `"reasoning"`) {
		r.Summary = "auto"
	}
	if r != (reasoning{}) {
		b["reasoning"] = r
	}
	return b
}

func input(a *wire.Attempt) wire.List {
	items := make(wire.List, 0, len(a.Turns))
	for i, turn := range a.Turns {
		if turn.Assistant {
			items = append(items, a.Encoded(i, assistant)...)
			continue
		}
		for _, result := range turn.Results {
			items = append(items, item{Type: "function_call_output", CallID: result.CallID, Output: result.Output})
		}
		var parts []part
		for _, image := range turn.Images {
			parts = append(parts, part{Type: "input_image", Image: wire.DataURL(image)})
		}
		if turn.Text != "" {
			parts = append(parts, part{Type: "input_text", Text: turn.Text})
		}
		if parts != nil {
			items = append(items, item{Type: "message", Role: "user", Content: parts})
		}
	}
	return items
}

func assistant(turn wire.Turn) (items wire.List) {
	slots := slices.DeleteFunc(turn.Layout(), func(s wire.Slot) bool { return s.Thought == nil && s.Call == nil && s.Text == "" })
	// The server refuses reasoning that nothing follows.
	for len(slots) > 0 && slots[len(slots)-1].Thought != nil {
		slots = slots[:len(slots)-1]
	}
	for _, slot := range slots {
		switch {
		case slot.Thought != nil:
			items = append(items, slot.Thought)
		case slot.Call != nil:
			items = append(items, item{Type: "function_call", ID: slot.ID, CallID: slot.Call.ID, Name: slot.Call.Name, Arguments: string(slot.Call.Arguments)})
		default:
			text := part{Type: "output_text", Text: slot.Text, Annotations: json.RawMessage("[]")}
			items = append(items, item{Type: "message", ID: slot.ID, Role: "assistant", Phase: slot.Phase, Status: "completed", Content: []part{text}})
		}
	}
	return items
}
