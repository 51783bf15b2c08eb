// Package agent supervises the work: it takes commands, runs one job at a time on a goroutine of its own, and publishes the standing state.
//
// While a job runs, its goroutine alone owns the session: the log, the draft and the reviewer's work.
// What the user asks for meanwhile waits in the inbox, and answers to a review go through the desk.
package agent

import (
	"context"
	"sync"
	"sync/atomic"

	"sayso/agent/event"
	"sayso/agent/gate"
	"sayso/agent/loop"
	"sayso/agent/session"
	"sayso/config"
	"sayso/config/claude"
	"sayso/config/crash"
	"sayso/config/skill"
	"sayso/tools"
	"sayso/tools/shell"
	"sayso/tools/workspace"
)

// Options is what an agent works with. The agent closes Log and Shell when it stops.
type Options struct {
	Version   string
	Dirs      config.Dirs
	Workspace *workspace.Workspace
	Log       *session.Log
	Shell     *shell.Runner
	Rules     gate.Rules
	MaxSteps  int
	// Hooks and Definitions were written for other assistants, and the user has agreed to them.
	Hooks       []claude.Hook
	Definitions []skill.Definition

	// OnScreen is set for the full screen, where a person picks from a review.
	OnScreen bool

	Model Model
	// Connect returns another model, for SetModel.
	Connect func(provider, model, effort string) (Model, error)
	// Servers, if set, offers tools beyond the built-in ones.
	Servers Servers
}

// Servers is a set of MCP servers.
type Servers interface {
	// Prepare may wait for them to start. The other methods do not.
	Prepare(context.Context)
	Tools() []tools.Tool
	Instructions() map[string]string
}

// Model is a model on a server.
type Model = loop.Model

// Agent implements event.Agent.
type Agent struct {
	options     Options
	commands    *queue[event.Command]
	outbox      *outbox
	inbox       *inbox
	desk        *desk
	permissions *gate.Permissions
	// current is the open session. Only a job replaces it.
	current atomic.Pointer[conversation]

	// life ends with Quit, and with it everything in background.
	life       context.Context
	quit       context.CancelFunc
	background sync.WaitGroup
	// stop interrupts the job under way, and is nil when there is none. done gets that job's sequel, if any, when it ends.
	stop context.CancelFunc
	done chan job
}

// New returns an agent that does nothing until Run is called.
func New(o Options) *Agent {
	a := &Agent{options: o, commands: newQueue[event.Command](), outbox: newOutbox(), done: make(chan job)}
	a.inbox = &inbox{model: o.Model, outbox: a.outbox}
	a.desk = &desk{outbox: a.outbox}
	a.permissions = gate.NewPermissions(o.Dirs, o.Workspace.Root(), o.Rules, a.publishPermissions)
	a.life, a.quit = context.WithCancel(context.Background())
	return a
}

// Send hands the agent a command. It never blocks.
func (a *Agent) Send(command event.Command) { a.commands.push(command) }

// Events returns the agent's events. The caller must read until the channel is closed.
func (a *Agent) Events() <-chan event.Event { return a.outbox.events }

// Notify shows the user a warning. Any goroutine may call it.
func (a *Agent) Notify(text string) { a.outbox.emit(event.Notice{Text: text, Warning: true}) }

// Run is the supervisor's goroutine. It returns after a Quit, when all that it started has ended.
func (a *Agent) Run() {
	crash.Go(a.outbox.drain)
	a.startUp()
	for a.life.Err() == nil || a.stop != nil {
		select {
		case <-a.commands.ready:
			for _, command := range a.commands.take() {
				a.receive(command)
				a.startNext(nil)
			}
		case sequel := <-a.done:
			a.stop()
			a.stop = nil
			a.startNext(sequel)
		}
	}
	// None of this is deferred: after a panic, work that holds a lock may never end.
	a.background.Wait()
	a.options.Shell.Close()
	a.leave()
	a.outbox.close()
}

// startNext starts the next job in the backlog or else the last one's sequel, unless a job is under way.
func (a *Agent) startNext(sequel job) {
	if a.stop != nil {
		return
	}
	next := sequel
	if command, ok := a.inbox.next(); ok {
		next = a.jobFor(command)
	}
	if next == nil || a.life.Err() != nil {
		a.outbox.update(func(s *event.State) { s.Busy = false })
		return
	}
	ctx, stop := context.WithCancel(a.life)
	a.stop = stop
	a.outbox.update(func(s *event.State) { s.Busy = true })
	a.spawn(func(context.Context) {
		sequel := next(ctx, a.current.Load())
		a.publishSession()
		a.done <- sequel
	})
}

// spawn runs work in the background.
func (a *Agent) spawn(work func(context.Context)) {
	a.background.Go(func() {
		defer crash.Catch()
		work(a.life)
	})
}

func (a *Agent) publishPermissions() {
	a.outbox.update(func(s *event.State) {
		s.Mode = a.permissions.Mode()
		s.Rules = a.permissions.Granted()
	})
}
