package review

import (
	"slices"
	"strings"

	"sayso/diffview/paint"
)

const (
	leastWidth, leastHeight = 30, 6
	// narrowWidth is the width below which indentation and long words are given up.
	narrowWidth = 60
	// roomyHeight is the height from which lines are spent on spacing and explanations.
	roomyHeight = 14
	// listFrom is the least width with the files in a column.
	listFrom = 100
	// wideFrom is the least width for a split diff, or for a trial's output beside the diff.
	wideFrom = 150
)

// area is a rectangle of the screen. The zero value is none.
type area struct{ x, y, width, height int }

func (a area) holds(x, y int) bool {
	return a.x <= x && x < a.x+a.width && a.y <= y && y < a.y+a.height
}

// areas divides the screen between the header and the footer.
type areas struct{ strip, list, main, trial area }

func (p *Pane) tooSmall() bool { return p.width < leastWidth || p.height < leastHeight }

// arrange shares out the screen, after anything that may have changed what is on it.
func (p *Pane) arrange() {
	if p.tooSmall() {
		p.shown = false
		return
	}
	a := areas{main: area{0, 1, p.width, p.height - 1 - len(p.footer())}}
	if s := p.sheet(); s != nil {
		if p.height >= roomyHeight {
			a.main.y, a.main.height = 2, a.main.height-1
		}
		p.areas = a
		s.fit(p.theme, a.main.width, a.main.height)
		return
	}
	if p.doc == nil {
		p.areas = a
		return
	}
	trying := p.trial != nil && p.trial.open
	beside := trying && p.width >= wideFrom
	switch {
	case len(p.doc.files) == 1:
	case p.width >= listFrom && !beside:
		a.list = area{0, 1, p.listWidth(), a.main.height}
		a.main.x, a.main.width = a.list.width+1, p.width-a.list.width-1
	case p.height >= roomyHeight:
		a.strip = area{0, 1, p.width, 1}
		a.main.y, a.main.height = 2, a.main.height-1
	}
	switch {
	case beside:
		width := p.width * 2 / 5
		a.main.width -= width + 2
		a.trial = area{p.width - width, a.main.y, width, a.main.height}
	case trying && a.main.height >= 4:
		height := max(2, a.main.height*2/5)
		a.main.height -= height + 1
		a.trial = area{a.main.x + 1, a.main.y + a.main.height + 1, a.main.width - 1, height}
	}
	p.areas = a
	p.doc.fit(p.theme, a.main.width, a.main.height, p.width >= wideFrom && !beside)
}

// View draws the whole screen.
func (p *Pane) View() []string {
	if p.tooSmall() {
		lines := make([]string, max(0, p.height))
		for i, line := range prose("The window is too small for the review.", p.theme.Warning, p.width) {
			if i < len(lines) {
				lines[i] = line.Truncate(p.width).Render()
			}
		}
		return lines
	}
	body := p.body() // first, as the header counts what it shows as seen
	lines := append(make([]string, 0, p.height), p.header().Render())
	lines = append(lines, body...)
	for _, line := range p.footer() {
		lines = append(lines, line.Truncate(p.width).Render())
	}
	return lines
}

// ShortView is View without the rows that a short request leaves empty, for the bottom of the screen.
func (p *Pane) ShortView() []string {
	lines := p.View()
	if p.request == nil || p.overlay != nil || p.tooSmall() {
		return lines
	}
	main := p.areas.main
	return slices.Delete(lines, main.y+min(len(p.request.lines)+1, main.height), main.y+main.height)
}

func (p *Pane) body() []string {
	a := p.areas
	switch {
	case p.overlay != nil:
		p.shown = true
		return append(make([]string, a.main.y-1), fill(p.overlay.view(), a.main.height)...)
	case p.request != nil:
		p.shown = true
		return append(make([]string, a.main.y-1), fill(p.request.view(), a.main.height)...)
	case p.doc == nil:
		return fill([]string{p.theme.Dim.Render(" Preparing…")}, a.main.height)
	}
	p.shown = true
	lines := fill(p.doc.view(), a.main.height)
	if a.trial.height > 0 {
		output := fill(p.trial.view(p.theme, a.trial.width, a.trial.height, p.trial.outdated(p.doc.files)), a.trial.height)
		for i := range output {
			output[i] = " " + output[i]
		}
		if a.trial.y == a.main.y {
			lines = p.sideBySide(lines, a.main.width, output)
		} else {
			lines = append(append(lines, p.theme.Border.Render(strings.Repeat("─", a.main.width))), output...)
		}
	}
	if a.list.height > 0 {
		lines = p.sideBySide(fill(p.list(), a.list.height), a.list.width, lines)
	}
	if a.strip.height > 0 {
		lines = append([]string{p.strip().Render()}, lines...)
	}
	return lines
}

// fill pads or cuts lines to the height.
func fill(lines []string, height int) []string {
	return append(lines, make([]string, max(0, height-len(lines)))...)[:height]
}

func (p *Pane) sideBySide(left []string, width int, right []string) []string {
	border := p.theme.Border.Render("│")
	for i := range left {
		left[i] = paint.Fit(left[i], width) + border + right[i]
	}
	return left
}
