package wire

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sayso/agent/llm"
	"sayso/agent/llm/schema"
)

// shedTools leaves out the tools beyond the server's limit, or the MCP tool whose schema it refuses.
func (l *lessons) shedTools(a *Attempt, body string) bool {
	const choose = "To choose which tools are offered, deny the others with a rule such as --deny 'mcp(SERVER/TOOL)'."
	if limit := numberIn(body, toolsPattern); limit > 0 && limit < len(a.Tools) && !strings.Contains(body, "string too long") {
		l.maxTools = limit
		var names []string
		for _, tool := range a.Tools[limit:] {
			names = append(names, tool.Name)
		}
		if len(names) > 6 {
			names = []string{names[0], names[1], "…", names[len(names)-1]}
		}
		l.notify("The server takes only %d tools, so the last %d are left out: %s. %s", limit, len(a.Tools)-limit, strings.Join(names, ", "), choose)
		return true
	}
	at := refusedTool(a.Tools, body)
	if at < 0 {
		return false
	}
	l.refusedTools = append(l.refusedTools, a.Tools[at].Name)
	l.notify("The tool %s is left out, as the server refuses its schema.", a.Tools[at].Name)
	return true
}

// refusedTool returns the index of the MCP tool whose schema an error is about, or -1. A session cannot do
// without the other tools. Servers give its name, its place in the list, or only a path inside its schema.
func refusedTool(tools []llm.ToolSpec, body string) int {
	if !mentions(body, "schema", "parameters") {
		return -1
	}
	words := regexp.MustCompile(`[\w-]+`).FindAllString(body, -1)
	place := numberIn(body, `(?:tools|function_declarations)[.\[]([1-9]\d*)`)
	_, path, _ := strings.Cut(body, "at path '")
	path, _, _ = strings.Cut(path, "'")
	for i, tool := range tools {
		meant := slices.Contains(words, strings.ToLower(tool.Name)) || place > 0 && i == place ||
			path != "" && gjson.Get(strings.ToLower(string(tool.Parameters)), path).Exists()
		if meant && strings.HasPrefix(tool.Name, "mcp__") {
			return i
		}
	}
	return -1
}

// offer returns the tools that this server takes, in a form that any does. The built-in ones come first.
func (l *lessons) offer(tools []llm.ToolSpec) (offered []llm.ToolSpec) {
	for _, tool := range tools {
		if !slices.Contains(l.refusedTools, tool.Name) && (l.maxTools == 0 || len(offered) < l.maxTools) {
			offered = append(offered, schema.Portable(tool))
		}
	}
	return offered
}
