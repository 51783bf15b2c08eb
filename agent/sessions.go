package agent

import (
	"context"
	"path/filepath"
	"slices"

	"sayso/agent/event"
	"sayso/agent/gate"
	"sayso/agent/instructions"
	"sayso/agent/loop"
	"sayso/agent/session"
	"sayso/diffview/diff/phrase"
	"sayso/tools"
	"sayso/tools/blob"
	"sayso/tools/track"
)

// startUp deals with what a crash left behind, and enters the first session.
func (a *Agent) startUp() {
	if err := a.permissions.Load(); err != nil {
		a.outbox.warn("%v", err)
	}
	reports, err := a.options.Workspace.Recover()
	for _, report := range reports {
		a.outbox.warn("%s", report)
	}
	if err != nil {
		a.outbox.warn("%v", err)
	}
	a.enter(a.life, a.options.Log)
	a.recoverOtherSessions()
	a.inbox.setModel(a.options.Model)
	a.publishPermissions()
	a.publishSession()
	a.outbox.begin()
}

// recoverOtherSessions finds out what their commands changed before a kill, now, before this session changes more.
func (a *Agent) recoverOtherSessions() {
	for _, id := range a.sessions().InCommand() {
		log, err := a.sessions().Open(id)
		if err != nil {
			continue // it is open in another sayso, whose command still runs
		}
		recorder := session.NewRecorder(log, func(e event.Event) {
			if notice, ok := e.(event.Notice); ok {
				a.outbox.emit(notice)
			}
		})
		gate.New(a.gateOptions(), recorder).Recover(a.life)
		a.close(log)
	}
}

func (a *Agent) sessions() session.Folder {
	return session.In(a.options.Dirs.Data, a.options.Workspace.Root())
}

func (a *Agent) gateOptions() gate.Options {
	o := a.options
	blobs := blob.Open(o.Dirs.Blobs())
	return gate.Options{
		Dirs:        o.Dirs,
		Workspace:   o.Workspace,
		Blobs:       blobs,
		Tracker:     track.New(o.Workspace, blobs, filepath.Join(o.Dirs.Data, "index")),
		Shell:       o.Shell,
		Permissions: a.permissions,
		Hooks:       o.Hooks,
		OnScreen:    o.OnScreen,
		Reviewer:    a.desk,
		Model:       a.inbox,
		Go:          a.spawn,
	}
}

// open switches to a saved session or, with no id, to a new one.
func (a *Agent) open(ctx context.Context, id string) {
	previous := a.current.Load()
	if id == previous.Log.ID() {
		return
	}
	next := a.sessions().New()
	if id != "" {
		var err error
		if next, err = a.sessions().Open(id); err != nil {
			a.outbox.warn("%v", err)
			return
		}
	}
	drafted := previous.Gate.DraftSize().Files > 0
	a.leave()
	a.permissions.EndSession()
	a.enter(ctx, next)
	if drafted {
		a.outbox.tell("The draft stays with session %s; /resume brings it back.", previous.Log.ID())
	}
}

// enter makes a session the current one, first ending the turn that a crash left open.
func (a *Agent) enter(ctx context.Context, opened *session.Log) {
	o := a.options
	log := session.NewRecorder(opened, a.outbox.emit)
	c := &conversation{
		Log:          log,
		Gate:         gate.New(a.gateOptions(), log),
		Inbox:        a.inbox,
		PrepareTools: a.prepareTools,
		Tools:        a.tools,
		Instructions: instructions.Reader{Workspace: o.Workspace, Dirs: o.Dirs},
		Definitions:  o.Definitions,
		Publish:      a.publishSession,
		Go:           a.spawn,
		Version:      o.Version,
		MaxSteps:     o.MaxSteps,
	}
	if o.Servers != nil {
		c.Instructions.Servers = o.Servers.Instructions
	}
	a.current.Store(c)
	log.Emit(event.Loaded{Session: log.ID(), History: slices.Clip(log.History)})
	if log.Damaged > 0 {
		log.Warn("%s of the session's log could not be read, perhaps after a crash. The rest was loaded.", phrase.Count(log.Damaged, "line"))
	}
	c.Gate.Recover(ctx)
	loop.CloseOpenCalls(log, tools.Builtin(), event.Interrupted, session.NoResult)
	if log.Running {
		log.Record(event.RunEnd{Status: event.RunInterrupted})
	}
	c.Gate.Resume(ctx)
}

func (a *Agent) prepareTools(ctx context.Context) {
	if a.options.Servers != nil {
		a.outbox.emit(event.Doing{Text: "waiting for MCP servers"})
		a.options.Servers.Prepare(ctx)
	}
}

func (a *Agent) tools() *tools.Registry {
	if a.options.Servers == nil {
		return tools.Builtin()
	}
	return tools.Builtin().With(a.options.Servers.Tools()...)
}

func (a *Agent) leave() {
	c := a.current.Load()
	c.Gate.Close()
	a.close(c.Log.Log)
	a.outbox.update(func(s *event.State) { s.Saved = c.Log.Saved() })
}

func (a *Agent) close(log *session.Log) {
	if err := log.Close(); err != nil {
		a.outbox.warn("The session was not saved: %v", err)
	}
}

// publishSession sends the part of the standing state that a job owns, and so is for a job's goroutine.
func (a *Agent) publishSession() {
	c := a.current.Load()
	tokens, estimated := c.Log.Context.Tokens()
	a.outbox.update(func(s *event.State) {
		s.Context.Tokens = tokens
		s.Context.Estimated = estimated
		s.Usage = c.Log.Usage
		s.Draft = c.Gate.DraftSize()
		s.Saved = c.Log.Saved()
	})
}
