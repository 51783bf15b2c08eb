package acp_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/agent/llm/scripted"
)

const png = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"

func encoded(data string) string { return base64.StdEncoding.EncodeToString([]byte(data)) }

func (p *project) uri(name string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(p.path(name)), "/")}).String()
}

func embedded(uri, text string) sdk.ContentBlock {
	return sdk.ResourceBlock(sdk.EmbeddedResourceResource{TextResourceContents: &sdk.TextResourceContents{Uri: uri, Text: text}})
}

func blob(uri, data string) sdk.ContentBlock {
	return sdk.ResourceBlock(sdk.EmbeddedResourceResource{BlobResourceContents: &sdk.BlobResourceContents{Uri: uri, Blob: encoded(data)}})
}

func TestALoadedSessionLooksAsItDidAndGoesOn(t *testing.T) {
	p := newProject(t, map[string]string{"a.txt": "1\nold\n"},
		scripted.Reply{Reasoning: "Look first.", Text: "Reading.", InputTokens: 3000, Calls: []scripted.Call{
			{Name: "read_file", Arguments: `{"path":"a.txt","offset":2}`}, {Name: "grep", Arguments: `{"pattern":"old"}`}}},
		scripted.Reply{InputTokens: 3000, Calls: []scripted.Call{edit("a.txt", "old", "new"), bash("echo made > b.txt; exit 3"), {Name: "bash", Arguments: "{"}}},
		scripted.Reply{InputTokens: 3000, Text: "Done."})
	e := p.open("--mode", "auto")
	e.finish(e.prompt("fix it", sdk.ImageBlock(encoded(png), "image/png")))
	live, id := e.shown(), e.session
	e.wantIn(live, "thought: Look first.\nagent: Reading.\nread completed: Read a.txt @$/a.txt:2\n", "search completed: Search for old",
		"edit completed: Edit a.txt @$/a.txt:2", "execute failed: echo made", `$/b.txt new "made\n"`, "execute failed: bash", "agent: Done.")
	if e.thread().used == 0 {
		t.Error("the use of the context was not reported")
	}

	// First in the process that has it open, then in another.
	for range 2 {
		e.result(e.requestLoad(id), new(sdk.LoadSessionResponse))
		if want := "user: fix it<image/png>\n" + live; e.shown() != want {
			t.Fatalf("the replay is:\n%s\nwant:\n%s", e.shown(), want)
		}
		e.hangUp()
		e = p.launch()
	}
	var list sdk.ListSessionsResponse
	e.result(e.request("session/list", sdk.ListSessionsRequest{Cwd: &p.dir}), &list)
	if len(list.Sessions) != 1 || list.Sessions[0].SessionId != id || *list.Sessions[0].Title != "fix it" {
		t.Fatalf("listed %+v", list.Sessions)
	}
	e.session, e.threads[id] = id, &thread{}
	e.result(e.request("session/resume", sdk.ResumeSessionRequest{SessionId: id, Cwd: p.dir}), new(sdk.ResumeSessionResponse))
	e.finish(e.prompt("and now?"))
	if e.shown() != "agent: Done.\n" {
		t.Errorf("resuming replayed:\n%s", e.shown())
	}
	e.wantIn(string(p.model.Requests()[3].Body), "fix it", "Reading.", "and now?")
}

func TestWithoutAFolderEverySessionIsListed(t *testing.T) {
	p := newProject(t, nil, scripted.Reply{Text: "One"}, scripted.Reply{Text: "Two"})
	e := p.open()
	e.finish(e.prompt("first"))
	first := p.dir
	p.dir = t.TempDir()
	e.session = e.newSession().SessionId
	e.finish(e.prompt("second"))

	var list sdk.ListSessionsResponse
	e.result(e.request("session/list", sdk.ListSessionsRequest{}), &list)
	got := map[string]string{}
	for _, session := range list.Sessions {
		got[*session.Title] = filepath.Base(session.Cwd)
	}
	if len(got) != 2 || got["first"] != filepath.Base(first) || got["second"] != filepath.Base(p.dir) {
		t.Errorf("listed %v", got)
	}
}

func TestSessionsRunSideBySideAndAreCancelledApart(t *testing.T) {
	release := make(chan struct{})
	e := newProject(t, nil, scripted.Reply{Text: "First", Hold: make(chan struct{})}, scripted.Reply{Text: "Second", Hold: release}).open()
	first, firstTurn := e.session, e.prompt("one")
	e.until("streamed text", func() bool { return e.shown() == "agent: First\n" })
	second := e.newSession().SessionId
	secondTurn := e.prompt("two")
	e.until("streamed text", func() bool { return e.shown() == "agent: Second\n" })

	e.session = first
	e.cancel()
	e.wantStop(firstTurn, sdk.StopReasonCancelled)
	e.result(e.request("session/close", sdk.CloseSessionRequest{SessionId: first}), new(sdk.CloseSessionResponse))
	e.wantError(e.prompt("still there?"), -32002, "not open")
	e.session = second
	close(release)
	e.finish(secondTurn)
}

