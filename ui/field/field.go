// Package field is Bubbles' one-line text input, made safe to draw and with the terminal's own caret.
package field

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"sayso/diffview/paint"
)

// Field holds one line of text, which scrolls sideways when it outgrows its width.
type Field struct {
	// Placeholder is shown, dimmed, while the field is empty.
	Placeholder string

	theme *paint.Theme
	input textinput.Model
	// cut is what ctrl+y puts back, as in the composer.
	cut string
}

// New returns an empty field.
func New(theme *paint.Theme) *Field {
	f := &Field{input: textinput.New()}
	f.input.Prompt = ""
	f.input.Cursor.SetMode(cursor.CursorStatic) // a blinking one needs a timer
	keys := &f.input.KeyMap
	keys.LineStart.SetKeys("home", "ctrl+a", "alt+<")
	keys.LineEnd.SetKeys("end", "ctrl+e", "alt+>")
	keys.DeleteWordBackward.SetKeys("ctrl+w", "alt+backspace", "alt+ctrl+h")
	f.input.Focus()
	f.SetTheme(theme)
	return f
}

// SetTheme changes the colours.
func (f *Field) SetTheme(theme *paint.Theme) {
	f.theme = theme
	f.input.Cursor.Style = theme.Styles.Text
}

// Mask draws a dot for each character.
func (f *Field) Mask() {
	f.input.EchoMode = textinput.EchoPassword
	f.input.EchoCharacter = '•'
}

// Value is the text.
func (f *Field) Value() string { return f.input.Value() }

// SetValue replaces the text and puts the cursor at its end.
func (f *Field) SetValue(text string) {
	f.input.Reset()
	f.input.SetValue(oneLine(text))
}

// Update applies a key or a paste. Enter, esc and tab are left to the caller.
func (f *Field) Update(msg tea.KeyMsg) {
	before := []rune(f.Value())
	switch name := msg.String(); {
	case msg.Paste:
		msg.Runes = []rune(oneLine(string(msg.Runes)))
	case name == "ctrl+y":
		msg = tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(f.cut), Paste: true}
	case (name == "alt+d" || name == "alt+delete") && f.input.Position() == len(before)-1:
		msg = tea.KeyMsg{Type: tea.KeyCtrlK} // textinput panics on a word that is the last character
	case msg.Alt && msg.Runes != nil && !strings.ContainsAny(string(msg.Runes), "bfd<>"):
		return // textinput would type the letter
	}
	f.input, _ = f.input.Update(msg)
	if removed := len(before) - utf8.RuneCountInString(f.Value()); removed > 1 {
		f.cut = string(before[f.input.Position():][:removed])
	}
}

// oneLine joins lines with spaces and drops escapes. The line end that comes
// along with a copied key or URL leaves nothing behind.
func oneLine(text string) string {
	return paint.OneLine(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }), " "))
}

// View draws the field in at most width columns and tells the cursor's column.
func (f *Field) View(width int) (line string, cursorX int) {
	if f.Value() == "" || width < 2 {
		return paint.Line{{Text: oneLine(f.Placeholder), Style: f.theme.Dim}}.Truncate(width).Render(), 0
	}
	if f.input.Width != width-1 { // the cursor needs a column of its own
		position := f.input.Position()
		f.input.Width = width - 1
		// textinput fits itself to a new width only when the cursor leaves its view.
		f.input.CursorEnd()
		f.input.SetCursor(position)
	}
	// The terminal's caret, where an input method opens, stands in for the reversed cell that textinput draws.
	before, after, _ := strings.Cut(f.input.View(), "\x1b[7m")
	before = paint.Clean(before)
	line = before + strings.TrimRight(paint.Clean(after), " ")
	return paint.Fit(line, min(paint.Width(line), width)), min(paint.Width(before), width-1)
}
