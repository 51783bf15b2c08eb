package review

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/diffview"
	"sayso/diffview/paint"
	"sayso/ui/field"
)

// prompt is a text field above the footer.
type prompt struct {
	label string
	hints []hint
	field *field.Field
	// precious marks text that the user would be sorry to lose.
	precious bool
	submit   func(text string) Outcome
	// These may be nil.
	changed func(text string)
	stepped func(direction int)
	cancel  func()
}

func (p *Pane) ask(q *prompt, text string) {
	q.field = field.New(p.theme)
	q.field.SetValue(text)
	p.prompt = q
}

func (p *Pane) promptKey(msg tea.KeyMsg) Outcome {
	q := p.prompt
	switch {
	case msg.Type == tea.KeyEnter && !msg.Alt:
		p.prompt = nil
		return q.submit(strings.TrimSpace(q.field.Value()))
	case msg.Type == tea.KeyEsc:
		p.prompt = nil
		if q.cancel != nil {
			q.cancel()
		}
	case msg.Type == tea.KeyCtrlN && q.stepped != nil:
		q.stepped(1)
	case msg.Type == tea.KeyCtrlP && q.stepped != nil:
		q.stepped(-1)
	default:
		before := q.field.Value()
		q.field.Update(msg)
		if q.changed != nil && q.field.Value() != before {
			q.changed(q.field.Value())
		}
	}
	return Outcome{}
}

// view draws the label and the text, which grows to at most height lines rather than scroll
// out of sight, and tells where the caret is.
func (q *prompt) view(theme *paint.Theme, width, height int) (lines []paint.Line, x, y int) {
	label := q.label + ": "
	// Given room for all its text, the field does not scroll, and its caret is a plain offset.
	text, x := q.field.View(len(q.field.Value())*maxCellWidth + 1)
	x += paint.Width(label)
	lines = diffview.Wrap(paint.Line{{Text: label, Style: theme.Accent.Bold()}, {Text: paint.Clean(text)}, {Text: " "}}, width-1)
	for y+1 < len(lines) && x >= lines[y].Width() {
		x -= lines[y].Width()
		y++
	}
	first := max(0, y+1-height)
	return indent(" ", lines[first:min(len(lines), first+height)]), x + 1, y - first
}

// maxCellWidth is more columns than a field draws for any one byte.
const maxCellWidth = 4

// Cursor returns the place of the caret, if a text field is open.
func (p *Pane) Cursor() (x, y int, ok bool) {
	if p.prompt == nil || p.tooSmall() {
		return 0, 0, false
	}
	lines, x, y := p.promptView()
	return x, p.height - 1 - len(lines) + y, true
}

func (p *Pane) promptView() (lines []paint.Line, x, y int) {
	return p.prompt.view(p.theme, p.width, max(1, p.height/3))
}
