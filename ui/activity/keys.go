package activity

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
)

// Outcome is what the pane asks of the root after a key or click.
type Outcome struct {
	// Leave hands the focus back.
	Leave bool
	// Inspect holds all the changes to one file, oldest first, to be opened in the review.
	Inspect []event.FileChange
}

// allTheWay is a move that reaches either end.
const allTheWay = 1 << 30

// Hints returns the keys that matter now, as plain text for the footer.
func (m *Model) Hints() string {
	switch {
	case m.detail != nil:
		return "↑↓ scroll  g/G start/end  esc close"
	case len(m.calls)+len(m.files.list) == 0:
		return "esc back"
	case len(m.calls) == 0 || len(m.files.list) == 0:
		return "↑↓ move  enter open  esc back"
	case m.cursor < len(m.calls):
		return "↑↓ move  enter open  tab files  esc back"
	default:
		return "↑↓ move  enter open  tab calls  esc back"
	}
}

// Focus shows the cursor, on the latest call.
func (m *Model) Focus() {
	m.focused = true
	m.toLatest()
}

func (m *Model) toLatest() { m.cursor, m.lastCall = max(len(m.calls)-1, 0), len(m.calls)-1 }

// Blur hides the cursor and closes the detail.
func (m *Model) Blur() { m.focused, m.detail = false, nil }

// Detail reports whether a call is open, for which the pane should have the whole screen.
func (m *Model) Detail() bool { return m.detail != nil }

// Update handles a key or mouse message while the pane is focused.
func (m *Model) Update(msg tea.Msg) Outcome {
	if !m.focused {
		return Outcome{}
	}
	switch msg := msg.(type) {
	case tea.KeyMsg:
		return m.press(msg)
	case tea.MouseMsg:
		return m.point(msg)
	}
	return Outcome{}
}

func (m *Model) press(msg tea.KeyMsg) Outcome {
	page := max(m.height-3, 1)
	switch {
	case key.Matches(msg, m.keys.Up):
		m.move(-1)
	case key.Matches(msg, m.keys.Down):
		m.move(1)
	case key.Matches(msg, m.keys.PageUp):
		m.move(-page)
	case key.Matches(msg, m.keys.PageDown):
		m.move(page)
	case key.Matches(msg, m.keys.Top):
		m.move(-allTheWay)
	case key.Matches(msg, m.keys.Bottom):
		m.move(allTheWay)
	case m.detail != nil:
		if key.Matches(msg, m.keys.Back) {
			m.detail = nil
		}
	case key.Matches(msg, m.keys.Switch):
		if m.cursor < len(m.calls) && len(m.files.list) > 0 {
			m.cursor = len(m.calls)
		} else {
			m.toLatest()
		}
	case key.Matches(msg, m.keys.Open):
		return m.openSelected()
	case key.Matches(msg, m.keys.Back):
		return Outcome{Leave: true}
	}
	return Outcome{}
}

// point handles the mouse. A click selects a row, and a click on the selected row opens it.
func (m *Model) point(msg tea.MouseMsg) Outcome {
	notch := 1
	if m.detail != nil {
		notch = 3
	}
	switch {
	case msg.Button == tea.MouseButtonWheelUp:
		m.move(-notch)
	case msg.Button == tea.MouseButtonWheelDown:
		m.move(notch)
	case msg.Button == tea.MouseButtonLeft && msg.Action == tea.MouseActionPress && m.detail == nil:
		rows := m.rows()
		if msg.Y < 0 || msg.Y >= len(rows) || rows[msg.Y].cursor == noCursor {
			break
		}
		if rows[msg.Y].cursor == m.cursor {
			return m.openSelected()
		}
		m.cursor = rows[msg.Y].cursor
	}
	return Outcome{}
}

func (m *Model) move(by int) {
	if m.detail != nil {
		m.scrollDetail(by)
		return
	}
	m.cursor = max(min(m.cursor+by, len(m.calls)+len(m.files.list)-1), 0)
}

func (m *Model) openSelected() Outcome {
	switch file := m.cursor - len(m.calls); {
	case file < 0:
		m.detail = newDetail(m.calls[m.cursor])
	case file < len(m.files.list):
		return Outcome{Inspect: slices.Clone(m.files.list[file].changes)}
	}
	return Outcome{}
}