func TestACancelRightBehindItsPromptNeverHangsOrHitsTheNext(t *testing.T) {
	e := newProject(t, nil).open()
	for i := range 20 {
		text := fmt.Sprintf("number %d.", i)
		turn := e.prompt("never mind")
		e.cancel()
		next := e.prompt(text)
		e.answer(turn)
		e.finish(next)
		if !slices.ContainsFunc(e.model.Requests(), func(r scripted.Request) bool { return strings.Contains(string(r.Body), text) }) {
			t.Fatalf("the model never got %q", text)
		}
	}
}

func TestWhatAPromptCanHold(t *testing.T) {
	e := newProject(t, map[string]string{"my notes.txt": "first\nsecond\nthird\n", "typed.txt": "by hand\n", "b.go": "saved"}).open()
	e.finish(e.prompt("compare @typed.txt",
		sdk.ResourceLinkBlock("notes", e.uri("my notes.txt")+"#L2:2"),
		sdk.TextBlock("with"),
		embedded(e.uri("b.go"), "not yet saved"),
		blob("editor:///wide", "\xff\xfeh\x00i\x00"),
		sdk.ResourceLinkBlock("spec", "https://example.com/spec"),
		sdk.ImageBlock(encoded(png), "image/jpeg"),
		blob(e.uri("shot.png"), png)))
	sent := e.lastSent()
	e.wantIn(sent.Text, "compare @typed.txt @my notes.txt:2-2 with @b.go", "[spec](https://example.com/spec)", "by hand", "2: second", "not yet saved", "has it:\nhi")
	if sent.Images != 2 || strings.Contains(sent.Text, "first") {
		t.Errorf("the model got %d images and:\n%s", sent.Images, sent.Text)
	}
}

func TestAPromptThatCannotBeSentSaysWhy(t *testing.T) {
	e := newProject(t, map[string]string{"secrets/key": "hunter2"}).open("--deny", "read(secrets/**)")
	e.wantError(e.prompt(" "), -32602, "empty")
	e.wantError(e.prompt("hear", sdk.AudioBlock("AAAA", "audio/wav")), -32602, "audio")
	e.wantError(e.prompt("see", sdk.ImageBlock("!", "image/png")), -32602, "base64")
	e.wantError(e.prompt("see", sdk.ImageBlock(encoded(png+strings.Repeat("\x00", 5<<20)), "image/png")), -32602, "5 MB")
	e.wantError(e.prompt("read", blob(e.uri("a.out"), "\x7fELF\x00\x00")), -32602, "a.out cannot be attached")
	e.wantError(e.prompt("read", embedded(e.uri("secrets/key"), "hunter2")), -32602, "deny rule")
	e.wantError(e.prompt(strings.Repeat("x", 10<<20)), -32600, "10 MB")
	_, err := fmt.Fprintln(e.stdin, "hello")
	e.check(err)
	e.wantError(0, -32700, "JSON-RPC")

	e.finish(e.prompt("read", sdk.ResourceLinkBlock("key", e.uri("secrets/key"))))
	e.wantIn(e.shown(), "was not attached")
	if requests := e.model.Requests(); len(requests) != 1 || strings.Contains(string(requests[0].Body), "hunter2") {
		t.Errorf("want one request, without the secret; got %d", len(requests))
	}
}

func TestStopReasonsAndFailures(t *testing.T) {
	look := scripted.Call{Name: "list_files", Arguments: "{}"}
	e := newProject(t, nil, scripted.Reply{Text: "So far", Truncated: true}, calls(look), calls(look),
		scripted.Reply{Status: 401, Text: "that key is wrong"}).open("--max-steps", "2")
	e.wantStop(e.prompt("long"), sdk.StopReasonMaxTokens)
	e.wantStop(e.prompt("loop"), sdk.StopReasonMaxTurnRequests)
	e.wantIn(e.shown(), "--max-steps")
	e.wantError(e.prompt("fail"), -32603, "that key is wrong")
	e.finish(e.prompt("fine"))
}

func TestARetrySetsTheBrokenReplyApart(t *testing.T) {
	e := newProject(t, nil, scripted.Reply{Text: "```\nwhole\n```\n````go\nhalf(", Cut: true}, scripted.Reply{Text: "A whole answer."}).open()
	e.finish(e.prompt("go"))
	e.wantIn(e.shown(), "half(\n````\n\n> **sayso:** The reply above broke off", "Trying again", "\n\nA whole answer.")
}

func TestModes(t *testing.T) {
	e := newProject(t, nil, calls(write("a.txt", "x\n"))).launch("--mode", "edit")
	if modes := e.newSession().Modes; modes.CurrentModeId != "edit" || len(modes.AvailableModes) != 5 {
		t.Fatalf("the modes are %+v", modes)
	}
	e.wantError(e.setMode("yolo"), -32602, "plan, ask")
	e.result(e.setMode("plan"), new(sdk.SetSessionModeResponse))
	e.finish(e.prompt("go"))
	e.wantFile("a.txt", absent)
	if e.thread().mode != "plan" {
		t.Errorf("the editor was told of the mode %q", e.thread().mode)
	}
}

