package picker

import (
	"fmt"
	"strings"

	"sayso/diffview/paint"
	"sayso/ui/picker/fuzzy"
)

const (
	gutter = 2
	// fewestRows of the list are kept before any row goes to the note.
	fewestRows = 3
)

// layout is the pane from top to bottom: the head, the search field, the list and the hint.
type layout struct {
	head     []paint.Line
	listRows int
	hasHint  bool
}

func (p *Picker) layout() layout {
	var l layout
	spare := p.height - 1 - min(len(p.items), 1)
	if spare > 0 {
		l.head = append(l.head, p.titleLine())
	}
	l.hasHint = spare > 1
	if room := p.height - 3 - min(len(p.items), fewestRows); room > 0 {
		note := p.noteLines()
		if len(note) > room {
			note[room-1] = paint.Line{{Text: fmt.Sprintf("… %d more lines", len(note)-room+1), Style: p.theme.Dim}}
		}
		note = append(note, nil)
		l.head = append(l.head, note[:min(len(note), room)]...)
	}
	l.listRows = max(p.height-len(l.head)-1, 0)
	if l.hasHint {
		l.listRows--
	}
	return l
}

func (p *Picker) titleLine() paint.Line {
	line := paint.Line{{Text: paint.OneLine(p.title), Style: p.theme.Text.Bold()}}
	if len(p.rows) > 1 {
		line = append(line, paint.Span{Text: fmt.Sprintf(" · %d of %d", p.selected+1, len(p.rows)), Style: p.theme.Dim})
	}
	return line
}

func (p *Picker) noteLines() []paint.Line {
	var lines []paint.Line
	for text := range strings.Lines(paint.Clean(p.note)) {
		line := paint.Line{{Text: paint.ExpandTabs(strings.TrimSuffix(text, "\n")), Style: p.theme.Text}}
		lines = append(lines, line.Wrap(max(p.width, 1))...)
	}
	return lines
}

// View draws the picker in exactly its height.
func (p *Picker) View() []string {
	view := make([]string, max(p.height, 0))
	if p.height < 1 || p.width <= gutter {
		return view
	}
	l := p.layout()
	for y, line := range l.head {
		view[y] = line.Truncate(p.width).Render()
	}
	query, _ := p.query.View(p.width - gutter)
	view[len(l.head)] = p.theme.Accent.Render("> ") + query
	for y, line := range p.list(l.listRows) {
		view[len(l.head)+1+y] = line.Truncate(p.width).Render()
	}
	if l.hasHint {
		view[p.height-1] = paint.Line{{Text: p.hintText(), Style: p.theme.Dim}}.Truncate(p.width).Render()
	}
	return view
}

// Cursor is the place of the caret in the View.
func (p *Picker) Cursor() (x, y int) {
	_, x = p.query.View(p.width - gutter)
	return gutter + x, len(p.layout().head)
}

func (p *Picker) hintText() string {
	switch {
	case p.hint != "":
		return paint.OneLine(p.hint)
	case len(p.items) > 0:
		return "enter choose   ↑↓ move   esc cancel"
	case p.freeText:
		return "enter accept   esc cancel"
	}
	return "esc close"
}

func (p *Picker) list(height int) []paint.Line {
	switch {
	case height < 1 || len(p.rows) == 0 && p.freeText:
		return nil
	case len(p.items) == 0:
		return []paint.Line{{{Text: "  Nothing to choose from", Style: p.theme.Dim}}}
	case len(p.rows) == 0:
		return []paint.Line{{{Text: "  No match", Style: p.theme.Dim}}}
	}
	p.top = max(min(p.top, p.selected, len(p.rows)-height), p.selected-height+1, 0)
	shown := p.rows[p.top:min(p.top+height, len(p.rows))]
	labelWidth := p.labelWidth(shown)
	lines := make([]paint.Line, len(shown))
	for y, index := range shown {
		lines[y] = Row(p.theme, p.itemLine(index, labelWidth), p.width, p.top+y == p.selected)
	}
	return lines
}

// labelWidth lines the details up, and lets labels push them aside only as far as half the width.
func (p *Picker) labelWidth(shown []int) int {
	var label, detail int
	for _, index := range shown {
		if index != typedRow {
			label = max(label, paint.Width(paint.OneLine(p.items[index].Label)))
			detail = max(detail, paint.Width(paint.OneLine(p.items[index].Detail)))
		}
	}
	return min(label, max(p.width-2*gutter-detail, p.width/2))
}

func (p *Picker) itemLine(index, labelWidth int) paint.Line {
	if index == typedRow {
		return paint.Line{{Text: "Use ", Style: p.theme.Dim}, {Text: paint.OneLine(p.typed()), Style: p.theme.Text}, {Text: " as typed", Style: p.theme.Dim}}
	}
	item := p.items[index]
	line := fuzzy.Highlight(p.typed(), item.Label, p.theme.Text, p.theme.Accent.Bold())
	if item.Detail == "" {
		return line
	}
	line = line.Truncate(labelWidth).Pad(labelWidth+gutter, p.theme.Text)
	return append(line, paint.Span{Text: paint.OneLine(item.Detail), Style: p.theme.Dim})
}

// Row draws one row of a list of choices, with a pointer if it is the selected one.
func Row(theme *paint.Theme, content paint.Line, width int, selected bool) paint.Line {
	if !selected {
		return append(paint.Line{{Text: "  "}}, content...).Truncate(width)
	}
	line := append(paint.Line{{Text: "▸ ", Style: theme.Accent}}, content...)
	return line.Truncate(width).Pad(width, theme.Text).On(theme.Selected)
}
