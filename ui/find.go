package ui

import (
	"fmt"
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"sayso/ui/field"
	"sayso/ui/keymap"
)

// A search that takes longer than slowSearch waits for searchPause in the typing, so that keys echo at once.
const (
	slowSearch  = 10 * time.Millisecond
	searchPause = 300 * time.Millisecond
)

// finder is the field of /find.
type finder struct {
	*field.Field
	searched string
	slow     bool
}

func (m *model) startFind(query string) {
	m.focus, m.find.searched = onFind, ""
	m.find.SetValue(query)
	m.search()
}

// search brings the matches up to date with the field, and reports whether they were not.
func (m *model) search() bool {
	f := &m.find
	if m.focus != onFind || f.searched == f.Value() {
		return false
	}
	start := time.Now()
	m.transcript.Find(f.Value())
	f.searched, f.slow = f.Value(), f.slow || time.Since(start) > slowSearch
	return true
}

func (m *model) onFindKey(msg tea.KeyMsg) {
	switch msg.Type {
	case tea.KeyEsc:
		m.leaveFocus()
	case tea.KeyEnter, tea.KeyUp, tea.KeyCtrlP:
		m.stepFind(-1)
	case tea.KeyDown, tea.KeyCtrlN:
		m.stepFind(1)
	default:
		m.find.Update(msg)
		if !m.find.slow {
			m.search()
			return
		}
		query := m.find.Value()
		m.after(searchPause, func(m *model) {
			if m.find.Value() == query {
				m.search()
			}
		})
	}
}

func (m *model) stepFind(step int) {
	if !m.search() {
		m.transcript.FindNext(step)
	}
}

func (m *model) findStatus() string {
	current, total := m.transcript.Found()
	switch {
	case m.find.Value() == "":
		return ""
	case m.find.Value() != m.find.searched:
		return "searching…"
	case total == 0:
		return "no match"
	}
	return fmt.Sprintf("%d of %d", current, total)
}

func (m *model) findHints() []key.Binding {
	return []key.Binding{keymap.Fixed("↑", "earlier"), keymap.Fixed("↓", "later"), keymap.Fixed("esc", "close")}
}
