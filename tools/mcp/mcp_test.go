package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/config"
	"sayso/tools"
)

// TestMain lets the test binary play a local server.
func TestMain(m *testing.M) {
	switch os.Getenv("PLAY") {
	case "":
		os.Exit(m.Run())
	case "junk":
		fmt.Print("Listening on stdio\n{\"level\":\"info\"}\n[1]\n\x1b[2J{broken\n")
	case "crash":
		fmt.Fprintln(os.Stderr, strings.Repeat("noise\n", 50_000)+"\x1b[31mno database\x1b[0m")
		os.Exit(3)
	case "hang":
		time.Sleep(time.Minute)
	case "endless":
		fmt.Print(strings.Repeat("x", maxMessage+1))
	case "parent":
		child := exec.Command(os.Args[0])
		child.Env = []string{"PLAY=holder", "CALL=" + os.Getenv("CALL")}
		if child.Start() != nil {
			os.Exit(1)
		}
	case "holder":
		if conn, err := net.Dial("tcp", os.Getenv("CALL")); err == nil {
			_, _ = io.Copy(io.Discard, conn)
		}
		return
	}
	_ = testServer().Run(context.Background(), &sdk.StdioTransport{})
}

func testServer() *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "test"}, &sdk.ServerOptions{PageSize: 4, Instructions: " Echo first. "})
	add := func(name string, f func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult) {
		server.AddTool(&sdk.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)},
			func(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) { return f(ctx, r), nil })
	}
	text := func(s string) *sdk.CallToolResult {
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: s}}}
	}
	says := func(name string, result *sdk.CallToolResult) {
		add(name, func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult { return result })
	}
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, r sdk.Request) (sdk.Result, error) {
			if method == "initialize" && os.Getenv("PLAY") == "modern" {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "no handshake"}
			}
			return next(ctx, method, r)
		}
	})
	dir, _ := os.Getwd()
	says("where", text(dir+" "+os.Getenv("BASE")+" "+os.Getenv("OWN")))
	says("flood", text(strings.Repeat("a line\n", 100_000)+"the end"))
	says("json", text("["+strings.Repeat(`"item",`, 500)+`"last"]`))
	says("refuse", &sdk.CallToolResult{IsError: true, Content: text("no such row").Content})
	says("picture", &sdk.CallToolResult{Content: []sdk.Content{&sdk.ImageContent{MIMEType: "image/png", Data: []byte("12345")}}})
	add("echo", func(_ context.Context, r *sdk.CallToolRequest) *sdk.CallToolResult {
		return text(string(r.Params.Arguments))
	})
	add("die", func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult { os.Exit(7); return nil })
	add("grow", func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult {
		says("grown", text("new"))
		return text("ok")
	})
	add("stall", func(ctx context.Context, r *sdk.CallToolRequest) *sdk.CallToolResult {
		_ = r.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Message: "thinking"})
		<-ctx.Done()
		return text("too late")
	})
	return server
}

func playing(role string) config.MCPServer {
	program, _ := os.Executable()
	return config.MCPServer{Command: program, Env: map[string]string{"PLAY": role, "OWN": "own", "GORACE": "atexit_sleep_ms=0"}}
}

var generous = limits{wait: time.Minute, start: time.Minute, call: time.Minute, relist: time.Minute}

type fixture struct {
	Set
	t       *testing.T
	dir     string
	mu      sync.Mutex
	notices []string
}

func begin(t *testing.T, l limits, servers map[string]config.MCPServer) *fixture {
	f := &fixture{t: t, dir: t.TempDir()}
	f.start(servers, Options{Dir: f.dir, Env: []string{"BASE=base"}, Notice: func(text string) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.notices = append(f.notices, text)
	}}, l)
	t.Cleanup(f.Close)
	return f
}

// turn returns the tools that a new turn would begin with.
func (f *fixture) turn(ctx context.Context) []tools.Tool {
	f.Prepare(ctx)
	return f.Tools()
}

func (f *fixture) offers(name string) bool {
	return slices.ContainsFunc(f.Tools(), func(t tools.Tool) bool { return t.Definition().Name == name })
}

