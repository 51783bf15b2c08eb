package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/tools/shell"
)

// resultText words a result for a model that takes only text from tools.
func resultText(result *sdk.CallToolResult) string {
	var parts []string
	for _, content := range result.Content {
		if text := contentText(content); strings.TrimSpace(text) != "" {
			parts = append(parts, text)
		}
	}
	if data := result.StructuredContent; data != nil && !slices.ContainsFunc(parts, func(text string) bool { return holds(text, data) }) {
		var encoded strings.Builder
		encoder := json.NewEncoder(&encoded)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(data) // It was decoded from JSON.
		parts = append(parts, strings.TrimSpace(encoded.String()))
		// The SDK has read every number as a float64.
		if regexp.MustCompile(`[:,\[]-?\d{16,}`).MatchString(encoded.String()) {
			parts = append(parts, "[Numbers of 16 digits or more may have been rounded here. Do not use one as an id.]")
		}
	}
	// Here a carriage return ends a line; it does not redraw one.
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.Join(parts, "\n"))
	return cmp.Or(shell.Clean(text), "(no output)")
}

// holds reports whether a text says all that the structured data does.
func holds(text string, data any) bool {
	var decoded any
	if data == text || json.Unmarshal([]byte(text), &decoded) == nil && reflect.DeepEqual(decoded, data) {
		return true
	}
	// The data must be an object, so servers wrap a text or a list in one, as in {"result": ...}.
	wrapper, _ := data.(map[string]any)
	return len(wrapper) == 1 && holds(text, slices.Collect(maps.Values(wrapper))[0])
}

// bound keeps the start and the end of a result that is too large. A line may have any
// length: JSON often comes as one, and no tool can read on in it as in a file.
func bound(text string, maxLines, maxBytes int) string {
	const note = "\n[%d bytes left out here: a result holds %d lines or %d bytes. Ask the server for less.]\n"
	lines := strings.SplitAfter(strings.TrimSuffix(text, "\n"), "\n")
	if len(text) <= maxBytes && len(lines) <= maxLines {
		return text
	}
	sideLines := min((maxLines-1)/2, len(lines))
	sideBytes := min(max(0, maxBytes-2*len(note)), len(text)) / 2
	start := head(strings.Join(lines[:sideLines], ""), sideBytes)
	end := strings.Join(lines[len(lines)-sideLines:], "")
	end = strings.ToValidUTF8(end[max(0, len(end)-sideBytes):], "")
	return strings.TrimSuffix(start, "\n") + fmt.Sprintf(note, len(text)-len(start)-len(end), maxLines, maxBytes) + end
}

// head returns the whole characters among the first n bytes.
func head(text string, n int) string { return strings.ToValidUTF8(text[:min(len(text), n)], "") }

func contentText(content sdk.Content) string {
	leftOut := func(kind string, data []byte) string {
		return fmt.Sprintf("[%s, %d bytes, not shown]", kind, len(data))
	}
	switch content := content.(type) {
	case *sdk.TextContent:
		return content.Text
	case *sdk.ImageContent:
		return leftOut(content.MIMEType, content.Data)
	case *sdk.AudioContent:
		return leftOut(content.MIMEType, content.Data)
	case *sdk.ResourceLink:
		return fmt.Sprintf("[link to %s: %s]", content.Name, content.URI)
	case *sdk.EmbeddedResource:
		if resource := content.Resource; resource != nil {
			return cmp.Or(resource.Text, leftOut(resource.URI, resource.Blob))
		}
	}
	return "[content of an unknown kind, not shown]"
}
