package agent

import (
	"path/filepath"
	"slices"

	"sayso/agent/event"
	"sayso/agent/session"
	"sayso/config"
	"sayso/tools"
)

func dataPath(dirs config.Dirs, names ...string) string {
	return filepath.Join(append([]string{dirs.Data}, names...)...)
}

// open switches to a saved session or, with no id, to a new one.
func (a *Agent) open(id string) {
	if id == a.log.ID() {
		return
	}
	next := a.sessions.New()
	if id != "" {
		var err error
		a.await(func() { next, err = a.sessions.Open(id) })
		if err != nil {
			a.warn("%v", err)
			return
		}
	}
	previous, drafted := a.log.ID(), a.drafted.Files > 0
	a.leave()
	a.enter(next)
	if drafted {
		a.tell("The draft stays with session %s; /resume brings it back.", previous)
	}
}

// enter makes a session the current one, first ending the turn that a crash left open.
func (a *Agent) enter(log *session.Log) {
	a.log, a.lastTest = log, ""
	a.emit(event.Loaded{Session: log.ID(), History: slices.Clip(log.History)})
	if log.Damaged > 0 {
		a.warn("%s of the session's log could not be read, perhaps after a crash. The rest was loaded.", tools.Count(log.Damaged, "line"))
	}
	a.closeOpenCalls(event.Interrupted, session.NoResult)
	if log.Running {
		a.record(event.RunEnd{Status: event.RunInterrupted})
	}
	a.resumeDraft()
	a.publish()
}

func (a *Agent) leave() {
	if a.log == nil {
		return
	}
	a.closeDraft()
	if err := a.log.Close(); err != nil {
		a.warn("The session could not be saved: %v", err)
	}
}

// recoverWrites puts back the files that a crash left half written.
func (a *Agent) recoverWrites() {
	reports, err := a.ws.Recover()
	for _, report := range reports {
		a.warn("%s", report)
	}
	if err != nil {
		a.warn("%v", err)
	}
}
