package paint

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Width returns how many columns s takes. Escape sequences take none.
func Width(s string) int {
	width := 0
	for i := 0; i < len(s); {
		if s[i] == '\x1b' {
			i += escapeLength(s[i:])
			continue
		}
		size, columns := firstCell(s[i:])
		i += size
		width += columns
	}
	return width
}

// Fit cuts or pads a rendered line to exactly width columns.
func Fit(rendered string, width int) string {
	if have := Width(rendered); have <= width {
		return rendered + Spaces(width-have)
	}
	// ansi.Truncate is no help here: it counts a keycap as one column, and ansi.StringWidth as two.
	var b strings.Builder
	used, full := 0, false
	for rest := rendered; rest != ""; {
		size, columns := firstCell(rest)
		if rest[0] == '\x1b' {
			size = escapeLength(rest)
			b.WriteString(rest[:size])
		} else if full = full || used+columns > width; !full {
			b.WriteString(rest[:size])
			used += columns
		}
		rest = rest[size:]
	}
	return b.String() + Spaces(width-used)
}

// Spaces returns n spaces, or none if n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// firstCell returns the bytes and columns of the grapheme that s starts with.
func firstCell(s string) (size, columns int) {
	if s[0] < 0x80 && (len(s) == 1 || s[1] < 0x80) {
		if s[0] < ' ' || s[0] == 0x7f {
			return 1, 0
		}
		return 1, 1
	}
	cluster, columns := ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
	return max(len(cluster), 1), columns
}
