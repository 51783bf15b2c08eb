// Package acp is the front end for editors: it serves the Agent Client Protocol,
// turning requests into the agent's commands and its events into updates.
package acp

import (
	"context"
	"io"
	"log/slog"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"sayso/agent/event"
	"sayso/config"
	"sayso/config/crash"
	"sayso/diffview/diff"
	"sayso/tools/workspace"
)

// Options says where the editor is, and how to start agents for it.
type Options struct {
	Version string
	// In and Out carry the protocol and nothing else. Log takes diagnostics.
	In       io.Reader
	Out, Log io.Writer
	Start    func(Request) (Started, error)
	// List returns a folder's saved sessions, the latest first. An empty dir means sayso's own.
	List func(dir string) ([]Saved, error)
}

// Request describes the session that the editor wants.
type Request struct {
	Dir     string
	AddDirs []string
	// Session is the id of a saved session, or empty for a new one.
	Session string
	MCP     map[string]config.MCPServer
}

// Started is a running agent, with what it takes to present its work.
type Started struct {
	Agent     event.Agent
	Workspace *workspace.Workspace
	MaxSteps  int
	Commands  []config.UserCommand
	// Warnings says what is amiss but did not stop the start.
	Warnings []string
	// Load returns the contents of a recorded change.
	Load func(event.FileChange) (diff.Change, error)
	// Denied reports whether a deny rule keeps a file from the model.
	Denied func(workspace.Path) bool
	// Wait returns, after a Quit, when the agent and all that it started have ended.
	Wait func()
}

// Saved is a session that can be loaded.
type Saved struct {
	ID, Dir, Title string
	Updated        time.Time
}

// Serve answers an editor until it hangs up or ctx ends. It returns when every agent has stopped.
func Serve(ctx context.Context, o Options) {
	log := slog.New(slog.NewTextHandler(o.Log, &slog.HandlerOptions{Level: slog.LevelWarn}))
	s := &server{options: o, log: log, sessions: map[sdk.SessionId]*session{}}
	line := newLine(o.Out)
	screened, feed := io.Pipe()
	s.editor = sdk.NewAgentSideConnection(s, line, screened)
	s.editor.SetLogger(log)
	crash.Go(func() { feed.CloseWithError(line.screen(o.In, feed)) })

	select {
	case <-ctx.Done():
	case <-s.editor.Done():
	case <-line.broken:
	}
	s.stopAll()
	line.drain()
}

// The error codes of JSON-RPC and of the protocol.
const (
	codeUnparsable = -32700
	codeBadRequest = -32600
	codeBadParams  = -32602
	codeFailed     = -32603
	codeNotFound   = -32002
)

// failure puts the cause in the error's message, which is the part that editors show.
func failure(code int, cause error) error { return sdk.NewRequestError(code, cause.Error(), nil) }
