package review

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"sayso/diffview"
	"sayso/diffview/paint"
	"sayso/ui/field"
	"sayso/ui/keymap"
)

// prompt is a text field above the footer.
type prompt struct {
	label string
	// enter says what that key does.
	enter string
	field *field.Field
	// prose marks text that the user would be sorry to lose, and removable a comment that no text would remove.
	prose, removable bool
	// refusal says why the text will be of no use.
	refusal string
	// caution is shown above the text, and says what enter risks.
	caution string
	submit  func(text string) Outcome
	// These may be nil.
	writing   *writing
	moreHints []key.Binding
	changed   func(text string)
	stepped   func(direction int)
	cancel    func()
}

func (p *Pane) ask(q *prompt, text string) {
	q.field = field.New(p.theme)
	q.field.SetValue(text)
	p.prompt = q
}

// refuseText stands in for a field that cannot be had. The user may already be typing for it, and that must answer nothing.
func (p *Pane) refuseText(why string) {
	p.ask(&prompt{label: "Ignored", refusal: why, submit: func(string) Outcome { return Outcome{} }}, "")
}

func (q *prompt) hints() []key.Binding {
	if q.refusal != "" {
		return []key.Binding{keymap.Fixed("esc", "close")}
	}
	hints := []key.Binding{keymap.Fixed("enter", q.enter)}
	if q.removable {
		hints = append(hints, keymap.Fixed("ctrl+u enter", "remove"))
	}
	return slices.Concat(hints, q.moreHints, []key.Binding{keymap.Fixed("esc", "cancel")})
}

func (p *Pane) promptKey(msg tea.KeyMsg) Outcome {
	q := p.prompt
	typed := msg.Runes != nil && !msg.Alt
	switch {
	case msg.Type == tea.KeyEnter && !msg.Alt:
		p.prompt = nil
		return q.submit(strings.TrimSpace(q.field.Value()))
	case msg.Type == tea.KeyEsc:
		p.prompt = nil
		if q.cancel != nil {
			q.cancel()
		}
	case q.stepped != nil && !typed && key.Matches(msg, p.keys.NextMatch):
		q.stepped(1)
	case q.stepped != nil && !typed && key.Matches(msg, p.keys.PreviousMatch):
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
	lines = lines[first:min(len(lines), first+height)]
	if q.caution != "" {
		caution := diffview.Wrap(paint.Line{{Text: q.caution, Style: theme.Warning}}, width-1)
		caution = caution[:min(len(caution), height)]
		lines = append(caution, lines...)
		y += len(caution)
	}
	return indent(" ", lines), x + 1, y - first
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
