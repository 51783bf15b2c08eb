package ui

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"sayso/diffview/paint"
	"sayso/ui/keymap"
	"sayso/ui/pager"
)

// page is an overlay of text to read.
type page struct {
	*pager.Pager
	keys          *keymap.Map
	theme         *paint.Theme
	width, height int
}

func (m *model) openPage(layout func(theme *paint.Theme, width int) string) *page {
	p := &page{Pager: pager.New(layout), keys: m.Keys, theme: m.theme}
	m.openOverlay(p)
	return p
}

func (p *page) update(m *model, msg tea.Msg) {
	p.Scroll(msg, &p.keys.List)
	k := &p.keys.Conversation
	if pressed, ok := msg.(tea.KeyMsg); ok && (key.Matches(pressed, k.Help, k.Cancel) || slices.Contains([]string{"esc", "q", "enter"}, pressed.String())) {
		m.closeOverlay()
	}
}

func (p *page) resize(width, height int) {
	p.width, p.height = max(width, minWidth)-2*margin, max(height, minHeight)
	p.Fit(p.theme, p.width, p.height-1)
}

func (p *page) SetTheme(theme *paint.Theme) { p.theme = theme }
func (p *page) Close()                      {}

func (p *page) frame() frame {
	p.Fit(p.theme, p.width, p.height-1)
	more := keymap.Hint("more", p.keys.List.PageDown)
	more.SetEnabled(!p.AtBottom())
	return frame{lines: indent(append(p.Rows(), keymap.Footer(p.theme, p.width, more, keymap.Fixed("esc", "close"))))}
}
