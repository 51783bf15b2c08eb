package terminal

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"sayso/diffview/paint"
)

// Frame joins rendered lines into what a model's View returns. With showCursor
// the terminal's own cursor stands at the given cell, counted from 0, which is
// where an input method opens its window.
func (*Terminal) Frame(lines []string, cursorX, cursorY int, showCursor bool) string {
	view := strings.Join(lines, "\n")
	if !showCursor {
		return view
	}
	return fmt.Sprintf("%s\x1b[%d;%dH%s", view, max(cursorY, 0)+1, max(cursorX, 0)+1, ansi.ShowCursor)
}

// canvas remembers what is on the screen, so that only rows that change are written.
type canvas struct {
	width, height int
	rows          []string // nil when the screen's content is unknown
	cursor        string   // what placed and showed the cursor, or nothing
	output        bytes.Buffer
}

// update returns the bytes that turn the screen into view, as one synchronized
// write, or none if it is that already. They are valid until the next call.
func (c *canvas) update(view string) []byte {
	cursor := ""
	if body, shown := strings.CutSuffix(view, ansi.ShowCursor); shown {
		at := max(strings.LastIndexByte(body, ansi.ESC), 0)
		view, cursor = view[:at], view[at:]
	}
	unknown := c.rows == nil
	if unknown {
		c.rows = make([]string, c.height)
	}
	c.output.Reset()
	c.output.WriteString(ansi.SetModeSynchronizedOutput + ansi.HideCursor)
	changed := cursor != c.cursor
	for y, old := range c.rows {
		c.rows[y], view, _ = strings.Cut(view, "\n")
		if unknown || c.rows[y] != old {
			c.writeRow(y)
			changed = true
		}
	}
	if !changed {
		return nil
	}
	c.cursor = cursor
	c.output.WriteString(cursor + ansi.ResetModeSynchronizedOutput)
	return c.output.Bytes()
}

// writeRow writes over the old row and then erases what is left of it, which
// does not flicker even on a terminal without synchronized output.
func (c *canvas) writeRow(y int) {
	row := c.rows[y]
	fmt.Fprintf(&c.output, "\x1b[%dH", y+1)
	width := paint.Width(row)
	if width > c.width {
		row, width = paint.Fit(row, c.width), c.width
	}
	// Terminals differ on the width of these emoji, so the row may fall short of the edge unseen.
	if width == c.width && (strings.Contains(row, "\uFE0F") || strings.Contains(row, "\u200D")) {
		c.output.WriteString(ansi.EraseLineRight)
	}
	c.output.WriteString(row)
	c.output.WriteString(ansi.ResetStyle)
	// After a full row the cursor is still on its last cell, which would be erased.
	if width < c.width {
		c.output.WriteString(ansi.EraseLineRight)
	}
}
