package paint

import (
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
)

// luminance is as WCAG defines it.
func luminance(c colour) float64 {
	channels := [3]colour{c >> 16 & 0xff, c >> 8 & 0xff, c & 0xff}
	if n := c & 0xff; c&kindMask == indexed && n >= 232 {
		grey := 8 + 10*(n-232)
		channels = [3]colour{grey, grey, grey}
	} else if c&kindMask == indexed {
		levels := [6]colour{0, 95, 135, 175, 215, 255}
		channels = [3]colour{levels[(n-16)/36], levels[(n-16)/6%6], levels[(n-16)%6]}
	}
	sum := 0.0
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		v := float64(channels[i]) / 255
		if v <= 0.04045 {
			sum += weight * v / 12.92
		} else {
			sum += weight * math.Pow((v+0.055)/1.055, 2.4)
		}
	}
	return sum
}

func TestContrast(t *testing.T) {
	for dark, page := range map[bool]Style{true: {bg: direct | 0x1e1e1e}, false: {bg: direct | 0xffffff}} {
		for _, depth := range []Depth{Colours256, TrueColour} {
			theme := NewTheme(dark, depth)
			check := func(s Style, least float64) {
				a, b := luminance(s.fg)+0.05, luminance(s.bg)+0.05
				if ratio := max(a, b) / min(a, b); ratio < least {
					t.Errorf("dark %v, depth %d: %x on %x has contrast %.1f, want %.1f", dark, depth, s.fg, s.bg, ratio, least)
				}
			}
			check(theme.Faint.On(page), 3)
			check(theme.Match, 7)
			for _, ink := range append([]Style{theme.Dim, theme.Warning}, theme.syntax[1:]...) {
				check(ink.On(page), 4.5)
				for _, background := range []Style{theme.Selected, theme.AddedLine, theme.RemovedLine, theme.AddedWord, theme.RemovedWord} {
					check(ink.On(background), 2.5)
				}
			}
		}
	}
}

func TestNoColourUsesNone(t *testing.T) {
	theme := NewTheme(true, NoColour)
	styles := []Style{theme.Dim, theme.Accent, theme.Bad, theme.Mark, theme.Match, theme.Selected, theme.AddedLine, theme.AddedWord}
	for _, s := range append(styles, theme.syntax[:]...) {
		if s.fg != 0 || s.bg != 0 {
			t.Errorf("%q has a colour", s.Render("x"))
		}
	}
}

func TestLanguages(t *testing.T) {
	for language, want := range map[string]string{
		"go": "Go", "src/main.go": "Go", "Python": "Python", "py": "Python", "tsx": "TypeScript", "sh": "Bash", "lib.rs": "Rust",
		"a/Makefile": "Makefile", "Dockerfile": "Docker", "CMakeLists.txt": "CMake", "x.h": "C", "yml": "YAML", "": "", "x.unheard": "",
	} {
		got := ""
		if lexer := lexerFor(language); lexer != nil {
			got = lexer.Config().Name
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", language, got, want)
		}
	}
}

func TestHighlightKeepsStateAndOffsets(t *testing.T) {
	lines := []string{"s := `caf\xe9\r", "func in a string", "` // \xff note", strings.Repeat("1+", 50_000), "return 1"}
	want := [][]Token{{{5, 11, stringToken}}, {{0, 16, stringToken}}, {{0, 1, stringToken}, {2, 11, commentToken}}, nil, {{0, 6, keywordToken}, {7, 8, constantToken}}}
	lazy := NewHighlighter("a.go", lines)
	for _, got := range [][][]Token{Highlight("go", lines), append(lazy.Next(2), lazy.Next(9)...)} {
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	if lazy.Next(1) != nil || Highlight("unheard", lines) != nil {
		t.Error("tokens after the end, or for an unknown language")
	}
	for i, line := range lines {
		if got := NewTheme(true, TrueColour).Colour(line, want[i]).Text(); got != line {
			t.Errorf("colouring changed %q to %q", line, got)
		}
	}
}

func TestHighlightSideBySide(t *testing.T) {
	var group sync.WaitGroup
	for _, language := range []string{"a.py", "b.py", "python", "c.js", "d.rb"} {
		group.Go(func() {
			if tokens := Highlight(language, []string{`x = "s"`}); len(tokens[0]) == 0 {
				t.Errorf("%s: no tokens", language)
			}
		})
	}
	group.Wait()
}
