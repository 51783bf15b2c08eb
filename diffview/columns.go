package diffview

import (
	"fmt"
	"strconv"

	"sayso/diffview/diff"
	"sayso/diffview/paint"
)

// bothNumbersFrom is the least width at which a unified row has two columns of numbers.
const bothNumbersFrom = 56

func (p painter) unified() []paint.Line {
	numbers := p.number(p.row.Old) + p.number(p.row.New)
	single := p.file.OneSided() || p.Width < bothNumbersFrom
	if p.row.New < 0 {
		if single {
			numbers = p.number(p.row.Old)
		}
		return p.column(p.removed(), p.state.Old, numbers, p.Width)
	}
	if single {
		numbers = p.number(p.row.New)
	}
	return p.column(p.added(), p.state.New, numbers, p.Width)
}

func (p painter) split() []paint.Line {
	half := (p.Width - 1) / 2
	var left, right []paint.Line
	if p.row.Old >= 0 {
		left = p.column(p.removed(), p.state.Old, p.number(p.row.Old), half)
	}
	if p.row.New >= 0 {
		right = p.column(p.added(), p.state.New, p.number(p.row.New), p.Width-1-half)
	}
	lines := make([]paint.Line, max(len(left), len(right)))
	for i := range lines {
		if i < len(left) {
			lines[i] = left[i]
		}
		lines[i] = append(lines[i].Pad(half, paint.Style{}), paint.Span{Text: "│", Style: p.Theme.Border})
		if i < len(right) {
			lines[i] = append(lines[i], right[i]...)
		}
	}
	return lines
}

func (p painter) number(line int) string {
	digits := max(2, len(strconv.Itoa(max(len(p.file.Old), len(p.file.New)))))
	if line < 0 || p.row.Part > 0 {
		return paint.Spaces(digits + 1)
	}
	return fmt.Sprintf("%*d ", digits, line+1)
}

func (p painter) context() codeLine {
	c := codeLine{Line: p.file.New[p.row.New], tokens: p.file.new.tokensOf(p.row.New), sign: " "}
	if p.state.Active && p.Theme.Depth >= paint.Colours256 { // with fewer, it would hide the syntax colours
		c.background = p.Theme.Selected
	}
	return c
}

func (p painter) removed() codeLine {
	if p.row.Kind == Unchanged {
		return p.context()
	}
	c := codeLine{sign: "-", signStyle: p.Theme.Removed, background: p.Theme.RemovedLine, wordsOn: p.Theme.RemovedWord}
	return p.changed(c, &p.file.old, p.row.Old, p.state.Old, func(pair *diff.Pair) []diff.Range { return pair.OldWords })
}

func (p painter) added() codeLine {
	if p.row.Kind == Unchanged {
		return p.context()
	}
	c := codeLine{sign: "+", signStyle: p.Theme.Added, background: p.Theme.AddedLine, wordsOn: p.Theme.AddedWord}
	return p.changed(c, &p.file.new, p.row.New, p.state.New, func(pair *diff.Pair) []diff.Range { return pair.NewWords })
}

func (p painter) changed(c codeLine, s *side, line int, tick Tick, words func(*diff.Pair) []diff.Range) codeLine {
	pair := s.pair[line]
	c.Line, c.changed, c.tokens = s.lines[line], true, s.tokensOf(line)
	c.remark = p.file.remark(c.Line, pair)
	if pair != nil {
		c.words = words(pair)
	}
	if tick == Unticked {
		c.muted, c.tokens = true, nil
		c.signStyle, c.background, c.wordsOn = p.Theme.Dim, paint.Style{}, paint.Style{}.Bold()
	}
	return c
}

// column draws a line behind its gutter (tick mark, numbers and sign), wrapped to the width.
func (p painter) column(c codeLine, tick Tick, numbers string, width int) []paint.Line {
	if p.row.Part > 0 && p.row.Part*partSize >= len(c.Text) {
		return nil // only the other half of the row is this long
	}
	mark := [...]paint.Span{
		NoBox:    {Text: " "},
		Ticked:   {Text: " "},
		Partly:   {Text: "✓", Style: p.Theme.Accent},
		Unticked: {Text: "✗", Style: p.Theme.Dim},
	}[tick]
	numberStyle := p.Theme.Faint
	if c.changed {
		numberStyle = c.signStyle
	}
	room := max(2, width-len(numbers)-3)
	pieces := Wrap(c.spans(p.Theme, p.row.Part, p.Query), room)
	for i, piece := range pieces {
		if i > 0 || p.row.Part > 0 {
			mark, numbers = paint.Span{Text: " "}, paint.Spaces(paint.Width(numbers)-2)+"↪ "
		}
		gutter := paint.Line{mark, {Text: numbers, Style: p.active(numberStyle)}, {Text: c.sign + " ", Style: c.signStyle.On(c.background)}}
		pieces[i] = append(gutter, piece.Pad(room, c.background)...)
	}
	return pieces
}
