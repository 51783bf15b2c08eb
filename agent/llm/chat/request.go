// Package chat speaks OpenAI's chat completions, in the many forms that servers give it.
package chat

import (
	"context"
	"encoding/json"
	"io"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"sayso/agent/llm"
	"sayso/agent/llm/wire"
	"sayso/config"
)

// New returns a client that records its traffic in debug, unless that is nil.
func New(e config.Endpoint, debug io.Writer) llm.Client {
	return wire.NewClient(wire.API{Name: config.APIChat, Open: open, NewDecoder: newDecoder}, e, debug)
}

func open(ctx context.Context, a *wire.Attempt) (wire.Stream, error) {
	var request openai.ChatCompletionRequest
	// Given the model's name, go-openai would hold every server to OpenAI's rules for that name.
	overlay := wire.Overlay{Request: wire.Fields{"model": a.Model}}
	if a.Quirks.Body != "" {
		_ = json.Unmarshal([]byte(a.Quirks.Body), &overlay.Request) // The table of providers is tested.
	}
	for _, spec := range a.Tools {
		function := openai.FunctionDefinition{Name: spec.Name, Description: spec.Description, Parameters: spec.Parameters}
		request.Tools = append(request.Tools, openai.Tool{Type: openai.ToolTypeFunction, Function: &function})
	}
	if !a.Quirks.NoUsageOption && !a.Complained("stream_options", "include_usage") {
		request.StreamOptions = &openai.StreamOptions{IncludeUsage: true}
	}
	switch limitField(a) {
	case maxTokens:
		request.MaxTokens = a.MaxOutput //nolint:staticcheck // Only OpenAI has retired it; most servers know no other.
	case maxCompletionTokens:
		request.MaxCompletionTokens = a.MaxOutput
	}
	if field := a.Quirks.CacheKeyField; field != "" && a.CacheKey != "" && !a.Complained(field) {
		overlay.Request[field] = a.CacheKey
	}
	if a.Quirks.EffortObject && a.Effort != "" {
		overlay.Request["reasoning.effort"] = a.Effort
	} else {
		request.ReasoningEffort = a.Effort
	}
	for _, m := range messages(a) {
		request.Messages = append(request.Messages, m.ChatCompletionMessage)
		overlay.Messages = append(overlay.Messages, m.extra)
	}
	return a.OpenAI(overlay).CreateChatCompletionStream(ctx, request)
}

const maxTokens, maxCompletionTokens = "max_tokens", "max_completion_tokens"

// limitField names the field for the output limit, or is empty if none is to be sent.
func limitField(a *wire.Attempt) string {
	first, second := maxTokens, maxCompletionTokens
	if a.Quirks.CompletionTokens {
		first, second = second, first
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
