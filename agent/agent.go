// Package agent runs the loop: ask the model, plan its calls, get a verdict,
// commit, and word the results.
//
// One goroutine, Run, owns all state. Slow work goes to a worker through await,
// while that goroutine keeps answering commands.
package agent

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"

	"sayso/agent/event"
	"sayso/agent/llm"
	"sayso/agent/policy"
	"sayso/agent/session"
	"sayso/config"
	"sayso/config/state"
	"sayso/tools"
	"sayso/tools/blob"
	"sayso/tools/draft"
	"sayso/tools/shell"
	"sayso/tools/track"
	"sayso/tools/workspace"
)

// Options is what an agent works with. The agent closes Log and Shell when it stops.
type Options struct {
	Version   string
	Dirs      config.Dirs
	Workspace *workspace.Workspace
	Log       *session.Log
	Shell     *shell.Runner
	// Env is the environment that Shell was given.
	Env []string

	Mode config.Mode
	// Allow and Deny are the rules from settings and flags.
	Allow, Deny []policy.Rule
	MaxSteps    int

	Model Model
	// Connect returns another model, for SetModel.
	Connect func(provider, model, effort string) (Model, error)
	// MoreTools, if set, returns tools beyond the built-in ones. It may wait for them to start.
	MoreTools func(context.Context) []tools.Tool
}

// Model is a model on a server.
type Model struct {
	Provider, Name, Effort string
	// Key is kept out of what commands print.
	Key string
	// Client is nil if no model is set up.
	Client llm.Client
	// Window is the context window in tokens, or 0 if the settings do not tell.
	Window int
	// AskWindow, if set, asks the server for it.
	AskWindow func(context.Context) (int, error)
}

// Agent implements event.Agent.
type Agent struct {
	options  Options
	ws       *workspace.Workspace
	sessions session.Folder
	store    *state.Store
	blobs    *blob.Store
	tracker  *track.Tracker

	// inbox holds work for the agent's goroutine: commands, and what background work found.
	inbox  *queue[func()]
	outbox *queue[event.Event]
	events chan event.Event

	// life ends with Quit, and with it everything in background.
	life       context.Context
	quit       context.CancelFunc
	background sync.WaitGroup
	// stop interrupts the job under way. It is nil when there is none.
	stop context.CancelFunc
	// backlog holds the commands that wait for the job to end or, if prompts, for its next step.
	backlog []event.Command

	log      *session.Log
	model    Model
	mode     config.Mode
	registry *tools.Registry
	granted  []grant
	draft    *draft.Draft
	drafted  event.DraftSize
	// confinable is set if commands can be confined to the open draft.
	confinable bool
	question   *question
	reviews    int
	// lastTest is the command that a review offers to try.
	lastTest string
	// These keep a warning from being repeated.
	saveFailed, warnedOfCut, warnedOfSandbox bool
}

// New returns an agent that does nothing until Run is called.
func New(o Options) *Agent {
	a := &Agent{
		options:  o,
		ws:       o.Workspace,
		sessions: session.In(o.Dirs.Data, o.Workspace.Root()),
		store:    state.Open(o.Dirs.Data),
		blobs:    blob.Open(o.Dirs.Blobs()),
		inbox:    newQueue[func()](),
		outbox:   newQueue[event.Event](),
		events:   make(chan event.Event, 64),
		model:    o.Model,
		mode:     o.Mode,
		registry: tools.Builtin(),
	}
	a.tracker = track.New(a.ws, a.blobs, dataPath(o.Dirs, "index"))
	a.life, a.quit = context.WithCancel(context.Background())
	return a
}

// Send hands the agent a command. It never blocks.
func (a *Agent) Send(command event.Command) { a.inbox.push(func() { a.receive(command) }) }

// Events returns the agent's events. The caller must read until the channel is closed.
func (a *Agent) Events() <-chan event.Event { return a.events }

// Notify shows the user a warning. Any goroutine may call it.
func (a *Agent) Notify(text string) { a.emit(event.Notice{Text: text, Warning: true}) }

// Run is the agent's goroutine. It returns after a Quit, when all that it started has ended.
func (a *Agent) Run() {
	go a.outbox.drainInto(a.events)

	a.loadGrants()
	a.recoverWrites()
	a.enter(a.options.Log)
	for a.life.Err() == nil {
		if len(a.backlog) == 0 {
			<-a.inbox.ready
			a.serve()
			continue
		}
		command := a.backlog[0]
		a.backlog = a.backlog[1:]
		a.runJob(command)
	}
	// Not deferred: after a panic, work that holds a lock may never end.
	a.shutDown()
	a.outbox.close()
}

func (a *Agent) shutDown() {
	a.quit()
	a.background.Wait()
	a.options.Shell.Close()
	a.leave()
}

// serve does all that waits in the inbox.
func (a *Agent) serve() {
	for _, do := range a.inbox.take() {
		do()
	}
}

// await runs slow work on another goroutine and serves commands until it is done.
// The work must not touch the agent's state, apart from emitting events.
func (a *Agent) await(work func()) {
	done := false
	a.spawn(work, func() { done = true })
	a.serveUntil(func() bool { return done })
}

func (a *Agent) serveUntil(done func() bool) {
	for !done() {
		<-a.inbox.ready
		a.serve()
	}
}

// spawn runs work in the background, and then calls after on the agent's goroutine.
// A panic moves there too, where the front end can catch it.
func (a *Agent) spawn(work, after func()) {
	a.background.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				report := fmt.Sprintf("%v\n%s", cause, debug.Stack())
				after = func() { panic(report) }
			}
			a.inbox.push(after)
		}()
		work()
	})
}

// emit sends an event to the front end. Any goroutine may call it.
func (a *Agent) emit(e event.Event) { a.outbox.push(e) }

// record logs a durable event, then emits it.
func (a *Agent) record(e event.Event) {
	err := a.log.Append(e)
	a.emit(e)
	if err != nil && !a.saveFailed {
		a.warn("%v. sayso will keep trying; until it succeeds, this work cannot be resumed, or undone after a restart.", err)
	}
	a.saveFailed = err != nil
}

// tell and warn answer the user without leaving a trace in the session.
func (a *Agent) tell(format string, args ...any) {
	a.emit(event.Notice{Text: fmt.Sprintf(format, args...)})
}

func (a *Agent) warn(format string, args ...any) { a.Notify(fmt.Sprintf(format, args...)) }

// inform gives the model news that no tool result carries.
func (a *Agent) inform(text string) {
	a.record(event.UserMessage{Source: event.FromSayso, Text: "[sayso] " + text})
}

// publish sends the standing state.
func (a *Agent) publish() {
	tokens, estimated := a.log.Context.Tokens()
	current := event.State{
		Busy:     a.stop != nil || len(a.backlog) > 0,
		Mode:     a.mode,
		Provider: a.model.Provider,
		Model:    a.model.Name,
		Effort:   a.model.Effort,
		Context:  event.ContextUse{Tokens: tokens, Window: a.window(), Estimated: estimated, Assumed: a.model.Window == 0},
		Usage:    a.log.Usage,
		Draft:    a.drafted,
	}
	for _, command := range a.backlog {
		if prompt, ok := command.(event.Prompt); ok && a.stop != nil {
			current.Queued = append(current.Queued, prompt.Text)
		}
	}
	for _, g := range a.granted {
		current.Rules = append(current.Rules, event.GrantedRule{Rule: g.rule.String(), Scope: g.scope})
	}
	a.emit(current)
}
