// Package field is a one-line text field with readline keys.
package field

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/diffview/paint"
	"sayso/ui/field/edit"
)

// Field holds one line of text, which scrolls sideways when it outgrows its width.
type Field struct {
	// Placeholder is shown, dimmed, while the field is empty.
	Placeholder string
	// Masked draws a dot for each character.
	Masked bool

	theme  *paint.Theme
	text   edit.Buffer
	scroll int // the first column in view
}

// New returns an empty field.
func New(theme *paint.Theme) *Field { return &Field{theme: theme} }

// SetTheme changes the colours.
func (f *Field) SetTheme(theme *paint.Theme) { f.theme = theme }

// Value is the text.
func (f *Field) Value() string { return f.text.String() }

// SetValue replaces the text and puts the cursor at its end.
func (f *Field) SetValue(text string) { f.text.Set(oneLine(text)) }

// Update applies a key or a paste. Enter, esc and tab are left to the caller.
func (f *Field) Update(msg tea.KeyMsg) {
	switch typed := edit.Typed(msg); {
	case msg.Paste:
		f.text.Insert(oneLine(typed))
	case typed != "":
		// A joiner arrives alone, before the rest of its emoji, and must not be cleaned away.
		f.text.Insert(typed)
	default:
		f.text.Apply(msg)
	}
}

// oneLine joins lines with spaces and drops escapes. The line end that comes
// along with a copied key or URL leaves nothing behind.
func oneLine(text string) string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	return strings.ReplaceAll(paint.Clean(strings.Join(lines, " ")), "\t", " ")
}

// View draws the field in at most width columns and tells the cursor's column.
func (f *Field) View(width int) (line string, cursorX int) {
	if width < 1 {
		return "", 0
	}
	if f.text.Len() == 0 {
		return paint.Line{{Text: oneLine(f.Placeholder), Style: f.theme.Dim}}.Truncate(width).Render(), 0
	}
	cells, cursor, total := f.cells()
	// The cursor needs a column of its own after the last character.
	f.scroll = max(min(f.scroll, cursor, total+1-width), cursor+1-width, 0)

	var shown strings.Builder
	column := 0
	for _, c := range cells {
		end := column + c.width
		if end > f.scroll+width {
			break
		}
		if column >= f.scroll {
			shown.WriteString(c.text)
		} else if end > f.scroll {
			shown.WriteString(strings.Repeat(" ", end-f.scroll))
		}
		column = end
	}
	return f.theme.Text.Render(shown.String()), cursor - f.scroll
}

type cell struct {
	text  string
	width int
}

// cells returns each character as it is drawn, the cursor's column and the width of all.
func (f *Field) cells() (cells []cell, cursor, total int) {
	text := f.text.String()
	for offset := 0; offset < len(text); {
		cluster, width := edit.First(text[offset:])
		c := cell{"•", 1}
		if !f.Masked {
			c.text, c.width = edit.Visible(cluster, width)
		}
		cells = append(cells, c)
		total += c.width
		if offset < f.text.Cursor() {
			cursor = total
		}
		offset += len(cluster)
	}
	return cells, cursor, total
}
