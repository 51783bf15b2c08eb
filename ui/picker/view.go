package picker

import (
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/bubbles/list"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"sayso/diffview/paint"
	"sayso/ui/keymap"
	"sayso/ui/picker/fuzzy"
)

const (
	gutter = 2
	// fixedRows are the border's two, the title, the field and the keys.
	fixedRows = 5
	// fewestRows of the list are kept before any row goes to the note.
	fewestRows, mostRows = 3, 16
)

// SetSize sets the width of the View, and the most that it may be high. It keeps its height as the list narrows.
func (p *Picker) SetSize(width, height int) {
	p.width = max(width-p.theme.Styles.Box.GetHorizontalFrameSize(), gutter+1)
	p.noteRows = nil
	room := height - fixedRows - min(len(p.items), fewestRows)
	if p.note != "" && room > 0 {
		p.noteRows = paint.WrapText(p.note, p.width)
		if len(p.noteRows) > room {
			p.noteRows = append(p.noteRows[:room-1], fmt.Sprintf("… %d more lines", len(p.noteRows)-room+1))
		}
	}
	rows := len(p.items)
	if p.freeText && rows > 0 {
		rows++
	}
	selected := p.list.Index()
	p.list.SetSize(p.width, max(min(rows, mostRows, height-fixedRows-len(p.noteRows)), 0))
	p.list.Select(selected)
}

// View draws the dialog.
func (p *Picker) View() []string {
	s := p.theme.Styles
	title := s.Title.Render(paint.OneLine(p.title))
	if count := len(p.list.Items()); count > 1 {
		title += s.Dim.Render(fmt.Sprintf(" · %d of %d", p.list.Index()+1, count))
	}
	query, _ := p.query.View(p.width - gutter)
	rows := append(append([]string{title}, p.noteRows...), s.Accent.Render("> ")+query)
	switch {
	case p.list.Height() == 0:
	case len(p.list.Items()) == 0:
		rows = append(rows, s.Dim.Height(p.list.Height()).Render("  No match"))
	default:
		rows = append(rows, p.list.View())
	}
	rows = append(rows, keymap.Footer(p.theme, p.width, p.hints...))
	content := s.Text.MaxWidth(p.width).Render(lipgloss.JoinVertical(lipgloss.Left, rows...))
	return strings.Split(s.Box.Render(lipgloss.PlaceHorizontal(p.width, lipgloss.Left, content)), "\n")
}

// Cursor is the place of the caret in the View.
func (p *Picker) Cursor() (x, y int) {
	_, x = p.query.View(p.width - gutter)
	return p.theme.Styles.Box.GetHorizontalFrameSize()/2 + gutter + x, 2 + len(p.noteRows)
}

// delegate draws the rows of a picker's list.
type delegate struct{ *Picker }

func (delegate) Height() int                         { return 1 }
func (delegate) Spacing() int                        { return 0 }
func (delegate) Update(tea.Msg, *list.Model) tea.Cmd { return nil }

func (d delegate) Render(w io.Writer, l list.Model, index int, item list.Item) {
	fmt.Fprint(w, Row(d.theme, d.line(item.(choice)), d.width, index == l.Index()).Render())
}

func (p *Picker) line(c choice) paint.Line {
	if c == asTyped {
		return paint.Line{{Text: "Use ", Style: p.theme.Dim}, {Text: paint.OneLine(p.typed())}, {Text: " as typed", Style: p.theme.Dim}}
	}
	item := p.items[c]
	line := fuzzy.Highlight(p.typed(), item.Label, p.theme.Text, p.theme.Accent.Bold())
	if item.Detail == "" {
		return line
	}
	// The details line up, and labels push them aside only as far as half the width.
	column := min(p.widestLabel, max(p.width-2*gutter-p.widestDetail, p.width/2))
	return append(line.Truncate(column).Pad(column+gutter, p.theme.Text), paint.Span{Text: paint.OneLine(item.Detail), Style: p.theme.Dim})
}

// Row draws one row of a list of choices, with a pointer if it is the selected one.
func Row(theme *paint.Theme, content paint.Line, width int, selected bool) paint.Line {
	if !selected {
		return append(paint.Line{{Text: "  "}}, content...).Truncate(width)
	}
	line := append(paint.Line{{Text: "▸ ", Style: theme.Accent}}, content...)
	return line.Truncate(width).Pad(width, theme.Text).On(theme.Selected)
}
