package paint_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"sayso/diffview/paint"
	"sayso/diffview/paint/painttest"
)

var theme = paint.NewTheme(true, paint.TrueColour)

func texts(rows []paint.Line) []string {
	var all []string
	for _, row := range rows {
		all = append(all, row.Text())
	}
	return all
}

func TestRender(t *testing.T) {
	basic, indexed := paint.NewTheme(true, paint.Colours16), paint.NewTheme(true, paint.Colours256)
	for want, got := range map[string]string{
		"x":                                 theme.Text.Render("x"),
		"\x1b[0;1;4mx\x1b[0m":               theme.Text.Bold().Underline().Render("x"),
		"\x1b[0;32mx\x1b[0m":                basic.Good.Render("x"),
		"\x1b[0;7mx\x1b[0m":                 basic.Dim.On(basic.Selected).Render("x"),
		"\x1b[0;38;5;114;48;5;22mx\x1b[0m":  indexed.Added.On(indexed.AddedLine).Render("x"),
		"\x1b[0;38;2;127;176;255mx\x1b[0m":  theme.Accent.Render("x"),
		"a\x1b[0;31mbc\x1b[0md":             paint.Line{{Text: "a"}, {"b", basic.Bad}, {"c", basic.Bad}, {Text: "d"}}.Render(),
		"a\x1b[0;30;43mb\x1b[0;31mc\x1b[0m": paint.Line{{Text: "ab"}, {"c", basic.Bad}}.Overlay(1, 2, basic.Match).Render(),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWrap(t *testing.T) {
	for _, c := range []struct {
		text  string
		width int
		want  []string
	}{
		{"", 5, []string{""}},
		{"one two three", 7, []string{"one two", "three"}},
		{"  kept   gone", 7, []string{"  kept", "gone"}},
		{"a verylongword b", 5, []string{"a", "veryl", "ongwo", "rd b"}},
		{"go 日本語です", 7, []string{"go 日本", "語です"}},
		{"日本", 1, []string{"日", "本"}},
		{"end      ", 4, []string{"end"}},
	} {
		if got := texts(paint.Line{{Text: c.text}}.Wrap(c.width)); !slices.Equal(got, c.want) {
			t.Errorf("%q at %d: got %q, want %q", c.text, c.width, got, c.want)
		}
	}
}

func TestTruncate(t *testing.T) {
	for width, want := range []string{"", "…", "a…", "a…", "a日…", "a日本"} {
		if got := (paint.Line{{Text: "a日"}, {"本", theme.Dim}}).Truncate(width).Text(); got != want {
			t.Errorf("at %d: got %q, want %q", width, got, want)
		}
	}
}

func TestAnyLineFitsAndLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "word", " ", "   ", "日本", "é", "e\u0301", "👩\u200d💻", "⚠\ufe0f", "🇯🇵", "1\ufe0f\u20e3", "averyveryverylongword"}
	styles := []paint.Style{{}, theme.Dim, theme.Accent.Bold()}
	for range 3000 {
		var line paint.Line
		for range random.IntN(12) {
			line = append(line, paint.Span{Text: pieces[random.IntN(len(pieces))], Style: styles[random.IntN(len(styles))]})
		}
		width, rendered := 2+random.IntN(20), line.Render()
		if want := ansi.StringWidth(rendered); line.Width() != want || paint.Width(rendered) != want {
			t.Fatalf("%q: widths %d and %d, want %d", rendered, line.Width(), paint.Width(rendered), want)
		}
		if got := ansi.StringWidth(paint.Fit(rendered, width)); got != width {
			t.Fatalf("%q fitted to %d takes %d", rendered, width, got)
		}
		wrapped, broken := line.Wrap(width), line.Break(width)
		painttest.Safe(t, texts(slices.Concat(wrapped, broken, []paint.Line{line.Truncate(width)})), width)
		if got := strings.Join(texts(broken), ""); got != line.Text() {
			t.Fatalf("%q was broken into %q", line.Text(), got)
		}
		if got := strings.Join(texts(wrapped), ""); strings.ReplaceAll(got, " ", "") != strings.ReplaceAll(line.Text(), " ", "") {
			t.Fatalf("%q was wrapped into %q", line.Text(), got)
		}
	}
}

func TestClean(t *testing.T) {
	for raw, want := range map[string]string{
		painttest.Hostile:                  "abcdef\ufffdg\thij",
		"one\r\ntwo\n":                     "one\ntwo\n",
		"\x1b]8;;http://x\x1b\\link\x1b(B": "link",
		"\x1b]0;never ended\nnext line":    "\nnext line",
		"cut \x1b[3":                       "cut ",
		"👩\u200d💻 ❤\ufe0f می\u200cخواهم":   "👩\u200d💻 ❤\ufe0f می\u200cخواهم",
		"a\u200db ❤\ufe0f\ufe0f\U000e0041": "ab ❤\ufe0f",
	} {
		if got := paint.Clean(raw); got != want {
			t.Errorf("%q: got %q, want %q", raw, got, want)
		}
	}
}

func TestReveal(t *testing.T) {
	got := theme.Reveal(paint.Line{{Text: "日\t"}, {painttest.Hostile, theme.Dim}}).Text()
	if want := `日  a^[[2Jb^[]0;title^Gc^Md<U+202E>e<U+200B>f\xffg  h<U+009B>i^@j`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func FuzzOutsideTextIsMadeSafe(f *testing.F) {
	f.Add(painttest.Hostile)
	f.Add("\xe2\x1b[m\x80\xae")
	f.Fuzz(func(t *testing.T, raw string) {
		painttest.Safe(t, []string{paint.OneLine(raw), theme.Reveal(paint.Line{{Text: raw}}).Render()}, 1<<30)
	})
}

// BenchmarkRow is why rows of code do not go through Lip Gloss token by token.
func BenchmarkRow(b *testing.B) {
	words := strings.SplitAfter("if err := total ( cart , rate ) ; err != nil {", " ")
	b.Run("compiled", func(b *testing.B) {
		var line paint.Line
		for i, word := range words {
			line = append(line, paint.Span{Text: word, Style: []paint.Style{theme.Accent, theme.Dim}[i%2]})
		}
		for b.Loop() {
			line.Render()
		}
	})
	b.Run("lipgloss", func(b *testing.B) {
		for b.Loop() {
			for _, word := range words {
				theme.Styles.Accent.Render(word)
			}
		}
	})
}
