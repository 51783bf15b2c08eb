package diff_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sayso/diffview/diff"
)

func bracket(lines []diff.Line, i int, ranges []diff.Range) string {
	if i < 0 {
		return ""
	}
	text := lines[i].Text
	for _, r := range slices.Backward(ranges) {
		text = text[:r.Start] + "«" + text[r.Start:r.End] + "»" + text[r.End:]
	}
	return text
}

func TestPairs(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          []string
	}{
		{"return total * 90 / 100", "return total * 85 / 100", []string{"return total * «90» / 100|return total * «85» / 100"}},
		{"sum := items[0].Price", "sum := 0", []string{"sum := «items[»0«].Price»|sum := 0"}},
		{"f(a, b)", "// why\nf(a, b, c)", []string{"|// why", "f(a, b)|f(a, b«, c»)"}},
		{"it was a fine day", "it was one long day", []string{"it was «a fine» day|it was «one long» day"}},
		{"\tx()", "    x() ", []string{"«\t»x()|«    »x()« »"}},
		{"今天天气很好", "今天天气不好", []string{"今天天气«很»好|今天天气«不»好"}},
		{"import os", "print(42)", []string{"import os|", "|print(42)"}},
		{"same\r", "same", []string{"same|same"}},
	} {
		d := compare(file(c.before+"\n"), file(c.after+"\n"))
		var got []string
		for _, p := range d.Pairs(d.Hunks[0]) {
			got = append(got, bracket(d.Old, p.Old, p.OldWords)+"|"+bracket(d.New, p.New, p.NewWords))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestPairsHoldEveryLineOnceAndMarkEveryDifference(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	long := strings.Repeat("a, b; ", 20_000)
	diffs := []*diff.Diff{compare(file("x"+long+"y"), file("z"+long+"w"))}
	for range 2000 {
		diffs = append(diffs, diff.Compare(randomChange(random)))
	}
	unmarked := func(lines []diff.Line, i int, ranges []diff.Range) string {
		text := lines[i].Text
		for _, r := range slices.Backward(ranges) {
			text = text[:r.Start] + text[r.End:]
		}
		return strings.Join(strings.Fields(text), "")
	}
	for _, d := range diffs {
		for _, h := range d.Hunks {
			i, j := h.OldStart, h.NewStart
			for _, p := range d.Pairs(h) {
				if p.Old >= 0 && p.New >= 0 && unmarked(d.Old, p.Old, p.OldWords) != unmarked(d.New, p.New, p.NewWords) {
					t.Fatalf("%q and %q differ outside %v", d.Old[p.Old], d.New[p.New], p)
				}
				if p.Old == i {
					i++
				}
				if p.New == j {
					j++
				}
			}
			if i != h.OldEnd || j != h.NewEnd {
				t.Fatalf("pairs %v do not cover %v", d.Pairs(h), h)
			}
		}
	}
}

func TestPairsOfALargeHunkStayInStep(t *testing.T) {
	c := largeChanges(20_000)["rewrite"]
	d := compare(c.before, file(strings.Repeat("// new\n", 10)+string(c.after.Data)))
	for _, p := range d.Pairs(d.Hunks[0])[10:] {
		if p.New != p.Old+10 {
			t.Fatalf("got %v", p)
		}
	}
}