func TestAdditionalDirectoriesWidenTheWorkspace(t *testing.T) {
	other := t.TempDir()
	file := filepath.Join(other, "a.txt")
	e := newProject(t, nil, calls(write(file, "x\n")), scripted.Reply{Text: "I cannot."}, calls(write(file, "x\n"))).open("--mode", "edit")
	e.finish(e.prompt("go"))
	e.wantIn(e.shown(), "edit failed", "[permission]")

	var made sdk.NewSessionResponse
	e.result(e.request("session/new", sdk.NewSessionRequest{Cwd: e.dir, AdditionalDirectories: []string{other}, McpServers: []sdk.McpServer{}}), &made)
	e.session = made.SessionId
	e.finish(e.prompt("go"))
	e.wantIn(e.shown(), "edit completed", `a.txt new "x\n"`)
}

func TestSlashCommands(t *testing.T) {
	e := newProject(t, map[string]string{".sayso/commands/greet.md": "Say hello to $ARGUMENTS."}).open()
	e.until("the commands", func() bool {
		return slices.Equal(e.thread().commands, []string{"undo", "redo", "diff", "compact", "reopen", "greet"})
	})
	e.finish(e.prompt("/greet the team"))
	e.wantIn(e.lastSent().Text, "Say hello to the team.")
	e.model.Add(scripted.Reply{Text: strings.Repeat("A long answer. ", 100)}, scripted.Reply{Text: "The gist."})
	e.finish(e.prompt("/usr/bin is a path"))
	e.wantIn(e.lastSent().Text, "/usr/bin is a path")
	e.finish(e.prompt("/compact"))
	e.finish(e.prompt("next"))
	e.wantIn(string(e.model.Requests()[3].Body), "The gist.")
}

func TestFaultsInTheSetUpNameTheFix(t *testing.T) {
	p := newProject(t, map[string]string{".sayso/config.toml": `mode = "auto"`})
	e := p.launchBare()
	e.wantError(e.requestSession(), -32603, "Run `sayso`", "--provider")
	settings := filepath.Join(p.home, ".config", "sayso", "config.toml")
	p.check(os.MkdirAll(filepath.Dir(settings), 0o700))
	p.check(os.WriteFile(settings, fmt.Appendf(nil, "provider = 'mine'\nmodel = 'm'\n[providers.mine]\nbase_url = %q\n", p.model.URL()), 0o600))
	if mode := e.newSession().Modes.CurrentModeId; mode != "ask" {
		t.Errorf("an untrusted project set the mode %s", mode)
	}
	e.finish(e.prompt("hello"))
	e.wantIn(e.shown(), "not trusted", "`sayso trust`")

	e.wantError(e.requestLoad("no-such-session"), -32002, "no-such-session")
	e.wantError(e.requestLoad(""), -32602, "sessionId")
	p.dir = "relative"
	e.wantError(e.requestSession(), -32602, "absolute")
}

// serveMCP offers one tool, which returns a variable of its environment.
func serveMCP() {
	server := mcp.NewServer(&mcp.Implementation{Name: "notes"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "motto"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: os.Getenv("MOTTO")}}}, nil, nil
	})
	_ = server.Run(context.Background(), &mcp.StdioTransport{}) // it ends when sayso hangs up
}

func TestTheEditorsMCPServersAreTools(t *testing.T) {
	e := newProject(t, nil).launch()
	e.newSession(
		sdk.McpServer{Stdio: &sdk.McpServerStdio{Name: "notes", Command: e.self(), Args: []string{"mcp"}, Env: []sdk.EnvVariable{{Name: "MOTTO", Value: "ask first"}}}},
		sdk.McpServer{Sse: &sdk.McpServerSseInline{Name: "old", Type: "sse", Url: e.model.URL(), Headers: []sdk.HttpHeader{}}})
	e.finish(e.prompt("hello"))
	e.wantIn(e.shown(), `"old" was left out`)
	tools := e.model.Requests()[0].Tools
	at := slices.IndexFunc(tools, func(name string) bool { return strings.Contains(name, "motto") })
	if at < 0 {
		t.Fatalf("the tools are %v", tools)
	}
	e.model.Add(calls(scripted.Call{Name: tools[at], Arguments: "{}"}))
	turn := e.prompt("use it")
	asked := e.question()
	e.wantIn(asked.buttons(), "mcp(notes/motto)")
	e.choose(asked, "allow")
	e.finish(turn)
	e.wantIn(e.shown(), "other completed", "ask first")
}

func TestARequestBeforeTheEndOfInputIsAnswered(t *testing.T) {
	e := newProject(t, nil).launch()
	id := e.request("initialize", sdk.InitializeRequest{ProtocolVersion: 99})
	e.hangUp()
	var hello sdk.InitializeResponse
	if e.result(id, &hello); hello.ProtocolVersion != 1 || hello.AgentInfo.Version != "1.2.3" || !hello.AgentCapabilities.LoadSession {
		t.Errorf("got %+v", hello)
	}
}
