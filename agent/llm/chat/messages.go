package chat

import (
	"encoding/json"
	"slices"
	"strings"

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

type message struct {
	Role string `json:"role"`
	// Content is a string or a []part.
	Content          any             `json:"content"`
	ReasoningContent *string         `json:"reasoning_content,omitempty"`
	Reasoning        string          `json:"reasoning,omitempty"`
	Details          []detail        `json:"reasoning_details,omitempty"`
	Extra            json.RawMessage `json:"extra_content,omitempty"`
	Calls            []call          `json:"tool_calls,omitempty"`
	CallID           string          `json:"tool_call_id,omitempty"`
}

type part struct {
	Type         string          `json:"type"`
	Text         string          `json:"text,omitempty"`
	Thinking     []part          `json:"thinking,omitempty"`
	Image        *image          `json:"image_url,omitempty"`
	CacheControl json.RawMessage `json:"cache_control,omitempty"`
}

type image struct {
	URL string `json:"url"`
}

type call struct {
	ID       string          `json:"id"`
	Type     string          `json:"type"`
	Function function        `json:"function"`
	Extra    json.RawMessage `json:"extra_content,omitempty"`
}

type function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

func messages(a *wire.Attempt) wire.List {
	out := make([]message, 0, len(a.Turns)+1)
	if a.System != "" {
		out = append(out, message{Role: "system", Content: a.System})
	}
	for _, turn := range a.Turns {
		if turn.Assistant {
			out = append(out, assistant(a, turn))
			continue
		}
		for _, result := range turn.Results {
			out = append(out, message{Role: "tool", Content: result.Output, CallID: result.CallID})
		}
		if turn.Text == "" && len(turn.Images) == 0 {
			continue
		}
		if len(turn.Results) > 0 && (a.Quirks.StrictRoles || a.Complained("after role 'tool'", "roles must alternate")) {
			out = append(out, assistant(a, wire.Turn{Text: "I have the results."}))
		}
		out = append(out, user(turn))
	}
	if among(a.Model, a.Quirks.CacheMarkModels) && !a.Complained("cache_control") {
		out[0].markForCache()
		out[len(out)-1].markForCache()
	}
	list := make(wire.List, len(out))
	for i := range out {
		list[i] = &out[i]
	}
	return list
}

func user(turn wire.Turn) message {
	if len(turn.Images) == 0 {
		return message{Role: "user", Content: turn.Text}
	}
	var parts []part
	for _, picture := range turn.Images {
		parts = append(parts, part{Type: "image_url", Image: &image{wire.DataURL(picture)}})
	}
	if turn.Text != "" {
		parts = append(parts, part{Type: "text", Text: turn.Text})
	}
	return message{Role: "user", Content: parts}
}

func assistant(a *wire.Attempt, turn wire.Turn) message {
	var kept opaque
	if turn.Opaque != nil && json.Unmarshal(turn.Opaque, &kept) != nil {
		kept = opaque{}
	}
	m := message{Role: "assistant", Content: turn.Text, Extra: kept.MessageExtra}
	for i, c := range turn.Calls {
		sent := call{ID: c.ID, Type: "function", Function: function{c.Name, string(c.Arguments)}}
		if i < len(kept.Extra) && wire.Present(kept.Extra[i]) {
			sent.Extra = kept.Extra[i]
		} else if i == 0 && (a.Quirks.NeedsSignature || a.Complained("missing a thought_signature")) {
			sent.Extra = json.RawMessage(unsigned)
		}
		m.Calls = append(m.Calls, sent)
	}
	if a.Quirks.NeedsReasoning || a.Complained("must be passed back", "reasoning_content is missing") {
		m.ReasoningContent = &turn.Reasoning
	}
	if len(kept.Details) > 0 {
		m.Details = slices.DeleteFunc(kept.Details, func(d detail) bool {
			// Claude signs its reasoning over all that came before; the others' stands alone.
			return turn.OldPrefix && strings.Contains(string(d["format"]), "anthropic")
		})
	} else if turn.Reasoning != "" && m.ReasoningContent == nil {
		m.putReasoning(a, turn, kept.Form)
	}
	return m
}

func (m *message) putReasoning(a *wire.Attempt, turn wire.Turn, form string) {
	switch {
	case form == asTags || among(a.Model, a.Quirks.ThinkTagModels):
		m.Content = openTag + turn.Reasoning + closeTag + turn.Text
	case form == asParts:
		parts := []part{{Type: "thinking", Thinking: []part{{Type: "text", Text: turn.Reasoning}}}}
		if turn.Text != "" {
			parts = append(parts, part{Type: "text", Text: turn.Text})
		}
		m.Content = parts
	// Some servers send a field that they do not take back.
	case form == asReasoningContent && !a.Complained("reasoning_content"):
		m.ReasoningContent = &turn.Reasoning
	case form == asReasoning && !a.Complained("'reasoning'", `\"reasoning\"`, ".reasoning"):
		m.Reasoning = turn.Reasoning
	}
}

// markForCache asks for everything up to the end of this message to be cached.
func (m *message) markForCache() {
	parts, _ := m.Content.([]part)
	if text, ok := m.Content.(string); ok {
		parts = []part{{Type: "text", Text: text}}
	}
	parts[len(parts)-1].CacheControl = json.RawMessage(`{"type":"ephemeral"}`)
	m.Content = parts
}
