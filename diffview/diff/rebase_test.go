package diff_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sayso/diffview/diff"
)

// lines makes a file with a line for each character; "_" is a blank line.
func lines(s string) diff.File {
	var out strings.Builder
	for _, r := range s {
		out.WriteString(strings.Trim(string(r), "_") + "\n")
	}
	return file(out.String())
}

func TestRebase(t *testing.T) {
	var none diff.File
	for name, c := range map[string]struct{ base, ours, theirs, want diff.File }{
		"far apart":                    {lines("abcde"), lines("Abcde"), lines("abcdE"), lines("AbcdE")},
		"neighbouring lines":           {lines("abc"), lines("aBc"), lines("abC"), lines("aBC")},
		"inserted on both sides of it": {lines("abc"), lines("aBc"), lines("aubvc"), lines("auBvc")},
		"appended after an addition":   {lines("am"), lines("a"), lines("amu"), lines("au")},
		"a block after a block":        {lines("a}_m}"), lines("a}"), lines("a}_m}_u}"), lines("a}_u}")},
		"a block before a block":       {lines("a}_m}_z}"), lines("a}_z}"), lines("a}_u}_m}_z}"), lines("a}_u}_z}")},
		"neighbouring blocks deleted":  {lines("a}_m}_u}_z}"), lines("a}_u}_z}"), lines("a}_m}_z}"), lines("a}_z}")},
		"the same change and others":   {lines("abcde"), lines("AbCde"), lines("abCdE"), lines("AbCdE")},
		"the same insertion":           {lines("abc"), lines("axbC"), lines("axbc"), lines("axbC")},
		"already made":                 {lines("a"), lines("b"), lines("b"), lines("b")},
		"appended to an open line":     {file("a\r\nb"), file("a\r\nB"), file("a\r\nb\r\nu"), file("a\r\nB\r\nu")},
		"their final newline stays":    {file("a\n"), file("a"), file("a\nu\n"), file("a\nu\n")},
		"our final newline":            {file("a\nb"), file("a\nb\n"), file("A\nb"), file("A\nb\n")},
		"their editor closed the file": {file("a\nb"), file("a\nB"), file("a\nb\n"), file("a\nB\n")},
		"UTF-16":                       {file(wide("a\nb")), file(wide("A\nb")), file(wide("a\nb\nu")), file(wide("A\nb\nu"))},
		"stray bytes":                  {file("\xe9\nb\n"), file("\xe9\nB\n"), file("\xe8\nb\n"), file("\xe8\nB\n")},
		"their mark":                   {file("a\n"), file("A\n"), file("\xef\xbb\xbfa\n"), file("\xef\xbb\xbfA\n")},
		"their mode, our binary":       {file("\x00a"), file("\x00b"), withMode("\x00a", 0o600), withMode("\x00b", 0o600)},
		"both modes":                   {file("a"), withMode("a", 0o744), withMode("b", 0o600), withMode("b", 0o700)},
		"both deleted":                 {lines("a"), none, none, none},
		"both created alike":           {none, lines("a"), withMode("a\n", 0o600), withMode("a\n", 0o600)},
	} {
		got, err := diff.Rebase(diff.Change{Path: "f", Before: c.base, After: c.ours}, c.theirs)
		if err != nil || got.Path != "f" || !got.Before.Equal(c.theirs) || !got.After.Equal(c.want) {
			t.Errorf("%s: got %s, %v; want %s", name, show(got.After), err, show(c.want))
		}
	}
}

