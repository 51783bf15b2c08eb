// Package responses speaks OpenAI's Responses API, with nothing stored on the server.
package responses

import (
	"context"
	"io"

	openai "github.com/sashabaranov/go-openai"

	"sayso/agent/llm"
	"sayso/agent/llm/wire"
	"sayso/config"
)

// New returns a client that records its traffic in debug, unless that is nil.
func New(e config.Endpoint, debug io.Writer) llm.Client {
	return wire.NewClient(wire.API{Name: config.APIResponses, Open: open, NewDecoder: newDecoder}, e, debug)
}

func open(ctx context.Context, a *wire.Attempt) (wire.Stream, error) {
	request := openai.CreateResponseRequest{Model: a.Model, Instructions: a.System, Input: input(a), Store: new(false)}
	for _, spec := range a.Tools {
		tool := openai.NewResponseFunctionTool(openai.FunctionDefinition{Name: spec.Name, Description: spec.Description, Parameters: spec.Parameters})
		// It is on unless it is sent, and would make every optional argument required.
		tool.Parameters["strict"] = false
		request.Tools = append(request.Tools, tool)
	}
	if a.MaxOutput > 0 && !a.Complained("max_output_tokens") {
		request.MaxOutputTokens = a.MaxOutput
	}
	if a.CacheKey != "" && !a.Complained("prompt_cache_key") {
		request.PromptCacheKey = a.CacheKey
	}
	// Models that do not reason refuse these two, and accounts that are not verified the summary.
	if !a.Complained("encrypted content is not supported", `"include"`, "'include'") {
		request.Include = []openai.ResponseInclude{openai.ResponseIncludeReasoningEncryptedContent}
	}
	if a.Effort != openai.ReasoningEffortNone && !a.Complained("reasoning.summary", "reasoning summar", "'reasoning", `"reasoning"`) {
		request.Reasoning = &openai.ResponseReasoning{Effort: a.Effort, Summary: "auto"}
	} else if a.Effort != "" {
		request.Reasoning = &openai.ResponseReasoning{Effort: a.Effort}
	}
	return a.OpenAI(wire.Overlay{}).CreateResponseStream(ctx, request)
}

func input(a *wire.Attempt) (items []any) {
	for _, turn := range a.Turns {
		if turn.Assistant {
			items = append(items, assistant(turn)...)
			continue
		}
		// Some servers take only a string as a call's output.
		if apart := turn.ImagesApart(); len(apart.Images) > len(turn.Images) && a.Complained("].output", "output of tool call", "function_call_output") {
			turn = apart
		}
		for _, result := range turn.Results {
			output := openai.ResponseFunctionCallOutput{Type: "function_call_output", CallID: result.CallID, Output: result.Output}
			if len(result.Images) > 0 {
				output.Output = parts(result.Images, result.Output)
			}
			items = append(items, output)
		}
		if content := parts(turn.Images, turn.Text); content != nil {
			items = append(items, openai.ResponseInputMessage{Type: "message", Role: openai.ChatMessageRoleUser, Content: content})
		}
	}
	return items
}

func parts(images []llm.Image, text string) (parts []any) {
	for _, image := range images {
		parts = append(parts, openai.ResponseInputImage{Type: "input_image", ImageURL: wire.DataURL(image), Detail: string(openai.ImageURLDetailAuto)})
	}
	if text != "" {
		parts = append(parts, openai.ResponseInputText{Type: "input_text", Text: text})
	}
	return parts
}

// answer and answerText add what the API wants back with the model's own message.
type answer struct {
	ID string `json:"id,omitempty"`
	openai.ResponseInputMessage
}

type answerText struct {
	openai.ResponseInputText
	Annotations [0]openai.ResponseAnnotation `json:"annotations"`
}

func assistant(turn wire.Turn) (items []any) {
	// The server refuses reasoning that nothing follows.
	end := 0
	for _, slot := range turn.Layout() {
		switch call := slot.Call; {
		case slot.Thought != nil:
			items = append(items, slot.Thought)
		case call != nil:
			items = append(items, openai.ResponseOutputItem{Type: functionCall, ID: slot.ID, CallID: call.ID, Name: call.Name, Arguments: string(call.Arguments)})
			end = len(items)
		case slot.Text != "":
			message := openai.ResponseInputMessage{Type: "message", Role: openai.ChatMessageRoleAssistant, Content: slot.Text, Phase: slot.Phase}
			if slot.ID != "" { // It goes back as the output item that it was.
				message.Content = []answerText{{ResponseInputText: openai.ResponseInputText{Type: "output_text", Text: slot.Text}}}
				message.Status = "completed"
			}
			items = append(items, answer{slot.ID, message})
			end = len(items)
		}
	}
	return items[:end]
}
