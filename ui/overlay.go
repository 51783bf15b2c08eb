package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/diffview/paint"
	"sayso/ui/picker"
	"sayso/ui/review"
	"sayso/ui/setup"
)

// overlay is a pane that takes the keys for a while. It stands at the bottom, under as much of the conversation as fits.
type overlay interface {
	// update acts on a message, and closes the overlay when it is done.
	update(m *model, msg tea.Msg)
	resize(width, height int)
	frame() frame
	SetTheme(*paint.Theme)
	Close()
}

func (m *model) openOverlay(o overlay) {
	m.closeOverlay()
	m.overlay = o
	o.resize(m.width, m.height)
}

func (m *model) closeOverlay() {
	if m.overlay != nil {
		m.overlay.Close()
		m.overlay = nil
	}
}

func (m *model) updateOverlay(msg tea.Msg) {
	if m.overlay != nil {
		m.overlay.update(m, msg)
	}
}

// choice is a picker and what to do with the item that is chosen.
type choice struct {
	*picker.Picker
	chosen, other func(index int)
}

func (m *model) choose(title string, items []picker.Item, chosen func(index int), options ...picker.Option) {
	m.openOverlay(choice{Picker: picker.New(m.theme, title, items, options...), chosen: chosen})
}

func (c choice) update(m *model, msg tea.Msg) {
	outcome := c.Update(msg)
	if outcome.Done || outcome.Cancelled {
		m.closeOverlay()
	}
	if outcome.Other {
		c.other(outcome.Index)
	} else if outcome.Done {
		c.chosen(outcome.Index)
	}
}

func (c choice) resize(width, height int) { c.SetSize(width, height) }
func (c choice) Close()                   {}

func (c choice) frame() frame { return pickerFrame(c.Picker) }

func pickerFrame(p *picker.Picker) frame {
	x, y := p.Cursor()
	return frame{p.View(), x, y, true}
}

// viewer shows changes that there is nothing to decide about.
type viewer struct{ *review.Pane }

func (v viewer) update(m *model, msg tea.Msg) {
	if isCancel(msg) {
		if v.Cancel("ctrl+c") {
			m.closeOverlay()
		}
		return
	}
	outcome, cmd := v.Update(msg)
	m.do(cmd)
	if outcome.Leave {
		m.closeOverlay()
	}
}

func isCancel(msg tea.Msg) bool {
	key, ok := msg.(tea.KeyMsg)
	return ok && key.Type == tea.KeyCtrlC
}

func (v viewer) resize(width, height int) { v.SetSize(width, height) }
func (v viewer) frame() frame             { return reviewFrame(v.Pane) }

func reviewFrame(pane *review.Pane) frame {
	lines := pane.View()
	x, y, typing := pane.Cursor()
	return frame{lines, x, y, typing}
}

// modelSetup leads to a model.
type modelSetup struct{ *setup.Flow }

// openSetup starts at a provider's models or, with none, at the choice of a provider.
func (m *model) openSetup(provider string) {
	flow, cmd := setup.New(m.theme, m.Services.Models, provider, m.state.Model)
	m.do(cmd)
	m.openOverlay(modelSetup{flow})
}

func (s modelSetup) update(m *model, msg tea.Msg) {
	outcome, cmd := s.Update(msg)
	m.do(cmd)
	switch {
	case outcome.Demo:
		m.result.WantsDemo = true
		m.do(tea.Quit)
	case outcome.Model != "":
		m.closeOverlay()
		m.Agent.Send(event.SetModel{Provider: outcome.Provider, Model: outcome.Model})
		if outcome.Unsaved != nil {
			m.warn("The choice holds for this run only: " + outcome.Unsaved.Error())
		}
	case outcome.Cancelled:
		m.closeOverlay()
		if m.state.Model == "" {
			m.warn("No model is set up yet. /model chooses one, or see `sayso --help`. `sayso --demo` needs none.")
		}
	}
}

func (s modelSetup) resize(width, height int) { s.SetSize(width, height) }
func (s modelSetup) frame() frame             { return pickerFrame(s.Picker) }
