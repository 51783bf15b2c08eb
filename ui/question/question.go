// Package question is the dialog in which the user answers the model: with one of its options, or in their own words.
//
// It is no picker, which would take a typed "no" for the option "Node", and cuts an item to one row.
package question

import (
	"strings"
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"sayso/diffview/paint"
	"sayso/ui/field"
	"sayso/ui/keymap"
	"sayso/ui/pager"
	"sayso/ui/picker"
	"sayso/ui/typing"
)

const (
	gutter = 2
	// fixedRows are the border's two, the title, the field and the keys.
	fixedRows = 5
)

// Outcome is what a key led to.
type Outcome struct {
	// Answer is set once there is one.
	Answer string
	// Left is set if the user has put the question off.
	Left bool
}

// Dialog is a question, its options, and a field below them. It starts in the empty field, so a stray enter picks nothing.
type Dialog struct {
	theme   *paint.Theme
	text    string
	options []string
	field   *field.Field
	// selected is the index of an option, or their number for the field.
	selected int
	// seen is set once the user has shown that they know of the dialog. Until then, what they type may be a prompt.
	seen bool
	// entered is when enter was pressed before that, unless another key has followed.
	entered time.Time

	body *pager.Pager
	// starts holds the row of the body at which each option starts, and then the number of rows.
	starts        []int
	width, height int
}

// New returns a dialog. It is expected if the user asked for it to open.
func New(theme *paint.Theme, text string, options []string, expected bool) *Dialog {
	d := &Dialog{theme: theme, text: text, options: options, field: field.New(theme), selected: len(options), seen: expected}
	d.field.Placeholder = "Type your answer"
	if len(options) > 0 {
		d.field.Placeholder = "Or type your own answer"
	}
	d.body = pager.New(d.layout)
	return d
}

// SetTheme changes the colours.
func (d *Dialog) SetTheme(theme *paint.Theme) {
	d.theme = theme
	d.field.SetTheme(theme)
}

// SetSize sets the width of the View, and the most that it may be high.
func (d *Dialog) SetSize(width, height int) {
	d.width = max(width-d.theme.Styles.Box.GetHorizontalFrameSize(), gutter+1)
	d.height = height
	d.fit()
}

// Typed returns what the field holds.
func (d *Dialog) Typed() string { return strings.TrimSpace(d.field.Value()) }

// Press takes a key or a paste.
func (d *Dialog) Press(msg tea.KeyMsg, now time.Time) Outcome {
	entered := d.entered
	d.entered = time.Time{}
	switch msg.Type {
	case tea.KeyEnter:
		if d.seen || !entered.IsZero() && now.Sub(entered) >= typing.Pause {
			return Outcome{Answer: d.answer()}
		}
		if d.answer() != "" {
			d.entered = now
		}
	case tea.KeyEsc, tea.KeyCtrlC:
		return Outcome{Left: true}
	case tea.KeyDown:
		d.seen = true
		d.move(1)
	case tea.KeyUp: // In the composer, this and enter send the last prompt again.
		d.move(-1)
	case tea.KeyPgDown:
		d.body.PageDown()
	case tea.KeyPgUp:
		d.body.PageUp()
	default:
		d.field.Update(msg)
		d.selectRow(len(d.options))
	}
	return Outcome{}
}

func (d *Dialog) answer() string {
	if d.selected < len(d.options) {
		return d.options[d.selected]
	}
	return d.Typed()
}

func (d *Dialog) move(by int) {
	rows := len(d.options) + 1
	d.selectRow((d.selected + by + rows) % rows)
}

// selectRow moves the pointer, and brings the option that it is on into view.
func (d *Dialog) selectRow(index int) {
	d.selected = index
	d.body.Changed()
	d.fit()
	if index < len(d.options) {
		d.body.SetYOffset(min(max(d.body.YOffset, d.starts[index+1]-d.body.Height), d.starts[index]))
	}
}

func (d *Dialog) fit() {
	d.body.Fit(d.theme, d.width, d.body.Height)
	d.body.Fit(d.theme, d.width, min(d.body.TotalLineCount(), d.height-fixedRows))
}

func (d *Dialog) layout(theme *paint.Theme, width int) string {
	rows := paint.WrapText(d.text, width)
	d.starts = nil
	if len(d.options) > 0 {
		rows = append(rows, "")
	}
	for i, option := range d.options {
		d.starts = append(d.starts, len(rows))
		for n, text := range paint.WrapText(option, width-2*gutter) {
			mark := "  "
			if n == 0 {
				mark = "• "
			}
			line := paint.Line{{Text: mark, Style: theme.Dim}, {Text: text}}
			rows = append(rows, picker.Row(theme, line, width, n == 0 && i == d.selected).Render())
		}
	}
	d.starts = append(d.starts, len(rows))
	return strings.Join(rows, "\n")
}

// View draws the dialog.
func (d *Dialog) View() []string {
	d.fit()
	s := d.theme.Styles
	title := s.Title.Render("The model asks")
	if position := d.body.Position(); position != "" {
		title += s.Dim.Render(" · " + position + " · pgup pgdown")
	}
	typed, _ := d.field.View(d.width - gutter)
	rows := append(append([]string{title}, d.body.Rows()...), s.Accent.Render("> ")+typed, d.footer())
	content := s.Text.MaxWidth(d.width).Render(lipgloss.JoinVertical(lipgloss.Left, rows...))
	return strings.Split(s.Box.Render(lipgloss.PlaceHorizontal(d.width, lipgloss.Left, content)), "\n")
}

func (d *Dialog) footer() string {
	if !d.entered.IsZero() {
		return d.theme.Warning.Render("enter again if this is your answer; esc goes back to the prompt")
	}
	hints := []key.Binding{keymap.Fixed("enter", "answer"), keymap.Fixed("esc", "later")}
	if len(d.options) > 0 {
		hints = append([]key.Binding{keymap.Fixed("↑↓", "choose")}, hints...)
	}
	return keymap.Footer(d.theme, d.width, hints...)
}

// Cursor is the place of the caret in the View, which has one while no option is selected.
func (d *Dialog) Cursor() (x, y int, shown bool) {
	_, x = d.field.View(d.width - gutter)
	return d.theme.Styles.Box.GetHorizontalFrameSize()/2 + gutter + x, 2 + d.body.Height, d.selected == len(d.options)
}
