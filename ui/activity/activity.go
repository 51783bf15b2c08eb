// Package activity is the event pane: a row for each tool call, and the files changed so far.
package activity

import (
	"slices"
	"strings"
	"time"

	"sayso/agent/event"
	"sayso/diffview/paint"
	"sayso/ui/keymap"
)

// maxLiveOutput bounds what is kept of a running command's output.
const maxLiveOutput = 64 << 10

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

// A call is one row.
type call struct {
	event.ToolStart
	end *event.ToolEnd
	// review is the id of the review that the call waits for.
	review string
	// started is the first time given after the call began to run.
	started time.Time
	// output is the end of what it has printed, while it runs, and printed counts all of that.
	output  []byte
	printed int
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
			c.print(e.Text)
		}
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
	if m.cursor >= len(m.calls) && len(m.files.list) > 0 {
		m.cursor++
	}
	if m.lastCall == len(m.calls)-1 {
		m.lastCall++
	}
	c := &call{ToolStart: e}
	m.calls, m.open[e.ID] = append(m.calls, c), c
}

func (m *Model) finish(e event.ToolEnd) {
	if c := m.open[e.ID]; c != nil {
		c.end, c.review, c.output = &e, "", nil
		delete(m.open, e.ID)
	}
}

func (c *call) print(text string) {
	c.printed += len(text)
	c.output = append(c.output, text[max(len(text)-maxLiveOutput, 0):]...)
	if len(c.output) > 2*maxLiveOutput {
		c.output = slices.Delete(c.output, 0, len(c.output)-maxLiveOutput)
	}
}

// lastLines returns up to n of the latest lines of output that are not blank, made safe.
func (c *call) lastLines(n int) []string {
	const lookBack = 4 << 10
	var lines []string
	for _, line := range slices.Backward(strings.Split(string(c.output[max(len(c.output)-lookBack, 0):]), "\n")) {
		if len(lines) >= n {
			break
		}
		if line = paint.ExpandTabs(paint.Clean(line)); strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
	}
	slices.Reverse(lines)
	return lines
}
