package diffview

import (
	"fmt"
	"strconv"

	"sayso/diffview/diff"
	"sayso/diffview/paint"
)

// bothNumbersFrom is the least width at which a unified row has two columns of numbers.
const bothNumbersFrom = 56

// gutterWidth is what stands before a line beside its numbers: a tick mark, a sign and a space.
const gutterWidth = 3

func (p painter) unified() []paint.Line {
	numbers := p.oldNumber() + p.number(p.row.New)
	single := p.file.OneSided() || p.Width < bothNumbersFrom
	if p.row.New < 0 {
		if single {
			numbers = p.oldNumber()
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
		left = p.column(p.removed(), p.state.Old, p.oldNumber(), half)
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

// oldNumber is blank for a line that the file on disk does not have.
func (p painter) oldNumber() string {
	if p.row.Kind == Changed && p.row.Run.Base != p.file.Base {
		return p.number(-1)
	}
	return p.number(p.row.Old)
}

func (p painter) number(line int) string {
	digits := p.file.digits()
	if line < 0 || p.row.Part > 0 {
		return paint.Spaces(digits + 1)
	}
	return fmt.Sprintf("%*d ", digits, line+1)
}

func (p painter) context() codeLine {
	c := codeLine{Line: p.file.New[p.row.New], tokens: p.file.new.tokensOf(p.row.New), sign: " "}
	if p.row.Old < 0 {
		c.sign = FoldMark
		c.signStyle = p.Theme.Dim
	}
	if p.state.Active && p.Theme.Depth >= paint.Colours256 { // with fewer, it would hide the syntax colours
		c.background = p.Theme.Selected
	}
	return c
}

func (p painter) removed() codeLine {
	if p.row.Kind == Context {
		return p.context()
	}
	c := codeLine{old: true, sign: "-", signStyle: p.Theme.Removed, background: p.Theme.RemovedLine, wordsOn: p.Theme.RemovedWord}
	if p.row.pair != nil {
		c.words = p.row.pair.OldWords
	}
	return p.changed(c, p.row.Run.Base, p.row.Old, p.state.Old)
}

func (p painter) added() codeLine {
	if p.row.Kind == Context {
		return p.context()
	}
	c := codeLine{sign: "+", signStyle: p.Theme.Added, background: p.Theme.AddedLine, wordsOn: p.Theme.AddedWord}
	if p.row.pair != nil {
		c.words = p.row.pair.NewWords
	}
	return p.changed(c, p.file.new, p.row.New, p.state.New)
}

func (p painter) changed(c codeLine, s *Side, line int, tick Tick) codeLine {
	c.Line = s.lines[line]
	c.changed = true
	c.remark = p.file.remark(c.Line, p.row)
	if tick != Unticked {
		c.tokens = s.tokensOf(line)
		return c
	}
	c.muted = true
	c.signStyle = p.Theme.Dim
	c.background = paint.Style{}
	c.wordsOn = paint.Style{}.Bold()
	return c
}

// Width returns the columns that one half of a split view needs for the file's hunks and their nearest context.
func (f *File) Width() int {
	widest := 0
	measure := func(lines []diff.Line, start, end int) {
		for _, line := range lines[max(start, 0):min(end, len(lines))] {
			if len(line.Text) >= longLine {
				widest = WholeFile
			} else if 4*len(line.Text) > widest { // a tab is the widest byte
				widest = max(widest, paint.Width(paint.ExpandTabs(line.Text)))
			}
		}
	}
	for _, h := range f.Hunks {
		measure(f.Old, h.OldStart, h.OldEnd)
		measure(f.New, h.NewStart-headContext, h.NewEnd+headContext)
	}
	return min(widest, WholeFile/4) + f.digits() + 1 + gutterWidth
}

func (f *File) digits() int { return max(2, len(strconv.Itoa(max(len(f.Old), len(f.New))))) }

// column draws a line behind its gutter (tick mark, numbers and sign), wrapped to the width.
func (p painter) column(c codeLine, tick Tick, numbers string, width int) []paint.Line {
	share, ok := p.row.part(c.old, c.Text)
	if !ok {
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
	room := max(2, width-len(numbers)-gutterWidth)
	pieces := Wrap(c.spans(p.Theme, share, p.Query), room)
	for i, piece := range pieces {
		if i > 0 || p.row.Part > 0 {
			mark = paint.Span{Text: " "}
			numbers = paint.Spaces(paint.Width(numbers)-2) + "↪ "
		}
		gutter := paint.Line{mark, {Text: numbers, Style: p.active(numberStyle)}, {Text: c.sign + " ", Style: c.signStyle.On(c.background)}}
		pieces[i] = append(gutter, piece.Pad(room, c.background)...)
	}
	return pieces
}
