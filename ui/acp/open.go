package acp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"sayso/agent/event"
	"sayso/config"
)

// opening is what the requests for a new, a loaded and a resumed session share.
type opening struct {
	id      sdk.SessionId
	dir     string
	addDirs []string
	servers []sdk.McpServer
	replay  bool
}

func (s *server) reopen(ctx context.Context, o opening) (*sdk.SessionModeState, error) {
	if o.id == "" {
		return nil, failure(codeBadParams, errors.New("sessionId is empty: give one that session/new or session/list returned"))
	}
	_, modes, err := s.open(ctx, o)
	return modes, err
}

// open starts an agent, and returns when the editor has its history.
func (s *server) open(ctx context.Context, o opening) (sdk.SessionId, *sdk.SessionModeState, error) {
	if !filepath.IsAbs(o.dir) {
		return "", nil, failure(codeBadParams, fmt.Errorf("cwd must be an absolute path, not %q", o.dir))
	}
	session, err := s.start(o)
	if err != nil {
		return "", nil, err
	}
	var modes *sdk.SessionModeState
	session.do(func() { modes = session.modes() })
	// Editors drop updates for a session that they do not know yet. The context ends once the answer has gone out.
	context.AfterFunc(ctx, func() { session.do(session.announce) })
	return session.id, modes, nil
}

func (s *server) start(o opening) (*session, error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	if s.stopped {
		return nil, failure(codeFailed, errors.New("sayso is shutting down"))
	}
	// Only one agent can hold a session's log.
	s.stop(o.id)
	servers, warnings := mcpServers(o.servers)
	started, err := s.options.Start(Request{Dir: o.dir, AddDirs: o.addDirs, Session: string(o.id), MCP: servers})
	if err != nil {
		return nil, failure(s.codeOfFailed(o), err)
	}
	started.Warnings = append(started.Warnings, warnings...)
	session := newSession(s, started, o)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sessions[session.id] = session
	return session, nil
}

// codeOfFailed tells a session that was never saved from other trouble, as editors then start a new one.
func (s *server) codeOfFailed(o opening) int {
	if o.id != "" {
		saved, err := s.options.List(o.dir)
		if err == nil && !slices.ContainsFunc(saved, func(one Saved) bool { return one.ID == string(o.id) }) {
			return codeNotFound
		}
	}
	return codeFailed
}

// stop ends a session, if it is open. The caller holds opening.
func (s *server) stop(id sdk.SessionId) {
	s.mu.Lock()
	session := s.sessions[id]
	delete(s.sessions, id)
	s.mu.Unlock()
	if session != nil {
		session.Agent.Send(event.Quit{})
		session.Wait()
	}
}

func (s *server) stopAll() {
	s.opening.Lock()
	defer s.opening.Unlock()
	s.stopped = true
	var stopping sync.WaitGroup
	s.mu.Lock()
	for id := range s.sessions {
		stopping.Go(func() { s.stop(id) })
	}
	s.mu.Unlock()
	stopping.Wait()
}

// mcpServers returns the editor's servers as settings, and a warning for each that cannot be used.
func mcpServers(offered []sdk.McpServer) (servers map[string]config.MCPServer, warnings []string) {
	const unusable = "The editor's MCP server %q was left out: sayso speaks stdio and streamable HTTP, not %s."
	servers = map[string]config.MCPServer{}
	for _, server := range offered {
		switch {
		case server.Stdio != nil:
			env := map[string]string{}
			for _, variable := range server.Stdio.Env {
				env[variable.Name] = variable.Value
			}
			servers[server.Stdio.Name] = config.MCPServer{Command: server.Stdio.Command, Args: server.Stdio.Args, Env: env}
		case server.Http != nil:
			headers := map[string]string{}
			for _, header := range server.Http.Headers {
				headers[header.Name] = header.Value
			}
			servers[server.Http.Name] = config.MCPServer{URL: server.Http.Url, Headers: headers}
		case server.Sse != nil:
			warnings = append(warnings, fmt.Sprintf(unusable, server.Sse.Name, "SSE"))
		case server.Acp != nil:
			warnings = append(warnings, fmt.Sprintf(unusable, server.Acp.Name, "MCP over ACP"))
		}
	}
	return servers, warnings
}
