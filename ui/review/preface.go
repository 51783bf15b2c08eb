package review

import (
	"fmt"
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/diffview/paint"
	"sayso/ui/markdown"
)

// The preface takes the rows that the diff leaves free, within these bounds.
const (
	prefaceOverLongDiff = 3
	longestPreface      = 12
)

// preface is the end of what the model said with its changes. It stands above them, as a commit's message does.
type preface struct {
	said *markdown.Document
	rows int

	theme *paint.Theme
	width int
	lines []paint.Line
}

// newPreface leaves out the paragraphs that stand under the comments which they answer.
func newPreface(said string, notes []event.Note) preface {
	paragraphs := slices.DeleteFunc(strings.Split(said, "\n\n"), func(paragraph string) bool {
		return slices.ContainsFunc(notes, func(n event.Note) bool {
			return strings.HasPrefix(strings.TrimLeft(paragraph, "*_`\n"), fmt.Sprintf("[c%d]", n.Number))
		})
	})
	p := preface{said: markdown.New(strings.Join(paragraphs, "\n\n"))}
	p.said.Len() // scans the text, which takes time if it is long
	return p
}

// view returns as many of the last blocks as fit, or else the start of the very last.
func (p *preface) view(theme *paint.Theme, width int) []paint.Line {
	if p.rows <= 0 || theme == p.theme && width == p.width {
		return p.lines
	}
	const bar = "│ "
	room := width - paint.Width(bar)
	var lines []paint.Line
	for i := p.said.Len() - 1; i >= 0; i-- {
		more := slices.Concat(p.said.Render(i, theme, room), lines)
		if text := trimTop(more); len(text) > p.rows {
			if len(lines) == 0 {
				lines = text[:p.rows]
				lines[p.rows-1] = append(lines[p.rows-1], paint.Span{Text: " …"})
			}
			break
		}
		lines = more
	}
	p.theme = theme
	p.width = width
	p.lines = nil
	for _, line := range trimTop(lines) {
		p.lines = append(p.lines, append(paint.Line{{Text: bar, Style: theme.Faint}}, line.Truncate(room)...))
	}
	return p.lines
}

func trimTop(lines []paint.Line) []paint.Line {
	for len(lines) > 0 && lines[0].Width() == 0 {
		lines = lines[1:]
	}
	return lines
}
