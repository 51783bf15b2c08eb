package markdown

import (
	"slices"
	"strings"

	"sayso/diffview/paint"
)

// growingCode holds the rows of the finished lines of the code block that is streaming.
// A lexer cannot be resumed, so new lines are highlighted by themselves, from outside any string
// or comment. That is right for most code, and each block is highlighted as one when its fence has closed.
type growingCode struct {
	key growingKey
	// done counts the bytes of the block that rows show.
	done int
	rows []paint.Line
}

type growingKey struct {
	start, width int
	theme        *paint.Theme
}

func (g *growingCode) render(r *renderer, start int, label, source string, width int) []paint.Line {
	if key := (growingKey{start, width, r.theme}); key != g.key {
		*g = growingCode{key: key}
	}
	var state fence
	end := g.done
	read := g.done
	for line := range strings.Lines(source[g.done:]) {
		state.note(line)
		if read += len(line); state.unended == "" && strings.HasSuffix(line, "\n") {
			end = read
		}
	}
	g.rows = append(g.rows, r.code(label, source[g.done:end], width)...)
	g.done = end
	return slices.Concat(g.rows, r.code(label, source[end:], width))
}
