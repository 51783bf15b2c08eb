package session

import (
	"fmt"
	"sync"

	"sayso/agent/event"
)

// Recorder is an open session with the front end that follows it. One goroutine
// records events and reads the Log's views. Any may call Emit, Tell, Warn and Progress.
type Recorder struct {
	*Log
	emit func(event.Event)
	// mu is held while the views change, for Progress.
	mu sync.Mutex
	// failing keeps the warning of a failed write from being repeated.
	failing bool
}

// NewRecorder returns a recorder that passes every event to emit.
func NewRecorder(log *Log, emit func(event.Event)) *Recorder { return &Recorder{Log: log, emit: emit} }

// Record logs a durable event, then emits it.
func (r *Recorder) Record(e event.Event) {
	r.mu.Lock()
	err := r.Append(e)
	r.mu.Unlock()
	r.emit(e)
	if err != nil && !r.failing {
		r.Warn("%v. sayso will keep trying; until it succeeds, this work cannot be resumed, or undone after a restart.", err)
	}
	r.failing = err != nil
}

// Inform tells the model something that no tool result carries.
func (r *Recorder) Inform(text string) {
	r.Record(event.UserMessage{Source: event.FromSayso, Text: "[sayso] " + text})
}

// Emit sends an event that is not logged.
func (r *Recorder) Emit(e event.Event) { r.emit(e) }

// Tell answers the user without leaving a trace in the session.
func (r *Recorder) Tell(format string, args ...any) {
	r.emit(event.Notice{Text: fmt.Sprintf(format, args...)})
}

// Warn is Tell for a warning.
func (r *Recorder) Warn(format string, args ...any) {
	r.emit(event.Notice{Text: fmt.Sprintf(format, args...), Warning: true})
}

// Progress reports whether a turn is under way, and what the session has changed so far.
func (r *Recorder) Progress() (running bool, changes []event.FilesChanged) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.Running, r.Changes.All()
}