func TestRebaseRefusesWhatIsInDoubt(t *testing.T) {
	var none diff.File
	for name, c := range map[string]struct {
		base, ours, theirs diff.File
		mention            string
	}{
		"one line":                      {lines("abc"), lines("aBc"), lines("uvaXc"), "line 4"},
		"inserted at one place":         {lines("ab"), lines("axb"), lines("ayb"), "line 2"},
		"inserted inside a replacement": {lines("abcd"), lines("aXd"), lines("abucd"), "line"},
		"a change inside a deletion":    {lines("abcde"), lines("ae"), lines("abCde"), "line"},
		"one line added twice":          {lines("abc"), lines("aBxc"), lines("abxc"), "line"},
		"one repeated line, twice":      {lines("axxb"), lines("Axb"), lines("axb"), "line"},
		"one repeated line added twice": {lines("axb"), lines("Axxb"), lines("axxb"), "line"},
		"they deleted the file":         {lines("a"), lines("b"), none, "deleted"},
		"we delete what they changed":   {lines("a"), none, lines("au"), "changed"},
		"both created":                  {none, lines("a"), lines("b"), "created"},
		"binary":                        {file("\x00\na\nb\n"), file("\x00\nA\nb\n"), file("\x00\na\nb\nc\n"), "binary"},
		"they converted it":             {file("a\nb\n"), file("A\nb\n"), file(wide("a\nb\n")), "encoding"},
		"a link":                        {file("a"), file("b"), link("a"), "link"},
	} {
		got, err := diff.Rebase(diff.Change{Before: c.base, After: c.ours}, c.theirs)
		if !errors.Is(err, diff.ErrOverlap) || !strings.Contains(err.Error(), c.mention) {
			t.Errorf("%s: got %s, %v", name, show(got.After), err)
		}
	}
}

// Each line of the base is given to one side, which may keep, drop or replace it. Whatever they do, the merge is known.
func TestRebaseMergesEditsOfDifferentLines(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for range 5000 {
		var base, want string
		var sides [2]string
		for i := range 1 + random.IntN(10) {
			line := fmt.Sprint("line ", i, []string{"\n", "\r\n", "\xe9\n"}[random.IntN(3)])
			owner, edited := random.IntN(2), []string{line, line, "", "new " + line, "one " + line + "two " + line}[random.IntN(5)]
			base, want = base+line, want+edited
			sides[owner], sides[1-owner] = sides[owner]+edited, sides[1-owner]+line
		}
		got, err := diff.Rebase(diff.Change{Before: file(base), After: file(sides[0])}, file(sides[1]))
		if err != nil || string(got.After.Data) != want {
			t.Fatalf("%q, %q: got %q, %v; want %q", base, sides, got.After.Data, err, want)
		}
	}
}

func TestRebaseKeepsTheirLineAmongRepeatedOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	merged := 0
	for range 5000 {
		c := randomChange(random)
		theirs := slices.Collect(strings.Lines(string(c.Before.Data)))
		onto := c.Before
		onto.Data = []byte(strings.Join(slices.Insert(theirs, random.IntN(len(theirs)+1), "the user's line\n"), ""))
		got, err := diff.Rebase(c, onto)
		if err != nil {
			got = diff.Salvage(c, onto)
		} else {
			merged++
		}
		if onto.Exists && strings.Count(string(got.After.Data), "the user's line\n") != 1 {
			t.Fatalf("%s to %s on %s gave %s", show(c.Before), show(c.After), show(onto), show(got.After))
		}
	}
	if merged < 2000 {
		t.Errorf("only %d of 5000 merged", merged)
	}
}

func TestSalvage(t *testing.T) {
	for name, c := range map[string]struct{ base, ours, theirs, want diff.File }{
		"one hunk of three":    {lines("abcde"), lines("AbCdE"), lines("abXde"), lines("AbXdE")},
		"two hunks under one":  {lines("abcdefg"), lines("aBcDefG"), lines("aXefg"), lines("aXefG")},
		"one hunk over two":    {lines("abcdefg"), lines("aXefG"), lines("aBcDefg"), lines("aBcDefG")},
		"a deletion, added to": {lines("ab"), diff.File{}, lines("abu"), lines("u")},
		"a deletion, edited":   {lines("ab"), diff.File{}, lines("aB"), lines("aB")},
		"binary":               {file("\x00a"), file("\x00b"), file("\x00c"), file("\x00c")},
		"a file that has gone": {lines("a"), lines("b"), diff.File{}, diff.File{}},
	} {
		if got := diff.Salvage(diff.Change{Before: c.base, After: c.ours}, c.theirs); !got.Before.Equal(c.theirs) || !got.After.Equal(c.want) {
			t.Errorf("%s: got %s, want %s", name, show(got.After), show(c.want))
		}
	}
}
