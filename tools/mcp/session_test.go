package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/config"
)

// overHTTP begins with one remote server, "web". front sees each request first, and reports whether it has answered.
func overHTTP(t *testing.T, server *sdk.Server, front func(http.ResponseWriter, *http.Request) bool) *fixture {
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if front == nil || !front(w, r) {
			handler.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(web.Close)
	f := begin(t, generous, map[string]config.MCPServer{"web": {URL: web.URL}})
	f.Prepare(t.Context())
	return f
}

func TestACallIsRepeatedOnlyIfTheSessionWasForgotten(t *testing.T) {
	const failure = `{"jsonrpc":"2.0","id":null,"error":{"code":-32000,"message":%q}}`
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{http.StatusNotFound, "", "started again"},
		{http.StatusNotFound, fmt.Sprintf(failure, "Session not found"), "started again"},
		{http.StatusBadRequest, fmt.Sprintf(failure, "Bad Request: No valid session ID provided"), "started again"},
		{http.StatusBadRequest, fmt.Sprintf(failure, "too many rows"), "[tool] The MCP server web failed"},
		{http.StatusBadGateway, "", "[tool] The MCP server web failed"},
	} {
		var refuse atomic.Bool
		f := overHTTP(t, testServer(), func(w http.ResponseWriter, _ *http.Request) bool {
			if !refuse.Swap(false) {
				return false
			}
			http.Error(w, c.body, c.status)
			return true
		})
		refuse.Store(true)
		contains(t, f.call("mcp__web__echo", `{"a":1}`), c.want)
		if !strings.HasPrefix(c.want, "[tool]") {
			contains(t, f.heard(), "forgotten its session")
		}
		contains(t, f.call("mcp__web__echo", `{"a":2}`), `{"a":2}`)
	}
}

func TestARemoteServersNewToolsAreOffered(t *testing.T) {
	server := testServer()
	f := overHTTP(t, server, nil)
	f.call("mcp__web__grow", "")
	if !f.offers("mcp__web__grown") {
		t.Error("the tool that a call added is not offered within the turn")
	}
	server.AddTool(&sdk.Tool{Name: "later", InputSchema: json.RawMessage(`{"type":"object"}`)},
		func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return &sdk.CallToolResult{}, nil
		})
	for session := range server.Sessions() {
		session.Close()
	}
	if f.Prepare(t.Context()); !f.offers("mcp__web__later") {
		t.Errorf("the next turn lacks the new tool; notices: %s", f.heard())
	}
}

func TestDeniedToolsAndTheirInstructionsAreNotOffered(t *testing.T) {
	var set Set
	set.start(map[string]config.MCPServer{"open": playing("good"), "shut": playing("good")},
		Options{Denied: func(server, tool string) bool { return server == "shut" || tool != "echo" }}, generous)
	defer set.Close()
	set.Prepare(t.Context())
	if offered := set.Tools(); len(offered) != 1 || offered[0].Definition().Name != "mcp__open__echo" {
		t.Errorf("offered: %v", set.Status())
	}
	if got := set.Instructions(); !maps.Equal(got, map[string]string{"open": "Echo first."}) {
		t.Errorf("instructions: %q", got)
	}
}

func TestStructuredDataIsGivenOnce(t *testing.T) {
	for _, c := range []struct{ text, data, want string }{
		{"", `{"a":"<b>"}`, `{"a":"<b>"}`},
		{"Found 1 row.", `{"rows":[{"id":1}]}`, "Found 1 row.\n" + `{"rows":[{"id":1}]}`},
		{`{"b": 2, "a": 1}`, `{"a":1,"b":2}`, `{"b": 2, "a": 1}`},
		{"two\nlines", `{"content":"two\nlines"}`, "two\nlines"},
		{"[1, 2]", `{"result":[1,2]}`, "[1, 2]"},
		{"", `{"id":1234567890123456789}`, `{"id":1234567890123456800}` + "\n[Numbers of 16 digits or more may have been rounded here. Do not use one as an id.]"},
		{"", `null`, "(no output)"},
	} {
		result := &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: c.text}}}
		if err := json.Unmarshal([]byte(c.data), &result.StructuredContent); err != nil {
			t.Fatal(err)
		}
		if got := resultText(result); got != c.want {
			t.Errorf("%q beside %s gave %q, want %q", c.text, c.data, got, c.want)
		}
	}
}

func TestAResultIsWholeUpToTheLimits(t *testing.T) {
	const maxLines, maxBytes = 20, 6000
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var lines []string
		for range 1 + r.IntN(30) {
			lines = append(lines, strings.Repeat("é", r.IntN(1<<r.IntN(13))))
		}
		text := "first" + strings.Join(lines, "\n") + "last"
		got := bound(text, maxLines, maxBytes)
		if fits := len(lines) <= maxLines && len(text) <= maxBytes; fits != (got == text) || !fits && !strings.Contains(got, "left out") {
			t.Fatalf("%d lines of %d bytes gave %d bytes", len(lines), len(text), len(got))
		}
		if len(got) > maxBytes || strings.Count(got, "\n") >= maxLines || !utf8.ValidString(got) || !strings.HasPrefix(got, "first") || !strings.HasSuffix(got, "last") {
			t.Fatalf("%d lines of %d bytes gave %q", len(lines), len(text), got)
		}
	}
}
