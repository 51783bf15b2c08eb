package diff_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sayso/diffview/diff"
)

func file(data string) diff.File { return diff.File{Data: []byte(data), Mode: 0o644, Exists: true} }

func withMode(data string, mode fs.FileMode) diff.File {
	return diff.File{Data: []byte(data), Mode: mode, Exists: true}
}

func link(target string) diff.File { return withMode(target, fs.ModeSymlink|fs.ModePerm) }

func compare(before, after diff.File) *diff.Diff {
	return diff.Compare(diff.Change{Path: "f", Before: before, After: after})
}

func show(f diff.File) string {
	if !f.Exists {
		return "no file"
	}
	return fmt.Sprintf("%q (%v)", f.Data, f.Mode)
}

// wide returns ASCII as UTF-16LE with its mark.
func wide(s string) string {
	out := "\xff\xfe"
	for _, r := range s {
		out += string(r) + "\x00"
	}
	return out
}

// randomChange gives small files with repeated lines, mixed ends, stray bytes, marks and missing final newlines.
func randomChange(random *rand.Rand) diff.Change {
	ends := [][]string{{"\n"}, {"\r\n"}, {"\r"}, {"\n", "\n", "\r\n"}}[random.IntN(4)]
	bodies := []string{"", "}", "a", "x := f(1)", "x := f(2)", "\treturn x", "caf\xe9", "你好", "-- a", `\ b`}
	utf16 := random.IntN(10) == 0
	if utf16 {
		bodies = bodies[:6]
	}
	lines := func(n int) (out []string) {
		for range random.IntN(n) {
			out = append(out, bodies[random.IntN(len(bodies))]+ends[random.IntN(len(ends))])
		}
		return out
	}
	side := func(lines []string) diff.File {
		data := strings.Join(lines, "")
		if random.IntN(4) == 0 {
			data = strings.TrimRight(data, "\r\n")
		}
		switch kind := random.IntN(30); {
		case kind == 0:
			return diff.File{}
		case kind == 1:
			return file("\x00" + data)
		case kind == 2:
			return file("\xef\xbb\xbf" + data)
		case kind == 3:
			return withMode(data, 0o755)
		case kind == 4:
			return link("target" + fmt.Sprint(len(data)))
		case utf16:
			return file(wide(data))
		}
		return file(data)
	}
	before := lines(20)
	after := slices.Clone(before)
	for range 1 + random.IntN(3) {
		at := random.IntN(len(after) + 1)
		after = slices.Replace(after, at, min(len(after), at+random.IntN(4)), lines(4)...)
	}
	return diff.Change{Path: "f", Before: side(before), After: side(after)}
}

// checkHunks makes sure that the hunks are apart, in order, and leave only equal lines between them.
func checkHunks(t *testing.T, d *diff.Diff) {
	t.Helper()
	var done diff.Hunk
	for i, h := range d.Hunks {
		if i > 0 && h.OldStart <= done.OldEnd || h.OldStart == h.OldEnd && h.NewStart == h.NewEnd ||
			!slices.Equal(d.Old[done.OldEnd:h.OldStart], d.New[done.NewEnd:h.NewStart]) {
			t.Fatalf("hunk %v after %v is wrong", h, done)
		}
		done = h
	}
	if !slices.Equal(d.Old[done.OldEnd:], d.New[done.NewEnd:]) {
		t.Fatalf("the lines after hunk %v differ", done)
	}
}

func TestHunksFallWhereAPersonWouldPutThem(t *testing.T) {
	for name, c := range map[string]struct{ above, added, below string }{
		"a function between two":  {"func a() {\n\tx()\n}\n\n", "func b() {\n\tx()\n}\n\n", "func c() {\n\tx()\n}\n"},
		"a function at the end":   {"func a() {\n\tx()\n}\n", "\nfunc b() {\n\tx()\n}\n", ""},
		"a comment's first line":  {"int x;\n\n", "/*\n * a\n */\nint a;\n\n", "/*\n * b\n */\nint b;\n"},
		"a decorator":             {"class T:\n", "    @test\n    def a(self):\n        pass\n\n", "    @test\n    def b(self):\n        pass\n"},
		"an object in a list":     {"[\n  {\n    1\n  },\n", "  {\n    2\n  },\n", "  {\n    3\n  }\n]\n"},
		"a check after a check":   {"\tif a {\n\t\treturn err\n\t}\n", "\tif b {\n\t\treturn err\n\t}\n", "\treturn nil\n}\n"},
		"an element at the start": {"<ul>\n", "<li>\na\n</li>\n", "<li>\nb\n</li>\n</ul>\n"},
	} {
		short, long := file(c.above+c.below), file(c.above+c.added+c.below)
		at, n := strings.Count(c.above, "\n"), strings.Count(c.added, "\n")
		if d := compare(short, long); !slices.Equal(d.Hunks, []diff.Hunk{{OldStart: at, OldEnd: at, NewStart: at, NewEnd: at + n}}) {
			t.Errorf("adding %s:\n%s", name, d.Unified(9, 0))
		}
		if d := compare(long, short); !slices.Equal(d.Hunks, []diff.Hunk{{OldStart: at, OldEnd: at + n, NewStart: at, NewEnd: at}}) {
			t.Errorf("removing %s:\n%s", name, d.Unified(9, 0))
		}
	}
}

