// Package activity is the event pane: a row for each tool call, and the files changed so far.
package activity

import (
	"time"

	"sayso/agent/event"
	"sayso/diffview/paint"
	"sayso/ui/keymap"
	"sayso/ui/label"
)

// Model is the event pane. It is not safe for concurrent use.
type Model struct {
	theme         *paint.Theme
	keys          *keymap.List
	width, height int
	now           time.Time
	spinner       string

	calls []*call
	open  map[string]*call
	// turnStart is the index of this turn's first call.
	turnStart int
	files     changedFiles

	focused bool
	// cursor counts through the calls and on through the files.
	cursor int
	// lastCall and firstFile hold the two lists still while the pane is focused.
	lastCall, firstFile int
	detail              *detail
}

const readTool = "read_file"

// A call is one row.
type call struct {
	event.ToolStart
	end *event.ToolEnd
	// review is the id of the review that the call waits for.
	review string
	// started is the first time given after the call began to run.
	started time.Time
	// output is the end of what it has printed, while it runs.
	output string
	// reads makes this the row of a run of reads, until the user opens it.
	reads []*call
}

// New returns an empty pane.
func New(theme *paint.Theme, keys *keymap.List) *Model {
	return &Model{theme: theme, keys: keys, open: map[string]*call{}}
}

// SetSize changes the pane's size.
func (m *Model) SetSize(width, height int) { m.width, m.height = max(width, 0), max(height, 0) }

// SetTheme changes the colours.
func (m *Model) SetTheme(theme *paint.Theme) { m.theme = theme }

// SetNow gives the time, which counts how long calls have run, and the sign of one that is running.
func (m *Model) SetNow(now time.Time, spinner string) {
	m.now = now
	m.spinner = spinner
	for _, c := range m.open {
		if c.started.IsZero() {
			c.started = now
		}
	}
}

func (m *Model) reviewing() bool {
	for _, c := range m.open {
		if c.review != "" {
			return true
		}
	}
	return false
}

// Apply takes in an event. It draws nothing.
func (m *Model) Apply(e event.Event) {
	switch e := e.(type) {
	case event.Loaded:
		m.load(e.History)
	case event.RunStart:
		m.turnStart = len(m.calls)
	case event.ToolStart:
		m.start(e)
	case event.ToolOutput:
		if c := m.open[e.ID]; c != nil {
			c.output = label.Latest(c.output, e.Text)
		}
	case event.TaskStep:
		m.Apply(e.Output())
	case event.ReviewOpen:
		for _, id := range e.Calls {
			if c := m.open[id]; c != nil {
				c.review = e.ID
			}
		}
	case event.ReviewClose:
		for _, c := range m.open {
			if c.review == e.ID {
				c.review, c.started = "", time.Time{}
			}
		}
	case event.ToolEnd:
		m.finish(e.WithoutDiff())
	case event.FilesChanged:
		for _, change := range e.Files {
			m.files.add(change)
		}
	}
}

func (m *Model) load(history []event.Event) {
	*m = Model{theme: m.theme, keys: m.keys, spinner: m.spinner, width: m.width, height: m.height, focused: m.focused, open: map[string]*call{}}
	for _, past := range history {
		m.Apply(past)
	}
	// A log can break off inside a call, which is then not running either.
	for id := range m.open {
		m.finish(event.ToolEnd{ID: id, Status: event.Interrupted})
	}
	m.toLatest()
}

func (m *Model) start(e event.ToolStart) {
	c := &call{ToolStart: e}
	m.open[e.ID] = c
	if last := len(m.calls) - 1; e.Name == readTool && last >= m.turnStart && m.calls[last].Name == readTool {
		if first := m.calls[last]; first.reads == nil {
			m.calls[last] = &call{ToolStart: event.ToolStart{Name: readTool}, reads: []*call{first}}
		}
		m.calls[last].reads = append(m.calls[last].reads, c)
		return
	}
	if m.cursor >= len(m.calls) && len(m.files.list) > 0 {
		m.cursor++
	}
	if m.lastCall == len(m.calls)-1 {
		m.lastCall++
	}
	m.calls = append(m.calls, c)
}

func (m *Model) finish(e event.ToolEnd) {
	if c := m.open[e.ID]; c != nil {
		c.end = &e
		c.review, c.output = "", ""
		delete(m.open, e.ID)
	}
}
