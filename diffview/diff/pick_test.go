package diff_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sayso/diffview/diff"
)

// tick selects lines by their marked text, such as "-a" and "+b".
func tick(d *diff.Diff, marked string) diff.Selection {
	s, wanted := d.None(), strings.Split(marked, ",")
	for i, line := range d.Old {
		s.Old[i] = slices.Contains(wanted, "-"+line.Text)
	}
	for j, line := range d.New {
		s.New[j] = slices.Contains(wanted, "+"+line.Text)
	}
	s.Rest = slices.Contains(wanted, "rest")
	return s
}

func randomSelection(random *rand.Rand, d *diff.Diff) diff.Selection {
	s := d.All()
	for _, ticks := range [][]bool{s.Old, s.New} {
		for i := range ticks {
			ticks[i] = ticks[i] && random.IntN(2) == 0
		}
	}
	s.Rest = s.Rest && random.IntN(2) == 0
	return s
}

func TestPick(t *testing.T) {
	ones, twos := file("one = 1\ntwo = 1\nsix = 1\n"), file("one = 2\ntwo = 2\nsix = 2\n")
	abc, xyz := file("a\nb\nc\n"), file("x\ny\nz\n")
	for name, c := range map[string]struct {
		before, after diff.File
		ticks         string
		want          diff.File
	}{
		"a similar line in place":       {ones, twos, "-two = 1,+two = 2", file("one = 1\ntwo = 2\nsix = 1\n")},
		"an addition by its like":       {ones, twos, "+one = 2", file("one = 1\none = 2\ntwo = 1\nsix = 1\n")},
		"both versions, each whole":     {ones, twos, "+one = 2,+two = 2,+six = 2", file(string(ones.Data) + string(twos.Data))},
		"an addition between two":       {file("one = 1\nsix = 1\n"), file("one = 2\nnew()\nsix = 2\n"), "+new()", file("one = 1\nnew()\nsix = 1\n")},
		"unlike lines one for one":      {abc, xyz, "-a,-c,+x,+z", file("x\nb\nz\n")},
		"unlike lines for the first":    {abc, xyz, "-a,+x,+y,+z", file("x\ny\nz\nb\nc\n")},
		"unlike lines, none removed":    {abc, xyz, "+x,+y", file("a\nb\nc\nx\ny\n")},
		"after an open last line":       {file("a\r\nb"), file("a\r\nb\r\nc"), "+c", file("a\r\nb\r\nc")},
		"an open line that is not last": {file("a\nb\n"), file("x"), "-a,+x", file("x\nb\n")},
		"an open line in UTF-16":        {file(wide("a")), file(wide("b")), "+b", file(wide("a\nb"))},
		"part of a new file":            {diff.File{}, withMode("\xef\xbb\xbfa\nb\n", 0o755), "+b", withMode("\xef\xbb\xbfb\n", 0o755)},
		"no line of a new file":         {diff.File{}, abc, "rest", diff.File{}},
		"a new empty file":              {diff.File{}, file(""), "rest", file("")},
		"part of a deletion":            {abc, diff.File{}, "-b,rest", file("a\nc\n")},
		"every line of a deletion":      {abc, diff.File{}, "-a,-b,-c", diff.File{}},
		"the mode alone":                {abc, withMode("x\n", 0o755), "rest", withMode("a\nb\nc\n", 0o755)},
		"the lines without the mark":    {file("a\n"), file("\xef\xbb\xbfb\n"), "-a,+b", file("b\n")},
		"a line without the encoding":   {file(wide("a\nb\n")), file("a\nx\n"), "-b,+x", file(wide("a\nx\n"))},
		"the encoding without the line": {file(wide("a\nb\n")), file("a\nx\n"), "rest", file("a\nb\n")},
		"binary content":                {file("\x00a"), file("\x00b"), "rest", file("\x00b")},
		"half a link":                   {link("a"), link("b"), "+b", link("a")},
	} {
		d := compare(c.before, c.after)
		if got := d.Pick(tick(d, c.ticks)); !got.Equal(c.want) {
			t.Errorf("%s: got %s, want %s", name, show(got), show(c.want))
		}
	}
}

func TestAnySelection(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 10_000 {
		c := randomChange(random)
		d := diff.Compare(c)
		checkHunks(t, d)
		if !d.Pick(d.All()).Equal(c.After) || !d.Pick(d.None()).Equal(c.Before) {
			t.Fatalf("%s to %s: all or none is wrong", show(c.Before), show(c.After))
		}
		if back := diff.Compare(c.Inverse()); !back.Pick(back.All()).Equal(c.Before) {
			t.Fatalf("%s to %s: the inverse is wrong", show(c.Before), show(c.After))
		}
		s := randomSelection(random, d)
		picked := d.Pick(s)
		if found, ok := d.SelectionOf(picked); ok != d.Pick(found).Equal(picked) || !ok && !mixesCR(d) {
			t.Fatalf("%s to %s: no ticks found for %s", show(c.Before), show(c.After), show(picked))
		}
		if got, want := texts(compare(diff.File{}, picked).New), wantedTexts(d, s); !d.Binary && c.Before.Mode.IsRegular() && c.After.Mode.IsRegular() && !slices.Equal(got, want) {
			t.Fatalf("%s to %s with %v: got lines %q, want %q", show(c.Before), show(c.After), s, got, want)
		}
	}
}

// mixesCR reports whether a lone CR could come to stand before an LF, and so read as one end.
func mixesCR(d *diff.Diff) bool {
	has := func(end string) bool {
		return slices.ContainsFunc(slices.Concat(d.Old, d.New), func(l diff.Line) bool { return l.End == end })
	}
	return has("\r") && has("\n")
}

func texts(lines []diff.Line) (sorted []string) {
	for _, line := range lines {
		sorted = append(sorted, line.Text)
	}
	slices.Sort(sorted)
	return sorted
}

// wantedTexts returns the lines that a selection must give, whatever their order: none glued, lost or doubled.
func wantedTexts(d *diff.Diff, s diff.Selection) []string {
	var lines []diff.Line
	for i, line := range d.Old {
		if !s.Old[i] {
			lines = append(lines, line)
		}
	}
	for j, line := range d.New {
		if s.New[j] {
			lines = append(lines, line)
		}
	}
	return texts(lines)
}

func TestSelectionOfAHandEdit(t *testing.T) {
	d := compare(file("a\nb\nc\n"), file("a\nx\nc\n"))
	for _, f := range []diff.File{file("a\ny\nc\n"), file("x\nc\n"), file("a\nx\nc"), withMode("a\nc\n", 0o600), {}} {
		if _, ok := d.SelectionOf(f); ok {
			t.Errorf("found ticks for %s", show(f))
		}
	}
}

func TestSelectionOfARangeInALargeHunk(t *testing.T) {
	c := largeChanges(20_000)["rewrite"]
	d := compare(c.before, c.after)
	s := d.All()
	clear(s.Old[5000:9000])
	clear(s.New[5000:9000])
	if found, ok := d.SelectionOf(d.Pick(s)); !ok || !slices.Equal(found.Old, s.Old) || !slices.Equal(found.New, s.New) {
		t.Errorf("the ticks were not found again (%v)", ok)
	}
}
