package review

import (
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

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

// takeTop gives up some lines at the top, and returns them.
func (a *area) takeTop(height int) area {
	top := area{a.x, a.y, a.width, height}
	a.y += height
	a.height -= height
	return top
}

// takeBottom gives up some lines at the bottom and one for a rule above them, and returns the former.
func (a *area) takeBottom(height int) area {
	a.height -= height + 1
	return area{a.x, a.y + a.height + 1, a.width, height}
}

// areas divides the screen between the header and the footer.
type areas struct{ strip, list, main, trial, command area }

func (p *Pane) tooSmall() bool { return p.width < leastWidth || p.height < leastHeight }

// arrange shares out the screen, after anything that may have changed what is on it.
func (p *Pane) arrange() {
	if p.tooSmall() {
		p.shown = false
		return
	}
	p.dateChecks()
	p.areas = areas{main: area{0, 1, p.width, p.height - 1 - len(p.footer())}}
	main := &p.areas.main
	switch text := p.text(); {
	case text != nil:
		if p.height >= roomyHeight {
			main.takeTop(1)
		}
		text.Fit(p.theme, main.width-2, main.height)
	case p.doc != nil:
		p.arrangeDiff()
	}
}

func (p *Pane) arrangeDiff() {
	a := &p.areas
	if q := p.request; q != nil && a.main.height >= 3 {
		q.Fit(p.theme, p.width-2, q.Height)
		a.command = a.main.takeBottom(min(q.TotalLineCount(), a.main.height/3))
		q.Fit(p.theme, p.width-2, a.command.height)
	}
	beside := p.trying() && p.width >= wideFrom
	switch {
	case len(p.doc.reviewed()) == 1:
	case p.width >= listFrom && !beside:
		a.list = area{0, 1, p.listWidth(), a.main.height}
		a.main.x = a.list.width + 1
		a.main.width -= a.main.x
	case p.height >= roomyHeight:
		a.strip = a.main.takeTop(1)
	}
	switch {
	case beside:
		width := p.width * 2 / 5
		a.main.width -= width + 1
		a.trial = area{p.width - width, a.main.y, width, a.main.height}
	case p.trying() && a.main.height >= 4:
		a.trial = a.main.takeBottom(max(2, a.main.height*2/5))
	}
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
	return slices.Concat([]string{p.header().Render()}, body, p.footer())
}

// ShortView is View without the rows that a short request leaves empty, for the bottom of the screen.
func (p *Pane) ShortView() []string {
	lines := p.View()
	if p.request == nil || p.doc != nil || p.overlay != nil || p.tooSmall() {
		return lines
	}
	main := p.areas.main
	return slices.Delete(lines, main.y+min(p.request.TotalLineCount()+1, main.height), main.y+main.height)
}

func (p *Pane) body() []string {
	a := p.areas
	if !p.Ready() {
		return fill([]string{p.theme.Styles.Dim.Render(" Preparing…")}, a.main.height)
	}
	p.shown = true
	switch {
	case p.overlay != nil:
		return append(make([]string, a.main.y-1), inset(p.overlay.Rows())...)
	case p.doc == nil:
		return append(make([]string, a.main.y-1), inset(p.request.view())...)
	}
	lines := fill(p.doc.view(), a.main.height)
	if a.trial.height > 0 {
		output := inset(fill(p.trial.view(p.theme, a.trial.width-1, a.trial.height, p.doc.results()), a.trial.height))
		if a.trial.y == a.main.y {
			lines = p.sideBySide(lines, a.main.width, output)
		} else {
			lines = append(lines, p.underRule(output, a.main.width)...)
		}
	}
	if a.list.height > 0 {
		list := make([]string, a.list.height)
		for i, line := range p.list() {
			list[i] = line.text.Render()
		}
		lines = p.sideBySide(list, a.list.width, lines)
	}
	if a.strip.height > 0 {
		lines = slices.Insert(lines, 0, p.strip().Render())
	}
	if a.command.height > 0 {
		lines = append(lines, p.underRule(inset(p.request.view()), p.width)...)
	}
	// No answer is taken for a command that there is no room for.
	p.shown = p.request == nil || a.command.height > 0
	return lines
}

// fill pads or cuts lines to the height.
func fill(lines []string, height int) []string {
	return append(lines, make([]string, max(0, height-len(lines)))...)[:height]
}

func inset(lines []string) []string {
	for i, line := range lines {
		lines[i] = " " + line
	}
	return lines
}

func render(lines []paint.Line) string {
	rendered := make([]string, len(lines))
	for i, line := range lines {
		rendered[i] = line.Render()
	}
	return strings.Join(rendered, "\n")
}

func (p *Pane) underRule(lines []string, width int) []string {
	block := lipgloss.PlaceHorizontal(width, lipgloss.Left, strings.Join(lines, "\n"))
	return strings.Split(p.theme.Styles.Lines.BorderTop(true).Render(block), "\n")
}

// sideBySide joins row by row, as Lip Gloss would measure and pad every row of the diff again.
func (p *Pane) sideBySide(left []string, width int, right []string) []string {
	border := p.theme.Styles.Border.Render(lipgloss.NormalBorder().Left)
	for i := range left {
		left[i] = paint.Fit(left[i], width) + border + right[i]
	}
	return left
}
