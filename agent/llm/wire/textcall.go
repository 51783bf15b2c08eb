package wire

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sayso/agent/llm"
)

// A local server that does not know a model's template passes its calls through as text. There is no doubt
// about a reply that is one call to an offered tool, or that ends in one in a model's own markup: those run.
// Anything else may be an example.

// nameWithin is how far into a call the tool's name must come for the text to be held back.
const nameWithin = 128

// callStart returns where a call may begin at or after from, or else the end of the text,
// and the tool that it names, if it has got that far.
func callStart(text string, from int, tools []llm.ToolSpec) (at int, name string) {
	for at = from; at < len(text) && len(tools) > 0; at++ {
		if at > 0 && text[at] != '<' && text[at] != '[' {
			continue
		}
		head := strings.TrimLeft(text[at:min(len(text), at+nameWithin)], " \t\r\n")
		opens := func(opening string) bool { return strings.HasPrefix(head, opening) || strings.HasPrefix(opening, head) }
		if !opens("<tool_call>") && !opens("<function=") && !opens("[TOOL_CALLS]") && (at > 0 || !opens("{") && !opens("[{")) {
			continue
		}
		for _, tool := range tools {
			if mentions(head, `"`+tool.Name+`"`, "="+tool.Name+">", "]"+tool.Name+"[") {
				return at, tool.Name
			}
		}
		if len(text)-at < nameWithin {
			return at, ""
		}
	}
	return len(text), ""
}

var callPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:name|tool)":\s*"([\w-]+)",\s*"(?:arguments|parameters|args|input)"|(?:<function=|\[TOOL_CALLS\]|<tool_call>\s*|<invoke name=")([\w-]+)`)
})

// meansToCall reports whether a reply holds a call that was not taken as one.
// A call in a code span, or in a fence with more words after it, is an explanation.
func meansToCall(text string, tools []llm.ToolSpec) bool {
	for _, match := range slices.Backward(callPattern().FindAllStringSubmatchIndex(text, -1)) {
		name := text[max(match[2], match[4]):max(match[3], match[5])]
		if !offered(name, tools) {
			continue
		}
		before, rest := text[:match[0]], text[match[1]:]
		if strings.Count(before, "```")%2 == 1 {
			_, after, _ := strings.Cut(rest, "\n```")
			return blank(after)
		}
		return strings.Count(before, "`")%2 == 0
	}
	return false
}

func offered(name string, tools []llm.ToolSpec) bool {
	return slices.ContainsFunc(tools, func(tool llm.ToolSpec) bool { return tool.Name == name })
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
		if arguments, ok := strings.CutPrefix(text, tool.Name+"[ARGS]"); ok && IsObject([]byte(arguments)) {
			return &PendingCall{Name: tool.Name, Arguments: []byte(arguments)}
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
	if json.Unmarshal([]byte(text), &call) != nil || call.Description != "" || !offered(call.Name, tools) {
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
		value = strings.TrimSuffix(strings.TrimPrefix(value, "\n"), "\n")
		text = rest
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