func TestAReplacedRepeatedLineIsOneHunk(t *testing.T) {
	if d := compare(file("x\nx\nx\n"), file("x\ny\nx\n")); len(d.Hunks) != 1 {
		t.Errorf("got\n%s", d.Unified(3, 0))
	}
}

func TestTwoSpellingsOfOneCharacterDiffer(t *testing.T) {
	// Shift JIS has ≒ twice.
	d := diff.Compare(diff.Change{Before: file("\x81\xe0\n"), After: file("\x87\x90\n"), Charset: "shift_jis"})
	if len(d.Hunks) != 1 || d.Old[0].Text != "≒" || d.New[0].Text != "≒" {
		t.Errorf("got %v, %q, %q", d.Hunks, d.Old, d.New)
	}
}

func numbered(n int, line func(i int) string) diff.File {
	var out strings.Builder
	for i := range n {
		out.WriteString(line(i) + "\n")
	}
	return file(out.String())
}

// largeChanges are the shapes that make a plain diff slow or coarse, each with its fewest changed lines, if that is certain.
func largeChanges(n int) map[string]struct {
	before, after diff.File
	changed       int
} {
	plain := func(i int) string { return fmt.Sprint("\tvalue := compute(", i, ")") }
	every := func(step int) diff.File {
		return numbered(n, func(i int) string { return plain(i) + strings.Repeat(" + 1", 1/(1+i%step)) })
	}
	order := rand.New(rand.NewPCG(2, 2)).Perm(n)
	same := strings.Repeat("x\n", n)
	base := numbered(n, plain)
	return map[string]struct {
		before, after diff.File
		changed       int
	}{
		"every50th":  {base, every(50), 2 * n / 50},
		"every10th":  {base, every(10), 2 * n / 10},
		"rewrite":    {base, every(1), 2 * n},
		"swapped":    {base, numbered(n, func(i int) string { return plain(i ^ 1) }), n},
		"identical":  {file("a\n" + same + "b\n"), file("c\n" + same + "d\n"), 4},
		"shuffled":   {base, numbered(n, func(i int) string { return plain(order[i]) }), 0},
		"repetitive": {numbered(n, func(i int) string { return plain(i % 50) }), numbered(n, func(i int) string { return plain(order[i] % 50) }), 0},
	}
}

func TestLargeChanges(t *testing.T) {
	// There are more distinct lines than runes below the surrogates.
	for name, c := range largeChanges(60_000) {
		t.Run(name, func(t *testing.T) {
			d := compare(c.before, c.after)
			checkHunks(t, d)
			if c.changed > 0 && d.Added+d.Removed != c.changed {
				t.Errorf("%d lines changed, want %d", d.Added+d.Removed, c.changed)
			}
		})
	}
}

func BenchmarkCompare(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		for name, c := range largeChanges(n) {
			b.Run(fmt.Sprint(n, "/", name), func(b *testing.B) {
				for b.Loop() {
					compare(c.before, c.after)
				}
			})
		}
	}
}

// BenchmarkRewrite times what a review does with the largest hunk that there can be.
func BenchmarkRewrite(b *testing.B) {
	c := largeChanges(100_000)["rewrite"]
	d := compare(c.before, c.after)
	half := d.All()
	clear(half.Old[50_000:])
	clear(half.New[50_000:])
	picked := d.Pick(half)
	for name, do := range map[string]func(){
		"Pairs":       func() { d.Pairs(d.Hunks[0]) },
		"Pick":        func() { d.Pick(half) },
		"SelectionOf": func() { d.SelectionOf(picked) },
		"Patch":       func() { d.Patch() },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				d = compare(c.before, c.after)
				b.StartTimer()
				do()
			}
		})
	}
}