func (f *fixture) heard() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return strings.Join(f.notices, "\n")
}

func (f *fixture) until(what string, done func() bool) {
	f.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatalf("never saw %s; notices: %s", what, f.heard())
		}
	}
}

func (f *fixture) hears(text string) {
	f.t.Helper()
	f.until(text, func() bool { return strings.Contains(f.heard(), text) })
}

func (f *fixture) callWith(ctx context.Context, name, arguments string, output func(string)) (string, error) {
	f.t.Helper()
	if len(f.Tools()) == 0 || slices.ContainsFunc(f.Status(), func(s ServerStatus) bool { return s.State == Starting }) {
		f.Prepare(ctx)
	}
	found, err := tools.Builtin().With(f.Tools()...).Find(name)
	if err != nil {
		f.t.Fatalf("%v; notices: %s", err, f.heard())
	}
	args, _ := tools.ParseArgs(json.RawMessage(arguments))
	plan, err := found.Plan(&tools.Env{}, args)
	if err != nil {
		return "", err
	}
	if modelName(plan.Server, plan.Tool) != name {
		f.t.Errorf("plan = %+v", plan)
	}
	result, err := plan.Run(ctx, output)
	return result.Output, err
}

// call returns what the model would read.
func (f *fixture) call(name, arguments string) string {
	f.t.Helper()
	output, err := f.callWith(f.t.Context(), name, arguments, nil)
	if err != nil {
		return err.Error()
	}
	return output
}

func contains(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%.500q lacks %q", got, want)
		}
	}
}

func TestLocalServer(t *testing.T) {
	f := begin(t, generous, map[string]config.MCPServer{"b": playing("modern"), "a": playing("good")})
	contains(t, f.call("mcp__a__echo", `{"n":12345678901234567890}`), `{"n":12345678901234567890}`)
	contains(t, f.call("mcp__b__where", ""), f.dir+" base own")
	contains(t, f.call("mcp__a__refuse", ""), "[tool] no such row")
	contains(t, f.call("mcp__a__picture", ""), "image/png, 5 bytes")
	contains(t, f.call("mcp__a__json", ""), `"last"`)
	flood := f.call("mcp__a__flood", "")
	contains(t, flood, "left out", "the end")
	if len(flood) > tools.DefaultMaxBytes {
		t.Errorf("a result of %d bytes", len(flood))
	}
	var names []string
	for _, found := range f.turn(t.Context()) {
		names = append(names, found.Definition().Name)
	}
	if status := f.Status(); len(names) != 18 || !slices.IsSorted(names) || status[0].Name != "a" || status[1].State != Ready || f.heard() != "" {
		t.Errorf("tools %v, status %v, notices %q", names, status, f.heard())
	}
	f.call("mcp__a__grow", "")
	if !f.offers("mcp__a__grown") {
		t.Error("the tool that a call added is not offered at once")
	}
}

func TestBadServersLeaveTheRestWorking(t *testing.T) {
	f := begin(t, generous, map[string]config.MCPServer{
		"junk": playing("junk"), "crash": playing("crash"), "endless": playing("endless"),
		"missing": {Command: "no-such-mcp-server"}, "typo": {URL: "localhost:1"},
	})
	contains(t, f.call("mcp__junk__echo", `{"a":1}`), `{"a":1}`)
	contains(t, f.heard(), `junk printed something that is not MCP, which is ignored: "Listening on stdio"`,
		"crash could not start: it ended with exit status 3", "noise no database", "more than 16 MB",
		"no-such-mcp-server", "http:// or https://")
	if n := strings.Count(f.heard(), "\n") + 1; n != 5 {
		t.Errorf("%d notices, want one for each server: %s", n, f.heard())
	}
}

func TestServerThatNeverAnswers(t *testing.T) {
	f := begin(t, limits{wait: 10 * time.Millisecond, start: time.Minute}, map[string]config.MCPServer{"slow": playing("hang")})
	if n := len(f.turn(t.Context())) + len(f.turn(t.Context())); n != 0 || f.Status()[0].State != Starting || strings.Count(f.heard(), "still starting") != 1 {
		t.Errorf("%d tools, status %v, notices %q", n, f.Status(), f.heard())
	}
	begin(t, limits{start: 50 * time.Millisecond}, map[string]config.MCPServer{"slow": playing("hang")}).hears("no answer in 0.05 s")
}

