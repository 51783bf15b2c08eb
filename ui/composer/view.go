package composer

import (
	"strings"

	"sayso/diffview/paint"
)

// View draws the text in as many rows as it needs, from one to maxRows, scrolled to the cursor.
func (c *Composer) View(maxRows int) []string {
	c.maxRows = max(maxRows, 1)
	rows, _ := c.visible()
	view := make([]string, len(rows))
	for y, r := range rows {
		mark := paint.Span{Text: "  "}
		switch {
		case r.start == 0:
			mark = paint.Span{Text: "> ", Style: c.theme.Accent}
		case y == 0:
			mark = paint.Span{Text: "↑ ", Style: c.theme.Dim}
		case y == len(rows)-1 && (r.wrapped || r.start+len(r.text) < c.text.Len()):
			mark = paint.Span{Text: "↓ ", Style: c.theme.Dim}
		}
		view[y] = append(paint.Line{mark}, c.draw(r)...).Truncate(c.width).Render()
	}
	return view
}

// Cursor is the place of the caret in the View.
func (c *Composer) Cursor() (x, y int) {
	rows, y := c.visible()
	return max(min(gutter+c.cursorColumn(rows[y]), c.width-1), 0), y
}

// visible scrolls as little as it takes to show the cursor, and returns the rows in view and the cursor's.
func (c *Composer) visible() (rows []row, cursorRow int) {
	rows, cursorRow = c.layout()
	top := max(min(rowAt(rows, c.top), cursorRow, len(rows)-c.maxRows), cursorRow-c.maxRows+1, 0)
	c.top = rows[top].start
	return rows[top:min(top+c.maxRows, len(rows))], cursorRow - top
}

func (c *Composer) draw(r row) paint.Line {
	if c.Empty() {
		return paint.Line{{Text: paint.OneLine(c.placeholder), Style: c.theme.Dim}}
	}
	style := c.theme.Text
	if c.text.Slice(0, 1) == "!" {
		style = c.theme.Code // it will be run, not sent
	}
	var (
		line paint.Line
		text strings.Builder
	)
	for at := range c.cells(r.text) {
		if !at.folded {
			text.WriteString(at.drawn)
			continue
		}
		line = append(line, paint.Span{Text: text.String(), Style: style}, paint.Span{Text: at.drawn, Style: c.theme.Accent})
		text.Reset()
	}
	return append(line, paint.Span{Text: text.String(), Style: style})
}
