// Package anthropic speaks Anthropic's Messages API, with prompt caching.
package anthropic

import (
	"context"
	"encoding/json"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"sayso/agent/llm"
	"sayso/agent/llm/wire"
	"sayso/config"
)

const (
	// The API demands a limit. Current models allow at least this; an older one names its own in an error.
	defaultMaxOutput = 32000
	leastBudget      = 1024
	ephemeral        = `{"type":"ephemeral"}`
)

// New returns a client that records its traffic in debug, unless that is nil.
func New(e config.Endpoint, debug io.Writer) llm.Client {
	return wire.NewClient(wire.API{Name: config.APIAnthropic, Open: open, NewDecoder: newDecoder}, e, debug)
}

type request struct {
	Model        string            `json:"model"`
	Stream       bool              `json:"stream"`
	MaxTokens    int               `json:"max_tokens"`
	Thinking     thinking          `json:"thinking,omitzero"`
	OutputConfig map[string]string `json:"output_config,omitempty"`
	Tools        []tool            `json:"tools,omitempty"`
	System       []block           `json:"system,omitempty"`
	Messages     []message         `json:"messages"`
}

type tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"input_schema"`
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
	Output       string          `json:"content,omitempty"`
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
	for _, spec := range a.Tools {
		r.Tools = append(r.Tools, tool{spec.Name, spec.Description, spec.Parameters})
	}
	switch {
	case a.Effort == "":
	case a.Effort == "none":
		r.Thinking = thinking{Type: "disabled"}
	case !a.Complained("adaptive", "support the effort", "output_config: extra", ".display"):
		// Without display, newer models send their reasoning signed but empty.
		r.Thinking = thinking{Type: "adaptive", Display: "summarized"}
		r.OutputConfig = map[string]string{"effort": a.Effort}
	case r.MaxTokens > leastBudget:
		r.Thinking = thinking{Type: "enabled", Budget: budget(a.Effort, r.MaxTokens)}
	}
	return a.Post(ctx, "/messages", r)
}

var allowedPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d+), which is the maximum`) })

func maxOutput(a *wire.Attempt) int {
	limit := a.MaxOutput
	if limit == 0 {
		limit = defaultMaxOutput
		if a.ContextWindow > 0 {
			limit = max(1, min(limit, a.ContextWindow/4))
		}
	}
	if complaint := a.Complaint("which is the maximum allowed"); complaint != "" {
		if match := allowedPattern().FindStringSubmatch(complaint); match != nil {
			limit, _ = strconv.Atoi(match[1])
		}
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

func user(turn wire.Turn) []block {
	var blocks []block
	for _, result := range turn.Results {
		blocks = append(blocks, block{Type: "tool_result", CallID: result.CallID, Output: result.Output, Failed: result.Failed})
	}
	for _, image := range turn.Images {
		blocks = append(blocks, block{Type: "image", Source: &source{"base64", image.MediaType, image.Data}})
	}
	if turn.Text != "" {
		blocks = append(blocks, block{Type: "text", Text: turn.Text})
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