func TestCrashDuringACall(t *testing.T) {
	f := begin(t, generous, map[string]config.MCPServer{"s": playing("good")})
	contains(t, f.call("mcp__s__die", ""), "[tool] The MCP server s")
	f.until("the failure", func() bool { return f.Status()[0].State == Failed })
	contains(t, f.heard(), "s stopped: it ended with exit status 7")
	contains(t, f.call("mcp__s__echo", `{"a":1}`), "started again", `{"a":1}`)
	if got := f.call("mcp__s__echo", `{"a":2}`); got != `{"a":2}` {
		t.Errorf("the next call gave %q", got)
	}
}

func TestCallThatHangs(t *testing.T) {
	f := begin(t, generous, map[string]config.MCPServer{"s": playing("good")})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := f.callWith(ctx, "mcp__s__stall", "", func(string) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled on progress: %v", err)
	}
	contains(t, f.call("mcp__s__echo", `{"still":"here"}`), "here")

	f = begin(t, limits{wait: time.Minute, start: time.Minute, call: 50 * time.Millisecond}, map[string]config.MCPServer{"s": playing("good")})
	contains(t, f.call("mcp__s__stall", ""), "[tool]", "no answer")
	f.hears("no answer in 0.05 s to stall")
}

func TestCloseEndsWhatAServerStarted(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	server := playing("parent")
	server.Env["CALL"] = listener.Addr().String()
	f := begin(t, generous, map[string]config.MCPServer{"s": server})
	conn, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	f.Close()
	_ = conn.SetReadDeadline(time.Now().Add(10 * time.Second))
	if _, err := conn.Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) || f.heard() != "" {
		t.Errorf("the server's child: %v; notices %q", err, f.heard())
	}
}

func TestRemoteServer(t *testing.T) {
	server := testServer()
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)
	var leaked atomic.Bool
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "" {
			leaked.Store(true)
		}
		fmt.Fprint(w, "<html>Welcome</html>")
	}))
	defer elsewhere.Close()
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/moved":
			http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
		case r.URL.Path == "/cut":
			panic(http.ErrAbortHandler)
		case r.Header.Get("X-Key") != "k":
			w.WriteHeader(http.StatusUnauthorized)
		default:
			handler.ServeHTTP(w, r)
		}
	}))
	defer web.Close()
	key := map[string]string{"X-Key": "k\n"}
	f := begin(t, generous, map[string]config.MCPServer{
		"web": {URL: web.URL, Headers: key}, "locked": {URL: web.URL},
		"moved": {URL: web.URL + "/moved", Headers: key}, "cut": {URL: web.URL + "/cut?key=hunter2"},
	})
	defer f.Close()
	contains(t, f.call("mcp__web__echo", `{"a":1}`), `{"a":1}`)
	contains(t, f.heard(), "check its headers", "moved could not start", "cut could not start")
	if leaked.Load() || strings.Contains(f.heard(), "hunter2") {
		t.Errorf("a key leaked: header %v, notices %s", leaked.Load(), f.heard())
	}
}

func TestNamesAreValidAndDistinct(t *testing.T) {
	valid, seen := regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9_-]{0,63}$`), map[string]bool{}
	parts := []string{"a", "a_", "_a", "a__a", "a.a", "a/a", "a_a", "文", "字", strings.Repeat("x", 70), strings.Repeat("x", 71)}
	for _, server := range parts {
		for _, name := range parts {
			got := modelName(server, name)
			if !valid.MatchString(got) || seen[got] {
				t.Errorf("%q, %q: %q", server, name, got)
			}
			seen[got] = true
		}
	}
}

func TestSchemasAreObjects(t *testing.T) {
	for _, schema := range []string{`null`, `true`, `{}`, `{"$schema":"x","properties":null}`} {
		if got := string(parameters(json.RawMessage(schema))); got != `{"properties":{},"type":"object"}` {
			t.Errorf("%s became %s", schema, got)
		}
	}
}
