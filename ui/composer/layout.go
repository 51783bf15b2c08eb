package composer

import (
	"bytes"
	"iter"
	"sort"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"sayso/diffview/paint"
	"sayso/ui/field/edit"
)

const (
	gutter  = 2
	tabStop = 4
	// A line too long to wrap from its start is wrapped from a multiple of this
	// offset, so that its rows hold still while the cursor moves.
	wrapBlock = 2048
)

// row is one row on screen.
type row struct {
	start   int // its offset in the buffer
	text    string
	wrapped bool // its line goes on in the next row
}

// cell is a character, a tab or a folded paste as it is drawn.
type cell struct {
	offset, size  int // in bytes of the text given
	column, width int
	drawn         string
	folded        bool
}

// textWidth leaves a column for the cursor after a full row.
func (c *Composer) textWidth() int { return max(c.width-gutter-1, 2) }

// cells goes through a row that starts with text, up to a line end.
func (c *Composer) cells(text string) iter.Seq[cell] {
	return func(yield func(cell) bool) {
		var at cell
		for at.offset < len(text) && text[at.offset] != '\n' {
			cluster, width := edit.First(text[at.offset:])
			at.size = len(cluster)
			var folded paste
			switch folded, at.folded = c.pastes.at(cluster); {
			case at.folded:
				at.drawn = ansi.Truncate(folded.label, c.textWidth(), "…]")
				at.width = paint.Width(at.drawn)
			case cluster == "\t":
				at.width = min(tabStop-at.column%tabStop, c.textWidth())
				at.drawn = paint.Spaces(at.width)
			default:
				at.drawn, at.width = edit.Visible(cluster, width)
			}
			if !yield(at) {
				return
			}
			at.offset, at.column = at.offset+at.size, at.column+at.width
		}
	}
}

// firstRow returns the length of the row that text starts with. Rows break after
// a space or a wide character, and inside a word only if it fills the row.
func (c *Composer) firstRow(text string) (length int, wrapped bool) {
	lastBreak, limit := 0, c.textWidth()
	for at := range c.cells(text) {
		if length > 0 && at.column+at.width > limit {
			switch {
			case at.drawn == " " && at.column <= limit: // it hangs in the cursor's column
				return length + at.size, true
			case lastBreak > 0 && at.width == 1:
				return lastBreak, true
			}
			return length, true
		}
		if length += at.size; at.drawn == " " || at.width > 1 {
			lastBreak = length
		}
	}
	return length, false
}

// layout wraps the text around the cursor, enough to fill the view on either
// side and no more, and tells which row the cursor is in.
func (c *Composer) layout() (rows []row, cursorRow int) {
	from, to := c.window()
	for text := c.text.Slice(from, to); ; {
		length, wrapped := c.firstRow(text)
		rows = append(rows, row{from, text[:length], wrapped})
		if !wrapped {
			if length == len(text) {
				return rows, rowAt(rows, c.text.Cursor())
			}
			length++
		}
		from, text = from+length, text[length:]
	}
}

func (c *Composer) window() (from, to int) {
	before, after := c.text.Before(), c.text.After()
	reach := (c.maxRows + 1) * c.textWidth() * utf8.UTFMax

	from = max(len(before)-reach, 0) / wrapBlock * wrapBlock
	for from > 0 && !utf8.RuneStart(before[from]) {
		from--
	}
	for end, lines := len(before), 0; ; lines++ {
		at := bytes.LastIndexByte(before[from:end], '\n')
		if at < 0 {
			break
		}
		if end = from + at; lines == c.maxRows {
			from = end + 1
			break
		}
	}

	after = after[:min(len(after), reach)]
	for lines := 0; lines <= c.maxRows; lines++ {
		at := bytes.IndexByte(after[to:], '\n')
		if at < 0 {
			return from, len(before) + len(after)
		}
		to += at + 1
	}
	return from, len(before) + to
}

func rowAt(rows []row, offset int) int {
	return max(sort.Search(len(rows), func(i int) bool { return rows[i].start > offset })-1, 0)
}

func (c *Composer) cursorColumn(r row) (column int) {
	for at := range c.cells(r.text) {
		if r.start+at.offset >= c.text.Cursor() {
			break
		}
		column = at.column + at.width
	}
	return column
}

// moveRow moves the cursor a row up or down, and reports whether there was one.
func (c *Composer) moveRow(by int) bool {
	rows, current := c.layout()
	if current+by < 0 || current+by >= len(rows) {
		return false
	}
	if c.goal < 0 {
		c.goal = c.cursorColumn(rows[current])
	}
	target := rows[current+by]
	offset := len(target.text)
	for at := range c.cells(target.text) {
		// The end of a wrapped row is the start of the next.
		if at.column+at.width > c.goal || target.wrapped && at.offset+at.size == offset {
			offset = at.offset
			break
		}
	}
	c.text.MoveTo(target.start + offset)
	return true
}
