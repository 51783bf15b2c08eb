// Package mcp offers the tools of Model Context Protocol servers as sayso tools.
// A server that hangs, crashes or prints junk costs a notice and nothing more.
package mcp

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/config"
	"sayso/config/crash"
	"sayso/tools"
)

// Options is what servers are started with.
type Options struct {
	// Dir and Env are a local server's folder and base environment.
	Dir string
	Env []string
	// Version is sayso's own.
	Version string
	// Denied, if set, names the tools that are not offered.
	Denied func(server, tool string) bool
	// Notice, if set, is told of trouble. It is called from other goroutines and must not block.
	Notice func(string)
}

// limits are how long a server may keep sayso waiting.
type limits struct {
	// wait is for the first request, counted from Start. A slower server joins later, until start.
	wait, start time.Duration
	// call is for an answer or a sign of progress.
	call time.Duration
	// relist is for a newer list of tools, without which the last one holds.
	relist time.Duration
}

// State is how far a server has come.
type State string

// The states of a server.
const (
	Starting State = "starting"
	Ready    State = "ready"
	Failed   State = "failed"
)

// ServerStatus describes one server.
type ServerStatus struct {
	Name  string
	State State
	// Error says why it failed.
	Error string
	// Tools holds its own names for its tools.
	Tools []string
}

// Set is the servers of a session. It is safe for concurrent use.
type Set struct {
	servers  []*server
	deadline time.Time
	cancel   context.CancelFunc
}

// Start starts the servers in the background. It comes once, before any other call.
func (s *Set) Start(servers map[string]config.MCPServer, o Options) {
	s.start(servers, o, limits{wait: 10 * time.Second, start: 2 * time.Minute, call: 2 * time.Minute, relist: 3 * time.Second})
}

func (s *Set) start(servers map[string]config.MCPServer, o Options, l limits) {
	var alive context.Context
	alive, s.cancel = context.WithCancel(context.Background())
	s.deadline = time.Now().Add(l.wait)
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		server := newServer(alive, name, servers[name], o, l)
		s.servers = append(s.servers, server)
		server.start()
	}
}

// Prepare readies the tools for a turn. It waits a little for servers that are starting, and
// asks remote ones what they offer now, as no stream is held open for them to say so.
func (s *Set) Prepare(ctx context.Context) {
	var servers sync.WaitGroup
	for _, server := range s.servers {
		servers.Go(func() {
			defer crash.Catch()
			if server.config.URL == "" || server.snapshot().state != Ready {
				server.awaitStart(ctx, s.deadline)
				return
			}
			ctx, cancel := context.WithTimeout(ctx, server.limits.relist)
			defer cancel()
			// A failure is reported when a tool is called.
			_ = server.use(ctx, func(session *sdk.ClientSession) error { return server.refresh(ctx, session, server.limits.relist) })
		})
	}
	servers.Wait()
}

// Tools returns the tools by server and name, without waiting. Those of a server that has
// stopped stay, so that the model's tool list and its cache hold. Calling one starts it again.
func (s *Set) Tools() []tools.Tool {
	var all []tools.Tool
	for _, server := range s.servers {
		for _, t := range server.snapshot().tools {
			all = append(all, t)
		}
	}
	return all
}

// Instructions returns what the servers that have tools say of their use, by server.
func (s *Set) Instructions() map[string]string {
	all := map[string]string{}
	for _, server := range s.servers {
		if now := server.snapshot(); now.instructions != "" && len(now.tools) > 0 {
			all[server.name] = now.instructions
		}
	}
	return all
}

// Status describes each server, by name.
func (s *Set) Status() []ServerStatus {
	var all []ServerStatus
	for _, server := range s.servers {
		now := server.snapshot()
		status := ServerStatus{Name: server.name, State: now.state, Error: now.failure}
		for _, t := range now.tools {
			status.Tools = append(status.Tools, t.name)
		}
		all = append(all, status)
	}
	return all
}

// Close ends the servers and all that they started, and returns when they have gone.
func (s *Set) Close() {
	s.cancel()
	for _, server := range s.servers {
		<-server.snapshot().run.ended
	}
}
