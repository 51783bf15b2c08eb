package mcp

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/tools"
	"sayso/tools/shell"
)

const (
	// maxName is the longest tool name that every model API takes.
	maxName        = 64
	maxDescription = 2000
)

// tool is one tool of a server.
type tool struct {
	server     *server
	name       string
	definition tools.Definition
}

func newTool(s *server, described *sdk.Tool) tool {
	description := cmp.Or(described.Description, described.Title, described.Name)
	return tool{s, described.Name, tools.Definition{
		Name:        modelName(s.name, described.Name),
		Effect:      tools.Calls,
		Description: strings.ToValidUTF8(description[:min(len(description), maxDescription)], ""),
		Parameters:  parameters(described.InputSchema),
	}}
}

// modelName returns mcp__SERVER__TOOL. A name that had to be changed, or could
// be read in two ways, ends in a checksum, so it never depends on what other tools there are.
func modelName(server, name string) string {
	exact := "mcp__" + server + "__" + name
	safe := strings.Map(func(r rune) rune {
		if r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			return r
		}
		return '_'
	}, exact)
	if safe == exact && len(safe) <= maxName && !strings.Contains(server+"_", "__") {
		return safe
	}
	sum := fmt.Sprintf("_%08x", crc32.ChecksumIEEE([]byte(server+"\x00"+name)))
	return safe[:min(len(safe), maxName-len(sum))] + sum
}

// parameters gives a schema the outer form that model APIs insist on.
func parameters(schema any) json.RawMessage {
	fields := map[string]json.RawMessage{}
	if raw, err := json.Marshal(schema); err == nil && raw[0] == '{' {
		_ = json.Unmarshal(raw, &fields) // It is an object that was just encoded.
	}
	delete(fields, "$schema")
	fields["type"] = json.RawMessage(`"object"`)
	if !strings.HasPrefix(string(fields["properties"]), "{") {
		fields["properties"] = json.RawMessage(`{}`)
	}
	raw, _ := json.Marshal(fields)
	return raw
}

func (t tool) Definition() tools.Definition { return t.definition }

func (t tool) Plan(env *tools.Env, args tools.Args) (tools.Plan, error) {
	if now := t.server.snapshot(); now.state != Ready {
		return tools.Plan{}, t.gone(now)
	}
	run := func(ctx context.Context, output func(string)) (tools.Result, error) {
		result, err := t.call(ctx, args.Raw(), output)
		if err != nil {
			return tools.Result{}, err
		}
		maxLines, maxBytes := env.Limits()
		text := tools.Bound(resultText(result), maxLines, maxBytes)
		if result.IsError {
			return tools.Result{}, tools.Errorf("%s", text)
		}
		return tools.Result{Output: text, Summary: summary(text)}, nil
	}
	return tools.Plan{Server: t.server.name, Tool: t.name, Run: run}, nil
}

func (t tool) gone(now standing) error {
	return tools.Errorf("The MCP server %s has stopped (%s). Go on without its tools.", t.server.name, now.failure)
}

func (t tool) call(ctx context.Context, arguments json.RawMessage, output func(string)) (*sdk.CallToolResult, error) {
	now := t.server.snapshot()
	if now.state != Ready {
		return nil, t.gone(now)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	params := &sdk.CallToolParams{Name: t.name, Arguments: arguments, Meta: sdk.Meta{"progressToken": rand.Text()}}
	done := background(func() (*sdk.CallToolResult, error) { return now.session.CallTool(ctx, params) })
	for {
		select {
		case a := <-done:
			if a.err != nil {
				return nil, cmp.Or[error](ctx.Err(), tools.Errorf("The MCP server %s failed: %s", t.server.name, describe(a.err)))
			}
			return a.value, nil
		case message := <-t.server.progress:
			if message != "" && output != nil {
				output(oneLine(message[:min(len(message), maxQuote)]) + "\n")
			}
		case <-time.After(t.server.limits.call):
			err := silence(t.server.limits.call)
			t.server.notice("gave %v to %s.", err, t.name)
			return nil, tools.Errorf("The MCP server %s gave %v. The call may or may not have taken effect.", t.server.name, err)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// resultText words a result for a model that takes only text from tools.
func resultText(result *sdk.CallToolResult) string {
	var parts []string
	for _, content := range result.Content {
		parts = append(parts, contentText(content))
	}
	if len(parts) == 0 && result.StructuredContent != nil {
		if raw, err := json.Marshal(result.StructuredContent); err == nil {
			parts = append(parts, string(raw))
		}
	}
	// Here a carriage return ends a line; it does not redraw one.
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.Join(parts, "\n"))
	return cmp.Or(shell.Clean(unfold(text)), "(no output)")
}

// unfold breaks up JSON that comes as one long line, of which only the start would be kept.
func unfold(text string) string {
	const longLine = 2000
	var indented bytes.Buffer
	if len(text) > longLine && !strings.Contains(text, "\n") && json.Indent(&indented, []byte(text), "", "") == nil {
		return indented.String()
	}
	return text
}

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

func summary(text string) string {
	if n := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1; n > 1 {
		return fmt.Sprintf("%d lines", n)
	}
	return "1 line"
}
