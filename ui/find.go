package ui

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"
)

func (m *model) startFind(query string) {
	m.focus = onFind
	m.find.SetValue(query)
	m.transcript.Find(query)
}

func (m *model) onFindKey(msg tea.KeyMsg) {
	switch msg.Type {
	case tea.KeyEsc:
		m.leaveFocus()
	case tea.KeyEnter, tea.KeyUp, tea.KeyCtrlP:
		m.transcript.FindNext(-1)
	case tea.KeyDown, tea.KeyCtrlN:
		m.transcript.FindNext(1)
	default:
		before := m.find.Value()
		if m.find.Update(msg); m.find.Value() != before {
			m.transcript.Find(m.find.Value())
		}
	}
}

func (m *model) findHints() string {
	current, total := m.transcript.Found()
	switch {
	case m.find.Value() == "":
		return "esc close"
	case total == 0:
		return "no match  esc close"
	}
	return fmt.Sprintf("%d of %d  ↑ earlier  ↓ later  esc close", current, total)
}
