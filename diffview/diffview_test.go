package diffview_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"sayso/diffview"
	"sayso/diffview/diff"
	"sayso/diffview/paint"
)

var theme = paint.NewTheme(true, paint.TrueColour)

func prepare(path, before, after string) *diffview.File {
	side := func(text string) diff.File { return diff.File{Data: []byte(text), Mode: 0o644, Exists: text != ""} }
	return diffview.Prepare(diff.Change{Path: path, Before: side(before), After: side(after)})
}

// draw renders a file in full colour.
func draw(f *diffview.File, layout diffview.Layout, look diffview.Look) string {
	rows := f.Rows(layout)
	for job := f.Highlight(rows); job != nil; job = f.Highlight(rows) {
		job().Apply()
	}
	var renderer diffview.Renderer
	var lines []string
	for _, row := range rows {
		lines = append(lines, renderer.Render(look, f, row, diffview.State{})...)
	}
	return strings.Join(lines, "\n")
}

func drawn(path, before, after string) string {
	return draw(prepare(path, before, after), diffview.Layout{Context: 1}, diffview.Look{Theme: theme, Width: 100})
}

// styled returns the text as it stands in a line when it has the style to itself.
func styled(text string, style paint.Style) string {
	return strings.TrimSuffix(style.Render(text), "\x1b[0m") + "\x1b["
}

func TestInvisibleChangesAreVisible(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		want                []string
		not                 string
	}{
		{"indentation", "\tx := 1\n", "    x := 1\n", []string{"- →   x := 1", "+ ····x := 1"}, "x·"},
		{"trailing space", "x := 1\n", "x := 1 \t\n", []string{"+ x := 1·→"}, "‹"},
		{"a line of spaces", "a\n", "a\n  \n", []string{"+ ··"}, "‹"},
		{"line end", "a\r\nb\r\nc\r\n", "a\r\nb\nc\r\n", []string{"- b ‹CRLF›", "+ b ‹LF›"}, "a ‹"},
		{"the usual line end", "a\r\nb\r\n", "a\r\nc\r\n", []string{"+ c"}, "‹"},
		{"final newline added", "a\nb", "a\nb\n", []string{"- b ‹no final newline›"}, "+ b ‹"},
		{"final newline removed", "a\nb\n", "a\nb", []string{"+ b ‹no final newline›"}, "- b ‹"},
		{"a new CRLF file", "", "a\r\nb\r\n", []string{"new · CRLF"}, "‹"},
		{"lone CRs in a new file", "", "a\rb\rc\n", []string{"a ‹CR›", "b ‹CR›"}, "c ‹"},
		{"a stray byte", "caf\xe9\n", "caf\xe8\n", []string{`caf\xe9`, `caf\xe8`}, "\ufffd"},
	} {
		got := ansi.Strip(drawn("f", c.before, c.after))
		if strings.Contains(got, c.not) || slices.ContainsFunc(c.want, func(want string) bool { return !strings.Contains(got, want) }) {
			t.Errorf("%s: want %q and no %q in\n%s", c.name, c.want, c.not, got)
		}
	}
}

func TestOnlyTheWordsThatDifferStandOut(t *testing.T) {
	got := drawn("f", "the quick fox jumps\n", "the slow fox jumps\n")
	for _, want := range []string{styled("quick", theme.RemovedWord), styled("slow", theme.AddedWord), styled(" fox jumps", theme.AddedLine)[:20]} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
}

