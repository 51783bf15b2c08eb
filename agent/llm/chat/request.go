// Package chat speaks OpenAI's chat completions, in the many forms that servers give it.
package chat

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"sayso/agent/llm"
	"sayso/agent/llm/wire"
	"sayso/config"
)

// New returns a client that records its traffic in debug, unless that is nil.
func New(e config.Endpoint, debug io.Writer) llm.Client {
	return wire.NewClient(wire.API{Name: config.APIChat, Open: open, Body: body, NewDecoder: newDecoder}, e, debug)
}

func open(ctx context.Context, x *wire.Exchange) (wire.Events, error) {
	return wire.FromOpenAI(x.OpenAI().CreateChatCompletionStream(ctx, openai.ChatCompletionRequest{}))
}

type tool struct {
	Type     string       `json:"type"`
	Function llm.ToolSpec `json:"function"`
}

func body(a *wire.Attempt) wire.Body {
	b := wire.Body{}
	if a.Quirks.Body != "" {
		_ = json.Unmarshal([]byte(a.Quirks.Body), &b) // The table of providers is tested.
	}
	if len(a.Tools) > 0 {
		tools := make([]tool, len(a.Tools))
		for i, spec := range a.Tools {
			tools[i] = tool{"function", spec}
		}
		b["tools"] = tools
	}
	if !a.Quirks.NoUsageOption && !a.Complained("stream_options", "include_usage") {
		b["stream_options"] = openai.StreamOptions{IncludeUsage: true}
	}
	if field := limitField(a); field != "" {
		b[field] = a.MaxOutput
	}
	if field := a.Quirks.CacheKeyField; field != "" && a.CacheKey != "" && !a.Complained(field) {
		b[field] = a.CacheKey
	}
	switch {
	case a.Effort == "":
	case a.Quirks.EffortObject:
		b["reasoning"] = map[string]string{"effort": a.Effort}
	default:
		b["reasoning_effort"] = a.Effort
	}
	b["messages"] = messages(a)
	return b
}

// limitField names the field for the output limit, or is empty if none is to be sent.
func limitField(a *wire.Attempt) string {
	const older, newer = "max_tokens", "max_completion_tokens"
	first, second := older, newer
	if a.Quirks.CompletionTokens {
		first, second = newer, older
	}
	if a.MaxOutput == 0 {
		return ""
	}
	complaint := a.Complaint(first)
	switch {
	case complaint == "":
		return first
	case strings.Contains(complaint, second) && !a.Complained(second):
		return second
	}
	return ""
}

// among reports whether the model has one of the prefixes, which have spaces between them.
func among(model, prefixes string) bool {
	return slices.ContainsFunc(strings.Fields(prefixes), func(prefix string) bool { return strings.HasPrefix(model, prefix) })
}
