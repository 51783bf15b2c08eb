package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/diffview/diff/phrase"
	"sayso/tools"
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
		Description: head(description, maxDescription),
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
	run := func(ctx context.Context, output func(string)) (tools.Result, error) {
		before := t.server.snapshot().session
		var result *sdk.CallToolResult
		err := t.server.use(ctx, func(session *sdk.ClientSession) (err error) {
			result, err = t.call(ctx, session, args.Raw(), output)
			return err
		})
		if err != nil {
			return tools.Result{}, cmp.Or[error](ctx.Err(), tools.Errorf("The MCP server %s failed: %s", t.server.name, describe(err)))
		}
		maxLines, maxBytes := env.Limits()
		text := resultText(result)
		if bound(text, maxLines, maxBytes) != text {
			note := env.Save(text)
			text = bound(text, maxLines-strings.Count(note, "\n"), maxBytes-len(note)) + note
		}
		if t.server.snapshot().session != before {
			text = "[The server had to be started again. What it held for earlier calls may be gone.]\n" + text
		}
		if result.IsError {
			return tools.Result{}, tools.Errorf("%s", text)
		}
		return tools.Result{Output: text, Summary: phrase.Count(strings.Count(strings.TrimSuffix(text, "\n"), "\n")+1, "line")}, nil
	}
	return tools.Plan{Server: t.server.name, Tool: t.name, Run: run}, nil
}

func (t tool) call(ctx context.Context, session *sdk.ClientSession, arguments json.RawMessage, output func(string)) (*sdk.CallToolResult, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	params := &sdk.CallToolParams{Name: t.name, Arguments: arguments, Meta: sdk.Meta{"progressToken": rand.Text()}}
	done := background(func() (*sdk.CallToolResult, error) { return session.CallTool(ctx, params) })
	for {
		select {
		case a := <-done:
			// Word of a tool that the call added may come after the answer or, over HTTP, not at all.
			if a.err == nil && toolsCanChange(session) {
				_ = t.server.refresh(ctx, session, t.server.limits.relist) // The last list holds.
			}
			return a.value, a.err
		case message := <-t.server.progress:
			if message != "" && output != nil {
				output(oneLine(head(message, maxQuote)) + "\n")
			}
		case <-time.After(t.server.limits.call):
			err := silence(t.server.limits.call)
			t.server.notice("gave %v to %s.", err, t.name)
			return nil, fmt.Errorf("%w, so the call may or may not have taken effect", err)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func toolsCanChange(session *sdk.ClientSession) bool {
	offers := session.InitializeResult().Capabilities
	return offers != nil && offers.Tools != nil && offers.Tools.ListChanged
}