func TestSyntaxColourKnowsOfAStringThatBeganFarAbove(t *testing.T) {
	inString := paint.Highlight("a.go", []string{"`x`"})[0][0].Kind
	start := "package a\n\nconst s = `\n" + strings.Repeat("text\n", 1000)
	got := drawn("a.go", start+"if a\n`\n", start+"func\n`\n")
	for _, want := range []string{
		strings.TrimSuffix(styled("func", theme.Syntax(inString).On(theme.AddedLine)), "\x1b["),
		strings.TrimSuffix(styled("if a", theme.Syntax(inString).On(theme.RemovedLine)), "\x1b["),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
}

func TestSearchMatchesStandOutInEitherCase(t *testing.T) {
	f := prepare("f", "", "Été, été\n")
	got := draw(f, diffview.Layout{}, diffview.Look{Theme: theme, Width: 40, Query: "été"})
	if !strings.Contains(got, styled("Été", theme.Match)) || !strings.Contains(got, styled("été", theme.Match)) {
		t.Errorf("got %q", got)
	}
	if row := f.Rows(diffview.Layout{})[1]; !f.Matches(row, "Été") || f.Matches(row, "ÉTÉ") {
		t.Error("capitals in a query should match exactly")
	}
}

func TestEnclosingDeclaration(t *testing.T) {
	for _, c := range []struct{ path, source, want string }{
		{"a.go", "func A() {\n}\n\nfunc (s *S) B() {\n\tif x {\n\t\t@\n\t}\n}\n", "func (s *S) B()"},
		{"a.go", "func A(\n\tx int,\n) error {\n\t@\n}\n", "func A"},
		{"a.go", "func A() {\n\ts := `\nraw text\n`\n\t@\n}\n", "func A()"},
		{"a.go", "func A() {\n\tt.Run(name, func() {\n\t\t@\n\t})\n}\n", "func A()"},
		{"a.go", "func A() {\n}\n\nvar x = @\n", ""},
		{"a.go", "func A() {\n}\n\nfunc B() int { return @ }\n", "func B() int"},
		{"a.go", "type T struct {\n\tA int\n\t@\n}\n", "type T struct"},
		{"a.py", "class C:\n    def a(self):\n        pass\n\n    async def b(self, n=1):\n        for x in y:\n            @\n", "async def b(self, n=1)"},
		{"a.c", "static int main(void)\n{\n    while (x)\n    {\n        @\n    }\n}\n", "static int main(void)"},
		{"A.java", "public class A {\n  void run(int n) throws E {\n    try {\n      @\n", "void run(int n) throws E"},
		{"a.ts", "export const load = async (id) => {\n  items.forEach((item) => {\n    @\n", "export const load = async (id) =>"},
		{"a.rs", "impl A {\n    pub(crate) fn b(&self) -> u8 {\n        match x {\n            @\n", "pub(crate) fn b(&self) -> u8"},
		{"a.sh", "off() {\n    printf '%s' $(($1 * @))\n}\n", "off()"},
		{"a.rb", "class A\n  def b\n    @\n  end\nend\n", "def b"},
		{"a.yaml", "jobs:\n  test:\n    steps: @\n", "jobs"},
		{"a.md", "# A\n## B\n```sh\n# not a heading\n```\n@\n", "## B"},
		{"a.toml", "[a]\nx = 1\n[b]\ny = @\n", "[b]"},
	} {
		screen := ansi.Strip(drawn(c.path, strings.Replace(c.source, "@", "x", 1), strings.Replace(c.source, "@", "y", 1)))
		got, _, _ := strings.Cut(strings.Split(screen, "\n")[1], "┄")
		if got = strings.TrimSpace(got); got != c.want {
			t.Errorf("%q: got %q, want %q", c.source, got, c.want)
		}
	}
}

func TestSimilarLinesFaceEachOther(t *testing.T) {
	f := prepare("f", "total := price * count\n", "// A remark.\ntotal := price * amount\n")
	rows := f.Rows(diffview.Layout{Split: true})
	if last := rows[len(rows)-1]; last.Old != 0 || last.New != 1 {
		t.Errorf("rows %+v", rows)
	}
}

// In any layout, each line of each side is shown or counted as hidden exactly once, in order.
func TestRowsAccountForEveryLine(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var before, after strings.Builder
		for i := range 60 {
			for _, side := range []*strings.Builder{&before, &after} {
				if rng.IntN(15) > 0 {
					fmt.Fprintf(side, "line number %d %d\n", i, rng.IntN(20)/19)
				}
			}
		}
		f := prepare("f", before.String(), after.String())
		layout := diffview.Layout{Split: rng.IntN(2) == 0, Context: []int{0, 1, 3, 5, diffview.WholeFile}[rng.IntN(5)], Pinned: []int{rng.IntN(40)}}
		nextOld, nextNew, heads, pinned := 0, 0, 0, false
		for _, row := range f.Rows(layout) {
			nextOld, nextNew = nextOld+row.Hidden, nextNew+row.Hidden
			if row.Old >= 0 && row.Old != nextOld || row.New >= 0 && row.New != nextNew {
				t.Fatalf("%+v: row %+v, want lines %d and %d", layout, row, nextOld, nextNew)
			}
			nextOld, nextNew = max(nextOld, row.Old+1), max(nextNew, row.New+1)
			pinned = pinned || row.New == layout.Pinned[0]
			if row.Kind == diffview.Head {
				heads++
			}
		}
		if len(f.Hunks) > 0 && (nextOld != len(f.Old) || nextNew != len(f.New) || heads != len(f.Hunks) || !pinned) {
			t.Fatalf("%+v: ended at lines %d and %d with %d heads; pinned shown: %v", layout, nextOld, nextNew, heads, pinned)
		}
	}
}

func TestWrapLosesNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	words := []string{" ", "  ", "a", "word", "汉字", "😀", "e\u0301", "f(x,", strings.Repeat("z", 30)}
	for range 500 {
		var line paint.Line
		for range rng.IntN(40) {
			line = append(line, paint.Span{Text: words[rng.IntN(len(words))], Style: theme.Syntax(paint.TokenKind(rng.IntN(3)))})
		}
		width, joined := 2+rng.IntN(40), ""
		for _, row := range diffview.Wrap(line, width) {
			if joined += row.Text(); row.Width() > width {
				t.Fatalf("%q is wider than %d", row.Text(), width)
			}
		}
		if joined != line.Text() {
			t.Fatalf("%q became %q", line.Text(), joined)
		}
	}
}
