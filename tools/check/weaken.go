package check

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sayso/diffview/diff"
)

// Warning points at a line by which a change makes the checks say less.
type Warning struct {
	Path string
	// Line counts from 1 in the file after the change or, with Old set, before it. It reads as Quote.
	Line  int
	Old   bool
	Quote string
	Text  string
}

// sign is a kind of line whose coming or going weakens the checks.
type sign struct {
	matches func(line string) bool
	// removed is set if it is the going that does so, and inTests if only files with tests count.
	removed, inTests bool
	// inOldFiles is set if it is usual in a new file.
	inOldFiles bool
	one, many  string
}

var silencers = []string{
	"//nolint", "// nolint", "//lint:ignore", "#nosec", "# noqa", "#noqa", ": noqa", "# type: ignore", "# mypy: ", "# pyright: ignore", "pylint: disable",
	"@ts-ignore", "@ts-expect-error", "@ts-nocheck", "eslint-disable", "biome-ignore", "#[allow(", "#![allow(",
	"diagnostic ignored", "// NOLINT", "@SuppressWarnings", "shellcheck disable",
}

// signs come in order of weight, as a hunk is told only of the first that it removes.
var signs = sync.OnceValue(func() []sign {
	// Each match holds one of the words, which are far quicker to look for than the pattern.
	code := func(words, pattern string) func(string) bool {
		needed := strings.Fields(words)
		re := regexp.MustCompile(pattern)
		return func(line string) bool {
			comment := strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/*") || strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "#[")
			return !comment && hasAny(line, needed...) && re.MatchString(line)
		}
	}
	return []sign{{
		matches: code("Test Fuzz test it( it.", `^(func (\(.*\) )?(Test|Fuzz)\w*\(|(async )?def test|(it|test)(\.\w+)*\(|#\[(\w+::)?test\b|@Test\b)`),
		removed: true, inTests: true, one: "A test is removed.", many: "%d tests are removed.",
	}, {
		matches: code(".Error .Fa assert require. expect( .raises", `\b(t|tb|b)\.(Error|Fatal|Fail)\w*\(|\bassert|\brequire\.[A-Z]|\bexpect\(.*\)\.|^expect\(|\bpytest\.raises\(`),
		removed: true, inTests: true, one: "An assertion is removed.", many: "%d assertions are removed.",
	}, {
		matches: code("Skip skip xfail .todo xit( xdescribe( #[ignore @Disabled @Ignore",
			`\.Skip(f|Now)?\(|\bmark\.(skip|xfail)|\bpytest\.(skip|xfail)\(|@(unittest\.)?skip|\.skipTest\(|\b(it|test|describe)\.(skip|todo)\b|^x(it|describe)\(|^#\[ignore|^@(Disabled|Ignore)\b`),
		inTests: true, one: "This skips a test.",
	}, {
		matches: code(".only", `\b(it|test|describe)\.only\b`),
		inTests: true, one: "This skips all other tests.",
	}, {
		matches: func(line string) bool { return strings.HasPrefix(line, "//go:build ") },
		inTests: true, inOldFiles: true, one: "This may keep the file's tests from running.",
	}, {
		matches: func(line string) bool { return hasAny(line, silencers...) },
		one:     "This silences a linter or the type checker.",
	}}
})

// Weakened finds where changes remove or skip tests, silence a linter, or edit what configures the commands.
// A line that only moves, within a file or to another, is neither removed nor added.
func Weakened(changes []diff.Change, commands []string) (warnings []Warning) {
	var diffs []*diff.Diff
	for _, change := range changes {
		if setting := settingsIn(change.Path, commands); setting != nil {
			warnings = append(warnings, editedSettings(diff.Compare(change), setting)...)
		}
		if holdsTests(change.Path) || maySilence(change) {
			diffs = append(diffs, diff.Compare(change))
		}
	}
	told := map[*diff.Hunk]bool{}
	for _, s := range signs() {
		warnings = append(warnings, s.find(diffs, told)...)
	}
	return warnings
}

// find returns a warning for each hunk that has more of the sign's lines on the weak side than on the other.
func (s sign) find(diffs []*diff.Diff, told map[*diff.Hunk]bool) (warnings []Warning) {
	type sides struct {
		hunk        *diff.Hunk
		weak, other []Warning
	}
	var hunks []sides
	weakTexts, otherTexts := map[string]int{}, map[string]int{}
	for _, d := range diffs {
		if s.inTests && !holdsTests(d.Path) || s.inOldFiles && !d.Before.Exists {
			continue
		}
		for i := range d.Hunks {
			h := &d.Hunks[i]
			hunks = append(hunks, sides{h, s.lines(d, *h, s.removed, weakTexts), s.lines(d, *h, !s.removed, otherTexts)})
		}
	}
	for _, h := range hunks {
		weak, other := unmoved(h.weak, otherTexts), unmoved(h.other, weakTexts)
		if len(weak) <= len(other) || s.removed && told[h.hunk] {
			continue
		}
		told[h.hunk] = true
		// Those that were rewritten are taken to be the first.
		weak = weak[len(other):]
		text := s.one
		if s.removed && len(weak) > 1 {
			text = fmt.Sprintf(s.many, len(weak))
			weak = weak[:1]
		}
		for _, warning := range weak {
			warning.Text = text
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

// lines returns the sign's lines on one side of a hunk, and counts them in texts.
func (s sign) lines(d *diff.Diff, h diff.Hunk, old bool, texts map[string]int) (found []Warning) {
	for _, line := range sideOf(d, h, old) {
		if text := strings.TrimSpace(line.Quote); s.matches(text) {
			texts[text]++
			found = append(found, line)
		}
	}
	return found
}

// unmoved drops the lines that the other side has too, and uses those up.
func unmoved(lines []Warning, otherSide map[string]int) []Warning {
	return slices.DeleteFunc(lines, func(line Warning) bool {
		text := strings.TrimSpace(line.Quote)
		otherSide[text]--
		return otherSide[text] >= 0
	})
}

// sideOf returns a warning without text for each line on one side of a hunk.
func sideOf(d *diff.Diff, h diff.Hunk, old bool) (lines []Warning) {
	side, start, end := d.New, h.NewStart, h.NewEnd
	if old {
		side, start, end = d.Old, h.OldStart, h.OldEnd
	}
	for i := start; i < end; i++ {
		lines = append(lines, Warning{Path: d.Path, Line: i + 1, Old: old, Quote: side[i].Text})
	}
	return lines
}

func holdsTests(name string) bool {
	base := path.Base(name)
	switch path.Ext(base) {
	case ".go":
		return strings.HasSuffix(base, "_test.go")
	case ".py":
		return strings.HasPrefix(base, "test") || strings.HasSuffix(base, "_test.py") || base == "conftest.py"
	case ".rs":
		return true
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".java", ".kt", ".c", ".cc", ".cpp":
		lower := strings.ToLower(name)
		return strings.Contains(lower, "test") || strings.Contains(lower, ".spec.")
	}
	return false
}

// maySilence spares most files a comparison.
func maySilence(change diff.Change) bool {
	return !slices.Contains([]string{".md", ".txt", ".rst"}, path.Ext(change.Path)) && slices.ContainsFunc(silencers, func(s string) bool {
		return bytes.Contains(change.After.Data, []byte(s)) || bytes.Contains(change.Before.Data, []byte(s))
	})
}

func hasAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
