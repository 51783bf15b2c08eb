package transcript

import (
	"unicode"

	"sayso/agent/event"
	"sayso/diffview/paint"
)

// SetTheme changes the colours.
func (m *Model) SetTheme(theme *paint.Theme) { m.theme, m.cache = theme, cache{} }

// SetSize changes the pane's size. While scrolled, the same words stay at the top.
func (m *Model) SetSize(width, height int) {
	m.height = max(height, 0)
	if width = max(width, 0); width == m.width {
		return
	}
	anchored := !m.AtBottom()
	if anchored && !m.bookmarked {
		m.bookmark, m.bookmarked = 0, true
		for _, line := range m.drawingAt(m.top).lines[:m.top.row] {
			m.bookmark += letters(line)
		}
	}
	m.width, m.cache = width, cache{}
	if anchored && m.bookmark > 0 {
		lines, passed := m.drawingAt(m.top).lines, 0
		for m.top.row = 0; m.top.row < len(lines)-1; m.top.row++ {
			if passed += letters(lines[m.top.row]); passed > m.bookmark {
				break
			}
		}
	}
}

// letters counts what stays the same however a text is wrapped.
func letters(line paint.Line) int {
	n := 0
	for _, r := range line.Text() {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			n++
		}
	}
	return n
}

// View returns exactly as many rows as the pane is high.
func (m *Model) View() []string {
	rows := make([]string, 0, m.height)
	for p := m.firstRow(); len(rows) < m.height && p != m.end(); p = m.forward(p, 0) {
		d := m.drawingAt(p)
		marked := m.markMatches(p, d)
		for ; p.row < len(d.lines) && len(rows) < m.height; p.row++ {
			if marked != nil {
				rows = append(rows, marked[p.row].Truncate(m.width).Render())
			} else {
				rows = append(rows, d.row(p.row, m.width))
			}
		}
	}
	return rows[:m.height]
}

// Scroll moves the view down by some lines, or up if they are negative.
func (m *Model) Scroll(lines int) {
	if lines < 0 {
		m.scrollTo(m.back(m.firstRow(), -lines))
	} else {
		m.scrollTo(m.forward(m.firstRow(), lines))
	}
}

// Top scrolls to the start.
func (m *Model) Top() { m.scrollTo(position{}) }

// Bottom scrolls to the end, and follows it from now on.
func (m *Model) Bottom() { m.scrolled = false }

// AtBottom reports whether the view follows the end.
func (m *Model) AtBottom() bool {
	if m.scrolled {
		m.firstRow()
	}
	return !m.scrolled
}

func (m *Model) scrollTo(p position) {
	m.top, m.scrolled, m.bookmarked = p, true, false
	m.firstRow()
}

// Click acts on row y of the pane: it opens or closes a fold, or returns the changes there, to be inspected.
func (m *Model) Click(y int) []event.FileChange {
	if y < 0 || y >= m.height {
		return nil
	}
	top := m.firstRow()
	p := m.forward(top, y)
	if p == m.end() || p.row == 0 && m.drawingAt(p).stamp.apart {
		return nil
	}
	it := m.items[p.item]
	if files, ok := it.entry.(changes); ok {
		return files.filesAt(p.part)
	}
	if it.folds() {
		it.open = !it.open
		if top.item == p.item {
			top = position{item: p.item}
		}
		m.scrollTo(top)
	}
	return nil
}

// ToggleFolds opens all reasoning, long prompts and long output, present and future, or closes them again.
func (m *Model) ToggleFolds() {
	m.unfolded = !m.unfolded
	for _, it := range m.items {
		it.open = m.unfolded
	}
	if m.scrolled && m.top.item < len(m.items) && m.items[m.top.item].folds() {
		m.scrollTo(position{item: m.top.item})
	}
}
