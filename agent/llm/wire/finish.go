package wire

import (
	"strings"

	"sayso/agent/llm"
)

// ending is what a server's word for the end of a reply means.
type ending int

const (
	unfamiliar ending = iota
	normal
	outputLimit
	windowFull
	paused
	filtered
	failed
)

// endingOf reads the finish in any API's words. Gemini's come bare or after a prefix, as in
// "content_filter: RECITATION", and the reason for an incomplete response comes after "incomplete:".
func endingOf(finish string) ending {
	prefix, reason, prefixed := strings.Cut(strings.ToLower(finish), ":")
	if prefixed {
		if known := endingOf(reason); known != unfamiliar && known != normal {
			return known
		}
	}
	switch strings.TrimSpace(prefix) {
	case "", "stop", "end_turn", "stop_sequence", "completed", "tool_calls", "tool_use", "function_call":
		return normal
	case "length", "max_tokens", "max_output_tokens", "model_length":
		return outputLimit
	case "model_context_window_exceeded":
		return windowFull
	case "pause_turn", "incomplete", "continuation":
		return paused
	case "content_filter", "content_filtered", "refusal", "sensitive", "guardrail_intervened", "safety", "recitation", "language",
		"blocklist", "prohibited_content", "spii", "model_armor", "image_safety", "image_prohibited_content", "image_recitation":
		return filtered
	case "error", "failed", "cancelled", "abort", "timeout", "network_error", "insufficient_system_resource", "function_call_filter", "other", "image_other",
		"no_image", "malformed_function_call", "malformed_response", "unexpected_tool_call", "too_many_tool_calls", "missing_thought_signature":
		return failed
	}
	return unfamiliar
}

// fault returns the error for a reply that cannot be used as it ended, or nil.
// A word that is not known here, such as "eos", is a normal stop only after an answer.
func (b *Builder) fault(end ending) error {
	empty := blank(b.text.String()) && len(b.Calls) == 0
	switch {
	case end == windowFull:
		return &llm.Error{Kind: llm.Overflow, Cause: overflowCause, Hint: overflowHint}
	case end == filtered:
		return &llm.Error{Kind: llm.Refused, Cause: "the server's content filter stopped the reply", Said: b.finish, Hint: filterHint}
	case end == failed, end == unfamiliar && empty:
		return &llm.Error{Kind: llm.Transient, Cause: "the server gave up on the reply", Said: b.finish}
	case empty && !b.finished:
		return &llm.Error{Kind: llm.Transient, Cause: "the server ended the stream without a reply"}
	}
	return nil
}

// unfinished says why a reply that has no calls is not an answer either, or is nil.
func (b *Builder) unfinished(end ending) *llm.Unfinished {
	switch text := b.text.String(); {
	case len(b.Calls) > 0:
		return nil
	case end == paused:
		return &llm.Unfinished{Cause: "the server paused the reply (" + oneLine(b.finish) + ")", Prompt: "Your reply was paused. Go on from where it stopped.", Paused: true}
	case blank(text) && end == outputLimit:
		return &llm.Unfinished{Cause: "the model reached its output limit before it answered", Prompt: "You reached the output limit before answering. Think less, and make a tool call or answer."}
	case blank(text) && b.reasoning.Len() > 0:
		return &llm.Unfinished{Cause: "the model gave only reasoning", Prompt: "Your reply held only reasoning. Make the next tool call, or give your answer."}
	case end != outputLimit && meansToCall(text, b.tools):
		return &llm.Unfinished{Cause: "the model wrote a tool call as text", Prompt: "Your reply holds a tool call written as text, so nothing ran. " +
			"Make it a real tool call, with no code fence or words round it. If it was only an example, say so without repeating it."}
	}
	return nil
}
