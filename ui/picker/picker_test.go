package picker_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"sayso/diffview/paint"
	"sayso/ui/keymap"
	"sayso/ui/picker"
	"sayso/ui/terminal/input"
)

const up, down, esc = "\x1b[A", "\x1b[B", "\x1b[27u"

var models = []picker.Item{{Label: "big-coder", Detail: "256k"}, {Label: "small", Detail: "a quick coder"}, {Label: "世界", Detail: "8k"}}

func open(items []picker.Item, options ...picker.Option) *picker.Picker {
	p := picker.New(paint.NewTheme(true, paint.TrueColour), "Model", items, options...)
	p.SetSize(44, 12)
	return p
}

func send(p *picker.Picker, sent string) (last picker.Outcome) {
	for _, msg := range new(input.Decoder).Feed([]byte(sent)) {
		last = p.Update(msg)
	}
	return last
}

func screen(p *picker.Picker) string {
	var out strings.Builder
	for _, line := range p.View() {
		out.WriteString(strings.TrimRight(ansi.Strip(line), " ") + "\n")
	}
	return out.String()
}

func TestChoosing(t *testing.T) {
	free := []picker.Option{picker.FreeText("A name")}
	chose := func(index int, text string) picker.Outcome {
		return picker.Outcome{Done: true, Index: index, Text: text}
	}
	for _, c := range []struct {
		name, sent string
		options    []picker.Option
		want       picker.Outcome
	}{
		{"the first", "\r", nil, chose(0, "big-coder")},
		{"up wraps", up + "\r", nil, chose(2, "世界")},
		{"preselected", "\r", []picker.Option{picker.Preselect(1)}, chose(1, "small")},
		{"preselected out of range", "\r", []picker.Option{picker.Preselect(9)}, chose(0, "big-coder")},
		{"a search keeps the index", "sml\r", nil, chose(1, "small")},
		{"details match after labels", "coder" + down + "\r", nil, chose(1, "small")},
		{"no match", "zzz\r", nil, picker.Outcome{}},
		{"a paste does not choose", "\x1b[200~small\r\x1b[201~", nil, picker.Outcome{}},
		{"wheel", "\x1b[<65;1;1M\r", nil, chose(1, "small")},
		{"click", "\x1b[<0;4;6M\r", nil, chose(2, "世界")},
		{"cancel", "s" + esc, nil, picker.Outcome{Cancelled: true}},
		{"free text", " mine \r", free, chose(-1, "mine")},
		{"a match before free text", "big\r", free, chose(0, "big-coder")},
		{"free text despite a match", "big" + up + "\r", free, chose(-1, "big")},
	} {
		if got := send(open(models, c.options...), c.sent); got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}

func TestView(t *testing.T) {
	p := open(models, picker.Note("These are the models that the server has to offer."), picker.Preselect(1))
	want := `╭──────────────────────────────────────────╮
│ Model · 2 of 3                           │
│ These are the models that the server has │
│ to offer.                                │
│ > Type to search                         │
│   big-coder  256k                        │
│ ▸ small      a quick coder               │
│   世界       8k                          │
│ enter choose  ↑↓ move  esc cancel        │
╰──────────────────────────────────────────╯
`
	if got := screen(p); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	send(p, "世")
	if x, y := p.Cursor(); x != 6 || y != 4 {
		t.Errorf("the cursor is at %d,%d", x, y)
	}
}

func TestAMaskedQuestion(t *testing.T) {
	p := open(nil, picker.FreeText("Key"), picker.Masked(), picker.Hints(keymap.Fixed("enter", "kept private")))
	if got := send(p, "\r"); got.Done {
		t.Error("an empty answer was taken")
	}
	send(p, "secret")
	if got := screen(p); strings.Contains(got, "secret") || !strings.Contains(got, "••••••") || !strings.Contains(got, "kept private") {
		t.Errorf("the screen:\n%s", got)
	}
	if got := send(p, "\r"); got.Text != "secret" {
		t.Errorf("got %+v", got)
	}
	if got := send(open(nil, picker.FreeText("Key"), picker.Prefill("a")), "b\r"); got.Text != "ab" {
		t.Errorf("got %+v", got)
	}
}

func TestTheSelectionIsInViewAtAnySize(t *testing.T) {
	items := make([]picker.Item, 50)
	for i := range items {
		items[i] = picker.Item{Label: fmt.Sprint("#", i, " 世界\n\x1b]0;title\a is long"), Detail: "today"}
	}
	for height := 6; height < 14; height++ {
		for width := 12; width < 30; width++ {
			p := open(items, picker.Preselect(37), picker.Note(strings.Repeat("a long note ", 9)))
			p.SetSize(width, height)
			view := p.View()
			for _, line := range view {
				if paint.Width(line) > width || strings.ContainsAny(line, "\n\a") {
					t.Fatalf("%dx%d: %q", width, height, line)
				}
			}
			if len(view) > height || !strings.Contains(screen(p), "▸ #37") {
				t.Fatalf("%dx%d:\n%s", width, height, screen(p))
			}
		}
	}
}
