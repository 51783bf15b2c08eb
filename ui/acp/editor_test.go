package acp_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	sdk "github.com/coder/acp-go-sdk"

	"sayso/agent/llm/scripted"
	"sayso/tools/sandbox"
	"sayso/ui/cli"
)

// waitLimit bounds every wait, so that a fault fails a test instead of hanging it.
const waitLimit = 30 * time.Second

// TestMain lets the test binary stand in for sayso, and for an MCP server.
func TestMain(m *testing.M) {
	sandbox.Main()
	switch {
	case slices.Contains(os.Args, "acp"):
		os.Exit(cli.Main("1.2.3", os.Args[1:]))
	case slices.Contains(os.Args, "mcp"):
		serveMCP()
	default:
		m.Run()
	}
}

// project is a folder, a home and a scripted model.
type project struct {
	*testing.T
	dir, home string
	model     *scripted.Server
}

func newProject(t *testing.T, files map[string]string, replies ...scripted.Reply) *project {
	t.Parallel()
	model, err := scripted.Start(replies...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(model.Close)
	p := &project{T: t, dir: t.TempDir(), home: t.TempDir(), model: model}
	for name, content := range files {
		p.write(name, content)
	}
	return p
}

func (p *project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) write(name, content string) {
	p.check(os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	p.check(os.WriteFile(p.path(name), []byte(content), 0o644))
}

const absent = "(no such file)"

func (p *project) wantFile(name, want string) {
	p.Helper()
	data, err := os.ReadFile(p.path(name))
	if os.IsNotExist(err) {
		data = []byte(absent)
	}
	if string(data) != want {
		p.Fatalf("%s holds %q, want %q", name, data, want)
	}
}

func (p *project) wantIn(text string, parts ...string) {
	p.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

// lastSent returns the last message that the model was sent.
func (p *project) lastSent() scripted.Message {
	requests := p.model.Requests()
	messages := requests[len(requests)-1].Messages
	return messages[len(messages)-1]
}

func calls(calls ...scripted.Call) scripted.Reply { return scripted.Reply{Calls: calls} }

func edit(path, from, to string) scripted.Call {
	return scripted.Call{Name: "edit_file", Arguments: fmt.Sprintf(`{"path":%q,"old_string":%q,"new_string":%q}`, path, from, to)}
}

func write(path, content string) scripted.Call {
	return scripted.Call{Name: "write_file", Arguments: fmt.Sprintf(`{"path":%q,"content":%q}`, path, content)}
}

func bash(command string) scripted.Call {
	return scripted.Call{Name: "bash", Arguments: fmt.Sprintf(`{"command":%q}`, command)}
}

// message is a line of the protocol.
type message struct {
	Version string            `json:"jsonrpc"`
	ID      int               `json:"id,omitempty"`
	Method  string            `json:"method,omitempty"`
	Params  json.RawMessage   `json:"params,omitempty"`
	Result  json.RawMessage   `json:"result,omitempty"`
	Error   *sdk.RequestError `json:"error,omitempty"`
}

// editor speaks to a real sayso process, one line at a time, and keeps what a user would see.
type editor struct {
	*project
	process *exec.Cmd
	stdin   io.WriteCloser
	lines   chan []byte
	lastID  int
	session sdk.SessionId
	threads map[sdk.SessionId]*thread
	answers map[int]message
	asked   []permission
	form    message
}

type permission struct {
	sdk.RequestPermissionRequest
	id int
}

// launch starts sayso with the scripted model.
func (p *project) launch(flags ...string) *editor {
	return p.launchBare(append(flags, "--base-url", p.model.URL(), "--model", scripted.Model, "--context-window", "100000")...)
}

func (p *project) launchBare(flags ...string) *editor {
	e := &editor{project: p, lines: make(chan []byte, 1000), threads: map[sdk.SessionId]*thread{}, answers: map[int]message{}}
	e.process = exec.Command(p.self(), append([]string{"acp"}, flags...)...)
	e.process.Dir, e.process.Stderr = p.home, p.Output()
	e.process.Env = []string{"HOME=" + p.home, "USERPROFILE=" + p.home, "PATH=" + os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0 halt_on_error=1"}
	var err error
	e.stdin, err = e.process.StdinPipe()
	p.check(err)
	stdout, childStdout, err := os.Pipe()
	p.check(err)
	e.process.Stdout = childStdout
	p.check(e.process.Start())
	childStdout.Close()
	go func() {
		defer close(e.lines)
		defer stdout.Close()
		for reader := bufio.NewReader(stdout); ; {
			line, _ := reader.ReadBytes('\n')
			if len(line) == 0 {
				return
			}
			e.lines <- line
		}
	}()
	p.Cleanup(func() {
		if e.process.ProcessState == nil {
			e.hangUp()
		}
	})
	return e
}

func (p *project) self() string {
	self, err := os.Executable()
	p.check(err)
	return self
}

// open starts sayso and a session.
func (p *project) open(flags ...string) *editor {
	e := p.launch(flags...)
	e.result(e.request("initialize", sdk.InitializeRequest{ProtocolVersion: 1}), new(sdk.InitializeResponse))
	e.newSession()
	return e
}

func (e *editor) newSession(servers ...sdk.McpServer) (made sdk.NewSessionResponse) {
	e.Helper()
	e.result(e.requestSession(servers...), &made)
	e.session = made.SessionId
	return made
}

func (e *editor) requestSession(servers ...sdk.McpServer) int {
	return e.request("session/new", sdk.NewSessionRequest{Cwd: e.dir, McpServers: append([]sdk.McpServer{}, servers...)})
}

func (e *editor) requestLoad(id sdk.SessionId) int {
	e.session, e.threads[id] = id, &thread{}
	return e.request("session/load", sdk.LoadSessionRequest{SessionId: id, Cwd: e.dir, McpServers: []sdk.McpServer{}})
}

func (e *editor) hangUp() {
	e.stdin.Close()
	if code := e.exit(); code != 0 {
		e.Errorf("the exit code is %d after the editor hung up", code)
	}
}

// exit waits for sayso to end, and returns its exit code.
func (e *editor) exit() int {
	defer time.AfterFunc(waitLimit, func() { _ = e.process.Process.Kill() }).Stop()
	for line := range e.lines {
		e.take(line)
	}
	_ = e.process.Wait() // the code says it all
	return e.process.ProcessState.ExitCode()
}

func (e *editor) encode(value any) json.RawMessage {
	data, err := json.Marshal(value)
	e.check(err)
	return data
}

func (e *editor) send(m message) {
	m.Version = "2.0"
	e.check(json.NewEncoder(e.stdin).Encode(m))
}

func (e *editor) request(method string, params any) int {
	e.lastID++
	e.send(message{ID: e.lastID, Method: method, Params: e.encode(params)})
	return e.lastID
}

func (e *editor) prompt(text string, more ...sdk.ContentBlock) int {
	return e.request("session/prompt", sdk.PromptRequest{SessionId: e.session, Prompt: append([]sdk.ContentBlock{sdk.TextBlock(text)}, more...)})
}

func (e *editor) setMode(mode sdk.SessionModeId) int {
	return e.request("session/set_mode", sdk.SetSessionModeRequest{SessionId: e.session, ModeId: mode})
}

func (e *editor) cancel() {
	e.send(message{Method: "session/cancel", Params: e.encode(sdk.CancelNotification{SessionId: e.session})})
}

// until reads from sayso until a condition holds.
func (e *editor) until(what string, holds func() bool) {
	e.Helper()
	for timeout := time.After(waitLimit); !holds(); {
		select {
		case line, ok := <-e.lines:
			if !ok {
				e.Fatalf("sayso ended before %s", what)
			}
			e.take(line)
		case <-timeout:
			e.Fatalf("gave up waiting for %s; the editor shows:\n%s", what, e.shown())
		}
	}
}

func (e *editor) take(line []byte) {
	var m message
	if err := json.Unmarshal(line, &m); err != nil || m.Version != "2.0" || !utf8.Valid(line) {
		e.Fatalf("this is not the protocol: %q", line)
	}
	switch m.Method {
	case "":
		e.answers[m.ID] = m
		var made struct{ SessionID sdk.SessionId }
		if json.Unmarshal(m.Result, &made) == nil && made.SessionID != "" {
			e.threads[made.SessionID] = &thread{}
		}
	case "session/update":
		var note sdk.SessionNotification
		e.check(json.Unmarshal(m.Params, &note))
		if e.threads[note.SessionId] == nil {
			e.Fatalf("an update came before its session was named: %s", line)
		}
		e.check(e.threads[note.SessionId].apply(note.Update))
	case "elicitation/create":
		e.form = m
	case "session/request_permission":
		asked := permission{id: m.ID}
		e.check(json.Unmarshal(m.Params, &asked.RequestPermissionRequest))
		e.check(e.threads[asked.SessionId].change(asked.ToolCall))
		e.asked = append(e.asked, asked)
	}
}

func (e *editor) thread() *thread { return e.threads[e.session] }
func (e *editor) shown() string   { return e.thread().String(e.dir) }

func (e *editor) answer(id int) message {
	e.Helper()
	e.until("an answer", func() bool { return e.answers[id].Version != "" })
	return e.answers[id]
}

func (e *editor) result(id int, into any) {
	e.Helper()
	answer := e.answer(id)
	if answer.Error != nil {
		e.Fatal(answer.Error)
	}
	e.check(json.Unmarshal(answer.Result, into))
}

func (e *editor) wantStop(id int, want sdk.StopReason) {
	e.Helper()
	var response sdk.PromptResponse
	if e.result(id, &response); response.StopReason != want {
		e.Fatalf("the stop reason is %s, want %s; the editor shows:\n%s", response.StopReason, want, e.shown())
	}
	for _, call := range e.thread().calls {
		if call.Status != sdk.ToolCallStatusCompleted && call.Status != sdk.ToolCallStatusFailed {
			e.Fatalf("%q is left %s", call.Title, call.Status)
		}
	}
}

func (e *editor) finish(id int) {
	e.Helper()
	e.wantStop(id, sdk.StopReasonEndTurn)
}

func (e *editor) wantError(id, code int, parts ...string) {
	e.Helper()
	answer := e.answer(id)
	if answer.Error == nil || answer.Error.Code != code {
		e.Fatalf("got %s and %v, want the error %d", answer.Result, answer.Error, code)
	}
	e.wantIn(answer.Error.Message, parts...)
}

// question waits for the next permission request.
func (e *editor) question() permission {
	e.Helper()
	e.until("a permission request", func() bool { return len(e.asked) > 0 })
	next := e.asked[0]
	e.asked = e.asked[1:]
	return next
}

func (e *editor) choose(asked permission, option string) {
	e.send(message{ID: asked.id, Result: fmt.Appendf(nil, `{"outcome":{"outcome":"selected","optionId":%q}}`, option)})
}
