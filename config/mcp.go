package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// MCPServer is a program to start, or the address of a streamable HTTP server.
type MCPServer struct {
	Command string            `toml:"command"`
	Args    []string          `toml:"args"`
	Env     map[string]string `toml:"env"`
	URL     string            `toml:"url"`
	Headers map[string]string `toml:"headers"`
}

func (m MCPServer) check() error {
	if (m.Command == "") == (m.URL == "") {
		return errors.New("needs either a command or a url")
	}
	return nil
}

func (m MCPServer) expand(getenv func(string) string) (MCPServer, error) {
	x := expander{getenv: getenv}
	expanded := MCPServer{
		Command: expandHome(x.text(m.Command), Home(getenv)),
		Env:     x.values(m.Env),
		URL:     x.text(m.URL),
		Headers: x.values(m.Headers),
	}
	for _, arg := range m.Args {
		expanded.Args = append(expanded.Args, x.text(arg))
	}
	return expanded, x.err
}

// parseMCPJSON reads a .mcp.json. Other programs share the file, so fields that sayso does not know are passed over.
// The servers are good even with an error, which names what was skipped.
func parseMCPJSON(path, text string) (map[string]MCPServer, error) {
	var document struct {
		Servers map[string]json.RawMessage `json:"mcpServers"`
	}
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line := 1 + strings.Count(text[:syntax.Offset], "\n")
			return nil, fmt.Errorf("%s:%d: not valid JSON (which has no comments or trailing commas), so its servers are skipped: %w", path, line, err)
		}
	}
	if document.Servers == nil {
		return nil, fmt.Errorf(`%s: needs the form {"mcpServers": {"NAME": {...}}}`, path)
	}
	servers := map[string]MCPServer{}
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(document.Servers)) {
		var entry mcpEntry
		if err := entry.parse(document.Servers[name]); err == nil && !entry.Disabled {
			servers[name] = entry.MCPServer
		} else if err != nil && len(problems) < maxProblems {
			problems = append(problems, fmt.Errorf("%s: the MCP server %q is skipped: %w", path, name, err))
		}
	}
	return servers, errors.Join(problems...)
}

type mcpEntry struct {
	MCPServer
	Type     string
	Disabled bool
}

func (e *mcpEntry) parse(raw json.RawMessage) error {
	var wrong *json.UnmarshalTypeError
	if err := json.Unmarshal(raw, e); errors.As(err, &wrong) {
		field := strings.ToLower(strings.TrimPrefix(wrong.Field, "MCPServer."))
		return fmt.Errorf("it has a JSON %s in the wrong place: %q", wrong.Value, field)
	}
	if strings.EqualFold(e.Type, "sse") {
		return errors.New(`sayso does not speak the old "sse" transport: give its streamable HTTP address, with "type": "http"`)
	}
	return e.check()
}
