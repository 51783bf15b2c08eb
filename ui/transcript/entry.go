package transcript

import (
	"strings"

	"sayso/diffview/diff/phrase"
	"sayso/diffview/paint"
)

// An entry is one thing in the transcript, drawn in one piece unless it is also divided.
type entry interface {
	draw(c canvas, part int) []paint.Line
}

// A divided entry can be long, so it is drawn and searched a part at a time.
type divided interface {
	parts() int
	source(part int) string
}

// A growing entry has parts that change as text streams in.
type growing interface {
	version(part int) int
}

// A foldable entry is drawn as its first part alone, in short, until it is opened.
type foldable interface {
	folds() bool
}

// An item is an entry with its state on screen.
type item struct {
	entry
	open bool
	// version is raised whenever the whole entry has to be drawn again.
	version int
}

func (it *item) folds() bool {
	f, ok := it.entry.(foldable)
	return ok && f.folds()
}

func (it *item) shownParts() int {
	if d, ok := it.entry.(divided); ok && (it.open || !it.folds()) {
		return max(d.parts(), 1)
	}
	return 1
}

// joins reports whether an entry follows another without an empty row between.
func joins(before, after entry) bool {
	switch after := after.(type) {
	case interruption:
		_, cutShort := before.(answer)
		return cutShort
	case *call:
		_, ok := before.(*call)
		return ok
	case notice:
		_, ok := before.(notice)
		_, explains := before.(compaction)
		return ok || explains
	case turnEnd:
		_, ok := before.(interruption)
		return ok && after.Error == ""
	}
	return false
}

// A canvas is what an entry needs to know to draw itself.
type canvas struct {
	*paint.Theme
	width int
	open  bool
}

// paragraph wraps outside text behind a sign, with the rows after the first indented to match.
func (c canvas) paragraph(sign paint.Span, text string, style paint.Style) []paint.Line {
	var rows []paint.Line
	margin := paint.Span{Text: paint.Spaces(paint.Width(sign.Text))}
	for _, row := range paint.WrapText(text, c.width-len(margin.Text)) {
		rows = append(rows, paint.Line{sign, {Text: row, Style: style}})
		sign = margin
	}
	return rows
}

func (c canvas) dim(text string) paint.Line { return paint.Line{{Text: text, Style: c.Dim}} }

// indent is the sign of a paragraph that has none.
var indent = paint.Span{Text: "  "}

// A longText is plain text that is cut into parts when it is first needed.
type longText struct {
	whole  string
	pieces []string
}

const maxPiece = 4 << 10

func (t *longText) parts() []string {
	if t.pieces != nil {
		return t.pieces
	}
	rest := strings.TrimRight(t.whole, "\r\n")
	for len(rest) > maxPiece {
		end := strings.LastIndexByte(rest[:maxPiece], '\n') + 1
		if end == 0 {
			end = strings.LastIndexByte(rest[:maxPiece], ' ') + 1
		}
		if end == 0 {
			end = len(phrase.Head(rest, maxPiece))
		}
		t.pieces, rest = append(t.pieces, rest[:end]), rest[end:]
	}
	t.pieces = append(t.pieces, rest)
	return t.pieces
}

// longerThan reports whether the text has more lines than that, or more bytes than they usually hold.
func (t *longText) longerThan(lines int) bool {
	const usualLine = 120
	return len(t.whole) > lines*usualLine || t.lines() > lines
}

func (t *longText) lines() int { return strings.Count(strings.TrimRight(t.whole, "\r\n"), "\n") + 1 }

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }
