package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
)

const wheelLines = 3

func (m *model) onMouse(msg tea.MouseMsg) {
	switch {
	case m.waiting.shown && m.areas.transcript.holds(msg):
		m.transcript.Scroll(wheel(msg))
	case m.waiting.shown:
		m.updateReview(msg)
	case m.overlay != nil:
		m.updateOverlay(msg)
	case msg.Action != tea.MouseActionPress:
	case m.areas.activity.holds(msg):
		if m.focus != onActivity {
			m.focus = onActivity
			m.activity.Focus()
		}
		m.updateActivity(m.areas.activity.relative(msg))
	case wheel(msg) != 0:
		m.transcript.Scroll(wheel(msg))
	case msg.Button != tea.MouseButtonLeft:
	case m.focus == onActivity:
		m.leaveFocus()
	case m.areas.transcript.holds(msg):
		if files := m.transcript.Click(m.areas.transcript.relative(msg).Y); len(files) > 0 {
			m.request(event.Inspect{Files: files})
		}
	}
}

// wheel returns the lines by which a mouse event scrolls down.
func wheel(msg tea.MouseMsg) int {
	switch msg.Button {
	case tea.MouseButtonWheelUp:
		return -wheelLines
	case tea.MouseButtonWheelDown:
		return wheelLines
	}
	return 0
}
