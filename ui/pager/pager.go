// Package pager is text of bounded length that scrolls, in Bubbles' viewport.
package pager

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/viewport"
	tea "github.com/charmbracelet/bubbletea"

	"sayso/diffview/paint"
	"sayso/ui/keymap"
)

// Pager lays its text out again only when the width, the theme or the text changes.
type Pager struct {
	viewport.Model
	// Follow keeps the end in view as the text grows, unless the user has scrolled away from it.
	Follow bool

	layout func(theme *paint.Theme, width int) string
	theme  *paint.Theme
}

// New returns a pager for what layout gives: rows that are safe to draw and fit the width.
func New(layout func(theme *paint.Theme, width int) string) *Pager {
	return &Pager{Model: viewport.New(0, 0), layout: layout}
}

// Fit gives the pager its theme and size. It is cheap if they have not changed.
func (p *Pager) Fit(theme *paint.Theme, width, height int) {
	following := p.Follow && p.AtBottom()
	p.Height = max(height, 0)
	if theme != p.theme || width != p.Width {
		p.theme = theme
		p.Width = width
		p.SetContent(p.layout(theme, width))
	}
	if following || p.PastBottom() {
		p.GotoBottom()
	}
}

// Changed has the next Fit lay the text out again.
func (p *Pager) Changed() { p.theme = nil }

// Scroll acts on the wheel, and on the keys that move.
func (p *Pager) Scroll(msg tea.Msg, keys *keymap.List) {
	p.KeyMap = viewport.KeyMap{Up: keys.Up, Down: keys.Down, PageUp: keys.PageUp, PageDown: keys.PageDown}
	p.Model, _ = p.Update(msg)
	switch pressed, _ := msg.(tea.KeyMsg); {
	case key.Matches(pressed, keys.Top):
		p.GotoTop()
	case key.Matches(pressed, keys.Bottom):
		p.GotoBottom()
	case pressed.Type == tea.KeySpace:
		p.PageDown()
	}
}

// Rows returns exactly as many rows as the pager is high.
func (p *Pager) Rows() []string {
	rows := make([]string, p.Height)
	if p.Width > 0 {
		copy(rows, strings.Split(p.View(), "\n"))
	}
	return rows
}

// Position says which rows are shown, as "1-20 of 85", or nothing if all are.
func (p *Pager) Position() string {
	if p.TotalLineCount() <= p.Height {
		return ""
	}
	return fmt.Sprintf("%d-%d of %d", p.YOffset+1, p.YOffset+p.VisibleLineCount(), p.TotalLineCount())
}

// Section lays out outside text under a title, wrapped, and with its hidden characters shown.
func Section(theme *paint.Theme, width int, title, text string) string {
	rows := []string{theme.Reveal(paint.Line{{Text: title, Style: theme.Accent.Bold()}}).Truncate(width).Render()}
	for line := range strings.Lines(cmp.Or(text, "(empty)")) {
		margin := paint.Span{Text: "  "}
		for _, row := range theme.Reveal(paint.Line{{Text: strings.TrimRight(line, "\r\n")}}).Wrap(width - 2) {
			rows = append(rows, append(paint.Line{margin}, row...).Render())
			margin = paint.Span{Text: "↳ ", Style: theme.Faint}
		}
	}
	return strings.Join(rows, "\n")
}
