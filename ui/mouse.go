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
		m.updateOverlay(m.areas.overlay.relative(msg))
	case msg.Action != tea.MouseActionPress:
	case m.areas.activity.holds(msg):
		m.pointAtActivity(msg)
	case wheel(msg) != 0:
		m.transcript.Scroll(wheel(msg))
	case msg.Button != tea.MouseButtonLeft:
	case m.focus == onActivity || m.focus == overActivity:
		m.leaveFocus()
	case m.areas.transcript.holds(msg):
		if files := m.transcript.Click(m.areas.transcript.relative(msg).Y); len(files) > 0 {
			m.request(event.Inspect{Files: files})
		}
	}
}

// pointAtActivity gives the event pane a mouse event. Only a click gives it the keys too.
func (m *model) pointAtActivity(msg tea.MouseMsg) {
	if m.focus != onActivity && m.focus != overActivity {
		m.leaveFocus()
		m.focus = overActivity
		m.activity.Focus()
	}
	if wheel(msg) == 0 {
		m.focus = onActivity
	}
	m.updateActivity(m.areas.activity.relative(msg))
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
