package field_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"sayso/diffview/paint"
	"sayso/ui/field"
	"sayso/ui/terminal/input"
)

const family = "👨\u200d👩\u200d👧"

// typed returns a field that was sent what a terminal sends.
func typed(sent string) *field.Field {
	f := field.New(paint.NewTheme(true, paint.TrueColour))
	send(f, sent)
	return f
}

func send(f *field.Field, sent string) {
	for _, msg := range new(input.Decoder).Feed([]byte(sent)) {
		f.Update(msg.(tea.KeyMsg))
	}
}

func TestEditing(t *testing.T) {
	for _, c := range []struct{ name, sent, want string }{
		{"start and end", "bc\x01a\x05d", "abcd"},
		{"an emoji is typed in pieces", family, family},
		{"cut to a space", "go a/b.go  \x17", "go "},
		{"a cut comes back", "a b cd\x17\x01\x19", "cda b "},
		{"cut a word that is the last character", "a b\x02\x1bd", "a "},
		{"nothing at the edges", "\x7f\x04\x02\x06\x15\x0b\x17a", "a"},
		{"other keys type nothing", "a\r\t\x1bx\x1b[A", "a"},
		{"a pasted key loses its line end", "\x1b[200~sk-123\r\n\x1b[201~", "sk-123"},
		{"a paste is made one safe line", "\x1b[200~a\rb\t\x1b[31mc\u202e\x1b[201~", "a b c"},
	} {
		if got := typed(c.sent).Value(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func wantView(t *testing.T, f *field.Field, width int, want string, wantX int) {
	t.Helper()
	if line, x := f.View(width); ansi.Strip(line) != want || x != wantX {
		t.Errorf("got %q with the cursor at %d, want %q and %d", ansi.Strip(line), x, want, wantX)
	}
}

func TestView(t *testing.T) {
	f := typed("")
	f.Placeholder = "Say why"
	wantView(t, f, 20, "Say why", 0)
	f.SetValue("0123456789")
	wantView(t, f, 5, "6789", 4)
	send(f, "\x02\x02")
	wantView(t, f, 5, "6789", 2)
	send(f, "\x01")
	wantView(t, f, 5, "01234", 0)
	f.SetValue("世界世界")
	wantView(t, f, 6, "世界", 4)
	f.Mask()
	wantView(t, f, 6, "••••", 4)
}

func TestViewAlwaysFitsAndIsSafe(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	keys := []string{"a", " ", "世", family, "\u0301", "\u202e", "\x02", "\x02", "\x06", "\x01", "\x7f", "\x17", "\x19", "\x1bd", "\x1bb", "\x0b", "\x15", "\x04"}
	for range 50 {
		f := typed("")
		for range 60 {
			send(f, keys[random.IntN(len(keys))])
			width := 1 + random.IntN(12)
			if line, x := f.View(width); paint.Width(line) > width || x < 0 || x >= width || strings.Contains(line, "\u202e") {
				t.Fatalf("%q at width %d: %q, cursor at %d", f.Value(), width, line, x)
			}
		}
	}
}
