package activity

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/ui/keymap"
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

// Hints returns the keys that matter now, for the footer.
func (m *Model) Hints() []key.Binding {
	if m.detail != nil {
		return []key.Binding{keymap.Fixed("↑↓", "scroll"), keymap.Hint("start, end", m.keys.Top, m.keys.Bottom), keymap.Hint("close", m.keys.Back)}
	}
	other := keymap.Hint("calls or files", m.keys.Switch)
	other.SetEnabled(len(m.calls) > 0 && len(m.files.list) > 0)
	return []key.Binding{keymap.Fixed("↑↓", "move"), keymap.Hint("open", m.keys.Open), other, keymap.Hint("back", m.keys.Back)}
}

// Focus shows the cursor, on the latest call.
func (m *Model) Focus() {
	m.focused = true
	m.toLatest()
}

func (m *Model) toLatest() {
	m.cursor = max(len(m.calls)-1, 0)
	m.lastCall = len(m.calls) - 1
}

// Blur hides the cursor and closes the detail.
func (m *Model) Blur() {
	m.focused = false
	m.detail = nil
}

// Detail reports whether a call is open, for which the pane should have the whole screen.
func (m *Model) Detail() bool { return m.detail != nil }

// Update handles a key or mouse message while the pane is focused.
func (m *Model) Update(msg tea.Msg) Outcome {
	if !m.focused {
		return Outcome{}
	}
	if pressed, ok := msg.(tea.KeyMsg); m.detail != nil && ok && key.Matches(pressed, m.keys.Back) {
		m.detail = nil
		return Outcome{}
	}
	if m.detail != nil {
		m.fitDetail()
		m.detail.Scroll(msg, m.keys)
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
	switch {
	case msg.Button == tea.MouseButtonWheelUp:
		m.move(-1)
	case msg.Button == tea.MouseButtonWheelDown:
		m.move(1)
	case msg.Button == tea.MouseButtonLeft && msg.Action == tea.MouseActionPress:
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
	m.cursor = max(min(m.cursor+by, len(m.calls)+len(m.files.list)-1), 0)
}

func (m *Model) openSelected() Outcome {
	switch file := m.cursor - len(m.calls); {
	case file < 0 && m.calls[m.cursor].reads != nil:
		reads := m.calls[m.cursor].reads
		m.calls = slices.Replace(m.calls, m.cursor, m.cursor+1, reads...)
		m.lastCall += len(reads) - 1
		if m.turnStart > m.cursor {
			m.turnStart += len(reads) - 1
		}
	case file < 0:
		m.openDetail(m.calls[m.cursor])
	case file < len(m.files.list):
		return Outcome{Inspect: slices.Clone(m.files.list[file].changes)}
	}
	return Outcome{}
}
