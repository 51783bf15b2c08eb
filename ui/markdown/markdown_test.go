package markdown_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"sayso/diffview/paint"
	"sayso/diffview/paint/painttest"
	"sayso/ui/markdown"
)

var theme = paint.NewTheme(true, paint.TrueColour)

func renderBlock(d *markdown.Document, i, width int) []string {
	var rows []string
	for _, line := range d.Render(i, theme, width) {
		rows = append(rows, line.Render())
	}
	return rows
}

func render(d *markdown.Document, width int) []string {
	var rows []string
	for i := range d.Len() {
		rows = append(rows, renderBlock(d, i, width)...)
	}
	return rows
}

func sample(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("testdata/sample.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestSample(t *testing.T) {
	for _, width := range []int{72, 24} {
		rows := render(markdown.New(sample(t)), width)
		painttest.Safe(t, rows, width)
		painttest.Golden(t, fmt.Sprint("sample-", width), rows)
		if crlf := render(markdown.New(strings.ReplaceAll(sample(t), "\n", "\r\n")), width); !slices.Equal(crlf, rows) {
			t.Errorf("CRLF draws differently:\n%s", painttest.Text(crlf))
		}
	}
}

func TestCorners(t *testing.T) {
	for source, want := range map[string]string{
		"1. a\n  - b\n2. c":                  "1. a\n   ◦ b\n2. c\n",
		"7) a\n9) b":                         "7. a\n9. b\n",
		"- a\n\n  more\n\nout":               "• a\n\n  more\n\nout\n",
		"- a\n## H":                          "• a\n\nH\n",
		"- ```sh\n  ls\n  ```\n- b":          "•\n    ls\n• b\n",
		"````md\n```go\nx\n```\n````\nafter": "  ```go\n  x\n  ```\n\nafter\n",
		"```\nx\n``":                         "  x\n",
		"```a``` b":                          "a b\n",
		"> ```\n> x\n> ```":                  "│   x\n",
		"__init__.py 2*3*4 __a b__ *c*":      "__init__.py 2*3*4 a b c\n",
		"* * *":                              strings.Repeat("─", 30) + "\n",
		"Title\n===":                         "Title\n",
		"[http://a.io](http://a.io)":         "http://a.io\n",
		"![cat](c.png)":                      "image: cat (c.png)\n",
		"a&#27;[2J \\&amp; &#x202e;x":        "a &amp; x\n",
		"```\na\u202eb\x1b\n```":             "  a<U+202E>b^[\n",
	} {
		if got := painttest.Text(render(markdown.New(source), 30)); got != want {
			t.Errorf("%q:\ngot  %q\nwant %q", source, got, want)
		}
	}
}

func TestEndlessNestingIsPrintedAsItIs(t *testing.T) {
	for _, source := range []string{strings.Repeat(">", 100) + " x", strings.Repeat("- ", 100) + "x"} {
		if got := painttest.Text(render(markdown.New(source), 300)); got != source+"\n" {
			t.Errorf("got %q", got)
		}
	}
}

func TestCodeBlocks(t *testing.T) {
	long := strings.Repeat("\tx := 1\n", 500) + strings.Repeat("y", 10_000) + "\n"
	d := markdown.New("1. a\n   ```go\n   if x {\n   \ty()\n   ```\n```\n" + long + "```\n```\n```\n~~~\nopen")
	if got, want := d.CodeBlocks(), []string{"if x {\n\ty()\n", long, "", "open"}; !slices.Equal(got, want) {
		t.Errorf("got %.80q", got)
	}
	if got := d.OpenFence(); got != "~~~" {
		t.Errorf("the open fence is %q", got)
	}
}

func TestLongStringKeepsItsColour(t *testing.T) {
	for _, before := range []int{25, 77, 78, 79} {
		source := "```python\n" + strings.Repeat("x = 1\n", before) + "s = \"\"\"\nsame\n\nsame\n\"\"\"\n```"
		rows := render(markdown.New(source), 40)
		if first, second := rows[before+1], rows[before+3]; first != second || !strings.Contains(first, "\x1b") {
			t.Errorf("after %d lines, the string's are %q and %q", before, first, second)
		}
	}
}

var fragments = []string{
	"\n", "\n", "\n", "\n\n", "\r\n", "  ", "    ", "\t", "- ", "1. ", "> ", "# ", "```", "```go\n", "~~~\n", "---", "| a | b |\n|---|--:|\n", "|",
	"word ", "日本語", "**", "*", "`", "[x] ", "[a](b)", "<div>", "&#27;", "\\", "\x1b[1", "m", "\xe9", `"""`, painttest.Hostile,
}

// checkStream feeds text in pieces, drawing a block again only when its version changes, as a pane does.
func checkStream(t *testing.T, text string, pieceLength func() int) {
	t.Helper()
	const width = 40
	type drawn struct {
		version int
		rows    []string
	}
	d, cache := markdown.New(""), map[int]drawn{}
	for sent := 0; sent < len(text); {
		next := min(sent+pieceLength(), len(text))
		d.Append(text[sent:next])
		sent = next
		var rows []string
		for i := range d.Len() {
			if old, ok := cache[i]; !ok || old.version != d.Version(i) {
				cache[i] = drawn{d.Version(i), renderBlock(d, i, width)}
			}
			rows = append(rows, cache[i].rows...)
		}
		if want := render(markdown.New(text[:sent]), width); !slices.Equal(rows, want) {
			t.Fatalf("%.300q\nstreamed:\n%s\nat once:\n%s", text[:sent], painttest.Text(rows), painttest.Text(want))
		}
		painttest.Safe(t, rows, width)
	}
}

func TestStreamedEqualsAtOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	checkStream(t, sample(t), func() int { return 1 + random.IntN(24) })
	for range 120 {
		var text strings.Builder
		for range 40 {
			text.WriteString(fragments[random.IntN(len(fragments))])
		}
		checkStream(t, text.String(), func() int { return 1 + random.IntN(20) })
	}
	for _, text := range []string{
		"```\n" + strings.Repeat("line\n", 300), strings.Repeat("word 日本語 ", 1000), "a|b\n-|-\n" + strings.Repeat("some words|and more\n", 900),
	} {
		checkStream(t, text, func() int { return 1 + random.IntN(len(text)/3) })
	}
}

