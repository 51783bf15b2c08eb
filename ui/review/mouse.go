package review

import (
	tea "github.com/charmbracelet/bubbletea"

	"sayso/diffview"
)

const (
	wheelLines = 3
	// boxWidth is the width of a tick box with the column before it.
	boxWidth = 4
)

func (p *Pane) mouse(msg tea.MouseMsg) {
	if !p.shown || p.answered || p.editing || msg.Action != tea.MouseActionPress {
		return
	}
	switch msg.Button {
	case tea.MouseButtonWheelUp:
		p.wheel(msg.X, msg.Y, -1)
	case tea.MouseButtonWheelDown:
		p.wheel(msg.X, msg.Y, 1)
	case tea.MouseButtonLeft:
		if p.text() == nil && p.prompt == nil && p.question == nil {
			p.notice = ""
			p.click(msg.X, msg.Y)
		}
	}
}

func (p *Pane) wheel(x, y, direction int) {
	switch text := p.text(); {
	case text != nil:
		scroll(text, direction*wheelLines)
	case p.areas.command.holds(x, y):
		scroll(p.request.Pager, direction*wheelLines)
	case p.areas.trial.holds(x, y):
		p.scrollOutput(direction)
	case p.prompt != nil:
		p.doc.slide(direction * wheelLines) // the cursor stays on the line that is being commented on
	case p.areas.list.holds(x, y):
		p.doc.showFile(min(max(p.doc.cursor.file+direction, 0), len(p.doc.files)-1))
	default:
		p.doc.scroll(direction * wheelLines)
	}
}

func (p *Pane) click(x, y int) {
	d := p.doc
	switch {
	case p.areas.list.holds(x, y):
		if lines, i := p.list(), y-p.areas.list.y; i < len(lines) {
			p.clickFile(lines[i].file, lines[i].box && x <= boxWidth)
		}
	case p.areas.strip.holds(x, y):
		for _, tab := range p.tabs() {
			if tab.x <= x && x < tab.x+tab.line.Width() {
				p.clickFile(tab.file, x-tab.x < boxWidth)
			}
		}
	case p.areas.main.holds(x, y):
		if window := d.window(); y-p.areas.main.y < len(window) {
			p.clickRow(window[y-p.areas.main.y], x-p.areas.main.x)
		}
	}
}

func (p *Pane) clickFile(i int, onBox bool) {
	if p.doc.tickable && onBox {
		p.toggleFile(p.doc.files[i])
		return
	}
	p.doc.showFile(i)
}

func (p *Pane) clickRow(line shownLine, x int) {
	d := p.doc
	at, kind := line.spot, d.row(line.spot).Kind
	d.ranging = d.ranging && at.file == d.cursor.file
	switch kind {
	case diffview.Gap:
		p.changeContext(1)
		return
	case diffview.Head:
		at, _ = d.seek(at, 1, func(s spot) bool { return d.row(s).Kind == diffview.Changed })
	}
	d.cursor = at
	switch {
	case d.tickable && line.first && x < boxWidth && kind != diffview.Changed && kind != diffview.Context:
		d.ranging = false
		p.toggle()
	case kind == diffview.Fold:
		p.flipFold()
	}
}
