package paint

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const tabWidth = 4

// Clean makes prose or a command's output safe: escape sequences and control, bidi
// and zero-width characters are dropped, and stray bytes become U+FFFD. Newlines and
// tabs are kept. Each line is cleaned by itself, so an unended sequence hides no more than that.
func Clean(s string) string {
	var (
		b        strings.Builder
		copied   int
		previous rune
	)
	for i := 0; i < len(s); {
		if c := s[i]; c >= ' ' && c < 0x7f || c == '\n' || c == '\t' {
			previous = rune(c)
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		stray := r == utf8.RuneError && size == 1
		if !stray && !hidden(previous, r) {
			previous = r
			i += size
			continue
		}
		b.WriteString(s[copied:i])
		if stray {
			b.WriteRune(r)
			previous = r
		} else if r == '\x1b' {
			size = escapeLength(s[i:])
		}
		i += size
		copied = i
	}
	if copied == 0 {
		return s
	}
	b.WriteString(s[copied:])
	return b.String()
}

// OneLine cleans s and puts a space for each newline and tab, so that it can be a Span's Text.
func OneLine(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(Clean(s), "\n", " "), "\t", " ")
}

// ExpandTabs replaces the tabs in one clean line by spaces up to the next tab stop.
func ExpandTabs(line string) string {
	if !strings.Contains(line, "\t") {
		return line
	}
	var b strings.Builder
	for {
		before, after, found := strings.Cut(line, "\t")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		b.WriteString(Spaces(tabWidth - Width(before)%tabWidth))
		line = after
	}
}

// Reveal makes one line of raw code safe without hiding anything in it. Tabs are expanded;
// a control character shows as ^[, a stray byte as \xe9, and a bidi or zero-width character as <U+202E>.
func (t *Theme) Reveal(l Line) Line {
	var (
		shown    = make(Line, 0, len(l)+1)
		column   int
		previous rune
	)
	add := func(text string, style Style) {
		if text != "" {
			shown = append(shown, Span{text, style})
			column += Width(text)
		}
	}
	for _, span := range l {
		start := 0
		for i := 0; i < len(span.Text); {
			r, size := utf8.DecodeRuneInString(span.Text[i:])
			if stray := r == utf8.RuneError && size == 1; stray || hidden(previous, r) {
				add(span.Text[start:i], span.Style)
				if r == '\t' {
					add(Spaces(tabWidth-column%tabWidth), span.Style)
				} else {
					add(markFor(r, span.Text[i]), t.Mark)
				}
				start, r = i+size, 0
			}
			previous = r
			i += size
		}
		add(span.Text[start:], span.Style)
	}
	return shown
}

func markFor(r rune, firstByte byte) string {
	switch {
	case r == utf8.RuneError:
		return fmt.Sprintf(`\x%02x`, firstByte)
	case r < 0x80:
		return "^" + string(r^0x40)
	default:
		return fmt.Sprintf("<%U>", r)
	}
}

// hidden reports whether r would steer the terminal or take no room. One joiner or
// variation selector after a letter or symbol is not hidden: emoji and several scripts need it.
func hidden(previous, r rune) bool {
	const nonJoiner, joiner, emojiForm = 0x200c, 0x200d, 0xfe0f
	switch {
	case r < 0xa0:
		return r < ' ' || r >= 0x7f
	case r == emojiForm && strings.ContainsRune("#*0123456789", previous), r == joiner && previous == emojiForm:
		return false
	case r == joiner, r == nonJoiner, unicode.Is(unicode.Variation_Selector, r):
		return previous < 0xa0 || unicode.In(previous, unicode.Cf, unicode.Variation_Selector)
	}
	return unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Other_Default_Ignorable_Code_Point)
}

// escapeLength returns the length of the escape sequence that s starts with.
func escapeLength(s string) int {
	if len(s) < 2 {
		return len(s)
	}
	i, lastParameter := 1, byte(0x2f)
	switch s[1] {
	case ']', 'P', 'X', '^', '_':
		return controlStringLength(s)
	case '[':
		i, lastParameter = 2, 0x3f
	}
	for i < len(s) && s[i] >= ' ' && s[i] <= lastParameter {
		i++
	}
	if i < len(s) && s[i] > lastParameter && s[i] < 0x7f {
		i++
	}
	return i
}

// controlStringLength measures an OSC or the like up to its bell, or to the escape that starts its terminator.
func controlStringLength(s string) int {
	end := strings.IndexAny(s[1:], "\a\x1b\n") + 1
	switch {
	case end == 0:
		return len(s)
	case s[end] == '\a':
		return end + 1
	default:
		return end
	}
}