func FuzzStreamedEqualsAtOnce(f *testing.F) {
	f.Add(strings.Join(fragments, ""), uint8(7))
	f.Fuzz(func(t *testing.T, text string, piece uint8) {
		checkStream(t, text, func() int { return 1 + int(piece) + len(text)/20 })
	})
}

func TestLongBlocksLoseNothing(t *testing.T) {
	for name, shape := range map[string][2]string{
		"code": {"```\n", "x%dx\n"}, "list": {"", "1. x%dx\n"}, "table": {"a|b\n-|-\n", "x%dx|y\n"},
		"line": {"", "x%dx "}, "quote": {"", "> x%dx\n"}, "paragraph": {"", "x%dx\n"},
	} {
		source := []byte(shape[0])
		for i := range 2500 {
			source = fmt.Appendf(source, shape[1], i)
		}
		rest := painttest.Text(render(markdown.New(string(source)), 60))
		if strings.Contains(rest, "|") || name == "list" && !strings.Contains(rest, "2500. x2499x") {
			t.Errorf("%s: its form was lost on the way", name)
		}
		for i := range 2500 {
			var found bool
			if _, rest, found = strings.Cut(rest, fmt.Sprintf("x%dx", i)); !found {
				t.Fatalf("%s: number %d is missing", name, i)
			}
		}
	}
}

func TestPathologicalInputIsCutSmall(t *testing.T) {
	var stairs strings.Builder
	for depth := range 500 {
		stairs.WriteString(paint.Spaces(2*depth) + "- x\n")
	}
	wide := strings.Repeat("|a", 900) + "\n" + strings.Repeat("|-", 900) + "\n" + strings.Repeat("x\n", 9000)
	texts := []string{stairs.String(), wide}
	for _, unit := range []string{">", "- ", "[", "*a", "`a``", "[a](", "<a ", "日", "\x80"} {
		texts = append(texts, strings.Repeat(unit, 1<<20/len(unit)))
	}
	for _, text := range texts {
		d := markdown.New(text)
		for i := range d.Len() {
			if size := len(d.Source(i)); size > 16<<10 {
				t.Fatalf("%.20q: a block of %d bytes", text, size)
			}
		}
		painttest.Safe(t, append(renderBlock(d, 0, 40), renderBlock(d, d.Len()-1, 40)...), 40)
	}
}

func TestStreamingCodeLooksAsItWillInTheEnd(t *testing.T) {
	const text = "```go\nfunc a() string {\n\t/* one\n\tfunc two */\n\treturn `x\nif y` + \"z\"\n}\n"
	streamed := markdown.New("")
	for i := range len(text) {
		streamed.Append(text[i : i+1])
		got, want := streamed.Render(0, theme, 12+i/30), markdown.New(text[:i+1]).Render(0, theme, 12+i/30)
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("after %q: got %v, want %v", text[:i+1], got, want)
		}
	}
}
