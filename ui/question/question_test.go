package question

import (
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/diffview/paint"
	"sayso/ui/typing"
)

var (
	theme = paint.NewTheme(true, paint.DetectDepth())
	enter = tea.KeyMsg{Type: tea.KeyEnter}
	word  = tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("no")}
)

func TestTextTypedUnseenNeedsASecondEnterAfterAPause(t *testing.T) {
	d := New(theme, "Which?", []string{"Node"}, false)
	d.SetSize(80, 24)
	now := time.Now()
	press := func(after time.Duration, msg tea.KeyMsg) string {
		now = now.Add(after)
		return d.Press(msg, now).Answer
	}
	// Stray enters, the last prompt again, then two prompts, of which the last ends in a key that bounces.
	if got := press(time.Hour, enter) + press(time.Hour, enter) + press(0, tea.KeyMsg{Type: tea.KeyUp}) + press(time.Hour, enter) + press(0, word) + press(time.Hour, enter) +
		press(0, word) + press(time.Hour, enter) + press(time.Millisecond, enter); got != "" {
		t.Fatalf("answered %q", got)
	}
	if got := press(typing.Pause, enter); got != "nono" {
		t.Fatalf("answered %q", got)
	}
}

func TestALongQuestionFitsAndTheChosenOptionIsInView(t *testing.T) {
	options := []string{"first " + strings.Repeat("長い ", 30), "second", "third"}
	for _, size := range [][2]int{{40, 10}, {80, 24}, {160, 45}} {
		d := New(theme, strings.Repeat("A line of the question.\n", 60), options, false)
		d.SetSize(size[0], size[1])
		for _, want := range []string{"first", "second", "third"} {
			d.Press(tea.KeyMsg{Type: tea.KeyDown}, time.Now())
			rows := d.View()
			view := paint.Clean(strings.Join(rows, "\n"))
			if len(rows) > size[1] || paint.Width(paint.Clean(rows[0])) != size[0] || !strings.Contains(view, "▸ • "+want) {
				t.Fatalf("at %v, on %s:\n%s", size, want, view)
			}
		}
	}
}
