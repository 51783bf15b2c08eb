package activity

import (
	"fmt"
	"slices"

	"sayso/diffview/paint"
)

// A row is a line of the pane, with the cursor position that a click on it selects.
type row struct {
	line   paint.Line
	cursor int
}

const noCursor = -1

// View returns exactly as many rows as the pane is high: the lists, or the detail that is open.
func (m *Model) View() []string {
	if m.detail != nil {
		return m.detailView()
	}
	view := make([]string, m.height)
	for y, r := range m.rows() {
		view[y] = r.line.Truncate(m.width).Render()
	}
	return view
}

// Strip returns this turn's latest calls, in at most maxRows, for a narrow screen.
func (m *Model) Strip(width, maxRows int) []string {
	var strip []string
	for _, r := range m.callRows(m.turnStart, len(m.calls)-1, width, maxRows) {
		strip = append(strip, r.line.Truncate(width).Render())
	}
	return strip
}

// rows lays out both lists. The files get up to a third of the height, and all that the calls leave.
func (m *Model) rows() []row {
	if !m.focused {
		m.lastCall = len(m.calls) - 1
	}
	width := m.width
	if m.focused {
		width -= 2
	}
	fileRoom := 0
	if n := len(m.files.list); n > 0 {
		fileRoom = min(n, max(m.height/3, 1)) + 2
	}
	rows := m.callSection(width, max(m.height-fileRoom, 2))
	if fileRoom > 0 {
		rows = append(rows, row{cursor: noCursor})
		rows = append(rows, m.fileSection(width, m.height-len(rows))...)
	}
	if m.focused {
		m.markCursor(rows)
	}
	return rows[:min(len(rows), m.height)]
}

func (m *Model) markCursor(rows []row) {
	marked := false
	for i, r := range rows {
		rows[i].line = append(paint.Line{{Text: "  "}}, r.line...)
		if r.cursor == m.cursor && !marked {
			rows[i].line[0] = paint.Span{Text: "▸ ", Style: m.theme.Accent}
			rows[i].line, marked = rows[i].line.On(m.theme.Selected), true
		}
	}
}

func (m *Model) callSection(width, height int) []row {
	if len(m.calls) == 0 {
		return []row{m.heading("Events", 0, 0, 0, width), {paint.Line{{Text: "Tool calls appear here.", Style: m.theme.Faint}}, noCursor}}
	}
	room, last := height-1, len(m.calls)-1
	m.lastCall = min(max(m.lastCall, room-1), last)
	if m.focused && m.cursor <= last {
		m.lastCall = min(max(m.lastCall, m.cursor), m.cursor+room-1)
	}
	rows := m.callRows(0, m.lastCall, width, room)
	return slices.Insert(rows, 0, m.heading("Events", rows[0].cursor, m.lastCall+1, len(m.calls), width))
}

// callRows draws the calls up to last, going back as far as first while there is room.
func (m *Model) callRows(first, last, width, room int) []row {
	var rows []row
	for i := max(first, last+1-room); i <= last; i++ {
		rows = append(rows, row{m.callRow(m.calls[i], width), i})
	}
	return rows
}

func (m *Model) fileSection(width, height int) []row {
	files := m.files.list
	room := min(max(height-1, 0), len(files))
	if at := m.cursor - len(m.calls); !m.focused {
		m.firstFile = len(files)
	} else if at >= 0 {
		m.firstFile = min(max(m.firstFile, at-room+1), at)
	}
	m.firstFile = min(m.firstFile, len(files)-room)
	rows := []row{m.heading("Changed", m.firstFile, m.firstFile+room, len(files), width)}
	for i := m.firstFile; i < m.firstFile+room; i++ {
		rows = append(rows, row{files[i].row(m.theme, width), len(m.calls) + i})
	}
	return rows
}

// heading titles a list and, if only the entries from start to end are shown, says so.
func (m *Model) heading(title string, start, end, total, width int) row {
	line := paint.Line{{Text: title, Style: m.theme.Dim.Bold()}}
	if m.focused {
		line[0].Style = m.theme.Accent.Bold()
	}
	if end-start < total {
		shown := fmt.Sprintf(" %d-%d of %d", start+1, end, total)
		line = append(line.Pad(width-len(shown), m.theme.Text), paint.Span{Text: shown, Style: m.theme.Faint})
	}
	return row{line, noCursor}
}
