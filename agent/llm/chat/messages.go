package chat

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"sayso/agent/llm/wire"
)

// The forms in which reasoning arrives. It goes back in the same one.
const (
	asReasoningContent = "reasoning_content"
	asReasoning        = "reasoning"
	asTags             = "tags"
	asParts            = "parts"
)

// unsigned is what Gemini documents for calls that it did not make itself.
const unsigned = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`

// opaque is what a reply keeps for its way back.
type opaque struct {
	Form    string   `json:"form,omitempty"`
	Details []detail `json:"reasoning_details,omitempty"`
	// Extra is each call's extra_content, by position.
	Extra        []json.RawMessage `json:"call_extra,omitempty"`
	MessageExtra json.RawMessage   `json:"extra,omitempty"`
}

// message is one of go-openai's, with the fields that it cannot carry.
type message struct {
	openai.ChatCompletionMessage
	extra wire.Fields
}

func newMessage(role, text string) message {
	return message{openai.ChatCompletionMessage{Role: role, Content: text}, wire.Fields{}}
}

func textPart(text string) openai.ChatMessagePart {
	return openai.ChatMessagePart{Type: openai.ChatMessagePartTypeText, Text: text}
}

func messages(a *wire.Attempt) []message {
	out := make([]message, 0, len(a.Turns)+1)
	if a.System != "" {
		out = append(out, newMessage(openai.ChatMessageRoleSystem, a.System))
	}
	for _, turn := range a.Turns {
		if turn.Assistant {
			out = append(out, assistant(a, turn))
			continue
		}
		turn = turn.ImagesApart()
		for _, result := range turn.Results {
			m := newMessage(openai.ChatMessageRoleTool, result.Output)
			m.ToolCallID = result.CallID
			out = append(out, m)
		}
		if turn.Text == "" && len(turn.Images) == 0 {
			continue
		}
		if len(turn.Results) > 0 && (a.Quirks.StrictRoles || a.Complained("after role 'tool'", "roles must alternate")) {
			out = append(out, assistant(a, wire.Turn{Text: "I have the results."}))
		}
		out = append(out, user(turn))
	}
	if a.Quirks.CacheMarks && a.Family.CacheMarks && !a.Complained("cache_control") {
		out[0].markForCache()
		out[len(out)-1].markForCache()
	}
	return out
}

func user(turn wire.Turn) message {
	m := newMessage(openai.ChatMessageRoleUser, "")
	for _, image := range turn.Images {
		link := openai.ChatMessageImageURL{URL: wire.DataURL(image)}
		m.MultiContent = append(m.MultiContent, openai.ChatMessagePart{Type: openai.ChatMessagePartTypeImageURL, ImageURL: &link})
	}
	if m.MultiContent == nil {
		m.Content = turn.Text
	} else if turn.Text != "" {
		m.MultiContent = append(m.MultiContent, textPart(turn.Text))
	}
	return m
}

func assistant(a *wire.Attempt, turn wire.Turn) message {
	var kept opaque
	if turn.Opaque != nil && json.Unmarshal(turn.Opaque, &kept) != nil {
		kept = opaque{}
	}
	m := newMessage(openai.ChatMessageRoleAssistant, turn.Text)
	if kept.MessageExtra != nil {
		m.extra["extra_content"] = kept.MessageExtra
	}
	for i, c := range turn.Calls {
		function := openai.FunctionCall{Name: c.Name, Arguments: string(c.Arguments)}
		m.ToolCalls = append(m.ToolCalls, openai.ToolCall{ID: c.ID, Type: openai.ToolTypeFunction, Function: function})
		if i < len(kept.Extra) && wire.Present(kept.Extra[i]) {
			m.extra[fmt.Sprintf("tool_calls.%d.extra_content", i)] = kept.Extra[i]
		} else if i == 0 && (a.Quirks.NeedsSignature || a.Complained("missing a thought_signature")) {
			m.extra["tool_calls.0.extra_content"] = json.RawMessage(unsigned)
		}
	}
	details := slices.DeleteFunc(kept.Details, func(d detail) bool {
		// Claude signs its reasoning over all that came before; the others' stands alone.
		return turn.OldPrefix && strings.Contains(string(d["format"]), "anthropic")
	})
	if len(details) > 0 {
		m.extra["reasoning_details"] = details
	}
	if a.Quirks.NeedsReasoning || a.Complained("must be passed back", "reasoning_content is missing") {
		m.extra["reasoning_content"] = turn.Reasoning // It is needed even when empty.
	} else if turn.Reasoning != "" && len(kept.Details) == 0 {
		m.putReasoning(a, turn, kept.Form)
	}
	if m.Content == "" && m.extra["content"] == nil {
		m.extra["content"] = "" // Some chat templates fail without it.
	}
	return m
}

func (m *message) putReasoning(a *wire.Attempt, turn wire.Turn, form string) {
	switch {
	case form == asTags || a.Family.ThinkTags:
		m.Content = openTag + turn.Reasoning + closeTag + turn.Text
	case form == asParts:
		parts := []any{map[string]any{"type": "thinking", "thinking": []openai.ChatMessagePart{textPart(turn.Reasoning)}}}
		if turn.Text != "" {
			parts = append(parts, textPart(turn.Text))
		}
		m.extra["content"] = parts
	// Some servers send a field that they do not take back.
	case form == asReasoningContent && !a.Complained("reasoning_content"):
		m.ReasoningContent = turn.Reasoning
	case form == asReasoning && !a.Complained("'reasoning'", `\"reasoning\"`, ".reasoning"):
		m.extra["reasoning"] = turn.Reasoning
	}
}

// markForCache asks for everything up to the end of this message to be cached.
func (m *message) markForCache() {
	if m.MultiContent == nil {
		m.MultiContent = []openai.ChatMessagePart{textPart(m.Content)}
		m.Content = ""
	}
	m.extra[fmt.Sprintf("content.%d.cache_control.type", len(m.MultiContent)-1)] = "ephemeral"
}
