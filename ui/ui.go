// Package ui is the full-screen front end: one Bubble Tea model that lays out
// the panes, moves the focus, and routes keys and the agent's events.
package ui

import (
	"sayso/agent/event"
	"sayso/config"
	"sayso/diffview/paint"
	"sayso/ui/keymap"
	"sayso/ui/setup"
	"sayso/ui/terminal"
)

// Options is what the screen works with.
type Options struct {
	Agent    event.Agent
	Terminal *terminal.Terminal
	Keys     *keymap.Map
	// Folder is the workspace as the header shows it.
	Folder string
	// Theme is auto, dark, light or ansi.
	Theme         string
	Notify, Mouse bool
	// EventsHidden gives the transcript the whole screen.
	EventsHidden bool

	// Welcome replaces the hints on an empty transcript, and Warnings follow it.
	Welcome  string
	Warnings []string
	// Prefill starts out in the composer. With Submit, it is sent at once.
	Prefill string
	Submit  bool
	// UndoOnly opens the undo review, and quits when that is over.
	UndoOnly bool
	// NeedsSetup opens the choice of a model.
	NeedsSetup bool

	Services Services
}

// Services are what pickers and commands need to know of the world. All but Jobs, JobOutput and MCP may be slow.
type Services struct {
	Branch   func() string
	Files    func() []string
	History  func() []string
	Remember func(prompt string) error
	// RememberEvents keeps EventsHidden for later runs.
	RememberEvents func(hidden bool) error
	Commands       func() ([]config.UserCommand, error)
	Sessions       func() ([]Listed, error)
	Jobs           func() []Listed
	// JobOutput returns the end of what a job has printed, while it runs.
	JobOutput func(id string) (output string, running bool)
	StopJob   func(id string) error
	// Diff returns the review of a revision, a range or a patch file.
	Diff func(word string) (event.Review, error)
	// MCP describes each server and its tools.
	MCP func() string
	// Rules describes the rules that settings and flags hold.
	Rules []string
	// Export writes a new file and returns its name.
	Export func(name, text string) (string, error)
	Models setup.Catalogue
}

// Listed is a session or a job to choose from.
type Listed struct{ ID, Label, Detail string }

// Result is what there is to say once the screen is gone.
type Result struct {
	// Session is empty if there is nothing to resume.
	Session string
	// Changed holds what changed on disk while the screen was up.
	Changed []event.FilesChanged
	Draft   event.DraftSize
	// Notices were never seen on the screen.
	Notices []event.Notice
	// WantsDemo is set if the user chose the demo in set-up.
	WantsDemo bool
}

// Run shows the screen until the user quits. It then stops the agent, and waits for it.
func Run(o Options) (Result, error) {
	m := newModel(o)
	stopped := make(chan struct{})
	o.Terminal.Go(func() {
		defer close(stopped)
		m.mail.collect(o.Agent.Events())
	})
	err := o.Terminal.Run(m)
	m.saveWork()
	o.Agent.Send(event.Quit{})
	<-stopped
	m.closeReview()
	m.closeOverlay()

	for _, e := range m.mail.take() {
		switch e := e.(type) {
		case event.Notice:
			m.result.Notices = append(m.result.Notices, e)
		case event.State:
			m.state = e
		case event.FilesChanged:
			m.result.Changed = append(m.result.Changed, e)
		}
	}
	m.result.Draft = m.state.Draft
	if m.state.Saved {
		m.result.Session = m.session
	}
	return m.result, err
}

// themeFor returns the theme that a setting names, on a background that is dark or not.
func themeFor(setting string, dark bool) *paint.Theme {
	depth := paint.DetectDepth()
	switch setting {
	case "dark", "light":
		dark = setting == "dark"
	case "ansi":
		depth = min(depth, paint.Colours16)
	}
	return paint.NewTheme(dark, depth)
}
