package wire

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"sayso/agent/llm"
)

// A local server that does not know a model's template passes its calls through as text.
// Only a reply that is one call to an offered tool, and nothing else, is taken as a call:
// with prose or a code fence around it, it may be an example.

// nameWithin is how far into a reply the tool's name must come for the text to be held back.
const nameWithin = 96

// mayBeCall reports whether a reply that begins so should be kept from the screen for now,
// and the tool that it names, if it has got that far.
func mayBeCall(text string, tools []llm.ToolSpec) (name string, maybe bool) {
	head := strings.TrimLeft(text[:min(len(text), nameWithin)], " \t\r\n")
	opens := func(opening string) bool { return strings.HasPrefix(head, opening) || strings.HasPrefix(opening, head) }
	if len(tools) == 0 || !slices.ContainsFunc([]string{"{", "[{", "<tool_call>", "<function=", "[TOOL_CALLS]"}, opens) {
		return "", false
	}
	for _, tool := range tools {
		if strings.Contains(head, `"`+tool.Name+`"`) || strings.Contains(head, "="+tool.Name+">") {
			return tool.Name, true
		}
	}
	return "", len(text) < nameWithin
}

// callInText returns the call that text consists of, or nil.
func callInText(text string, tools []llm.ToolSpec) *PendingCall {
	text = strings.TrimSpace(text)
	for _, opening := range []string{"<tool_call>", "[TOOL_CALLS]"} {
		text = strings.TrimPrefix(text, opening)
	}
	text = strings.TrimSpace(strings.TrimSuffix(text, "</tool_call>"))
	for _, tool := range tools {
		if inside, ok := strings.CutPrefix(text, "<function="+tool.Name+">"); ok {
			return taggedCall(tool, inside)
		}
	}
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	var call struct {
		Name, Description     string
		Arguments, Parameters json.RawMessage
	}
	// With a description it is a tool's definition, not a call.
	if json.Unmarshal([]byte(text), &call) != nil || call.Description != "" ||
		!slices.ContainsFunc(tools, func(tool llm.ToolSpec) bool { return tool.Name == call.Name }) {
		return nil
	}
	if call.Arguments == nil {
		call.Arguments = call.Parameters
	}
	if call.Arguments == nil {
		return nil
	}
	return &PendingCall{Name: call.Name, Arguments: call.Arguments}
}

// taggedCall reads the <parameter=NAME>VALUE</parameter> list that Qwen's coding models write.
func taggedCall(tool llm.ToolSpec, text string) *PendingCall {
	var schema struct {
		Properties map[string]struct{ Type string }
	}
	_ = json.Unmarshal(tool.Parameters, &schema) // Without a type, a value is a string.
	arguments := map[string]any{}
	for text = strings.TrimSpace(text); text != "</function>"; text = strings.TrimSpace(text) {
		rest, opened := strings.CutPrefix(text, "<parameter=")
		name, rest, _ := strings.Cut(rest, ">")
		value, rest, closed := strings.Cut(rest, "</parameter>")
		if !opened || !closed {
			return nil
		}
		value, text = strings.TrimSuffix(strings.TrimPrefix(value, "\n"), "\n"), rest
		if kind := schema.Properties[name].Type; kind != "" && kind != "string" && json.Valid([]byte(value)) {
			arguments[name] = json.RawMessage(value)
		} else {
			arguments[name] = value
		}
	}
	// The model reads its arguments again, and code is full of <, > and &.
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(arguments) // Every value is a string or valid JSON.
	return &PendingCall{Name: tool.Name, Arguments: encoded.Bytes()}
}
