package composer_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"sayso/diffview/paint"
	"sayso/ui/composer"
	"sayso/ui/terminal/input"
)

const family = "👨\u200d👩\u200d👧"

func TestView(t *testing.T) {
	for _, c := range []struct {
		name, sent, want string
		x, y             int
	}{
		{"empty", "", "> Ask", 2, 0},
		{"wraps at words", "one two three", "> one two\n  three", 7, 1},
		{"a full row keeps its cursor", "0123456789", "> 0123456789", 12, 0},
		{"a space hangs", "0123456789 ", "> 0123456789\n", 2, 1},
		{"a long word breaks", "0123456789ab", "> 0123456789\n  ab", 4, 1},
		{"wide characters", "a世界世界世" + family, "> a世界世界\n  世" + family, 6, 1},
		{"tabs and controls", pasted("a\tb\x1b\u202e"), "> a   b␛\uFFFD", 9, 0},
		{"up keeps its column", "abcde\nx\nabcd" + up + up, "> abcde\n  x\n  abcd", 6, 0},
		{"up stays in a wrapped row", "ab cdefghijk" + up, "> ab\n  cdefghijk", 4, 0},
		{"scrolls down", "1\n2\n3\n4\n5" + up, "↑ 3\n  4\n  5", 3, 1},
		{"and back", "1\n2\n3\n4\n5" + up + up + up, "↑ 2\n  3\n↓ 4", 3, 0},
	} {
		u := newUser(composer.Options{})
		u.SetWidth(13)
		u.SetPlaceholder("Ask")
		for _, msg := range new(input.Decoder).Feed([]byte(c.sent)) {
			u.deliver(msg)
			u.View(3)
		}
		got := plain(u.View(3))
		if x, y := u.Cursor(); got != c.want || x != c.x || y != c.y {
			t.Errorf("%s: the cursor is at %d,%d in\n%s\nwant %d,%d in\n%s", c.name, x, y, got, c.x, c.y, c.want)
		}
	}
}

// Whatever came before, a typed character is drawn just before the cursor and no row is too wide.
func TestTheCursorIsAtTheCaret(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	keys := []string{
		"a", "word ", " ", "世", family, "e\u0301", "\n", pasted("\t"), pasted(strings.Repeat("x\n", 20)), "\t",
		pasted(strings.Repeat("long 世", 200)), up, down, left, left, backspace, ctrlA, ctrlU, ctrlY, "\x1b<",
	}
	for range 40 {
		u := newUser(composer.Options{})
		for range 40 {
			width, rows := 6+random.IntN(40), 1+random.IntN(6)
			u.SetWidth(width)
			view := u.send(keys[random.IntN(len(keys))] + "§" + left).View(rows)
			x, y := u.Cursor()
			if len(view) > rows || ansi.Strip(ansi.Cut(view[y], x, x+1)) != "§" {
				t.Fatalf("the cursor is at %d,%d in\n%s", x, y, plain(view))
			}
			for _, row := range view {
				if paint.Width(row) > width {
					t.Fatalf("%q is wider than %d", row, width)
				}
			}
			u.send("\x04")
		}
	}
}

func TestHiddenCharactersAreKeptButNeverReachTheTerminal(t *testing.T) {
	const text = "a\x7f\u009b\x9b\u2028\u200b\u2066\ab"
	u := newUser(composer.Options{})
	u.SetText(text)
	u.wantText(t, text)
	if got, want := plain(u.View(3)), "> a"+strings.Repeat("\uFFFD", 6)+"␇b"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWrappingLosesNothing(t *testing.T) {
	text := strings.Repeat("some words, 世界 and averyveryverylongword "+family, 20)
	for width := 5; width < 60; width++ {
		u := newUser(composer.Options{})
		u.SetWidth(width)
		u.SetText(text)
		var shown strings.Builder
		for _, row := range u.View(1000) {
			shown.WriteString(ansi.Strip(row)[2:])
		}
		if shown.String() != text {
			t.Fatalf("at width %d:\n%s", width, plain(u.View(1000)))
		}
	}
}

func BenchmarkKeyAndView(b *testing.B) {
	for shape, piece := range map[string]string{"lines": "a line of the prompt's own text\n", "one line": "a line that goes on and on, and "} {
		for _, count := range []int{10, 1000, 100_000} {
			b.Run(fmt.Sprint(shape, "/", count*len(piece), "B"), func(b *testing.B) {
				u := newUser(composer.Options{})
				u.SetWidth(160)
				u.SetText(strings.Repeat(piece, count))
				for i := 0; b.Loop(); i++ {
					u.send([]string{"x", backspace}[i%2]).View(10)
					u.Cursor()
				}
			})
		}
	}
}
