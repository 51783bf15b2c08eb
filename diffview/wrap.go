package diffview

import (
	"strings"

	"sayso/diffview/paint"
)

// Wrap splits a line of code into rows of at most width columns. Unlike prose it loses no
// space at a break, and it breaks inside a word rather than leave much of a row empty.
func Wrap(line paint.Line, width int) []paint.Line {
	pieces := line.Break(width)
	if len(pieces) == 1 {
		return pieces
	}
	var rows []paint.Line
	var rest paint.Line
	for _, piece := range pieces { // piece by piece, so that the cost is linear
		rest = append(rest, piece...)
		for {
			broken := rest.Break(width)
			if len(broken) == 1 {
				break
			}
			text, cut := rest.Text(), len(broken[0].Text())
			if after := strings.LastIndexAny(text[:cut], " ,;([{") + 1; after > cut*2/3 {
				cut = after
			}
			rows, rest = append(rows, rest.Slice(0, cut)), rest.Slice(cut, len(text))
		}
	}
	return append(rows, rest)
}
